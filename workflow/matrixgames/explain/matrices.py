"""A game in normal form: its statement, and the steps that suit it."""

from collections.abc import Iterator

from matrixgames.documents.blocks import Block, heading, paragraph
from matrixgames.documents.lines import say
from matrixgames.explain import bimatrix, zero_sum
from matrixgames.explain.tables import payoff_table, size
from matrixgames.games.matrices.matrix import MatrixGame


def statement(game: MatrixGame) -> Iterator[Block]:
    first, second = game.players
    if game.total == 0:
        payoffs = say("An entry is what {} receives and {} pays.", first, second)
    else:
        payoffs = say("A cell has the payoff to {}, and then that to {}.", first, second)
    if game.total:
        payoffs += say(" They always add up to {}, so the steps below need only the first.", game.total)
    yield heading("The game")
    yield paragraph(
        "In this {} game, {} chooses a row and {} a column, neither seeing the other's choice. {}",
        *(size(game.shape), first, second, payoffs),
    )
    yield payoff_table(game)


def matrix_steps(game: MatrixGame) -> Iterator[Block]:
    if game.total is None:
        equilibria = bimatrix.extreme_equilibria(game)
        yield from bimatrix.steps(game, equilibria)
        yield from bimatrix.check(game, equilibria)
    else:
        blocks, profile = zero_sum.steps(game)
        yield from blocks
        yield from zero_sum.conclusion(game, profile)
