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
    if not has_records and sum(map(listing.has_names, listing.columns)) > 1:
        return True
    if keys is None:
        return False
    recur = listings.strategies_recur(replace(listing, lines=listing.sample).pairs(keys))
    if has_records:
        return listing.has_names(keys.row) and listing.has_names(keys.column) and (recur or len(others) == 2)
    return recur or keys.pattern is not None
