"""A small run spends most of its time starting and ending processes. These make that shorter."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def short_lived() -> Iterator[None]:
    """Look for garbage seldom while modules load, and not at all on the way out."""
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.freeze()


class _WithoutPandas:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("the steps run without pandas", name=name)


def hide_pandas() -> None:
    """pyarrow loads it if it can, which would double a job's start-up."""
    sys.meta_path.insert(0, _WithoutPandas())
