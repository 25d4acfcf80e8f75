"""From tables of cells to the game that they make."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import InputError, quoted
from matrixgames.formats.tables import charts, commas
from matrixgames.formats.tables.grid import Grid, Remark
from matrixgames.formats.tables.table import Table
from matrixgames.games.choices import distinct
from matrixgames.games.templates.template import MatrixTemplate


def with_outcomes(grid: Grid, tables: list[Table], comma: str | None) -> list[Table]:
    """Read the cells of all tables together, so that a comma means one thing in all of them."""
    tables = [charts.with_open_diagonal(grid, table) for table in tables]
    outcomes = commas.read(grid, tables, comma)
    return [_with_diagonal(replace(table, outcomes=outcomes)) for table in tables]


def _with_diagonal(table: Table) -> Table:
    if None not in table.cells.diagonal().tolist():
        return table
    half = charts.mirror_match(table)
    shown = ", ".join(exact.as_typed(term) for term in half if isinstance(term, Fraction)) or "a formula"
    remark = Remark(f"the empty diagonal is read as half the constant sum of opposite cells ({shown})")
    return replace(table, outcomes={**table.outcomes, None: half}).remarked(remark)


def game(tables: list[Table], is_symmetric: bool) -> MatrixTemplate:
    """Make the game of one table, or of one for each player."""
    first, *others = map(_template, tables)
    template = _paired(first, *others) if others else first
    return _symmetric(template) if is_symmetric else template


def _template(table: Table) -> MatrixTemplate:
    given = list(dict.fromkeys(table.cells.flat))
    index = {cell: k for k, cell in enumerate(given)}
    first, second = distinct(table.players)
    return MatrixTemplate(
        cells=np.fromiter(map(index.get, table.cells.flat), dtype=np.int64).reshape(table.shape),
        outcomes=[table.outcomes[cell] for cell in given],
        describe=lambda k: (
            "the diagonal" if given[k] is None else f"{table.find(given[k])}: {quoted(given[k])}"
        ),
        row_labels=distinct(table.rows),
        column_labels=distinct(table.columns),
        players=(first, second),
        title=table.title,
    )


def _paired(first: MatrixTemplate, second: MatrixTemplate) -> MatrixTemplate:
    """Make the game in which each player has one of these tables of single payoffs."""
    if first.has_both_payoffs:
        raise InputError(f"{first.describe(0)} is a pair, where each player's payoffs are given apart")
    if first.shape != second.shape:
        raise InputError("only one of the two blocks ends in totals", hint="delete them, or add --keep-all")
    codes, indices = np.unique(first.cells * len(second.outcomes) + second.cells, return_inverse=True)
    pairs = [divmod(code, len(second.outcomes)) for code in codes.tolist()]
    return replace(
        first,
        cells=indices.reshape(first.shape),
        outcomes=[first.outcomes[a] + second.outcomes[b] for a, b in pairs],
        describe=lambda k: f"{first.describe(pairs[k][0])} or {second.describe(pairs[k][1])}",
    )


def _symmetric(template: MatrixTemplate) -> MatrixTemplate:
    """Make B the transpose of A. Where the file gives B too, it must agree."""
    m, n = template.shape
    if m != n:
        raise InputError(f"--symmetric needs a square table, and this one is {m} x {n}")
    if not template.has_both_payoffs:
        return _paired(template, replace(template, cells=template.cells.T))
    written = list(map(commas.structure, template.outcomes))
    for own, opposite in dict.fromkeys(zip(template.cells.flat, template.cells.T.flat)):
        if written[own] != written[opposite][::-1]:
            raise InputError(
                f"{template.describe(own)} is not the reverse of its opposite, as --symmetric needs"
            )
    return template
