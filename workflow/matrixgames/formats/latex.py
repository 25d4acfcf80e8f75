"""A payoff table as LaTeX that needs only the booktabs package."""

from matrixgames.documents import latex
from matrixgames.documents.blocks import text_table
from matrixgames.formats.tables import writing
from matrixgames.games.matrices.matrix import MatrixGame


def write(game: MatrixGame) -> str:
    header = [writing.BETWEEN_PLAYERS.join(game.players), *game.columns]
    rows = ([label, *row] for label, row in zip(game.rows, writing.texts(game)))
    return latex.snippet([text_table(header, rows, "l".ljust(len(header), "r"))])
