"""Long tables, with a line for each pair of strategies: the row, the column, and one payoff or two."""

import re
from functools import partial

from matrixgames.core import limits
from matrixgames.core.errors import InputError, quoted
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import players
from matrixgames.formats.tables.grid import is_corner
from matrixgames.formats.tables.layouts import listing as listings
from matrixgames.formats.tables.layouts.listing import USECOLS, Keys, Listing
from matrixgames.formats.tables.layouts.page import RECORDS, Fit, Offer, Page
from matrixgames.formats.tables.table import Table, as_array

_WIDEST = 40  # columns, of a table that is taken for a long one without being called so
_BY_PLAYER = re.compile("player (strategy|action)", re.IGNORECASE)
_PROFILE = re.compile(r"\(?([\w ]+?) *[,/-] *([\w ]+)\)?:?")  # (T, L) or T/L
_JOINED = re.compile(r"([A-Z][a-z]+|[A-Za-z]\d*)[ _]?([A-Z][a-z]+|[A-Za-z]\d*):?")  # TL or Up Left


def offer(page: Page) -> Offer | None:
    """The layout is clear if strategies have names that recur. Numbers may as well be a matrix's."""
    grid, options = page.grid, page.options
    is_asked = options.layout == "long"
    if not is_asked and max(map(len, grid.rows.values())) > _WIDEST:
        return None
    listing = listings.find(grid)
    keys = _keys(listing, options) if listing else None
    if listing is None or keys is None:
        return None
    pairs = listing.pairs(keys)
    tables = partial(_tables, listing, keys, pairs, options)
    if is_asked or not listings.strategies_recur(pairs):
        return Offer(Fit.FORCED, tables)
    is_complete = keys == listing.marked_keys() or _lists_all_pairs(listing, pairs)
    if keys.pattern in (_PROFILE, _JOINED):
        doubt = f"if {quoted(listing.cells(keys.row)[0])} names a row and a column, add --layout long"
        return Offer(Fit.POSSIBLE if is_complete else Fit.FORCED, tables, doubt)
    # A matrix has names in its first column at most.
    left, right = (listing.has_names(column) for column in sorted((keys.row, keys.column)))
    if right and (left or is_complete):
        return Offer(Fit.CLEAR, tables)
    doubt = "if each line gives a row, a column and a payoff, add --layout long"
    if len(set(pairs)) < len(pairs):
        doubt += f"; {RECORDS}"
    return Offer(Fit.POSSIBLE if is_complete else Fit.FORCED, tables, doubt)


def _keys(listing: Listing, options: ReadOptions) -> Keys | None:
    if options.usecols:
        row, column, *_ = listing.named(options.usecols)
        return Keys(row, column)
    first, *others = listing.columns
    headings = [listing.heading(column) for column in others]
    # Single letters after a corner, as in `,L,R`, are moves. The rows are then single strategies.
    is_matrix_header = is_corner(listing.heading(first)) and all(len(heading) == 1 for heading in headings)
    has_moves = len(others) == 2 and is_matrix_header and not players.are_players(*headings)
    if len(others) not in (1, 2) or listing.marked_keys() or (has_moves and not options.layout):
        return listing.keys()
    # `TL` is one strategy if it recurs, or if the other's name follows it.
    is_one_name = len(set(listing.cells(first))) < len(listing.sample) or listing.has_names(others[0])
    patterns = [_PROFILE] if is_one_name else [_PROFILE, _JOINED]
    return next(filter(None, map(listing.split_keys, patterns)), listing.keys())


def _lists_all_pairs(listing: Listing, pairs: list[tuple[str, str]]) -> bool:
    """Tell whether nearly every pair is there. The numbers of a matrix recur too, but seldom like that."""
    m, n = (len(set(side)) for side in zip(*pairs))
    has_few_columns = len(listing.columns) <= 4 or listing.header is not None
    without_diagonal = m * n - min(m, n) if m * n >= 9 else m * n
    return has_few_columns and len(set(pairs)) >= without_diagonal


def _payoff_columns(listing: Listing, keys: Keys, keep_all: bool) -> list[int]:
    numeric = [k for k in listing.others(keys) if not listing.grid.is_text(listing.sample, k)]
    paid = [k for k in numeric if keep_all or not listing.is_bookkeeping(k)] or numeric
    return listing.by_player(keys, *paid) if len(paid) == 2 else paid


def _tables(listing: Listing, keys: Keys, pairs: list[tuple[str, str]], options: ReadOptions) -> list[Table]:
    grid = listing.grid
    if _BY_PLAYER.fullmatch(f"{listing.heading(keys.row)} {listing.heading(keys.column)}"):
        cause = "the first column names the player whose payoffs a line gives"
        raise InputError(cause, hint="delete it, and add --layout blocks")
    line_of: dict[tuple[str, str], int] = {}
    for line, (row, column) in zip(listing.lines, pairs):
        if (first := line_of.setdefault((row, column), line)) != line and row and column:
            cause = f"{quoted(row)} against {quoted(column)} was given before, in {grid.unit} {first}"
            raise InputError(cause, place=[grid.place(line, keys.row)], hint=RECORDS)
    rows, columns = listing.strategies(keys, pairs)
    paid = (
        listing.named(options.usecols[2:])
        if options.usecols
        else _payoff_columns(listing, keys, options.keep_all)
    )
    if not 1 <= len(paid) <= 2:
        cause = f"this has a line for each pair of strategies, but {len(paid)} columns of payoffs"
        raise InputError(
            cause, hint=f"{USECOLS}[,PAYOFF], or add --layout matrix or --records" if paid else RECORDS
        )
    limits.require("cells", len(rows) * len(columns), limits.CELLS)
    for row, column in ((row, column) for row in rows for column in columns if row != column):
        if (row, column) not in line_of:
            cause = f"no line gives the payoff of {quoted(row)} against {quoted(column)}"
            raise InputError(cause, hint=RECORDS)
    remarks = listing.remarks(keys, paid, are_named=bool(options.usecols))
    if len(paid) == 2 and not options.usecols:
        remarks.append(players.assignment(*map(listing.name, paid)))

    def table(payoffs: int) -> Table:
        def place(i: int, j: int) -> str:
            line = line_of.get((rows[i], columns[j]))
            return grid.place(line, payoffs) if line else f"{quoted(rows[i])} against {quoted(columns[j])}"

        given = {pair: grid.cell(line, payoffs) for pair, line in line_of.items()}
        cells = as_array([[given.get((row, column), "") for column in columns] for row in rows])
        return Table(cells, place, rows, columns, remarks=tuple(remarks))

    return list(map(table, paid))
