"""A whole worked solution: the game, the steps that suit it, the answer and its check."""

from collections.abc import Callable
from itertools import takewhile

from matrixgames.concepts.solution import Solution
from matrixgames.documents.blocks import Block, Document, Heading, heading, paragraph
from matrixgames.documents.lines import line
from matrixgames.explain import trees
from matrixgames.explain.matrices import matrix_steps, statement
from matrixgames.explain.rules import with_rules
from matrixgames.explain.solved import solution_of
from matrixgames.explain.strategic import shown_form
from matrixgames.explain.summary import summary
from matrixgames.explain.tables import fits, with_names
from matrixgames.games.forms import explicit
from matrixgames.games.game import Game
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.picture import MOST_NODES
from matrixgames.games.trees.sequence_form import has_perfect_recall
from matrixgames.games.trees.tree import GameTree
from matrixgames.games.trees.unfolding import unfold, unfolded_size


def sheet(
    game: Game,
    title: str,
    *,
    plays: int = 0,
    family: str | None = None,
    solve: Callable[[], Solution] | None = None,
) -> Document:
    """`plays` adds so many of fictitious play. A game that is too large is summed up from `solve()`."""
    blocks, table = _worked(game)
    if not blocks:
        blocks += summary(solve() if solve else solution_of(game))
    blocks = with_rules(blocks, family)
    if plays and table:
        from matrixgames.explain.fictitious import fictitious_play

        blocks += fictitious_play(table, plays)
    elif plays:
        blocks += [
            heading("Fictitious play"),
            paragraph("Its tables would be too wide, so they are left out."),
        ]
    return Document(line(title), tuple(blocks))


def exercise(document: Document) -> list[Block]:
    """The statement of a sheet's game, with nothing of its solution."""
    if document.blocks[0] != heading("The game"):
        return [paragraph("This game is too large to show.")]
    return list(takewhile(lambda block: not isinstance(block, Heading), document.blocks[1:]))


def _worked(game: Game) -> tuple[list[Block], MatrixGame | None]:
    """The steps, or none if the game is too large, and the table that they show."""
    if not isinstance(game, GameTree):
        if not (game.outline.shape and fits(game.outline.shape)):
            return [], None
        matrix = explicit(game)
        assert isinstance(matrix, MatrixGame)
        matrix = with_names(matrix)
        return [*statement(matrix), *matrix_steps(matrix)], matrix
    if unfolded_size(game) > MOST_NODES:
        return [], None
    tree = unfold(game)
    form = shown_form(tree)
    if form is None and not has_perfect_recall(tree):
        return [], None
    return [*trees.statement(tree), *trees.steps(tree, form)], form.game if form else None
