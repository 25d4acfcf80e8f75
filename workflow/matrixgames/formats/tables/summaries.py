"""Rows and columns at a table's edges that may be calculations, and no strategies.

One is left out only where the table's shape or numbers bear its label out. Any other gets a notice at most.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from matrixgames.formats.tables import cells, charts
from matrixgames.formats.tables.grid import Grid, Remark
from matrixgames.formats.tables.kinds import Kind
from matrixgames.formats.tables.table import Table

_SUMMARY = re.compile(
    r"(grand |row |col |column )?(total|sum|average|avg\.?|mean|minimum|maximum|overall|win ?(rate|%))s?:?"
    r"|summe|gesamt|somme|suma|totale|totaal|(row|col\.?|column) (min|max|minima|maxima)|[\u03a3\u2211]",
    re.IGNORECASE,
)
# These may be strategies too, but hardly of one player alone.
_ASIDE = re.compile(
    r"(rank|tier|score|point|pt|game|matches|wins|losses|record|probability|note|comment|remark)s?"
    r"|ev|expected( .+)?|maxi?min|mini?max|security level",
    re.IGNORECASE,
)
_EXTREME = re.compile(r"(?:\S+ )?(min|max)(?:imum|ima)?", re.IGNORECASE)
_MIX = re.compile(
    r"(?-i:[pq])\*?|pr?\(.*\)|(.* )?(pr|prob|probability|probabilities|freq|frequency|frequencies|weight"
    r"|likelihood|mix|mixture|mixed strategy|equilibrium|nash)s?\b.*",
    re.IGNORECASE,
)
_FUNCTIONS: dict[str, Callable[[list[Fraction]], Fraction]] = {
    "sum": lambda values: sum(values, Fraction()),
    "min": min,
    "max": max,
    "mean": lambda values: sum(values, Fraction()) / len(values),
}
_ROUNDING = Fraction(1, 50)  # relative: by which typed probabilities may miss their sum


def without_standings(grid: Grid, table: Table) -> Table:
    """Leave out summaries beside a matchup chart, and two that meet in an empty cell of any table."""
    rows, columns = _strategies(table.rows, table.columns), _strategies(table.columns, table.rows)
    if min(len(rows), len(columns)) < 2 or table.shape == (len(rows), len(columns)):
        return table
    kept = table.with_rows(rows).with_columns(columns)
    # Where both players have the same labels, Maximum or Total may well be a strategy.
    is_beside_chart = charts.is_chart(grid, kept) and not table.has_same_labels
    is_framed = (
        table.shape == (len(rows) + 1, len(columns) + 1) and grid.kind(table.cells[-1, -1]) is Kind.BLANK
    )
    if not is_beside_chart and not is_framed:
        return table
    labels = [label for label in (*table.rows, *table.columns) if label not in (*kept.rows, *kept.columns)]
    whole = "chart" if is_beside_chart else "table"
    return kept.remarked(*(left_out(repr(label), f"sums up the {whole}") for label in labels))


def _strategies(labels: Sequence[str], others: Sequence[str]) -> list[int]:
    """Give the positions of the labels between the summaries at the start and those at the end."""
    plain = [k for k, label in enumerate(labels) if not is_called_summary(label, others)]
    # "Average" on both sides, before other names, is a name too.
    first = next((k for k, label in enumerate(labels) if k in plain[:1] or label in others), 0)
    return list(range(first, plain[-1] + 1)) if plain else []


def is_called_summary(label: str, opposite: Sequence[str]) -> bool:
    """`opposite` are the other player's labels."""
    return bool(_SUMMARY.fullmatch(label) or (_ASIDE.fullmatch(label) and label not in opposite))


def without_sums(table: Table) -> Table:
    """Leave out a last row or column that is the sum, min or max that it is called."""
    return _without_last(_without_last(table, "row").T, "column").T


