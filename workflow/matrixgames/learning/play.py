"""Choose the dynamic and the form of the game, and run it."""

from matrixgames import limits
from matrixgames.errors import InputError, unknown
from matrixgames.games.choices import action_count
from matrixgames.games.forms import Game, playable_form
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.sequence_form import sequence_form
from matrixgames.learning import fictitious, fictitious_tree, regret
from matrixgames.learning.fictitious import Rules
from matrixgames.learning.trace import Trace, checkpoint_iterations

METHODS = ("fictitious", "regret-matching", "cfr")
TIES = ("lowest", "highest")


def method_name(name: str) -> str:
    """The methods that have a "+" in the literature may be given with it."""
    if str(name).removesuffix("+") not in METHODS:
        raise InputError(unknown("method", name, METHODS))
    return name.removesuffix("+")


def play(game: Game, method: str, iterations: int, checkpoints: int, rules: Rules) -> Trace:
    method = method_name(method)
    if rules.ties not in TIES:
        raise InputError(unknown("tie rule", rules.ties, TIES))
    if method != "fictitious" and rules != Rules():
        raise InputError("start, ties and alternating belong to fictitious play")
    limits.require("iterations", iterations, limits.PLAYS)
    game = playable_form(game, method)
    actions = sum(map(action_count, game.infosets))
    limits.require("weights at the checkpoints", min(checkpoints, iterations) * actions, limits.CELLS)
    marks = checkpoint_iterations(iterations, checkpoints)
    if method != "fictitious":
        weights = regret.regret_matching(game, marks)
    elif isinstance(game, MatrixGame):
        if not all(0 <= first < size for first, size in zip(rules.start, game.shape)):
            raise InputError("the start lies outside the {} x {} game".format(*game.shape))
        weights = fictitious.fictitious_play(game, marks, rules)
    elif rules.start != (0, 0):
        raise InputError(
            "in a tree, play starts with each player's first actions; use the normal form for another"
        )
    else:
        weights = fictitious_tree.fictitious_play(sequence_form(game), marks, rules)
    return Trace(game, method, marks, weights)
