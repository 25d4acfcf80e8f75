"""A and B with no gap between them, so that they look like one matrix. Its labels or its shape part them."""

from collections.abc import Sequence

from matrixgames.core.errors import InputError, quoted
from matrixgames.formats.tables import cells, players
from matrixgames.formats.tables.grid import Remark
from matrixgames.formats.tables.layouts import matrix
from matrixgames.formats.tables.layouts.blocks import DOUBT
from matrixgames.formats.tables.layouts.page import Fit, Offer, Page
from matrixgames.formats.tables.table import Table

_TURNS = Remark("the columns are read as taking turns: the row player's payoff, then the column player's")


def offer(page: Page) -> Offer:
    table = matrix.read(page)
    if rows := _labels_twice(table.rows):
        return Offer(Fit.POSSIBLE, lambda: list(map(table.with_rows, rows)), DOUBT)
    if columns := _labels_twice(table.columns):
        whole = table.remarked(_TURNS) if columns[0].step == 2 else table
        fit = Fit.CLEAR if matrix.span_two_columns(table.columns) else Fit.POSSIBLE
        return Offer(fit, lambda: list(map(whole.with_columns, columns)), DOUBT)
    fit = Fit.POSSIBLE if not table.columns and _has_two_captions(page) else Fit.FORCED
    return _by_player(table) or Offer(fit, lambda: _halved(table), DOUBT)


def _labels_twice(labels: Sequence[str]) -> list[range]:
    """Find two blocks that repeat the labels, or take turns under them."""
    size, half = len(labels), len(labels) // 2
    if size % 2 or size < 4:
        return []
    if matrix.span_two_columns(labels):
        return _taking_turns(size)
    labels = [label.removesuffix(".1") for label in labels]  # pandas adds .1 to a label that it has seen
    if [k for k, label in enumerate(labels) if label] == [0, half]:  # a caption for each block
        return _in_halves(size)
    if len(set(labels) - {""}) != half:
        return []
    if labels[:half] == labels[half:] or not any(labels[half:]):
        return _in_halves(size)
    return _taking_turns(size) if labels[::2] == labels[1::2] else []


def _by_player(table: Table) -> Offer | None:
    """Offer the blocks that labels such as A_L and B_L make."""
    sides = ((table.columns, table.rows, Table.with_columns), (table.rows, table.columns, Table.with_rows))
    for labels, opposite, part in sides:
        if places := players.by_player(labels, table.players, opposite):
            own, other = (quoted(labels[block[0]]) for block in places)
            hint = "a corner such as `Ann \\ Bob` says who the players are"
            blocks = [part(table.remarked(players.assignment(own, other, hint)), block) for block in places]
            is_unlikely = table.has_same_labels or cells.is_pair(table.cells[0, 0])
            doubt = f"if {own} and {other} are A's and B's payoffs, add --layout blocks"
            return Offer(Fit.FORCED if is_unlikely else Fit.POSSIBLE, blocks.copy, doubt)
    return None


def _has_two_captions(page: Page) -> bool:
    """Tell whether a caption stands above each half of the columns."""
    columns = page.grid.entry_columns(page.body)
    starts = columns[:: max(len(columns) // 2, 1)]
    return len(columns) > 3 and any(page.grid.filled(line) == starts for line in page.above)


def _halved(table: Table) -> list[Table]:
    """Cut into square blocks, or else in the one way that leaves each more than a row or a column."""
    m, n = table.shape
    can_stack, can_adjoin = m % 2 == 0 and (m > 2 or n % 2), n % 2 == 0 and (n > 2 or m % 2)
    if m == 2 * n or (can_stack and not can_adjoin):
        return list(map(table.with_rows, _in_halves(m)))
    if n == 2 * m or (can_adjoin and not can_stack):
        return list(map(table.with_columns, _in_halves(n)))
    raise InputError(
        f"--layout blocks needs two blocks of one shape, and this table is {m} x {n}",
        hint="put one empty line or column between them",
    )


def _in_halves(size: int) -> list[range]:
    return [range(size // 2), range(size // 2, size)]


def _taking_turns(size: int) -> list[range]:
    return [range(0, size, 2), range(1, size, 2)]
