"""What matrices and trees share: the choice of the form to solve, the sequence form, and listing a strategy.

A tree with perfect recall is solved as a tree where its solver allows, and any other in its reduced normal
form. The strategies of an answer refer to the form that was solved. A matrix has a sequence form too, with
one information set for each player, so that one piece of code can find best responses in both.
"""

import math
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, at, notice
from matrixgames.documents.blocks import Listing, Number, caption, listing, mixture, probability
from matrixgames.documents.lines import Line, line
from matrixgames.games.choices import Infoset, Profile, Strategy, action_count, strategy_from_weights
from matrixgames.games.game import Game
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs, product
from matrixgames.games.trees.normal_form import actions_played, normal_form, unreached_infosets
from matrixgames.games.trees.sequence_form import (
    DecisionPoint,
    SequenceForm,
    has_perfect_recall,
    sequence_form,
)
from matrixgames.games.trees.structure import unfold
from matrixgames.games.trees.tree import GameTree

ExplicitGame = MatrixGame | GameTree
# Limits on both players' actions together. Lemke's tableau is dense, while a linear program is sparse.
LEMKE_ACTIONS, PERTURBED_ACTIONS = 5_000, 20_000


@dataclass(frozen=True, eq=False, repr=False)
class FlattenedTree(MatrixGame):
    """A normal form that remembers its tree, so that an answer can say where play never goes."""

    tree: GameTree | None = None

    def unreached(self, profile: Profile) -> tuple[tuple[str, ...], ...]:
        assert self.tree
        return unreached_infosets(self.tree, [actions_played(self.tree, k, profile[k]) for k in (0, 1)])

    def place_of(self, player: int, name: str) -> str:
        """Say where one of the tree's information sets is."""
        assert self.tree
        return self.tree.place_of(player, name)


def explicit(game: Game) -> ExplicitGame:
    """Write a game of any kind out as a matrix or a tree, or refuse with the reason."""
    written = game.explicit()
    assert isinstance(written, ExplicitGame)
    return written


def solvable_form(game: ExplicitGame, every: bool = False, unfolded: bool = False) -> ExplicitGame:
    """Return the form for `nash`. `every` asks for all equilibria, and `unfolded` for no shared nodes."""
    game = behavioural_form(game)
    if isinstance(game, MatrixGame):
        return game
    if every:
        with at("listing all equilibria needs the normal form"):
            return normal_form(game)
    if game.total is not None or game.perfect_information:
        return unfold(game) if unfolded else game
    try:
        matrix = normal_form(game)
    except InputError:
        require_perturbable(game)
        return game
    return FlattenedTree(**{field.name: getattr(matrix, field.name) for field in fields(matrix)}, tree=game)


def behavioural_form(game: ExplicitGame) -> ExplicitGame:
    """Replace a tree with imperfect recall by its normal form, since behaviour strategies may not do."""
    if isinstance(game, MatrixGame) or has_perfect_recall(game):
        return game
    message = (
        "this game has imperfect recall, so it is treated in mixed strategies of its reduced normal form"
    )
    notice(message)
    return normal_form(game)


def is_linear(tree: GameTree) -> bool:
    """Tell whether the perturbed game is a linear program: constant-sum, with no chance probability of 0."""
    return tree.total is not None and all(all(lottery.probabilities) for lottery in tree.lotteries)


def require_perturbable(tree: GameTree) -> None:
    """Refuse a tree with too many actions to be solved with a tremble on each."""
    actions = sum(map(action_count, tree.infosets))
    if is_linear(tree):
        limits.require("actions for a sequential equilibrium", actions, PERTURBED_ACTIONS)
    else:
        limits.require("actions for Lemke's method", actions, LEMKE_ACTIONS)


# Matrices and trees alike in sequence form: in a matrix, each player has one information set.


class _MatrixForm(SequenceForm):
    """Sequence k is strategy k - 1. Its arrays have the shape of the table, or broadcast to it."""

    def realisation(self, player: int, strategy: Strategy) -> list[Fraction]:
        return [exact.ONE, *strategy]

    def gains(self, player: int, opponents_plan: Sequence[int]) -> list[int]:
        table = self.payoffs[player]
        return [0, *product(table.T if player else table, opponents_plan[1:])]


@lru_cache(maxsize=1)
def in_sequences(game: ExplicitGame) -> SequenceForm:
    """Return the sequence form of a matrix, or of a tree with perfect recall that shares no nodes."""
    if not isinstance(game, MatrixGame):
        return sequence_form(game)
    denominator = math.lcm(*(payoffs.denominator for payoffs in game.payoffs))
    first, second = (_numerators(payoffs, denominator) for payoffs in game.payoffs)
    rows, columns = (index + 1 for index in np.indices(game.shape, sparse=True))
    decision_points = [[DecisionPoint.of_matrix(size)] for size in game.shape]
    reach = np.array(denominator, dtype=object)
    return _MatrixForm(
        (decision_points[0], decision_points[1]), (rows, columns), (first, second), reach, denominator, True
    )


def _numerators(payoffs: Payoffs, denominator: int) -> np.ndarray:
    factor = denominator // payoffs.denominator
    return payoffs.numerators if factor == 1 else payoffs.numerators.astype(object) * factor


def gains_against(form: SequenceForm, player: int, opponents_strategy: Strategy) -> tuple[list[int], int]:
    """Return what each of the player's sequences earns against the opponent's, over one denominator."""
    weights, scale = exact.over_common_denominator(form.realisation(1 - player, opponents_strategy))
    return form.gains(player, weights), scale * form.denominator


def inferior(form: SequenceForm, player: int, opponents_strategy: Strategy) -> set[int]:
    """Find the sequences whose last move is no part of a best response to the opponent's strategy."""
    values = form.rolled_back(player, gains_against(form, player, opponents_strategy)[0])
    sequences: set[int] = set()
    for decision in form.decision_points[player]:
        best = max(values[sequence] for sequence in decision.sequences)
        sequences.update(sequence for sequence in decision.sequences if values[sequence] < best)
    return sequences


def uniform(infosets: Sequence[Infoset]) -> Strategy:
    """Return the strategy that plays all the actions of each information set equally often."""
    return strategy_from_weights(infosets, [1] * action_count(infosets))


# How a player's strategy in a matrix or a tree is shown.

Behaviour = dict[str, dict[str, Any]]  # {information set: {action: probability}}


def strategy_listing(
    game: ExplicitGame,
    player: int,
    behaviour: Behaviour,
    write: Callable[[Number], Line] = probability,
    unreached: Container[str] = (),
) -> Listing:
    """List what the player plays wherever there is a choice. A matrix has one such place, with no name."""
    name = game.players[player]
    choices = {infoset: mix for infoset, mix in behaviour.items() if len(mix) > 1}
    if not choices:
        return caption(name, " has no choice")
    title = line(name, " plays")
    if "" in choices:
        played = [(action, p) for action, p in choices[""].items() if p]
        return listing(title, played, lambda entry: (entry[0], write(entry[1])), "row", most=None)

    def cells(infoset: str) -> tuple[str, Line]:
        mark = "  (not reached)" if infoset in unreached else ""
        return game.place_of(player, infoset), line(mixture(choices[infoset], write), mark)

    return listing(title, list(choices), cells)
