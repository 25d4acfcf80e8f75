"""A hash of the source that a step runs. By itself, Snakemake misses edits to imported modules."""

import hashlib
import re
from functools import cache
from pathlib import Path

from matrixgames.pipeline.paths import PACKAGE

_IMPORT = re.compile(r"^\s*from (matrixgames[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def of_modules(*modules: str) -> str:
    """Of these modules, all that they import from the package, and the data files named after them."""
    seen: set[Path] = set()
    queue = [path for module in modules for path in _file(module)]
    for path in queue:
        if path not in seen:
            seen.add(path)
            queue += _imports(path)
    beside = (path.with_suffix(ending) for path in seen for ending in (".html", ".yaml"))
    parts = sorted([*seen, *filter(Path.is_file, beside)])
    return hashlib.sha256("".join(map(of_file, parts)).encode()).hexdigest()[:16]


@cache
def of_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@cache
def _file(module: str) -> list[Path]:
    """`package.*` stands for all of a package. The top one only names its exports, and is left out."""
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
        for found in _file(candidate)
    ]
