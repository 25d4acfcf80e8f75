"""Rows and columns that may be no strategies: numbers as labels, totals, averages, shares and standings.

One is left out only if the user says so, or if its numbers are what its label calls them. In doubt the table
is refused.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from statistics import mean

import numpy as np

from matrixgames.core import formula
from matrixgames.core.errors import InputError, quoted, unknown
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.cells import NAMES, Kind
from matrixgames.formats.tables.grid import AS_WRITTEN, Grid, counts_up, label_of
from matrixgames.formats.tables.matrix import Table

Function = Callable[[list[Fraction]], Fraction | int]
_TOTAL = r"totals?|sums?|overall|summe|gesamt|somme|suma|totale|totaal|[\u03c3\u2211]"
_MEAN = "averages?|avg|means?"
_FUNCTIONS: dict[str, Function] = {_TOTAL: sum, _MEAN: mean, "min(imum|ima)?": min, "max(imum|ima)?": max}
_SUMMARY = re.compile(
    rf"(?i)(.*[\W_])?({_TOTAL}|{_MEAN}|subtotal|median|prob|probability|probabilities|frequency)([\W_].*)?"
    r"|(row|col\.?|column) m(in|ax)\w*|.+ share|.*win ?(rate|%)|expected\b.*|maxi?min|mini?max"
    r"|ev|elo|pts|sd|std|(rank|rating|score|point)s?|games|played|wins|losses|security level"
)
_SHARE = re.compile(r"(?i)[pq]\*?|pr?\(.*\)|.*(%|\b(share|freq|weight|mix|mixture|equilibrium|nash)s?\b).*")
_LABELS = re.compile(r"(?i)id|index|n[or]\.?|#|unnamed: 0|name|row|strateg(y|ies)|actions?|moves?|.+/.+")
SAMPLE = 30  # rows and columns that show whether a table is a chart


def numbers(grid: Grid, cell: str) -> tuple[Fraction, ...]:
    """Give a cell's numbers, if it has any, with each parameter at an arbitrary value."""
    if Kind.SCORE in grid.entries and (counts := cells.record(cell) or cells.score(cell)):
        return tuple(map(Fraction, counts))
    point = {name: Fraction(1009 + sum(map(ord, name)) ** 2, 7919) for name in grid.names}
    for comma in ("decimal",) if grid.separator == ";" and "," in cell else ("thousands", "decimal"):
        with suppress(InputError):
            return tuple(formula.evaluate(term, point) for term in cells.parse(cell, comma, grid.names))
    return ()


def opposite_sum(grid: Grid, square: np.ndarray) -> Fraction | None:
    """Give what all opposite cells add up to. Rounded shares may miss 1 or 100 by a hundredth."""
    sums = set()
    for i, j in combinations(range(min(len(square), SAMPLE)), 2):
        pair = numbers(grid, square[i, j]) + numbers(grid, square[j, i])
        total = sum(pair, Fraction())
        sums.add(next((Fraction(whole) for whole in (1, 100) if abs(total / whole - 1) < 0.011), total))
        if len(pair) != 2 or len(sums) > 1:
            return None
    return sums.pop() if sums else None


def refuse_open_labels(grid: Grid, table: Table, is_symmetric: bool) -> None:
    """Without a corner, labels that are dates may be spoiled payoffs, and payoffs may be labels."""
    option = "both" if table.rows and table.columns else "left" if table.rows else "top"
    for labels in (table.rows, table.columns):
        if dates := [label for label in labels if grid.kind(label) is Kind.DATE]:
            hint = f"{cells.DATE_HINT}, or add --labels {option} if it is a label"
            if not any(grid.kind(label) in NAMES for label in labels):
                raise table.error(0, 0, f"{quoted(dates[0])} beside this cell is not a number", hint)
    lined = table.cells if table.rows else table.cells.T
    if (
        bool(table.rows) == bool(table.columns)
        or len(lined) < 3
        or len(lined[0]) < 2
        or grid.is_entry(table.corner)
    ):
        return
    first = [numbers(grid, cell) for cell in lined[0, :SAMPLE]]
    if len(set(first)) < len(first) or not all(len(number) == 1 and number[0] >= 0 for number in first):
        return
    is_chart = len(lined) == len(lined[0]) and (is_symmetric or opposite_sum(grid, lined) is not None)
    if _LABELS.fullmatch(table.corner) or (sorted(first) in (first, first[::-1]) and not is_chart):
        cause = f"the numbers {'beside' if table.rows else 'below'} {quoted(table.corner)} may be labels"
        hint = f"add --labels both if they are, or else --labels {option}"
        raise table.error(0, 0, cause, hint + AS_WRITTEN)


def omitted(options: ReadOptions, labels: Sequence[str]) -> set[str]:
    """Find the labels that --omit names. The name `hidden` may be meant for a workbook."""
    chosen = set()
    for name in map(label_of, options.omit or ()):
        matches = {name} & {*labels} or {label for label in labels if label.casefold() == name.casefold()}
        if not matches and name != "hidden":
            raise InputError(unknown("label", name, list(dict.fromkeys(labels))[:50]), place=["--omit"])
        chosen |= matches
    return chosen


