"""From a file to a game: the decisions, in the order in which they are taken.

A guess that changes what is read gives a notice. So does a fair reading that has a likely rival, and that
notice says how to get the other: such checks are the functions called `question_...`.
"""

from collections.abc import Collection
from dataclasses import replace

from matrixgames.core.errors import notice
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import diagonal, edges, scores, summaries, templates
from matrixgames.formats.tables.grid import Grid
from matrixgames.formats.tables.layouts import blocks, long, margins, matrix, sized
from matrixgames.formats.tables.sources import delimited, printed
from matrixgames.formats.tables.table import Table
from matrixgames.games.template import MatrixTemplate


def read_text(text: str, options: ReadOptions, names: Collection[str]) -> MatrixTemplate:
    if array := printed.read(text, options.layout, names):
        grid, layout = array
        return _read(grid, replace(options, layout=layout))
    return _read(delimited.read(text, options.labels, names), options)


def read_workbook(data: bytes, options: ReadOptions, names: Collection[str]) -> MatrixTemplate:
    from matrixgames.formats.tables.sources import workbook

    return _read(workbook.read(data, options.sheet, names), options)


def _read(grid: Grid, options: ReadOptions) -> MatrixTemplate:
    # 1. Is 8-2 a payoff or a label? Every later step asks which cells are payoffs.
    grid = replace(grid, scores=_has_scores(grid, options))

    # 2. Where do the payoffs stand?
    margins.question_skipped(grid)
    tables = [summaries.without_standings(table) for table in _tables(grid, options)]
    if options.symmetric:
        tables = [table.ordered((), table.row_labels) for table in tables]

    # 3. What numbers are they?
    parts = templates.read(grid, tables, options.comma)

    # 4. Are the rows and columns at the edges strategies?
    parts = [summaries.without_sums(part) for part in parts]
    for table, part in zip(tables, parts):
        edges.question_edges(table, part)

    # 5. What does the column player get?
    template = templates.paired(*parts) if len(parts) == 2 else parts[0]
    if grid.scores or len(template.outcomes[0]) == 1:
        diagonal.question_diagonal(template)
    return templates.symmetric(template) if options.symmetric else template


def _has_scores(grid: Grid, options: ReadOptions) -> bool:
    if not options.scores and scores.holds_scores(grid):
        notice("the cells are read as scores, the row player's first, as with --scores")
        return True
    return options.scores


def _tables(grid: Grid, options: ReadOptions) -> list[Table]:
    """One table, or one for each player."""
    if options.layout == "matrix":
        return [matrix.read(grid, options.labels)]
    if options.layout == "long":
        return long.read(grid)
    if options.layout == "blocks":
        tables = sized.read(grid)
        return tables if len(tables) == 2 else blocks.read(grid, options.labels)
    if not options.labels and (tables := sized.recognised(grid) or long.recognised(grid)):
        return tables
    return blocks.recognised(grid, options.labels)