def _without_last(table: Table, side: str) -> Table:
    if len(table.rows) < 2:
        return table
    *others, label = table.rows
    extreme = _EXTREME.fullmatch(label)
    # Max beside Min, or on both sides, is a strategy.
    is_lone = label not in table.columns and not any(map(_EXTREME.fullmatch, others))
    is_called_so = _SUMMARY.fullmatch(label) or (extreme and is_lone and _is_telling(table))
    function = extreme[1].lower() if extreme else "sum"
    if not is_called_so or not _is_the(function, table, -1):
        return table
    remark = left_out(f"the {side} {label!r}", f"is the {function} of the others")
    return table.with_rows(range(len(others))).remarked(remark)


def left_out(name: str, reason: str) -> Remark:
    return Remark(f"{name} {reason}, and is left out; if it is a strategy, add --keep-all", name)


def doubts(table: Table) -> Iterator[str]:
    """Question the first and last rows and columns that are read as strategies."""
    sides = {"row": table, "column": table.T}
    edges = [
        (side, own, k) for side, own in sides.items() for k in (0, -1) if len(own.cells) > (1 if k else 2)
    ]
    mixes = [(side, k) for side, own, k in edges if _stands_apart(own, k) or _is_called_mix(own, k)]
    has_two_mixes = len(dict(mixes)) == 2
    # The last row and column of a small table of zeros and ones may be sums by chance.
    has_two_sums = len(table.outcomes) > 3 and all(_is_the("sum", own, -1) for own in sides.values())
    for side, own, k in edges:
        label = own.rows[k] if own.rows else ""
        name = f"the {side} {label!r}" if label else f"the {'last' if k else 'first'} {side}"
        is_marked = _stands_apart(own, k) or _SUMMARY.fullmatch(label) or (has_two_sums and k == -1)
        functions = (function for function in _FUNCTIONS if _is_the(function, own, k))
        if k == -1 and is_called_summary(label, own.columns):
            yield f"{label!r} is read as a strategy; delete it if it is a summary"
        elif (side, k) in mixes and (total := _probabilities_total(own, k, has_two_mixes)):
            yield f"{name} is read as a strategy, but adds up to {total}; delete it if it holds probabilities"
        elif is_marked and _is_telling(own) and (function := next(functions, None)):
            sign = f"is the {function} of the others"
            yield f"{name} is read as a strategy, but {sign}; delete it if it is a summary"


def _stands_apart(table: Table, row: int) -> bool:
    """Tell whether the row has a gap before it, or alone lacks a label."""
    alone_lacks_label = len(table.rows) > 2 and not table.rows[row] and table.rows.count("") == 1
    return alone_lacks_label or (row == -1 and table.set_off[0])


def _is_called_mix(table: Table, row: int) -> bool:
    return len(table.rows) > 2 and list(filter(_MIX.fullmatch, table.rows)) == [table.rows[row]]


def _is_telling(table: Table) -> bool:
    """In a very small table, a row may be any function of the others by chance."""
    return table.shape[0] > 2 and table.shape[1] > 1


def _is_the(function: str, table: Table, row: int) -> bool:
    """Tell whether the row is this one of _FUNCTIONS of the other rows."""
    m, n = table.shape
    for j in range(n):
        values = [number for i in range(m) if (number := table.number(i, j)) is not None]
        if len(values) < max(m, 2):
            return False
        own = values.pop(row)
        if abs(own - _FUNCTIONS[function](values)) > cells.NOISE * abs(own):
            return False
    return True


def _probabilities_total(table: Table, row: int, has_two_mixes: bool) -> int | None:
    """Give 1 or 100, if the row holds probabilities or percentages."""
    outcomes = [table.outcomes[cell] for cell in table.cells[row]]
    values = [terms[0] for terms in outcomes if len(terms) == 1 and isinstance(terms[0], Fraction)]
    if len(values) < len(outcomes):
        return None
    # Where a row and a column of probabilities meet, the cell belongs to neither.
    for shares in (values, values[:-1], values[1:]) if has_two_mixes else (values,):
        for total in (1, 100):
            if (
                len(shares) > 1
                and min(shares) >= 0
                and abs(sum(shares, Fraction()) - total) <= total * _ROUNDING
            ):
                return total
    return None
