"""The formats that can be asked for, by the ending of a file's name."""

from collections.abc import Sequence
from pathlib import Path

from matrixgames.core.errors import InputError, unknown

DOCUMENTS = (".txt", ".md", ".html", ".tex")
PICTURES = (".svg", ".pdf", ".png")


def checked(path: Path, known: Sequence[str]) -> str:
    """Return the path's ending in lower case, or refuse one that is not known."""
    if path.suffix.lower() not in known:
        raise InputError(f"{path}: {unknown('ending', path.suffix, known)}")
    return path.suffix.lower()
