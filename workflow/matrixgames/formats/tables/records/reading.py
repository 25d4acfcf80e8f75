"""Read a grid as records. The cells say whether it is a chart or a log, unless --layout does."""

from dataclasses import replace
from itertools import islice

from matrixgames.core.errors import InputError
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import tallies
from matrixgames.formats.tables.grid import Grid
from matrixgames.formats.tables.kinds import FIGURES
from matrixgames.formats.tables.layouts import listing as listings
from matrixgames.formats.tables.layouts.listing import Listing
from matrixgames.formats.tables.layouts.page import page_of
from matrixgames.formats.tables.records import chart, log
from matrixgames.formats.tables.records.results import Results

_SAMPLE = 40  # lines


def read(grid: Grid, options: ReadOptions) -> Results:
    if grid.names:
        raise InputError("records are numbers, and take no parameters")
    page = page_of(replace(grid, entries=FIGURES), options)
    head = islice(page.grid.rows.values(), _SAMPLE)
    has_records = any(tallies.parse(cell) for row in head for cell in row)
    layout = "long" if options.usecols else options.layout
    listing = None if layout == "matrix" else listings.find(page.grid)
    if listing and (layout or _is_log(listing, has_records)):
        return log.read(listing, options)
    if has_records and layout != "long":
        return chart.read(page)
    raise InputError(
        "--records needs a chart of cells like 13-7, or a log whose lines give a row, a column and a result",
        hint=f"if it is a log, {listings.USECOLS}",
    )


def _is_log(listing: Listing, has_records: bool) -> bool:
    """Tell whether each line names two strategies, where a chart's has one name and perhaps a remark."""
    grid, keys, (first, *others) = listing.grid, listing.keys(), listing.columns
    top = listing.header or listing.lines[0]
    below = [line for line in listing.sample if line > top]
    if grid.labels(below, first) == [grid.label(top, column) for column in others]:
        return False  # the labels of a chart
    recur = keys is not None and listings.strategies_recur(replace(listing, lines=listing.sample).pairs(keys))
    if not has_records:
        has_names = sum(map(listing.has_names, listing.columns)) > 1
        return has_names or recur or (keys is not None and keys.pattern is not None)
    with_records = sum(any(map(tallies.parse, listing.cells(column))) for column in listing.columns)
    # Both strategies and the result may look like records, as 4-4-2 does, but a chart's labels do not recur.
    may_be_strategies = listing.header is not None and with_records <= 3
    if keys and recur and (may_be_strategies or all(map(listing.has_names, (keys.row, keys.column)))):
        return True
    return with_records == 1 and len(others) > 1
