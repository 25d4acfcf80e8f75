"""Open and save games in whichever format a file has."""

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from matrixgames.core.errors import InputError, at, unknown
from matrixgames.documents import latex
from matrixgames.documents.blocks import text_table
from matrixgames.formats import gambit, gambit_trees, sniffing
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import files as tables
from matrixgames.formats.tables import writing as table_writing
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.game import Game
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.templates.template import MatrixTemplate, Template
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.games.trees.tree import extensive_form
from matrixgames.runtime import files

_GAMBIT: dict[str, Callable[[str], ExplicitGame]] = {".nfg": gambit.read_nfg, ".efg": gambit_trees.read_efg}
WRITERS: dict[str, Callable[[ExplicitGame], str]] = {
    ".csv": lambda game: table_writing.game_csv(normal_form(game)),
    ".nfg": lambda game: gambit.write_nfg(normal_form(game)),
    ".efg": lambda game: gambit.write_efg(extensive_form(game)),
    ".tex": lambda game: _latex(normal_form(game)),
}


def open_game(path: Path, options: ReadOptions, names: Collection[str]) -> Game | Template:
    """Read the file's game, or a template if it uses the parameters `names`. It must use them all."""
    with at(path):
        source = _parse(path, options, frozenset(names))
        if unused := sorted(set(names) - _names_in(source)):
            raise InputError(f"no payoff uses the parameter {unused[0]!r}")
        if isinstance(source, Template) and not source.names:
            source = source.at({})
        # Records are negated play by play, as they are read.
        return _negated(source) if options.row_pays and not options.records else source


def parameters_used(path: Path, options: ReadOptions, names: Collection[str]) -> frozenset[str]:
    """Find which of these parameters the file's game uses."""
    with at(path):
        return _names_in(_parse(path, options, frozenset(names)))


def _names_in(source: Game | Template) -> frozenset[str]:
    return source.names if isinstance(source, Template) else frozenset()


def _negated(source: Game | Template) -> MatrixGame | MatrixTemplate:
    if not isinstance(source, MatrixGame | MatrixTemplate):
        raise InputError("--row-pays is for matrices, and this file holds none")
    return source.negated()


def _parse(path: Path, options: ReadOptions, names: frozenset[str]) -> Game | Template:
    """Read a file in the format that its content shows. Its ending matters only if the content is unclear."""
    data, suffix = files.read_bytes(path), path.suffix.lower()
    if not data or data.isspace():
        raise InputError("the file is empty")
    sniffing.refuse_binary(data)
    if grid := tables.binary_grid(data, options):
        return tables.game_of(grid, options, names)
    encoding = files.encoding_of(data)
    text = files.decode(data, encoding)
    del data  # a large tree is read in less memory
    table = tables.read_written(text, options)
    if table is None and (game := _parse_other_than_table(text, suffix, options, names)):
        return game
    table = table or tables.read_text(text, options, names)
    is_unicode = text.isascii() or encoding.lower().startswith("utf")
    return table if is_unicode else replace(table, reading=f"{table.reading} The text is in Windows-1252.")


def _parse_other_than_table(
    text: str, suffix: str, options: ReadOptions, names: frozenset[str]
) -> Game | Template | None:
    if ending := sniffing.gambit_ending(text):
        _refuse_table_options(options)
        return _GAMBIT[ending](text)
    if sniffing.starts_with_players(text):
        return None
    if sniffing.is_yaml(text, suffix):
        from matrixgames.formats import yaml_games  # it loads PyYAML

        _refuse_table_options(options)
        return yaml_games.read(text, options.comma, names)
    if suffix in (*_GAMBIT, ".xlsx", ".ods"):
        sniffing.refuse_text(text)
        if suffix in _GAMBIT:
            return _GAMBIT[suffix](text)
        raise InputError("this is not an Excel workbook but text", hint="if it is a table, name it .csv")
    return None


def _refuse_table_options(options: ReadOptions) -> None:
    if given := options.for_tables:
        raise InputError(f"{given[0]} is for tables, and this file is none")


def write_game(game: ExplicitGame, path: Path) -> None:
    """Save a game in the format that the ending of `path` names."""
    with at(path):
        if path.suffix.lower() not in WRITERS:
            raise InputError(unknown("format", path.suffix, WRITERS))
        text = WRITERS[path.suffix.lower()](game)
    with files.writing(path):
        files.write_text(path, text)


def _latex(game: MatrixGame) -> str:
    """Write a payoff table that needs only the booktabs package."""
    header = [table_writing.BETWEEN_PLAYERS.join(game.players), *game.columns]
    rows = ([label, *row] for label, row in zip(game.rows, table_writing.texts(game)))
    return latex.snippet([text_table(header, rows, "l".ljust(len(header), "r"))])
