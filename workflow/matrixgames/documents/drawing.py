"""Using Matplotlib from several threads.

Its settings, its fonts and its parser of mathematics belong to the whole process. So only one of our
threads uses it at a time, and each puts the settings back before the next one starts.
"""

import threading
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

MATPLOTLIB_LOCK = threading.RLock()
_MISSING_LETTERS = "Glyph|Matplotlib currently does not support"


@contextmanager
def styled(*styles: str | Mapping[str, Any]) -> Iterator[None]:
    """Draw or save figures with these Matplotlib styles or settings, and leave the user's as they were."""
    import matplotlib.style

    # `fonts.missing` announces a missing letter once. The filter covers our own calls only, so it can stay.
    warnings.filterwarnings("ignore", _MISSING_LETTERS, module=r"matrixgames\.")
    with MATPLOTLIB_LOCK, matplotlib.style.context(list(styles)):  # type: ignore[arg-type]
        yield
