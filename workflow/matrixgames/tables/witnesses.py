"""The search for an equilibrium that agrees with printed figures. `equivalence` checks what it proposes.

In a general-sum game it lists the extreme equilibria. In a zero-sum game the figures are one player's, and
each allows a range [low, high] for an action a. With r(s) the probability of that player's moves s before it,

    low r(s) <= r(s, a) <= high r(s)

is linear, so that one linear program over the optimal strategies settles the question.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import certify
from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request
from matrixgames.core import exact
from matrixgames.games.choices import Profile, Strategy, by_infoset, in_order
from matrixgames.games.forms import ExplicitGame, in_sequences
from matrixgames.games.game import Game
from matrixgames.games.matrices.matrix import MatrixGame, own_payoffs
from matrixgames.solvers.lp.polyhedron import Constraint, Infeasible, Polyhedron
from matrixgames.solvers.ranges import TreeOptima
from matrixgames.tables.cells import Bounds
from matrixgames.tables.comparison import printed_number
from matrixgames.tables.equivalence import Printed, Quantity

LISTING_SECONDS = 60.0
ANY = Bounds(exact.ZERO, exact.ONE)


def search(
    game: Game, request: Request, printed: Printed, optimum: Profile | None = None
) -> Candidate | None:
    """Propose equilibria of which one may agree with the printed figures."""
    if request.options.get("all"):
        with suppress(TimeoutError):
            return solving.solve(game, replace(request, time_limit=LISTING_SECONDS)).candidate
        return None
    assert isinstance(game, ExplicitGame)
    player, profile = (
        next(iter(printed)).player,
        optimum or solving.solve(game, request).candidate.profiles[0],
    )
    ranges = [
        _range(printed.get(Quantity(player, infoset.name, action)))
        for infoset in game.infosets[player]
        for action in infoset.actions
    ]
    # The printed strategy itself may do, which needs no linear program.
    for find in (lambda: profile[player], lambda: _optimal_weights(game, player, profile, ranges)):
        with suppress(Infeasible):
            witness = in_order(player, _within(game, player, find(), ranges), profile[1 - player])
            if certify(game, witness).is_equilibrium:
                return Candidate("the printed figures", (witness,))
    return None


@lru_cache(maxsize=1024)
def _range(printed: str | None) -> Bounds:
    number = printed_number(printed or "")
    return Bounds(max(number.reach.lower, exact.ZERO), min(number.reach.upper, exact.ONE)) if number else ANY


def _within(
    game: ExplicitGame, player: int, weights: Sequence[Fraction], ranges: Sequence[Bounds]
) -> Strategy:
    """Play in proportion to the weights, moved into the ranges wherever they lie outside."""
    strategy: list[Fraction] = []
    for _, actions in by_infoset(game.infosets[player], list(zip(weights, ranges))):
        mix = exact.normalised(weight for weight, _ in actions)
        moved = [min(max(p, low), high) for p, (_, (low, high)) in zip(mix, actions)]
        missing = 1 - sum(filter(None, moved))
        for k, (_, (low, high)) in enumerate(actions):
            if missing and low != high:
                shift = min(max(missing, low - moved[k]), high - moved[k])
                moved[k], missing = moved[k] + shift, missing - shift
        if missing or min(moved) < 0:
            raise Infeasible
        strategy += moved
    return tuple(strategy)


def _optimal_weights(
    game: ExplicitGame, player: int, profile: Profile, ranges: Sequence[Bounds]
) -> Sequence[Fraction]:
    """Find weights on the actions that secure the value within the ranges, or raise Infeasible."""
    value = certify(game, profile).payoffs[player]
    if isinstance(game, MatrixGame):
        return _optimal_mix(game, player, value, ranges)
    if game.shares_nodes:  # such a tree has no sequence form of its own
        raise Infeasible
    form = in_sequences(game)
    limits = [
        constraint
        for decision in form.decision_points[player]
        for sequence, action in zip(decision.sequences, decision.actions)
        for constraint in _in_range(sequence, decision.parent, ranges[action])
    ]
    return form.action_weights(player, TreeOptima(form, player, value, limits).maximise({0: 1}).plan)


def _optimal_mix(game: MatrixGame, player: int, value: Fraction, ranges: Sequence[Bounds]) -> list[Fraction]:
    payoffs, allowed = own_payoffs(game, player), [k for k, (_, high) in enumerate(ranges) if high > 0]
    total = len(allowed)  # the variable that stands for the empty sequence
    secured = [(column, -value * payoffs.denominator) for column in (-payoffs.numerators[allowed].T).tolist()]
    limits = [constraint for k, row in enumerate(allowed) for constraint in _in_range(k, total, ranges[row])]
    polyhedron = Polyhedron(total + 1, [*secured, *limits], [([1] * total, 1), ({total: 1}, 1)])
    weights = dict(zip(allowed, polyhedron.maximise({total: 1}).point))
    return [weights.get(row, exact.ZERO) for row in range(len(ranges))]


def _in_range(sequence: int, parent: int, allowed: Bounds) -> list[Constraint]:
    """State that the sequence's weight, as a share of its parent's, lies in the range."""
    if allowed == ANY:
        return []
    return [({sequence: -1, parent: allowed.lower}, 0), ({sequence: 1, parent: -allowed.upper}, 0)]
