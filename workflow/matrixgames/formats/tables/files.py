"""The ways into the reader of tables, the choice of a layout, and the line on how a table was read."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, cut
from matrixgames.formats import sniffing
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import blocks, cells, lists, logs, margins, matrix, payoffs, printed, text
from matrixgames.formats.tables.cells import FIGURES, Kind
from matrixgames.formats.tables.grid import RECORDS_HINT, Grid, is_corner
from matrixgames.formats.tables.matrix import Table
from matrixgames.formats.tables.writing import BETWEEN_PLAYERS, as_given, header
from matrixgames.games.matrices.matrix import PLAYERS, MatrixGame
from matrixgames.games.matrices.symmetric import OPPOSITE_PAYOFFS, TRANSPOSED_PAYOFFS
from matrixgames.games.templates.template import MatrixTemplate
from matrixgames.runtime import files

TableGame = MatrixGame | MatrixTemplate
Made = TypeVar("Made", bound=TableGame)
_LONG_LOG = 300_000  # bytes, from which pyarrow pays for its import


def read_grid(path: Path, *, as_shown: bool = False) -> Grid:
    """Return a table's cells with their places. `as_shown` gives a workbook's numbers the digits shown."""
    sniffing.refuse_binary(data := files.read_bytes(path))
    grid = binary_grid(data, ReadOptions(keep_all=True), as_shown) or text.read(files.decode(data))
    return grid.without_comments()


def binary_grid(data: bytes, options: ReadOptions, as_shown: bool = False) -> Grid | None:
    """Read a workbook, a Parquet file or a long log. Give None for anything else, which is then decoded."""
    if data.startswith(sniffing.ZIP):
        from matrixgames.formats.tables import workbook  # which loads openpyxl

        return workbook.read(data, options, as_shown)
    is_parquet = data.startswith(sniffing.PARQUET)
    if is_parquet or (options.records and options.layout != "matrix" and len(data) > _LONG_LOG):
        from matrixgames.formats.tables import arrow  # which loads pyarrow

        return arrow.of_parquet(data, options.records) if is_parquet else arrow.of_long_log(data)
    return None


def read_text(content: str, options: ReadOptions, names: frozenset[str]) -> TableGame:
    """Read a table, printed arrays or JSON, whose cells may use the parameters `names`."""
    if not sniffing.starts_with_players(content):
        if grid := printed.of_mappings(content):
            return game_of(grid, options, names)
        sniffing.refuse_text(content)
        if arrays := printed.of_arrays(content, options.layout):
            return game_of(arrays[0], replace(options, layout=arrays[1]), names)
    return game_of(text.read(content, names), options, names)


def read_written(content: str, options: ReadOptions) -> TableGame | None:
    """Read a CSV that `mg.write` wrote, in which any label is a strategy. Give None for any other text."""
    is_ours = re.match(r'"(?:[^"]|"")* \\ (?:[^"]|"")*",', content[:10_000])
    if not is_ours or options.labels or options.for_tables or content.count(",") > 3 * limits.CELLS:
        return None
    with suppress(csv.Error, InputError):  # then it was edited, and is read like any other table
        top, *body = filter(None, csv.reader(io.StringIO(content), strict=True))
        if content.startswith(header(top)) and {len(row) for row in body} == {len(top)}:
            corner, *columns = map(as_given, top)
            first, second = (name.replace("\\\\", "\\") for name in corner.split(BETWEEN_PLAYERS, 1))
            entries, rows = np.array(body, dtype=object)[:, 1:], [as_given(row[0]) for row in body]
            table = Table(entries, lambda i, j: f"line {i + 2}", rows, columns, (first, second))
            return _of_tables(Grid({}, ","), "a matrix", [table], replace(options, layout="matrix"))
    return None


def read_records(frame: object, options: ReadOptions, players: tuple[str, str]) -> TableGame:
    """Read a chart of records or a log of plays from a data frame or an Arrow table."""
    from matrixgames.formats.tables import arrow

    with exact.one_notice():
        return game_of(arrow.of_frame(frame), options, frozenset(), players)


def game_of(
    grid: Grid, options: ReadOptions, names: frozenset[str], players: Sequence[str] = PLAYERS
) -> TableGame:
    """Make the game of a grid, with the line on how it was read."""
    grid = replace(grid, names=names).without_comments()
    if options.records:
        game, results = logs.game(replace(grid, entries=FIGURES), options, players)
        return _with_reading(game, results.layout, [game.reading, *grid.remarks], results.left_out)
    kinds = _inner_kinds(grid)
    if options.scores or kinds[Kind.SCORE] > kinds[Kind.PAYOFF]:
        grid = replace(grid, entries=(Kind.PAYOFF, Kind.SCORE))
    try:
        layout, tables = _tables(grid, options)
        return _of_tables(grid, layout, [margins.trimmed(grid, table, options) for table in tables], options)
    except InputError as error:
        if kinds[Kind.RECORD] > kinds[Kind.PAYOFF]:
            raise InputError("the cells are records of wins and losses", hint="add --records") from None
        may_be_records = "--records" not in error.hint and (kinds[Kind.RECORD] or Kind.SCORE in grid.entries)
        raise error.hinting(RECORDS_HINT if may_be_records else "") from None


def _inner_kinds(grid: Grid) -> Counter[Kind]:
    """Count the kinds of cell, away from the first column and the first line, where 3-0 may be a label."""
    rows = [row[:40] for row in islice(grid.rows.values(), 40) if {*map(grid.kind, row[:40])} & {*FIGURES}]
    inner = [cell for row in rows[1:] or rows for cell in row[1:] or row]
    return Counter(Kind.SCORE if "/" not in cell and cells.score(cell) else grid.kind(cell) for cell in inner)


def _tables(grid: Grid, options: ReadOptions) -> tuple[str, list[Table]]:
    """Find the layout that is asked for, or else the only one that the grid allows."""
    layout, labels = "long" if options.usecols else options.layout, options.labels
    if (layout == "long" or not (layout or labels)) and (tables := lists.long_table(grid, options)):
        return "a long table", tables
    if layout == "long":
        raise InputError("a long table needs three columns or more: the row, the column and the payoff")
    if layout != "matrix" and not labels and (tables := blocks.of_lrsnash(grid, is_asked=bool(layout))):
        return "two blocks", tables
    if layout == "blocks":
        return "two blocks", blocks.read(grid, labels)
    table = matrix.read(grid, labels)
    if not layout:
        if "hidden" not in (options.omit or ()):  # hidden rows leave gaps
            blocks.refuse_two_tables(grid, labels)
        blocks.refuse_paired_labels(table, "row")
        blocks.refuse_paired_labels(table.T, "column")
        if not labels and not is_corner(table.corner):
            margins.refuse_open_labels(grid, table, options.symmetric)
    return "a matrix", [table]


def _of_tables(grid: Grid, layout: str, tables: list[Table], options: ReadOptions) -> TableGame:
    game = payoffs.game(grid, tables, options)
    verb = "pays" if options.row_pays else "receives"
    if options.symmetric or not game.has_both_payoffs:
        first = tables[0].source or "the entries"
        second = TRANSPOSED_PAYOFFS if options.symmetric else OPPOSITE_PAYOFFS[options.row_pays]
    elif tables[1:]:
        first, second = tables[0].source or "A", tables[1].source or "B"
    else:
        first, second = "the first of each pair", "the second"
    entries = f"{_shortened(game.players[0])} {verb} {first}, and {_shortened(game.players[1])} {second}"
    return _with_reading(game, layout, [entries, game.reading, *grid.remarks], tables[0].left_out)


def _with_reading(game: Made, layout: str, sentences: Sequence[str], left_out: Sequence[str]) -> Made:
    """Tell how the game was read: the layout, its size and labels, these sentences, and what is left out."""

    def listed(side: str, labels: Sequence[str]) -> str:
        shown = labels if len(labels) <= 2 else [*labels[:2], "..."]
        return f"{side}s ({', '.join(map(_shortened, shown))})" if labels else f"no {side} labels"

    (m, n), rows, columns = game.shape, game.row_labels, game.column_labels
    labels = f"{listed('row', rows)} and {listed('column', columns)}" if rows or columns else "no labels"
    sentences = [f"Read as {layout}, {m} x {n}, with {labels}", *filter(None, sentences)]
    sentences += [f"Left out: {', '.join(dict.fromkeys(left_out))}"] if left_out else []
    return replace(game, reading=". ".join(sentences) + ".")


def _shortened(label: str) -> str:
    return cut(" ".join(label.split()), 24)
