"""Open and save games in whichever format a file has. A reader is imported only for a file of its kind."""

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from matrixgames.core.errors import InputError, at, unknown
from matrixgames.formats import latex, sniffing
from matrixgames.formats.gambit import writing as gambit_writing
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import writing as table_writing
from matrixgames.formats.tables import written
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.game import Game
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.template import MatrixTemplate, Template
from matrixgames.games.trees.builder import simultaneous
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.runtime import files

WRITERS: dict[str, Callable[[ExplicitGame], str]] = {
    ".csv": lambda game: table_writing.game_csv(normal_form(game)),
    ".nfg": lambda game: gambit_writing.nfg(normal_form(game)),
    ".efg": lambda game: gambit_writing.efg(simultaneous(game) if isinstance(game, MatrixGame) else game),
    ".tex": lambda game: latex.write(normal_form(game)),
}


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
    raise InputError("--row-pays is for matrices, and this file holds none")


def _parse(path: Path, options: ReadOptions, names: Collection[str]) -> Game | Template:
    """The content decides the format. The file's ending only says which complaint fits a damaged file."""
    data, suffix = files.read_bytes(path), path.suffix.lower()
    if not data or data.isspace():
        raise InputError("the file is empty")
    sniffing.refuse_binary(data)
    if data.startswith(sniffing.ZIP):
        from matrixgames.formats.tables import reading

        return reading.read_workbook(data, options, names)
    text = files.decode(data)
    del data  # a large tree is read in less memory
    return (
        written.read(text, options)
        or _parse_other_than_table(text, suffix, options, names)
        or _parse_table(text, options, names)
    )


def _parse_other_than_table(
    text: str, suffix: str, options: ReadOptions, names: Collection[str]
) -> Game | Template | None:
    if ending := sniffing.gambit_ending(text):
        _refuse_table_options(options)
        return _parse_gambit(text, ending)
    if sniffing.starts_with_players(text):
        return None
    if sniffing.is_yaml(text, suffix):
        from matrixgames.formats import yaml_games

        _refuse_table_options(options)
        return yaml_games.read(text, options.comma, names)
    sniffing.refuse_text(text)
    if suffix in (".nfg", ".efg"):
        return _parse_gambit(text, suffix)
    if suffix in (".xlsx", ".ods"):
        raise InputError("this is not an Excel workbook but text; if it is a table, name it .csv")
    return None


def _parse_table(text: str, options: ReadOptions, names: Collection[str]) -> MatrixTemplate:
    from matrixgames.formats.tables import reading

    return reading.read_text(text, options, names)


def _parse_gambit(text: str, ending: str) -> ExplicitGame:
    from matrixgames.formats.gambit import efg, nfg

    return nfg.read(text) if ending == ".nfg" else efg.read(text)


def _refuse_table_options(options: ReadOptions) -> None:
    given = {"scores": options.scores, "symmetric": options.symmetric, "layout": options.layout}
    for name in filter(given.get, given):
        raise InputError(f"--{name} is for tables, and this file is none")


def write_game(game: ExplicitGame, path: Path) -> None:
    with at(path):
        if path.suffix.lower() not in WRITERS:
            raise InputError(unknown("format", path.suffix, WRITERS))
        text = WRITERS[path.suffix.lower()](game)
        try:
            files.write_text(path, text)
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}") from None
