"""Read a grid as records. The cells say whether it is a chart or a log, unless --layout does."""

from dataclasses import replace
from itertools import islice

from matrixgames.core.errors import InputError
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import tallies
from matrixgames.formats.tables.grid import Grid
from matrixgames.formats.tables.kinds import FIGURES
from matrixgames.formats.tables.layouts import listing as listings
from matrixgames.formats.tables.layouts.listing import Keys, Listing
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
    if listing and (layout or _has_two_sides(listing) or (not has_records and _may_be_log(listing))):
        return log.read(listing, options)
    if has_records and layout != "long":
        return chart.read(page)
    raise InputError(
        "--records needs a chart of cells like 13-7, or a log whose lines give a row, a column and a result",
        hint=f"if it is a log, {listings.USECOLS}",
    )


def _has_two_sides(listing: Listing) -> bool:
    """Tell whether each line names two strategies, where a chart's has one name and perhaps a remark."""
    keys = listing.keys()
    if keys is None or not (listing.has_names(keys.row) and listing.has_names(keys.column)):
        return False
    return _recur(listing, keys)


def _may_be_log(listing: Listing) -> bool:
    """Tell whether the lines are unlike a matrix's rows, each of which has a label of its own."""
    keys, (first, *others) = listing.keys(), listing.columns
    if list(map(listing.heading, others)) == listing.grid.labels(listing.lines[: len(others) + 1], first):
        return False  # a chart, whose cells are no records
    has_names = sum(map(listing.has_names, listing.columns)) > 1
    return has_names or (keys is not None and (keys.pattern is not None or _recur(listing, keys)))


def _recur(listing: Listing, keys: Keys) -> bool:
    return listings.strategies_recur(replace(listing, lines=listing.sample).pairs(keys))
