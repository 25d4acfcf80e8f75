"""What the commands that write a file share."""

import argparse
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matrixgames.core.errors import InputError


@contextmanager
def writing(options: argparse.Namespace) -> Iterator[None]:
    output, given = options.output, Path(options.game)
    try:
        if output.exists() and given.exists() and output.samefile(given):
            raise InputError(f"{output}: this would overwrite the input; choose another name")
        yield
    except OSError as error:
        raise InputError(f"{output}: cannot be written: {error.strerror}") from None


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
