"""Row minima, column maxima and saddle points."""

from collections.abc import Iterator

from matrixgames.documents.blocks import Block, count, heading, paragraph, table
from matrixgames.documents.lines import marked, math
from matrixgames.explain.algebra import Letters
from matrixgames.explain.tables import named, payoff_numerals
from matrixgames.games.matrices.matrix import MatrixGame


def saddle_points(game: MatrixGame) -> list[tuple[int, int]]:
    rows = game.A.tolist()
    maxima = list(map(max, zip(*rows)))
    return [(i, j) for i, row in enumerate(rows) for j, most in enumerate(maxima) if min(row) == most]


def minimax(game: MatrixGame, letters: Letters) -> Iterator[Block]:
    entries, write, (first, second) = game.A.tolist(), payoff_numerals(game), game.players
    minima, maxima = list(map(min, entries)), list(map(max, zip(*entries)))
    lower, upper, saddles = max(minima), min(maxima), saddle_points(game)
    yield heading("Row minima and column maxima")
    yield paragraph(
        "The least entry of a row is what {} is sure to get by playing it. The greatest entry of a column "
        "is the most that {} concedes by playing it. A star marks the best of each{}.",
        *(first, second, ", and each saddle point" if saddles else ""),
    )
    starred = game.table(starred=(saddles, ()))
    yield table(
        [*starred.header, "minimum"],
        [[*row, marked(write(least), least == lower)] for row, least in zip(starred.rows, minima)],
        footer=[["maximum", *(marked(write(most), most == upper) for most in maxima), ""]],
    )
    if saddles:
        (i, j), others = saddles[0], len(saddles) - 1
        yield paragraph(
            "The greatest row minimum and the least column maximum are both {}, so that is the value. "
            "The entry in row {} and column {} is a saddle point: the least in its row and the greatest "
            "in its column. Neither player needs to mix.{}",
            *(math(write(lower)), named(game.rows[i]), named(game.columns[j])),
            f" The table has {count(others, 'other saddle point')}, just as good." if others else "",
        )
    else:
        yield paragraph(
            "The greatest row minimum is {} and the least column maximum is {}. They differ, so there is no "
            "saddle point. The value satisfies ${} <= {} <= {}$, and at least one player must mix.",
            *(math(write(lower)), math(write(upper)), write(lower), letters.value, write(upper)),
        )
