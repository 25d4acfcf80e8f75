"""A row or column that sums up the others, or gives their probabilities, is no strategy."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from matrixgames.formats.notices import notice
from matrixgames.formats.tables import charts
from matrixgames.formats.tables.table import Table
from matrixgames.games.formula import Term
from matrixgames.games.template import MatrixTemplate

SUMMARY = re.compile(
    r"(grand |row |col |column )?(total|sum|average|avg\.?|mean|minimum|maximum|overall|win ?(rate|%))s?:?"
    r"|(row|col\.?|column) (min|max|minima|maxima)|[\u03a3\u2211]",
    re.IGNORECASE,
)
# These may be strategies too, but hardly of one player alone.
_ASIDE = re.compile(
    r"(rank|tier|score|point|pt|game|matches|wins|losses|probability|note|comment|remark)s?", re.IGNORECASE
)
_MIX = re.compile(
    r"(?-i:[pq])\*?|pr?\(.*\)|(.* )?(pr|prob|probability|probabilities|freq|frequency|frequencies|weight"
    r"|likelihood|mix|mixture|mixed strategy|equilibrium|nash)s?\b.*",
    re.IGNORECASE,
)
_ROUNDING = Fraction(1, 50)  # by which typed probabilities may miss their sum
_EXTREME = re.compile(r"(?:\S+ )?(min|max)(?:imum|ima)?", re.IGNORECASE)
_SUMMARIES: dict[str, Callable[..., object]] = {"min": min, "max": max, "sum": sum}


def without_standings(table: Table) -> Table:
    """Summaries beside a matchup chart, which is square without them, or on two sides of any table."""
    rows = _strategies(table.row_labels, table.column_labels)
    columns = _strategies(table.column_labels, table.row_labels)
    m, n = len(rows), len(columns)
    if min(m, n) < 2 or table.shape == (m, n):
        return table
    kept = table.with_rows(rows).with_columns(columns)
    is_chart = m == n and (
        set(kept.row_labels) == set(kept.column_labels)
        or all(charts.is_blank(kept.cells[k][k]) for k in range(m))
    )
    is_framed = table.shape == (m + 1, n + 1) and charts.is_blank(table.cells[-1][-1])
    if not is_chart and not is_framed:
        return table
    strategies = {*kept.row_labels, *kept.column_labels}
    for label in dict.fromkeys([*table.row_labels, *table.column_labels]):
        if label not in strategies:
            notice(f"{label!r} sums up the {'chart' if is_chart else 'table'}, and is left out")
    return kept


def _strategies(labels: Sequence[str], others: Sequence[str]) -> list[int]:
    """The positions of the labels between the summaries at the start and those at the end."""
    asides = {label for label in labels if _ASIDE.fullmatch(label) and label not in others}
    plain = [k for k, label in enumerate(labels) if label not in asides and not SUMMARY.fullmatch(label)]
    # "Average" on both sides, before other names, is a name too.
    first = next((k for k, label in enumerate(labels) if k in plain[:1] or label in others), 0)
    return list(range(first, plain[-1] + 1)) if plain else []


def without_sums(table: MatrixTemplate) -> MatrixTemplate:
    """Elsewhere, a last one is left out only if it is the sum, min or max that it is called."""
    if _ends_in_summary(table, table.cells, table.row_labels, "row"):
        table = replace(table, cells=table.cells[:-1], row_labels=table.row_labels[:-1])
    if _ends_in_summary(table, table.cells.T, table.column_labels, "column"):
        table = replace(table, cells=table.cells[:, :-1], column_labels=table.column_labels[:-1])
    return table


def question_mixes(table: MatrixTemplate, set_off: tuple[bool, bool]) -> None:
    """About a last row or column of probabilities that has a gap before it, or a caption that says so."""
    if len(table.outcomes[0]) > 1:
        return
    sides = (table.row_labels, table.column_labels)
    is_apart = [gap or (len(labels) > 2 and _ends_in_mix(labels)) for gap, labels in zip(set_off, sides)]
    for k, (kind, line) in enumerate((("row", table.cells[-1]), ("column", table.cells[:, -1]))):
        label = sides[k][-1] if sides[k] else ""
        has_own_notice = SUMMARY.fullmatch(label) or (_ASIDE.fullmatch(label) and label not in sides[1 - k])
        if not is_apart[k] or has_own_notice:
            continue
        values = [table.outcomes[index][0] for index in line]
        # Where a row and a column of probabilities meet, the cell belongs to neither.
        if _are_probabilities(values) or (all(is_apart) and _are_probabilities(values[:-1])):
            name = f"the {kind} {label!r}" if label else f"the last {kind}"
            notice(f"{name} is read as a strategy, but adds up to 1; delete it if it holds probabilities")


def _ends_in_mix(labels: Sequence[str]) -> bool:
    return bool(_MIX.fullmatch(labels[-1])) and not any(map(_MIX.fullmatch, labels[:-1]))


def _are_probabilities(values: list[Term]) -> bool:
    shares = [value for value in values if isinstance(value, Fraction) and value >= 0]
    return len(shares) == len(values) > 1 and abs(sum(shares, Fraction()) - 1) <= _ROUNDING


def _ends_in_summary(table: MatrixTemplate, rows: np.ndarray, labels: Sequence[str], kind: str) -> bool:
    if len(labels) < 2:
        return False
    label, extreme = labels[-1], _EXTREME.fullmatch(labels[-1])
    is_shared = label in table.row_labels and label in table.column_labels
    is_lone_extreme = extreme and len(labels) > 2 and not any(map(_EXTREME.fullmatch, labels[:-1]))
    if SUMMARY.fullmatch(label) or (is_lone_extreme and not is_shared):
        name = extreme[1].lower() if extreme else "sum"
        summary = _SUMMARIES[name]
        columns = ([table.outcomes[index][0] for index in column] for column in rows.T.tolist())
        if not table.names and all(summary(column[:-1]) == column[-1] for column in columns):
            notice(f"the {kind} {label!r} is the {name} of the others, and is left out")
            return True
    if SUMMARY.fullmatch(label) or (_ASIDE.fullmatch(label) and not is_shared):
        notice(f"{label!r} is read as a strategy; delete it if it is a summary")
    return False
