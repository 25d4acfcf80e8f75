"""Step 3: choose among the layouts' offers, name the rival, and make the game."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import dropwhile, islice
from typing import NamedTuple

from matrixgames.core.errors import InputError, notice
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import account, charts, payoffs, summaries
from matrixgames.formats.tables.grid import Grid, Remark
from matrixgames.formats.tables.kinds import Kind
from matrixgames.formats.tables.layouts import blocks, joined, long, matrix, sized
from matrixgames.formats.tables.layouts.page import RECORDS, Fit, Offer, Page, page_of
from matrixgames.formats.tables.table import Table
from matrixgames.games.templates.template import MatrixTemplate


class Layout(NamedTuple):
    option: str  # the value of --layout that asks for it
    offer: Callable[[Page], Offer | None]
    has_edge_labels: bool = True  # if not, --labels rules it out


# The first offer that is clear is taken. The last one always is.
PRECEDENCE = (
    Layout("long", long.offer, has_edge_labels=False),
    Layout("blocks", sized.offer, has_edge_labels=False),
    Layout("blocks", blocks.stacked),
    Layout("blocks", blocks.side_by_side),
    Layout("blocks", joined.offer),
    Layout("matrix", matrix.offer),
)
_SAMPLE = 40  # lines and columns that tell what a table's entries are


def read(grid: Grid, options: ReadOptions) -> MatrixTemplate:
    """Make the game of a grid, with its notices and the line on how it was read."""
    if options.usecols:
        options = replace(options, layout="long")
    inner = _inner_kinds(grid)
    if options.scores or inner[Kind.SCORE] > inner[Kind.PAYOFF]:
        grid = replace(grid, entries=(Kind.PAYOFF, Kind.SCORE))
        if not options.scores:
            notice("the cells are read as scores, the row player's first, as with --scores")
    page = page_of(grid, options)
    account.give_notices(page.grid.remarks)
    passed_over: list[Offer] = []  # kept through an error, whose hint is then the rival
    try:
        layout, offer = _choose(page, passed_over)
        game = _game(page, layout, offer.tables())
    except InputError as error:
        if inner[Kind.RECORD] > inner[Kind.PAYOFF]:
            raise InputError("the cells are records of wins and losses", hint="add --records") from None
        may_be_records = inner[Kind.RECORD] or grid.has_scores
        raise error.hinting(RECORDS if may_be_records else _rival(passed_over)) from None
    if layout == "matrix" and (rival := _rival(passed_over)):
        notice(f"this is read as one matrix; {rival}")
    return game


def _inner_kinds(grid: Grid) -> Counter[Kind]:
    """Count the kinds of cell, away from the first column and the first line, where 3-0 may be a label."""
    head = ([grid.kind(cell) for cell in row[:_SAMPLE]] for row in islice(grid.rows.values(), _SAMPLE))
    rows = list(dropwhile(lambda row: Kind.SCORE not in row and Kind.RECORD not in row, head))
    return Counter(kind for row in rows[1:] or rows for kind in row[1:] or row)


def _offers(page: Page) -> Iterator[tuple[str, Offer]]:
    """Ask the layouts that the options allow, in the order of precedence."""
    asked, labels = page.options.layout, page.options.labels
    for layout in PRECEDENCE:
        is_allowed = layout.option == asked if asked else layout.has_edge_labels or not labels
        if is_allowed and (offer := layout.offer(page)):
            yield layout.option, offer


def _choose(page: Page, passed_over: list[Offer]) -> tuple[str, Offer]:
    """Take the first offer that is clear. With --layout, a possible one will do, or failing that any."""
    asked = page.options.layout
    for layout, offer in _offers(page):
        if offer.fit is Fit.CLEAR or (asked and offer.fit is Fit.POSSIBLE):
            return layout, offer
        passed_over.append(offer)
    if not asked or not passed_over:
        raise InputError("--layout long needs three columns or more: the row, the column and the payoff")
    return asked, passed_over[0]


def _rival(passed_over: list[Offer]) -> str:
    """Say how to get the likeliest reading that was not chosen, if there is one."""
    return next((offer.doubt for offer in passed_over if offer.fit is Fit.POSSIBLE), "")


def _game(page: Page, layout: str, tables: list[Table]) -> MatrixTemplate:
    """Leave out the summaries, read the cells, and say what remains in doubt."""
    grid, options = page.grid, page.options
    if not options.keep_all:
        tables = [summaries.without_standings(grid, table) for table in tables]
    if options.symmetric:
        tables = [table.ordered((), table.rows) for table in tables]
    tables = payoffs.with_outcomes(grid, tables, options.comma)
    if not options.keep_all:
        tables = [summaries.without_sums(table) for table in tables]
        tables = [table.remarked(*map(Remark, summaries.doubts(table))) for table in tables]
    game = payoffs.game(tables, options.symmetric)
    remarks = [remark for table in tables for remark in table.remarks]
    if len(tables) == 1 and (grid.has_scores or len(tables[0].outcomes[tables[0].cells[0, 0]]) == 1):
        remarks += map(Remark, charts.doubts(grid, tables[0], options.symmetric))
    account.give_notices(remarks)
    name = "a long table" if layout == "long" else "two blocks" if len(tables) == 2 else "a matrix"
    entries = account.receivers(game, options, len(tables))
    return replace(game, reading=account.line(name, game, entries, [*grid.remarks, *remarks]))
