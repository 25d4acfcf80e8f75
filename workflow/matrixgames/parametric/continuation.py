"""Continuing an equilibrium at one point to formulas that hold near it.

A strategy is taken as a realisation plan: a weight for each of the player's sequences of moves. A vertex of
the best-response polyhedron is fixed by its support and by the opponent's responses that it makes tie. The
equations are: at each information set, the actions' weights add up to the weight that leads there; and tied
responses pay the same. Solved over polynomials, they give a vertex with the same ties nearby, except from
special points. That holds in degenerate games too, where more responses tie than are needed.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from operator import add, sub
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from matrixgames.core import exact
from matrixgames.core.linear_algebra import independent_columns, null_vector
from matrixgames.core.polynomials import Point, Polynomial, Quotient, over_common_denominator
from matrixgames.games.choices import Profile, Strategy
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mix, Mixes, SymbolicGame


class _Linear(NamedTuple):
    """A linear form in the realisation plan: a coefficient for each sequence in use."""

    formulas: list[Polynomial]
    numbers: list[fmpq]  # at the point

    def combined(self, operation: Callable, second: "_Linear") -> "_Linear":
        return _Linear(*(list(map(operation, left, right)) for left, right in zip(self, second)))


def continued(game: SymbolicGame, profile: Profile, point: Point) -> Mixes:
    """Continue an equilibrium at the point to formulas."""
    return _continued(game, 0, profile[0], point), _continued(game, 1, profile[1], point)


def _continued(game: SymbolicGame, player: int, strategy: Strategy, point: Point) -> Mix:
    """Move the strategy to a vertex, if it is none, and solve that vertex's equations."""
    plan = _plan(game.form, player, strategy)
    while True:
        ties, slacks = _responses(game, player, plan, point)
        equations = _flows(game, player, list(plan)) + ties
        numbers = [equation.numbers for equation in equations]
        independent = independent_columns(fmpq_mat(numbers).transpose()) if numbers else []
        if len(independent) == len(plan) - 1:
            break
        plan = _moved_to_edge(plan, [numbers[k] for k in independent], slacks)
    weights = null_vector([equations[k].formulas for k in independent], game.ring)
    return _behaviour(game.form, player, dict(zip(plan, weights)))


def _plan(form: ParametricForm, player: int, strategy: Strategy) -> dict[int, fmpq]:
    """Weigh the sequences in use in whole numbers, whose sums need no reducing."""
    reach = {0: exact.ONE}
    for _, parent, sequences, _ in form.decision_points[player]:
        if parent in reach:
            reach |= {k: reach[parent] * strategy[k - 1] for k in sequences if strategy[k - 1]}
    return dict(zip(reach, map(fmpq, exact.over_common_denominator(list(reach.values()))[0])))


def pure_at(mix: Mix, point: Point) -> Mix | None:
    """Return the strategy at the point, if each probability that varies is 0 or 1 there."""
    if all(p.degree == 0 or p.at(point) in (0, 1) for p in mix):
        return tuple(Quotient.constant(p.at(point), p.top.context()) for p in mix)
    return None


def from_normal_form(form: ParametricForm, mixes: Mixes) -> Mixes:
    """Turn mixed strategies of `form.normal` into strategies of the form itself."""
    if form.is_matrix:
        return mixes
    return _from_mixed(form, 0, mixes[0]), _from_mixed(form, 1, mixes[1])


def _from_mixed(form: ParametricForm, player: int, mix: Mix) -> Mix:
    numerators, total = over_common_denominator(mix, (Fraction(0),) * mix[0].top.context().nvars())
    sequences = {decision.infoset: decision.sequences for decision in form.decision_points[player]}
    weights = {0: total}
    for pure, numerator in zip(form.pure_strategies[player], numerators):
        for sequence in (sequences[infoset][action] for infoset, action in pure):
            weights[sequence] = weights.get(sequence, 0) + numerator
    return _behaviour(form, player, weights)


def _behaviour(form: ParametricForm, player: int, weights: dict[int, Polynomial]) -> Mix:
    """Turn the sequences' weights into a strategy, which is even where the player's own moves never lead."""
    within, mix = weights[0].context(), {}
    for _, parent, sequences, _ in form.decision_points[player]:
        for sequence in sequences:
            if weights.get(parent):
                mix[sequence] = Quotient.of(weights.get(sequence, within.constant(0)), weights[parent])
            else:
                mix[sequence] = Quotient.constant(Fraction(1, len(sequences)), within)
    return tuple(mix[sequence] for sequence in sorted(mix))


def _flows(game: SymbolicGame, player: int, used: Sequence[int]) -> list[_Linear]:
    """An information set's actions share the weight that leads to it."""
    constant = game.ring.constant
    rows = (
        [(sequence in sequences) - (sequence == parent) for sequence in used]
        for _, parent, sequences, _ in game.form.decision_points[player]
        if parent in used
    )
    return [_Linear(list(map(constant, row)), row) for row in rows]


def _responses(
    game: SymbolicGame, player: int, plan: dict[int, fmpq], point: Point
) -> tuple[list[_Linear], list[list[fmpq]]]:
    """Find how far the other player's actions fall short of the best: the ties, and the others in numbers."""
    zero, weights = game.ring.constant(0), list(plan.values())
    worth = [
        _Linear([row.get(sequence, zero) for sequence in plan], numbers)
        for row, numbers in zip(game.payoffs[1 - player], game.payoffs_at(1 - player, point, plan))
    ]
    ties, slacks = [], []
    for _, parent, sequences, _ in reversed(game.form.decision_points[1 - player]):
        levels = {sequence: _dot(worth[sequence].numbers, weights) for sequence in sequences}
        best = max(levels, key=levels.__getitem__)
        for rival in sequences:
            if levels[rival] < levels[best]:
                slacks.append(list(map(sub, worth[best].numbers, worth[rival].numbers)))
            elif rival != best:
                ties.append(worth[best].combined(sub, worth[rival]))
        worth[parent] = worth[parent].combined(add, worth[best])
    return ties, slacks


def _dot(first: Sequence[fmpq], second: Sequence[fmpq]) -> fmpq:
    return sum(a * b for a, b in zip(first, second) if a)


def _moved_to_edge(
    plan: dict[int, fmpq], tight: list[list[fmpq]], limits: list[list[fmpq]]
) -> dict[int, fmpq]:
    """Go along the face until one more response ties or, by preference, a sequence falls out of use."""
    weights = list(plan.values())
    null_space = fmpq_mat([row[1:] for row in tight]).numer_denom()[0].nullspace()[0]
    direction = [0, *(row[0] for row in null_space.tolist())]
    ends = []
    for way in (direction, [-rate for rate in direction]):
        levels = [*zip(weights, way), *((_dot(row, weights), _dot(row, way)) for row in limits)]
        step = min(level / -rate for level, rate in levels if rate < 0)
        moved = (weight + step * rate for weight, rate in zip(weights, way))
        ends.append({sequence: weight for sequence, weight in zip(plan, moved) if weight})
    return min(ends, key=len)
