"""How a command writes its messages and its files."""

import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from matrixgames.core.errors import InputError


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def refuse_overwriting(output: Path, inputs: Iterable[str]) -> None:
    if os.path.exists(output) and any(os.path.exists(given) and output.samefile(given) for given in inputs):
        raise InputError(f"{output}: this would overwrite the input; choose another name")


@contextmanager
def each_notice_once() -> Iterator[None]:
    """Give each notice once at the end, since a label is met many times in one sheet."""
    given: list[warnings.WarningMessage] = []
    try:
        with warnings.catch_warnings(record=True) as given:
            yield
    finally:
        for message in {str(one.message): one.message for one in given}.values():
            warnings.warn(message, stacklevel=1)
