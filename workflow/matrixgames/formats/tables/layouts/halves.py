"""A grid cut in two at a gap, with a block in each half."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from matrixgames.core.errors import InputError
from matrixgames.formats.tables.grid import Grid
from matrixgames.formats.tables.layouts import margins, matrix, players
from matrixgames.formats.tables.table import Table

_TRANSPOSED = re.compile(r"transpos|\bB(\^T|\.T\b|\u1d40)", re.IGNORECASE)


@dataclass(frozen=True)
class Halves:
    first: Grid
    second: Grid
    is_stacked: bool  # else side by side

    @property
    def starts_with_column_player(self) -> bool:
        return players.is_reversed(_caption(self.first), _caption(self.second))

    def blocks(self, labels: str | None) -> list[Table]:
        """A, and B with its rows and columns in the order of A's."""
        own, other = (
            (self.second, self.first) if self.starts_with_column_player else (self.first, self.second)
        )
        A, B = matrix.read(own, labels), matrix.read(other, labels)
        if _is_transposed(A, B, _caption(other)):
            B = B.T
        if A.shape != B.shape:
            raise InputError(
                "the first block is {} x {}, but the second is {} x {}".format(*A.shape, *B.shape)
            )
        if B.title:  # "A" and "B" are no title
            A = replace(A, title="")
        return [A, B.ordered(A.row_labels, A.column_labels)]

    def are_unmistakable(self, A: Table, B: Table) -> bool:
        """Whether the second block repeats the first one's labels, or each has a caption."""
        if not self.is_stacked:
            A, B = A.T, B.T
        if A.row_labels and B.row_labels:
            return list(A.row_labels) == list(B.row_labels)
        if self.is_stacked:
            return all(margins.split(half).above for half in (self.first, self.second))
        return bool(B.column_labels) and list(A.column_labels) == list(B.column_labels)


def cuts(grid: Grid) -> list[Halves]:
    """Across the rows first, then across the columns."""
    body = margins.split(grid).body
    return [halves for halves in (_stacked(grid, body), _side_by_side(grid, body)) if halves]


def _stacked(grid: Grid, body: list[int]) -> Halves | None:
    lines = grid.payoff_rows(body)
    following = dict(pairwise(grid.rows))
    # The widest gap parts the blocks, and one that holds a caption or a header goes first.
    gaps = {line: (later != following[line], later - line) for line, later in pairwise(lines)}
    widest = max(gaps.values(), default=(False, 1))
    ends = [line for line, gap in gaps.items() if gap == widest]
    middle = lines[len(lines) // 2 - 1]
    if middle in ends and len(ends) < len(gaps):
        ends = [middle]
    if len(ends) != 1 or widest[1] == 1:
        return None
    upper = [line for line in grid.rows if line <= ends[0]]
    lower = [line for line in grid.rows if line > ends[0]]
    return Halves(grid.only_rows(upper), grid.only_rows(lower), is_stacked=True)


def _side_by_side(grid: Grid, body: list[int]) -> Halves | None:
    ends = [column for column, later in pairwise(grid.payoff_columns(body)) if later - column > 1]
    if len(ends) != 1:
        return None
    left, right = range(ends[0] + 1), range(ends[0] + 1, max(map(len, grid.rows.values())))
    return Halves(grid.without_columns(right), grid.without_columns(left), is_stacked=False)


def _is_transposed(A: Table, B: Table, caption: str) -> bool:
    """Whether B has its own player's strategies as rows. Its labels tell, or else its caption."""
    rows, columns = set(A.row_labels), set(A.column_labels)
    if rows == columns:
        return bool(_TRANSPOSED.search(caption))
    return set(B.row_labels) == columns and set(B.column_labels) == rows


def _caption(half: Grid) -> str:
    """The last text above the payoffs that is no column label: a line of its own, or else the corner."""
    above, body = margins.split(half)
    lines = [line for line in half.rows if line < body[0]]
    lone = [line for line in lines if line not in above or len(half.filled(line)) == 1]
    if lone:
        return " ".join(map(str, half.rows[lone[-1]]))
    if not above:
        return ""
    # Without row labels, two words may have been taken for a header.
    side = half.filled(*body)[0]
    columns = [side] if half.is_text(body, side) else half.filled(above[-1])
    return " ".join(half.label(above[-1], column) for column in columns)
