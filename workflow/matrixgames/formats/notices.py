"""How a reader says that it chose one of several readings."""

import warnings

from matrixgames.errors import Notice


def notice(message: str) -> None:
    warnings.warn(message, Notice, stacklevel=3)
