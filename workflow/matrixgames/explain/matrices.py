"""A game in normal form: its statement, and the steps that suit it."""

from collections.abc import Iterator

from matrixgames.documents.blocks import Block, paragraph
from matrixgames.documents.lines import line, say
from matrixgames.explain import bimatrix, zero_sum
from matrixgames.explain.algebra import Letters
from matrixgames.explain.sheet import VALUE_QUESTION, Exercise
from matrixgames.explain.tables import fits, size, with_names
from matrixgames.games.matrices.matrix import MatrixGame

Worked = tuple[Exercise, MatrixGame | None]  # with the table that its steps show, if they show one


def worked(game: MatrixGame, letters: Letters) -> Worked | None:
    if not fits(game.shape):
        return None
    game = with_names(game)
    question = line("Find all Nash equilibria, pure and mixed.") if game.total is None else VALUE_QUESTION
    return Exercise(list(_statement(game)), question, list(steps(game, letters))), game


def _statement(game: MatrixGame) -> Iterator[Block]:
    first, second = game.players
    if game.total == 0:
        payoffs = say("An entry is what {} receives and {} pays.", first, second)
    else:
        payoffs = say("A cell has the payoff to {}, and then that to {}.", first, second)
    yield paragraph(
        "In this {} game, {} chooses a row and {} a column, neither seeing the other's choice. {}",
        *(size(game.shape), first, second, payoffs),
    )
    yield game.table()


def steps(game: MatrixGame, letters: Letters) -> Iterator[Block]:
    if game.total is None:
        equilibria = bimatrix.extreme_equilibria(game)
        yield from bimatrix.steps(game, equilibria, letters)
        yield from bimatrix.check(game, equilibria)
    else:
        blocks, profile = zero_sum.steps(game, letters)
        yield from blocks
        yield from zero_sum.conclusion(game, profile, letters)
