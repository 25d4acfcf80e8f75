"""A row or column that sums up the others is no strategy, and is left out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from matrixgames.core.errors import notice
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.table import Table
from matrixgames.games.template import MatrixTemplate

SUMMARY = re.compile(
    r"(grand |row |col |column )?(total|sum|average|avg\.?|mean|minimum|maximum|overall|win ?(rate|%))s?:?"
    r"|summe|gesamt|somme|suma|totale|totaal|(row|col\.?|column) (min|max|minima|maxima)|[\u03a3\u2211]",
    re.IGNORECASE,
)
# These may be strategies too, but hardly of one player alone.
_ASIDE = re.compile(
    r"(rank|tier|score|point|pt|game|matches|wins|losses|probability|note|comment|remark)s?"
    r"|ev|expected( .+)?|maxi?min|mini?max|security level",
    re.IGNORECASE,
)
_EXTREME = re.compile(r"(?:\S+ )?(min|max)(?:imum|ima)?", re.IGNORECASE)
FUNCTIONS: dict[str, Callable[[list[Fraction]], Fraction]] = {
    "sum": lambda values: sum(values, Fraction()),
    "min": min,
    "max": max,
    "mean": lambda values: sum(values, Fraction()) / len(values),
}


def without_standings(table: Table) -> Table:
    """Summaries beside a matchup chart, which is square without them, or on two sides of any table."""
    rows = _strategies(table.row_labels, table.column_labels)
    columns = _strategies(table.column_labels, table.row_labels)
    m, n = len(rows), len(columns)
    if min(m, n) < 2 or table.shape == (m, n):
        return table
    kept = table.with_rows(rows).with_columns(columns)
    # Where both players have the same labels, Maximum or Total may well be a strategy.
    has_own_labels = set(table.row_labels) != set(table.column_labels)
    is_chart = m == n and (
        (has_own_labels and set(kept.row_labels) == set(kept.column_labels))
        or all(cells.is_blank(kept.cells[k][k]) or cells.is_plain_score(kept.cells[k][k]) for k in range(m))
    )
    is_framed = table.shape == (m + 1, n + 1) and cells.is_blank(table.cells[-1][-1])
    if not is_chart and not is_framed:
        return table
    strategies = {*kept.row_labels, *kept.column_labels}
    for label in dict.fromkeys([*table.row_labels, *table.column_labels]):
        if label not in strategies:
            notice(f"{label!r} sums up the {'chart' if is_chart else 'table'}, and is left out")
    return kept


def _strategies(labels: Sequence[str], others: Sequence[str]) -> list[int]:
    """The positions of the labels between the summaries at the start and those at the end."""
    plain = [k for k, label in enumerate(labels) if not is_called_summary(label, others)]
    # "Average" on both sides, before other names, is a name too.
    first = next((k for k, label in enumerate(labels) if k in plain[:1] or label in others), 0)
    return list(range(first, plain[-1] + 1)) if plain else []


def without_sums(template: MatrixTemplate) -> MatrixTemplate:
    """Elsewhere, a last one is left out only if it is the sum, min or max that it is called."""
    template = _without_last(template, "row")
    return transposed(_without_last(transposed(template), "column"))


def _without_last(template: MatrixTemplate, kind: str) -> MatrixTemplate:
    if len(template.row_labels) < 2:
        return template
    *others, label = template.row_labels
    extreme = _EXTREME.fullmatch(label)
    # Max beside Min, or on both sides, is a strategy.
    is_lone = label not in template.column_labels and not any(map(_EXTREME.fullmatch, others))
    is_telling = len(others) > 1 and template.cells.shape[1] > 1
    is_called_so = SUMMARY.fullmatch(label) or (extreme and is_lone and is_telling)
    summary = extreme[1].lower() if extreme else "sum"
    if is_called_so and is_summary(template, -1, summary):
        notice(f"the {kind} {label!r} is the {summary} of the others, and is left out")
        return replace(template, cells=template.cells[:-1], row_labels=tuple(others))
    return template


def is_called_summary(label: str, opposite: Sequence[str]) -> bool:
    """`opposite` are the other player's labels."""
    return bool(SUMMARY.fullmatch(label) or (_ASIDE.fullmatch(label) and label not in opposite))


def is_summary(template: MatrixTemplate, row: int, summary: str) -> bool:
    """Whether the row is this one of FUNCTIONS of the other rows."""
    if template.names:
        return False
    for column in template.cells.T:
        values: list[Any] = [template.outcomes[index][0] for index in column.tolist()]
        own = values.pop(row)
        if abs(own - FUNCTIONS[summary](values)) > cells.NOISE * abs(own):
            return False
    return True


def transposed(template: MatrixTemplate) -> MatrixTemplate:
    """With the columns as rows. The payoffs stay the same player's."""
    return replace(
        template, cells=template.cells.T, row_labels=template.column_labels, column_labels=template.row_labels
    )
