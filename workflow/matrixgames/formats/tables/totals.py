"""A last row or column that sums up the others is no strategy."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from matrixgames.formats.notices import notice
from matrixgames.formats.tables import charts
from matrixgames.formats.tables.table import Table
from matrixgames.games.template import MatrixTemplate

_SUMMARY = re.compile(
    r"(grand |row |col |column )?(total|sum|average|avg\.?|mean|minimum|maximum|overall|win ?rate)s?:?"
    r"|(row|col|column) (min|max|minima|maxima)",
    re.IGNORECASE,
)


def without_standings(table: Table) -> Table:
    """Summaries at the end of a matchup chart, which is square without them."""
    m, n = _count_strategies(table.row_labels), _count_strategies(table.column_labels)
    if m != n or m < 2 or table.shape == (m, n):
        return table
    has_same_labels = set(table.row_labels[:m]) == set(table.column_labels[:n])
    if not has_same_labels and not all(charts.is_blank(table.cells[k][k]) for k in range(m)):
        return table
    for label in dict.fromkeys([*table.row_labels[m:], *table.column_labels[n:]]):
        notice(f"{label!r} sums up the chart, and is left out")
    return table.with_rows(range(m)).with_columns(range(n))


def _count_strategies(labels: Sequence[str]) -> int:
    return max((k for k, label in enumerate(labels, 1) if not _SUMMARY.fullmatch(label)), default=0)


def without_sums(table: MatrixTemplate) -> MatrixTemplate:
    """Elsewhere, only one that is called a total and is the sum of the others is left out."""
    if _ends_in_sum(table, table.cells, table.row_labels, "row"):
        table = replace(table, cells=table.cells[:-1], row_labels=table.row_labels[:-1])
    if _ends_in_sum(table, table.cells.T, table.column_labels, "column"):
        table = replace(table, cells=table.cells[:, :-1], column_labels=table.column_labels[:-1])
    return table


def _ends_in_sum(table: MatrixTemplate, rows: np.ndarray, labels: Sequence[str], kind: str) -> bool:
    if len(labels) < 2 or not _SUMMARY.fullmatch(labels[-1]):
        return False
    columns = ([table.outcomes[index][0] for index in column] for column in rows.T.tolist())
    if table.names or any(sum(column[:-1], Fraction()) != column[-1] for column in columns):
        notice(f"{labels[-1]!r} is read as a strategy; delete it if it is a summary")
        return False
    notice(f"the {kind} {labels[-1]!r} is the sum of the others, and is left out")
    return True
