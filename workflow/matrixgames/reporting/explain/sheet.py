"""A whole worked solution: the game, the steps that suit it, the answer and its check."""

from collections.abc import Iterator

from matrixgames import solving
from matrixgames.games.builder import unfold, unfolded_size
from matrixgames.games.convert import explicit
from matrixgames.games.forms import Game
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.sequence_form import has_perfect_recall
from matrixgames.games.square import SquareGame
from matrixgames.games.tree import GameTree
from matrixgames.reporting.documents.blocks import Block, Document, heading, paragraph
from matrixgames.reporting.documents.lines import line, say
from matrixgames.reporting.explain import bimatrix, trees, zero_sum
from matrixgames.reporting.explain.solved import ONE_EQUILIBRIUM
from matrixgames.reporting.explain.strategic import shown_form
from matrixgames.reporting.explain.summary import summary
from matrixgames.reporting.explain.tables import fits, payoff_table, size, with_names
from matrixgames.reporting.pictures.tree import MOST_NODES
from matrixgames.solution import Solution


def sheet(game: Game | SquareGame, title: str, plays: int = 0, solution: Solution | None = None) -> Document:
    """`plays` adds so many of fictitious play. A game that is too large is summed up from `solution`."""
    blocks, table = _worked(game)
    if not blocks:
        blocks += summary(game, solution or solving.solve(game, ONE_EQUILIBRIUM).solutions[0])
    if plays and table:
        from matrixgames.reporting.explain.fictitious import fictitious_play

        blocks += fictitious_play(table, plays)
    elif plays:
        blocks += [
            heading("Fictitious play"),
            paragraph("Its tables would be too wide, so they are left out."),
        ]
    return Document(line(title), tuple(blocks))


def _worked(game: Game | SquareGame) -> tuple[list[Block], MatrixGame | None]:
    """The steps, or none if the game is too large, and the table that they show."""
    if not isinstance(game, GameTree):
        if not fits(game.outline.shape or ()):
            return [], None
        matrix = explicit(game)
        assert isinstance(matrix, MatrixGame)
        matrix = with_names(matrix)
        return [*statement(matrix), *_matrix_steps(matrix)], matrix
    if unfolded_size(game) > MOST_NODES:
        return [], None
    tree = unfold(game)
    form = shown_form(tree)
    if form is None and not has_perfect_recall(tree):
        return [], None
    return [*trees.statement(tree), *trees.steps(tree, form)], form and form.game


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


def _matrix_steps(game: MatrixGame) -> Iterator[Block]:
    if game.total is None:
        yield from bimatrix.steps(game, bimatrix.extreme_equilibria(game))
    else:
        blocks, profile = zero_sum.steps(game)
        yield from blocks
        yield from zero_sum.conclusion(game, profile)