def trimmed(grid: Grid, table: Table, options: ReadOptions) -> Table:
    """Leave out what --omit names and what is a total, and refuse what may be one."""
    unwanted = omitted(options, [*table.rows, *table.columns])
    for side in ("row", "column"):
        table = table.without_rows([k for k, label in enumerate(table.rows) if label in unwanted], side).T
    if options.takes_all:
        return table
    headings = {label.casefold() for label in table.columns if label not in table.rows}
    has_letters = {"w", "l"} <= headings and headings & {"d", "t", "p", "gp", "pld", "pts", "points", "pct"}
    if has_letters or any(pair <= headings for pair in ({"wins", "losses"}, {"won", "lost"}, {"gf", "ga"})):
        cause = "these are standings, which do not say how each pair of strategies fared"
        raise table.error(0, 0, cause, "give a chart or a log of the plays")
    rows, columns = _totals(grid, table), _totals(grid, table.T)
    table = table.without_rows(rows, "row").T.without_rows(columns, "column").T
    for side, lined in (("row", table), ("column", table.T)):
        for k, label in enumerate(lined.rows):
            if doubt := _doubt(grid, lined, k):
                hint = f"add --omit {quoted(label)} if it is no strategy, or --keep-all if it is one"
                raise lined.error(k, 0, f"the {side} {quoted(label)} {doubt}", hint + AS_WRITTEN)
    return table


def _function(label: str) -> Function | None:
    """Give the function that a label such as `Row min` names."""
    names = (name for name in _FUNCTIONS if re.search(rf"(?<!\w)({name})(?!\w)", label.casefold()))
    return _FUNCTIONS.get(next(names, ""))


def _totals(grid: Grid, table: Table) -> list[int]:
    """List the rows at either end that are the sum, mean, minimum or maximum that they are called."""
    plain = [k for k, label in enumerate(table.rows) if not (_function(label) or _SUMMARY.fullmatch(label))]
    if len(plain) < 2:
        return []
    core, totals = range(plain[0], plain[-1] + 1), []
    columns = [j for j, label in enumerate(table.columns) if not _function(label)]
    inner = table.cells[:, columns] if columns else table.cells
    for k, label in enumerate(table.rows):
        is_strategy = k in core or (label in table.columns and not _SUMMARY.fullmatch(label))
        function = None if is_strategy else _function(label)
        if function and _is_the(grid, function, inner[k], inner[core]):
            totals.append(k)
    return totals


def _is_the(grid: Grid, function: Function, row: np.ndarray, others: np.ndarray) -> bool:
    """Tell whether a row is this function of the others in every column. Empty cells do not count."""
    for cell, column in zip(row, others.T):
        parts = [numbers(grid, part) for part in column if grid.kind(part) is not Kind.BLANK]
        if not (stated := numbers(grid, cell)) or not all(parts):
            return False
        for x, part in zip(stated, zip(*parts)):
            if abs(function(list(part)) - x) > cells.NOISE * abs(x) + (function is mean) * _rounding(cell):
                return False
    return True


def _rounding(cell: str) -> Fraction:
    """Give half a unit of the last decimal of a cell such as 1.33 or 53%. Any other cell is exact."""
    decimals = re.fullmatch(r"-?\d*[.,](\d{1,15}) ?%?", cell)
    places = (len(decimals[1]) if decimals else 0) + 2 * cell.endswith("%")
    return Fraction(1, 2 * 10**places) if places else Fraction()


def may_sum_up(grid: Grid, row: np.ndarray, others: np.ndarray) -> bool:
    """Tell whether a row without a label holds shares, or the sums or the means of the others."""
    return _are_shares(grid, row) or any(_is_the(grid, function, row, others) for function in (sum, mean))


def _are_shares(grid: Grid, row: np.ndarray) -> bool:
    shares = [share for cell in row for share in numbers(grid, cell)[:1]]
    total = float(sum(shares, Fraction())) if shares and 0 <= min(shares) <= max(shares) <= 100 else 0
    return any(abs(total / whole - 1) < 0.021 for whole in (1, 100))


def _doubt(grid: Grid, table: Table, k: int) -> str:
    """Say why a row may be no strategy."""
    rows, row, label = table.cells, table.cells[k], table.rows[k]
    is_last, is_shared = k == len(rows) - 1, label in table.columns
    if re.match(r"# |//", label) and not all(name.startswith(label[:2]) for name in table.rows):
        return "starts like a comment"
    if k == 0 and not is_shared and _LABELS.fullmatch(label) and len(row) > 1 and counts_up(row.tolist()):
        return "may only number the strategies"
    if _SUMMARY.fullmatch(label) and (not is_shared or (is_last and _function(label))):
        return "is labelled like a total, an average or a share, which its numbers do not confirm"
    is_called_share = len(rows) > 2 and not is_shared and _SHARE.fullmatch(label)
    is_lone = is_called_share and sum(1 for _ in filter(_SHARE.fullmatch, table.rows)) == 1
    if is_lone and (_are_shares(grid, row) or all(re.fullmatch(r"0?[.,]\d+|.*%", cell) for cell in row[:2])):
        return "adds up as shares do"
    # In the middle of a table, only a row of several different numbers is unlikely to be a sum by chance.
    is_telling = k > 1 and (is_last or (k < SAMPLE and len(set(row[:SAMPLE])) > 2))
    is_telling = is_telling or (1 < k == len(rows) - 2 and _is_the(grid, mean, rows[-1], rows[:k]))
    is_sum = is_telling and _is_the(grid, sum, row, rows[:k]) and not (rows[:k] == row).all(axis=1).any()
    if is_sum and (not is_shared or _is_the(grid, sum, rows[:, -1], rows.T[:-1])):
        return "adds up those before it"
    has_few_more = 1 < len(table.columns) < len(rows) < 2 * len(table.columns) + 9
    if not is_shared and has_few_more and {*table.columns} < {*table.rows}:
        chart = rows[[list(table.rows).index(name) for name in table.columns]]
        is_series = len({re.sub(r"\d+|^\w$", "#", name) for name in table.rows}) == 1  # as s1, s2, s3 are
        is_only = len(rows) == len(chart) + 1 and (is_last or k == 0)
        if not is_series and (is_only or (len(chart) > 2 and opposite_sum(grid, chart) is not None)):
            return "is missing from the other side of the chart"
    return ""
