"""Checked equilibria, as the strategies that the steps and pictures work with."""

from dataclasses import replace

from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request, Result
from matrixgames.core.errors import InputError
from matrixgames.documents.scene import Scene
from matrixgames.games.choices import Profile
from matrixgames.games.game import Game
from matrixgames.games.trees.normal_form import behaviour_of, pure_strategies
from matrixgames.games.trees.sequence_form import has_perfect_recall
from matrixgames.games.trees.tree import GameTree


def solved(game: Game, request: Request | None = None) -> Result:
    """Answer the request, by default for one Nash equilibrium, without the security levels."""
    return solving.solve(game, replace(request or Request(), security=False))


def equilibrium(game: Game) -> Profile:
    """Return the equilibrium that `solve` gives. An unfolded tree with perfect recall gets behaviour."""
    result = solved(game)
    (profile,) = result.candidate.profiles or [result.solutions[0].profile]
    if isinstance(game, GameTree) and result.game.kind != game.kind:
        return behaviour_of(game, [pure_strategies(game, player) for player in (0, 1)], profile)
    return profile


def portrait(game: Game, solved: bool, mathematics: bool) -> Scene:
    """Draw a game by itself, with an equilibrium if it is to be `solved`."""
    game = game.drawable()
    if solved and isinstance(game, GameTree) and not has_perfect_recall(game):
        raise InputError(
            "this game has imperfect recall, so its equilibrium mixes whole strategies and cannot be "
            "drawn on the tree",
            hint="convert it to .nfg, and draw that",
        )
    return game.picture(equilibrium(game) if solved else None, mathematics)
