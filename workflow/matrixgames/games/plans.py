"""Matrices and trees alike in sequence form: in a matrix, each player has one information set."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from matrixgames.core import exact
from matrixgames.games.choices import Infoset, Strategy, action_count, strategy_from_weights
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs, product
from matrixgames.games.trees.sequence_form import DecisionPoint, SequenceForm, sequence_form


class _MatrixForm(SequenceForm):
    """Sequence k is strategy k - 1. Its arrays have the shape of the table, or broadcast to it."""

    def realisation(self, player: int, strategy: Strategy) -> list[Fraction]:
        return [exact.ONE, *strategy]

    def gains(self, player: int, other_plan: Sequence[int]) -> list[int]:
        table = self.payoffs[player]
        return [0, *product(table.T if player else table, other_plan[1:])]


@lru_cache(maxsize=1)
def in_sequences(game: ExplicitGame) -> SequenceForm:
    """Return the sequence form of a matrix, or of a tree with perfect recall that shares no nodes."""
    if not isinstance(game, MatrixGame):
        return sequence_form(game)
    denominator = math.lcm(*(own.denominator for own in game.payoffs))
    first, second = (_numerators(own, denominator) for own in game.payoffs)
    rows, columns = (index + 1 for index in np.indices(game.shape, sparse=True))
    decision_points = [[DecisionPoint.of_matrix(size)] for size in game.shape]
    reach = np.array(denominator, dtype=object)
    return _MatrixForm(
        (decision_points[0], decision_points[1]), (rows, columns), (first, second), reach, denominator, True
    )


def _numerators(payoffs: Payoffs, denominator: int) -> np.ndarray:
    factor = denominator // payoffs.denominator
    return payoffs.numerators if factor == 1 else payoffs.numerators.astype(object) * factor


def gains_against(form: SequenceForm, player: int, reply: Strategy) -> tuple[list[int], int]:
    """Return what each of the player's sequences earns against this strategy, over one denominator."""
    weights, scale = exact.over_common_denominator(form.realisation(1 - player, reply))
    return form.gains(player, weights), scale * form.denominator


def inferior(form: SequenceForm, player: int, reply: Strategy) -> set[int]:
    """Find the sequences whose last move no best reply to this strategy makes."""
    values = form.rolled_back(player, gains_against(form, player, reply)[0])
    found: set[int] = set()
    for decision in form.decision_points[player]:
        best = max(values[sequence] for sequence in decision.sequences)
        found.update(sequence for sequence in decision.sequences if values[sequence] < best)
    return found


def uniform(infosets: Sequence[Infoset]) -> Strategy:
    return strategy_from_weights(infosets, [1] * action_count(infosets))
