"""Continuing an equilibrium at one point to formulas that hold near it.

A strategy is taken as a realisation plan: a weight for each of the player's sequences of moves. A vertex of
the best-response polyhedron is fixed by its support and by the opponent's responses that it makes tie. The
equations are: at each information set, the actions' weights add up to the weight that leads there; and tied
responses pay the same. Solved over polynomials, they give a vertex with the same ties nearby, except from
special points. That holds in degenerate games too, where more responses tie than are needed.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from operator import add, sub
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from matrixgames.checks.claims import Piece, Writer
from matrixgames.checks.formulas import Payoffs, realisation_plans, slacks
from matrixgames.core import exact
from matrixgames.core.linear_algebra import independent_columns, null_vector
from matrixgames.core.polynomials import Point, Polynomial, Quotient, over_common_denominator, univariate
from matrixgames.core.roots import Interval, Real, between, is_root, union
from matrixgames.games.choices import Profile, Strategy
from matrixgames.games.matrices.matrix import PLAYERS
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mix, Mixes, PiecewiseGame, SymbolicGame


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


# Where the pieces in one parameter begin and end: joining equal neighbours, and saying what changes.


@dataclass(frozen=True, eq=False)
class PieceDraft:
    """An equilibrium in rational functions on an interval, before it is written as a `Piece`."""

    interval: Interval
    game: SymbolicGame  # as it is at the start
    mixes: Mixes
    payoffs: Payoffs
    is_unique: bool = False  # whether it is known to be the only equilibrium
    changes: str = ""

    def written(self, writer: Writer) -> Piece:
        profile = writer.profile(self.mixes, self.payoffs, (between(*self.interval),))
        return Piece(start=self.interval.start, end=self.interval.end, changes=self.changes, **vars(profile))


def merged(drafts: Iterable[PieceDraft], poles: Collection[Real]) -> list[PieceDraft]:
    """Join the drafts with the same formulas where they meet or overlap, unless at a pole."""
    by_formulas: dict[tuple[Mixes, Payoffs], list[PieceDraft]] = defaultdict(list)
    for draft in drafts:
        by_formulas[draft.mixes, draft.payoffs].append(draft)
    joined = (
        replace(next(draft for draft in alike if draft.interval.start == interval.start), interval=interval)
        for alike in by_formulas.values()
        for interval in union((draft.interval for draft in alike), apart_at=poles)
    )
    return sorted(joined, key=lambda draft: draft.interval.start)


def why_piece_starts(game: PiecewiseGame, before: PieceDraft, after: PieceDraft) -> str:
    """Say what changes between two pieces of a constant-sum game."""
    form, phrases = after.game.form, _changes_of_game(game, after.interval.start)
    for player in (0, 1):
        phrases += _changes_of_support(form, player, before.mixes[player], after.mixes[player])
    movers = (name for name, old, new in zip(form.players, before.mixes, after.mixes) if old != new)
    return "; ".join(phrases or [f"{name}'s probabilities change" for name in movers])


def why_branch_starts(game: PiecewiseGame, branch: PieceDraft) -> str:
    """Say which probability or slack leaves zero where a branch of a matrix game begins."""
    start, point = branch.interval.start, (between(*branch.interval),)
    if start == game.span.start:
        return ""
    phrases, plans = _changes_of_game(game, start), realisation_plans(branch.game, branch.mixes, point)
    for player, mix in enumerate(branch.mixes):
        shortfalls = (slacks(branch.game, player, plans, point) or [])[1:]
        for sequence, (probability, slack) in enumerate(zip(mix, shortfalls), 1):
            if is_root(univariate(probability.top), start):
                phrases.append(f"{_action(branch.game.form, player, sequence)} enters")
            elif is_root(univariate(slack), start):
                phrases.append(f"{_action(branch.game.form, player, sequence)} stops being a better response")
    return "; ".join(phrases)


def _changes_of_game(game: PiecewiseGame, threshold: Real) -> list[str]:
    if threshold in game.poles:
        return ["the game is undefined"]
    meeting = [
        local_game for interval, local_game in game.parts if threshold in (interval.start, interval.end)
    ]
    differ = len(meeting) == 2 and meeting[0].payoffs != meeting[1].payoffs
    return ["a payoff changes its formula"] if differ else []


def _changes_of_support(form: ParametricForm, player: int, before: Mix, after: Mix) -> Iterator[str]:
    """Name the actions that enter or leave, at the information sets to which both strategies lead."""
    old, new = (form.reached(player, list(map(bool, mix))) for mix in (before, after))
    met = {
        k for _, parent, actions, _ in form.decision_points[player] if parent in old & new for k in actions
    }
    for sequences, verb in (new - old, "enters"), (old - new, "leaves"):
        yield from (f"{_action(form, player, sequence)} {verb}" for sequence in sorted(sequences & met))


def _action(form: ParametricForm, player: int, sequence: int) -> str:
    """Name an action, with its player unless its own name says enough."""
    actions = [(infoset, action) for infoset in form.infosets[player] for action in infoset.actions]
    infoset, action = actions[sequence - 1]
    if not form.is_matrix:
        return f"{form.players[player]}'s {action} at {infoset.name}"
    if action.isdigit() and form.players == PLAYERS:
        return f"{form.players[player].lower()} {action}"
    is_unclear = action in form.infosets[1 - player][0].actions or action.isdigit()
    return f"{form.players[player]}'s {action}" if is_unclear else action
