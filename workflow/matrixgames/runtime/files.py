"""Bytes in and out: size limits, text encodings, and writes that never leave half a file."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from matrixgames.core import limits
from matrixgames.core.errors import InputError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_DOS_END = b"\x1a"  # DOS ends a file with this
_RESAVE = "save it as UTF-8"


def read_bytes(path: Path) -> bytes:
    """Read a file, unless it is past the limit."""
    try:
        limits.require("bytes in the file", path.stat().st_size, limits.FILE_BYTES)
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    limits.require("bytes in the file", len(data), limits.FILE_BYTES)
    return data


def read_text(path: Path) -> str:
    """Read a text file in any usual encoding."""
    return decode(read_bytes(path))


def decode(data: bytes, encoding: str | None = None) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252, and make the line ends plain."""
    data = data.removesuffix(_DOS_END)
    try:
        text = data.decode(encoding or encoding_of(data))
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start + 1}: the text is damaged or cut off; {_RESAVE}") from None
    text = text.lstrip("\ufeff")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encoding_of(data: bytes) -> str:
    """Name the encoding of a text, or refuse what is no text."""
    import chardet  # most jobs read no text, and its import takes a while

    encoding = chardet.detect(
        data.removesuffix(_DOS_END), include_encodings=_ENCODINGS, max_bytes=len(data) + 1
    )["encoding"]
    if encoding is None:
        raise InputError(f"this is not a text file, or not in an encoding that can be read; {_RESAVE}")
    return encoding


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a place to write a file or a folder, which takes the name `path` only once it is whole."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        if partial.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        partial.replace(path)
    finally:
        remove(partial)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report a failure to write a file that the user named as bad input."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", place=[path]) from None


def remove(path: Path) -> None:
    """Remove a file or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write a whole file as UTF-8, or nothing."""
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="")


def refuse_overwriting(output: Path, inputs: Iterable[str | os.PathLike[str]]) -> None:
    """Refuse to write to one of the files that are read."""
    if os.path.exists(output) and any(os.path.exists(given) and output.samefile(given) for given in inputs):
        raise InputError(f"{output}: this would overwrite the input; choose another name")
