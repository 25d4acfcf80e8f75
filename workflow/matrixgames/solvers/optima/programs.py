"""One player's optimal strategies as a polytope, over which weights on sequences are maximised."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import fmpz_mat

from matrixgames.core import exact
from matrixgames.core.algebra.echelon import independent_columns
from matrixgames.games.trees.sequence_form import SequenceForm
from matrixgames.solvers.lp.polyhedron import Polyhedron
from matrixgames.solvers.optima.face import Face

Objective = Mapping[int, Fraction | int]


class Extreme(NamedTuple):
    """The optimal strategy that maximises an objective, with the dual that proves it."""

    gain: Fraction
    plan: Sequence[Fraction]
    price: Fraction  # the dual is this multiple of one of the other player's plans
    reply: Sequence[Fraction | int]  # that plan, up to a factor


class MatrixOptima:
    """The optimal strategies of a matrix.

    Only the face's rows and walls are stated, each payoff as its difference from one tight reply's.
    """

    def __init__(self, face: Face) -> None:
        self._face = face
        self._base, *others = face.tight
        table = face.payoffs.numerators[face.used].astype(object)
        differences = table[:, [self._base]] - table
        # In a game of low rank, most equations follow from a few.
        needed = independent_columns(fmpz_mat(differences[:, others].tolist()))
        self._replies = [*face.walls, *(others[k] for k in needed)]
        constraints = [(differences[:, reply].tolist(), 0) for reply in self._replies]
        size, walls = len(face.used), len(face.walls)
        self._polyhedron = Polyhedron(size, constraints[:walls], [*constraints[walls:], ([1] * size, 1)])

    def maximise(self, objective: Objective) -> Extreme:
        face, (height, width) = self._face, self._face.payoffs.shape
        best = self._polyhedron.maximise([objective.get(row + 1, 0) for row in face.used])
        mix, prices = np.full(height, exact.ZERO), np.full(width, exact.ZERO)
        mix[face.used] = best.point
        prices[self._replies] = [dual and dual * face.payoffs.denominator for dual in best.duals[:-1]]
        numerators, denominator = exact.over_common_denominator(prices.tolist())
        prices[self._base] = Fraction(-sum(numerators), denominator)
        weights, scale = face.extended(prices.tolist(), best.value - max(0, *objective.values()))
        gain, total = best.value + objective.get(0, 0), sum(weights)
        return Extreme(gain, [exact.ONE, *mix], Fraction(total, scale), [total, *weights])


class TreeOptima:
    """The optimal strategies of a tree.

    The variables are a plan, and what it secures from each of the other player's information sets on.
    """

    def __init__(self, form: SequenceForm, player: int, value: Fraction) -> None:
        self._form, self._other, size = form, 1 - player, form.size(player)
        # Payoffs are taken from near a large value, so that floats still see their differences.
        offset = round(value) if abs(value) > 1000 else 0
        replies: list[dict[int, int]] = [{} for _ in range(form.size(self._other))]
        columns = (form.cells[player], form.cells[self._other], form.payoffs[player], form.reach)
        for sequence, reply, payoff, reach in zip(*(column.tolist() for column in columns)):
            replies[reply][sequence] = offset * reach - payoff
        unit = max(abs(entry) for reply in replies for entry in reply.values()) or 1
        for variable, decision in enumerate(form.decision_points[self._other], size):
            replies[decision.parent][variable] = -unit
            for reply in decision.sequences:
                replies[reply][variable] = unit
        flows = [
            ({decision.parent: -1} | dict.fromkeys(decision.sequences, 1), 0)
            for decision in form.decision_points[player]
        ]
        secured = range(size, size + len(form.decision_points[self._other]))
        bounds = [(offset - value) * form.denominator] + [0] * (len(replies) - 1)
        self._polyhedron = Polyhedron(secured.stop, zip(replies, bounds), [({0: 1}, 1), *flows], secured)

    def maximise(self, objective: Objective) -> Extreme:
        best = self._polyhedron.maximise(objective)
        duals = best.duals[: self._form.size(self._other)]
        return Extreme(best.value, best.point, duals[0] * self._form.denominator, duals)
