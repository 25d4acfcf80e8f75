"""A hash of the source that a step runs. By itself, Snakemake misses edits to imported modules."""

import hashlib
import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from matrixgames.pipeline.paths import PACKAGE

ABSENT = "absent"
_IMPORT = re.compile(r"^\s*from (matrixgames[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
# It imports every family, but an experiment calls its own alone, which the rule adds.
_FAMILIES = PACKAGE / "families" / "registry.py"


@cache
def of_modules(*modules: str) -> str:
    return _hash(map(of_file, sources(*modules)))


def sources(*modules: str) -> list[Path]:
    """Return the files of these modules, of all that they import from the package, and of their data."""
    seen: set[Path] = set()
    queue = [path for module in modules for path in _files(module)]
    for path in queue:
        if path not in seen:
            seen.add(path)
            queue += [] if path == _FAMILIES else _imports(path)
    beside = (path.with_suffix(ending) for path in seen for ending in (".html", ".yaml"))
    return sorted([*seen, *filter(Path.is_file, beside)])


@cache
def of_file(path: Path) -> str:
    """Return a hash of a file's content or of the names in a folder, or else ABSENT."""
    try:
        if path.is_dir():
            return _hash(sorted(set(os.listdir(path)) - {"__pycache__"}))
        if not path.is_file():  # to read a pipe would use it up
            return ABSENT
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError:
        return ABSENT


def _hash(texts: Iterable[str]) -> str:
    return hashlib.sha256(b"/".join(map(os.fsencode, texts))).hexdigest()[:16]


@cache
def _files(module: str) -> list[Path]:
    """Find a module's file, or for `package.*` all of a package's. The top one only names its exports."""
    stem = PACKAGE.parent.joinpath(*module.removesuffix(".*").split("."))
    if module.endswith(".*"):
        return list(stem.rglob("*.py"))
    return [
        path for path in (stem.with_suffix(".py"), stem / "__init__.py") if stem != PACKAGE and path.is_file()
    ]


@cache
def _imports(path: Path) -> list[Path]:
    return [
        found
        for module, names in _IMPORT.findall(path.read_text(encoding="utf-8"))
        for candidate in (module, *(f"{module}.{name}" for name in re.findall(r"\w+", names)))
        for found in _files(candidate)
    ]
