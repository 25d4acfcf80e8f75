"""A game's payoffs as a table of text."""

from matrixgames.formats.tables import delimited
from matrixgames.games.matrix import MatrixGame


def texts(game: MatrixGame) -> list[list[str]]:
    """Each cell as text: one payoff in a zero-sum game, else a pair."""
    A, B = (own.texts() for own in game.payoffs)
    return A if game.total == 0 else [[f"({a}, {b})" for a, b in zip(*rows)] for rows in zip(A, B)]


def csv(game: MatrixGame) -> str:
    # The backslash in the corner tells the reader that the labels are labels, even if they are numbers.
    corner = " \\ ".join(player.replace("\\", "/") for player in game.players)
    return delimited.write(
        [[corner, *game.columns], *([label, *row] for label, row in zip(game.rows, texts(game)))]
    )
