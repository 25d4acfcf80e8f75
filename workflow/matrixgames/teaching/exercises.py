"""From a game to an exercise: the steps that suit its kind, or a summary if it is too large for them."""

from collections.abc import Callable, Collection
from dataclasses import replace

from matrixgames.concepts.concept import Result
from matrixgames.documents.blocks import Block, Figure, heading, paragraph
from matrixgames.documents.display import for_a_page
from matrixgames.documents.lines import line
from matrixgames.games.game import Game
from matrixgames.teaching import evolution, matrices, states, trees
from matrixgames.teaching.matrices import fictitious_play
from matrixgames.teaching.notation import Letters, fits
from matrixgames.teaching.sheets import VALUE_QUESTION, Exercise, solved, with_rules

CONCEPTS = ("nash", "symmetric")  # those that have steps
# By a game's kind. Each gives None for a game that is too large, and else its exercise and the table in it.
WORKED: dict[str, Callable[..., matrices.Worked | None]] = {
    "matrix": matrices.worked,
    "tree": trees.worked,
    "states": states.worked,
}


def exercise(
    game: Game,
    title: str = "",
    *,
    parameters: Collection[str] = (),
    concept: str = "nash",
    plays: int = 0,
    family: str | None = None,
    solve: Callable[[], Result] | None = None,
) -> Exercise:
    """Pose a game as an exercise, and work it through.

    Args:
        game: a game of any kind.
        title: the exercise's.
        parameters: the names of the game's parameters, which the steps then do not use for anything else.
        concept: "symmetric" asks for the stable strategies, and any other for the Nash equilibria.
        plays: how many plays of fictitious play to add.
        family: the name of the built-in family that made the game, whose rules are then given.
        solve: gives the result for a game that is too large to work through.
    """
    if game.kind not in WORKED and game.explicit_kind and game.outline.shape and fits(game.outline.shape):
        game = game.explicit()
    labels = [label for side in game.strategy_labels or () for label in side]
    letters = Letters.avoiding([*parameters, *labels])
    method = evolution.worked if concept == "symmetric" else WORKED.get(game.kind)
    worked = method(game, letters) if method else None
    posed, table = worked or (_summary(game, solve() if solve else solved(game)), None)
    added: list[Block] = []
    if plays and table:
        added += fictitious_play(table, plays, letters)
    elif plays:
        added += [
            heading("Fictitious play"),
            paragraph("It needs a table that fits a page, so it is left out."),
        ]
    return with_rules(replace(posed, title=title, solution=[*posed.solution, *added]), family)


def _summary(game: Game, result: Result) -> Exercise:
    """Pose a game by its heading alone, and answer it with the blocks of its concept."""
    is_too_large = game.kind in WORKED or game.outline.shape
    reason = "The game is too large to work through" if is_too_large else "The game is given by its rules"
    is_one_of_several = game.total is None and len(result.solutions) == 1
    opening = paragraph(
        "{}, so the steps are left out.{}", reason, " Here is one equilibrium." if is_one_of_several else ""
    )
    answer = for_a_page(block for block in result.answer() if not isinstance(block, Figure))
    return Exercise(
        [paragraph("{}. Its payoffs are not shown here.", game.heading)],
        line("Find an equilibrium.") if game.total is None else VALUE_QUESTION,
        [heading("Summary"), opening, *answer],
    )
