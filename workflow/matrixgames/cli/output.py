"""How a command writes its messages."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager


def tell(message: str) -> None:
    """Print a message on standard error, apart from the answer."""
    print(message, file=sys.stderr)


@contextmanager
def each_notice_once() -> Iterator[None]:
    """Give each notice once at the end, since a label is met many times in one sheet."""
    given: list[warnings.WarningMessage] = []
    try:
        with warnings.catch_warnings(record=True) as given:
            yield
    finally:
        for message in {str(warning.message): warning.message for warning in given}.values():
            warnings.warn(message, stacklevel=1)
