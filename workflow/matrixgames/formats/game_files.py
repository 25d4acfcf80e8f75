"""Open and save games in whichever format a file has."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path

from matrixgames.errors import InputError, at, unknown
from matrixgames.formats import files, latex
from matrixgames.formats.gambit import efg, nfg, writing
from matrixgames.formats.tables import cells, delimited, layout, table, workbook
from matrixgames.games.builder import simultaneous
from matrixgames.games.forms import Game
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.normal_form import normal_form
from matrixgames.games.template import MatrixTemplate, Template

WRITERS: dict[str, Callable[[Game], str]] = {
    ".csv": lambda game: table.write(normal_form(game)),
    ".nfg": lambda game: writing.nfg(normal_form(game)),
    ".efg": lambda game: writing.efg(simultaneous(game) if isinstance(game, MatrixGame) else game),
    ".tex": lambda game: latex.write(normal_form(game)),
}


@dataclass(frozen=True)
class ReadOptions:
    comma: str | None = None
    labels: str | None = None
    sheet: str | None = None
    row_pays: bool = False
    layout: str | None = None
    scores: bool = False
    symmetric: bool = False

    def __post_init__(self) -> None:
        for name, value, valid in (
            ("comma", self.comma, cells.COMMAS),
            ("labels", self.labels, layout.LABELS),
            ("layout", self.layout, layout.LAYOUTS),
        ):
            if value is not None and value not in valid:
                raise InputError(unknown(f"value for {name}", value, valid))


def open_game(path: Path, options: ReadOptions, names: Collection[str]) -> Game | Template:
    """The file's game, or a template if it uses the parameters `names`. It must use them all."""
    with at(path):
        source = _parse(path, options, names)
        used = source.names if isinstance(source, Template) else frozenset()
        if unused := sorted(set(names) - used):
            raise InputError(f"no payoff uses the parameter {unused[0]!r}")
        if isinstance(source, Template) and not used:
            source = source.at({})
        return _negated(source) if options.row_pays else source


def _negated(source: Game | Template) -> MatrixGame | MatrixTemplate:
    if isinstance(source, MatrixGame):
        return replace(source, A=-source.A, B=None if source.B is None else -source.B)
    if isinstance(source, MatrixTemplate):
        return replace(source, outcomes=[tuple(-term for term in terms) for terms in source.outcomes])
    raise InputError("--row-pays is for matrices, and this is a tree")


def _parse(path: Path, options: ReadOptions, names: Collection[str]) -> Game | Template:
    """The content decides the format. The file's ending only says which complaint fits a damaged file."""
    data, suffix = files.read_bytes(path), path.suffix.lower()
    if not data or data.isspace():
        raise InputError("the file is empty")
    if data.startswith(b"\xd0\xcf\x11\xe0") or suffix == ".ods":
        raise InputError("old, encrypted and OpenDocument workbooks cannot be read; save it as .xlsx or .csv")
    if data.startswith(b"PK\x03\x04") or suffix == ".xlsx":
        return table.read(
            workbook.read(data, options.sheet, names), options.comma, options.labels, names
        ).template()
    text = files.decode(data)
    del data  # a large tree is read in less memory
    if header := re.match(r"\s*(NFG|EFG)\s+\d\s", text):
        suffix = "." + header[1].lower()
    if suffix in (".nfg", ".efg"):
        return nfg.read(text) if suffix == ".nfg" else efg.read(text)
    return table.read(delimited.read(text, names), options.comma, options.labels, names).template()


def write_game(game: Game, path: Path) -> None:
    with at(path):
        if path.suffix.lower() not in WRITERS:
            raise InputError(unknown("format", path.suffix, WRITERS))
        text = WRITERS[path.suffix.lower()](game)
        try:
            files.write_text(path, text)
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}") from None
