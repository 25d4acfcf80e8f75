"""Doubts about a first or last row or column that is read as a strategy, but may be a calculation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from matrixgames.core.errors import notice
from matrixgames.formats.tables import summaries
from matrixgames.formats.tables.table import Table
from matrixgames.games.template import MatrixTemplate

_MIX = re.compile(
    r"(?-i:[pq])\*?|pr?\(.*\)|(.* )?(pr|prob|probability|probabilities|freq|frequency|frequencies|weight"
    r"|likelihood|mix|mixture|mixed strategy|equilibrium|nash)s?\b.*",
    re.IGNORECASE,
)
_ROUNDING = Fraction(1, 50)  # relative: by which typed probabilities may miss their sum


@dataclass(frozen=True)
class _Edge:
    """A row at the edge. Columns are the rows of the transposed table."""

    template: MatrixTemplate
    kind: str  # "row" or "column"
    index: int  # 0 or -1
    labels: Sequence[str]  # as they were typed
    has_gap: bool

    @property
    def label(self) -> str:
        return self.labels[self.index] if self.labels else ""

    @property
    def name(self) -> str:
        position = "last" if self.index else "first"
        return f"the {self.kind} {self.label!r}" if self.label else f"the {position} {self.kind}"

    @property
    def stands_apart(self) -> bool:
        """Whether it has a gap before it, or alone lacks a label."""
        return self.has_gap or (len(self.labels) > 2 and not self.label and self.labels.count("") == 1)

    @property
    def is_called_mix(self) -> bool:
        return (
            len(self.labels) > 2
            and bool(_MIX.fullmatch(self.label))
            and sum(bool(_MIX.fullmatch(label)) for label in self.labels) == 1
        )

    def is_the(self, summary: str) -> bool:
        return summaries.is_summary(self.template, self.index, summary)


def question_edges(table: Table, template: MatrixTemplate) -> None:
    """`template` holds the table's numbers, less a last row or column that was left out."""
    edges = list(_edges(table, template))
    mixes = [edge for edge in edges if edge.stands_apart or edge.is_called_mix]
    is_framed = len({edge.kind for edge in mixes}) == 2
    last = [edge for edge in edges if edge.index == -1]
    # The last row and column of a small table of zeros and ones may be sums by chance.
    has_sums = len(template.outcomes) > 3 and len(last) == 2 and all(edge.is_the("sum") for edge in last)
    for edge in edges:
        is_marked = (
            edge.stands_apart or summaries.SUMMARY.fullmatch(edge.label) or (has_sums and edge in last)
        )
        if edge.index == -1 and summaries.is_called_summary(edge.label, edge.template.column_labels):
            notice(f"{edge.label!r} is read as a strategy; delete it if it is a summary")
        elif edge in mixes and (total := _probabilities_total(edge, is_framed)):
            _question(edge, f"adds up to {total}", "holds probabilities")
        elif is_marked and (summary := _summary(edge)):
            _question(edge, f"is the {summary} of the others", "is a summary")


def _edges(table: Table, template: MatrixTemplate) -> Iterator[_Edge]:
    sides = (
        ("row", template, table.row_labels),
        ("column", summaries.transposed(template), table.column_labels),
    )
    for k, (kind, own, labels) in enumerate(sides):
        size = len(own.cells)
        if size > 2:
            yield _Edge(own, kind, 0, labels[:size], has_gap=False)
        if size > 1:
            yield _Edge(own, kind, -1, labels[:size], has_gap=table.set_off[k] and size == table.shape[k])


def _question(edge: _Edge, sign: str, doubt: str) -> None:
    notice(f"{edge.name} is read as a strategy, but {sign}; delete it if it {doubt}")


def _summary(edge: _Edge) -> str | None:
    """Which function of the others the edge is. In a very small table that tells nothing."""
    m, n = edge.template.cells.shape
    return next(filter(edge.is_the, summaries.FUNCTIONS), None) if m > 2 and n > 1 else None


def _probabilities_total(edge: _Edge, is_framed: bool) -> int | None:
    """1 or 100, if the edge holds probabilities or percentages."""
    outcomes = [edge.template.outcomes[index] for index in edge.template.cells[edge.index]]
    values = [terms[0] for terms in outcomes if len(terms) == 1 and isinstance(terms[0], Fraction)]
    if len(values) < len(outcomes):
        return None
    # Where a row and a column of probabilities meet, the cell belongs to neither.
    parts = [values, values[:-1], values[1:]] if is_framed else [values]
    return next((total for shares in parts for total in (1, 100) if _are_shares(shares, total)), None)


def _are_shares(values: list[Fraction], total: int) -> bool:
    return len(values) > 1 and min(values) >= 0 and abs(sum(values, Fraction()) - total) <= total * _ROUNDING
