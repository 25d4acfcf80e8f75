"""The ways into the reader of tables, the choice of a layout, and the line on how a table was read."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, cut
from matrixgames.formats import sniffing
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import (
    blocks,
    cells,
    lists,
    logs,
    margins,
    matrix,
    payoffs,
    printed,
    records,
    text,
    writing,
)
from matrixgames.formats.tables.cells import FIGURES, Kind
from matrixgames.formats.tables.grid import RECORDS_HINT, Grid, is_corner
from matrixgames.formats.tables.matrix import Table
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.templates.template import MatrixTemplate
from matrixgames.runtime import files

TableGame = MatrixGame | MatrixTemplate
Made = TypeVar("Made", bound=TableGame)
_RULE = re.compile(
    r"```.*|(?=.*(---|===|:-|-:))[-=+: ]+|[\u2500-\u257f ]*"
)  # as Markdown and databases draw them
_LONG_LOG = 300_000  # bytes, from which pyarrow pays for its import


def read_grid(path: Path, *, as_shown: bool = False) -> Grid:
    """Return the cells of a text table or a workbook as text, with their places.

    With `as_shown`, a number in a workbook has the digits that its cell shows.
    """
    data = files.read_bytes(path)
    sniffing.refuse_binary(data)
    grid = _binary_grid(data, ReadOptions(keep_all=True), frozenset(), as_shown)
    return _without_rules(grid or text.read(files.decode(data)))


def read_binary(data: bytes, options: ReadOptions, names: frozenset[str]) -> TableGame | None:
    """Read a workbook, a Parquet file or a long log. Give None for anything else, which is then decoded."""
    grid = _binary_grid(data, options, names, as_shown=False)
    return grid and _game(replace(grid, names=names), options)


def _binary_grid(data: bytes, options: ReadOptions, names: frozenset[str], as_shown: bool) -> Grid | None:
    if data.startswith(sniffing.ZIP):
        from matrixgames.formats.tables import workbook  # which loads openpyxl

        return workbook.read(data, options, names, as_shown)
    is_parquet = data.startswith(sniffing.PARQUET)
    if is_parquet or (options.records and options.layout != "matrix" and len(data) > _LONG_LOG):
        from matrixgames.formats.tables import arrow  # which loads pyarrow

        return arrow.of_parquet(data, options.records) if is_parquet else arrow.of_long_log(data)
    return None


def read_text(content: str, options: ReadOptions, names: frozenset[str]) -> TableGame:
    """Read a table, printed arrays or JSON."""
    if not sniffing.starts_with_players(content):
        if grid := printed.of_mappings(content):
            return _game(replace(grid, names=names), options)
        sniffing.refuse_text(content)
        if arrays := printed.of_arrays(content, options.layout):
            return _game(replace(arrays[0], names=names), replace(options, layout=arrays[1]))
    return _game(text.read(content, names), options)


def read_written(content: str, options: ReadOptions) -> TableGame | None:
    """Read a CSV that `mg.write` wrote, in which any label is a strategy. Give None for any other text."""
    is_ours = (
        re.match(r'"(?:[^"]|"")* \\ (?:[^"]|"")*",', content[:10_000])
        and content.count(",") <= 3 * limits.CELLS
    )
    if not is_ours or options.labels or options.for_tables:
        return None
    try:
        header, *body = filter(None, csv.reader(io.StringIO(content), strict=True))
    except csv.Error:
        return None
    if not content.startswith(writing.header(header)) or {len(row) for row in body} != {len(header)}:
        return None
    corner, *columns = map(writing.as_given, header)
    first, second = (name.replace("\\\\", "\\") for name in corner.split(writing.BETWEEN_PLAYERS, 1))
    grid, rows = Grid({}, ","), [writing.as_given(row[0]) for row in body]
    entries = np.array([row[1:] for row in body], dtype=object)
    table = Table(entries, lambda i, j: grid.place(i + 2, j + 1), rows, columns, (first, second))
    try:
        return _of_tables(grid, "a matrix", [table], replace(options, layout="matrix"))
    except InputError:
        return None  # it was edited, and is read like any other table


def read_records(frame: object, options: ReadOptions, players: tuple[str, str]) -> MatrixGame:
    """Read a chart of records or a log of plays from a data frame or an Arrow table."""
    from matrixgames.formats.tables import arrow

    with exact.one_notice():
        return _of_records(_without_rules(arrow.of_frame(frame)), options, players)


def _without_rules(grid: Grid) -> Grid:
    """Drop drawn lines, and comments that cannot be rows."""
    marked = {
        line for line, row in grid.rows.items() if row[0].startswith(("# ", "//", "% ") if row[1:] else "#")
    }
    first = next((line for line in grid.rows if line not in marked), 0)
    last = (
        next((line for line in reversed(grid.rows) if line not in marked and grid.has_entry(line)), 0)
        if marked
        else 0
    )
    comments = {}
    for line in marked if first else ():
        is_log_line = not last and line > first and len(grid.rows[line]) > 2
        if not is_log_line and grid.count_entries(line) < (grid.count_entries(last) if last else 99):
            comments[line] = " ".join(grid.rows[line])
    short = ("-", "--") if grid.separator == "|" else ()
    drawn = (line for line, row in grid.rows.items() if not row[-1][-1].isalnum())
    skipped = {
        *comments,
        *(line for line in drawn if all(c in short or _RULE.fullmatch(c) for c in grid.rows[line])),
    }
    if len(skipped) == len(grid.rows):
        raise InputError("the table is empty")
    return replace(grid.only_lines(line for line in grid.rows if line not in skipped), comments=comments)


def _game(grid: Grid, options: ReadOptions) -> TableGame:
    grid = _without_rules(grid)
    if options.records:
        return _of_records(grid, options, None)
    # The first column and the first line do not count, since 3-0 may be a label there.
    head = [
        row[1:40] or row
        for row in islice(grid.rows.values(), 40)
        if any(map(cells.score, row[:40])) or any(grid.kind(cell) in FIGURES for cell in row)
    ]
    inner = [cell for row in head[1:] or head for cell in row]
    kinds = Counter(
        Kind.SCORE if "/" not in cell and cells.score(cell) else grid.kind(cell) for cell in inner
    )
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
    if not layout and "hidden" not in (options.omit or ()):  # hidden rows leave gaps
        blocks.refuse_two_tables(grid, labels)
    if not layout:
        blocks.refuse_paired_labels(table, "row")
        blocks.refuse_paired_labels(table.T, "column")
    if not (layout or labels or is_corner(table.corner)):
        margins.refuse_open_labels(grid, table, options.symmetric)
    return "a matrix", [table]


def _of_tables(grid: Grid, layout: str, tables: list[Table], options: ReadOptions) -> TableGame:
    game = payoffs.game(grid, tables, options)
    verb, opposite = ("pays", "receives") if options.row_pays else ("receives", "pays")
    if not game.has_both_payoffs or options.symmetric:
        first = tables[0].source or "the entries"
        second = "their transpose" if options.symmetric else f"{opposite} them"
    else:
        names = [table.source or name for table, name in zip(tables, "AB")]
        first, second = names if tables[1:] else ("the first of each pair", "the second")
    entries = f"{_shortened(game.players[0])} {verb} {first}, and {_shortened(game.players[1])} {second}"
    return _with_reading(game, layout, [entries, game.reading, *grid.remarks], tables[0].left_out)


def _of_records(grid: Grid, options: ReadOptions, players: tuple[str, str] | None) -> MatrixGame:
    if grid.names:
        raise InputError("records are numbers, and take no parameters")
    grid = replace(grid, entries=FIGURES)
    has_records = any(cells.record(cell) for row in islice(grid.rows.values(), 40) for cell in row)
    listing = None if options.layout == "matrix" else lists.find(grid)
    is_asked = options.layout or options.usecols or options.counts or options.outcomes or grid.bulk
    if listing and (is_asked or _is_log(listing, has_records)):
        results = logs.read(listing, options)
    elif has_records and not grid.bulk:
        results = records.of_chart(grid, options)
    else:
        cause = "--records needs a chart of cells like 13-7, or a log of a row, a column and a result"
        raise InputError(cause, hint=f"standings are not enough; if it is a log, {lists.USECOLS}")
    game = records.game(replace(results, players=players or results.players), options)
    return _with_reading(game, results.layout, [game.reading, *grid.remarks], results.left_out)


def _is_log(listing: lists.Listing, has_records: bool) -> bool:
    """Tell whether each line names two strategies, where a chart's has one name and perhaps a remark."""
    keys, (first, *others) = listing.keys(listing.spare()), listing.columns
    top = listing.header or listing.lines[0]
    side = listing.grid.labels([line for line in listing.lines[:500] if line > top], first)
    if not keys or side == [listing.grid.label(top, column) for column in others]:
        return False
    are_names, recur = (
        listing.has_names(keys.row) and listing.has_names(keys.column),
        lists.recur(listing.pairs(keys)),
    )
    # Both strategies and the result may look like records, as 4-4-2 does, but a chart's labels do not recur.
    with_records = sum(any(map(cells.record, listing.cells(column))) for column in listing.columns)
    may_be_strategies = are_names or not has_records or (listing.header and with_records <= 3)
    return bool(recur and may_be_strategies) or (are_names and with_records < 2)


def _with_reading(game: Made, layout: str, sentences: Sequence[str], left_out: Sequence[str]) -> Made:
    """Tell how the game was read: the layout, its size and labels, these sentences, and what is left out."""

    def listed(side: str, labels: Sequence[str]) -> str:
        shown = labels if len(labels) <= 2 else [*labels[:2], "..."]
        return f"{side}s ({', '.join(map(_shortened, shown))})" if labels else f"no {side} labels"

    labels = f"{listed('row', game.row_labels)} and {listed('column', game.column_labels)}"
    size = f"{game.shape[0]} x {game.shape[1]}"
    first = (
        f"Read as {layout}, {size}, with {labels if game.row_labels or game.column_labels else 'no labels'}"
    )
    last = f"Left out: {', '.join(dict.fromkeys(left_out))}" if left_out else ""
    return replace(game, reading=" ".join(f"{text}." for text in (first, *sentences, last) if text))


def _shortened(label: str) -> str:
    return cut(" ".join(label.split()), 24)
