"""The proof that formulas are equilibria wherever they are said to be.

A pair of strategies is an equilibrium if each player's probabilities add up to 1, the actions in use all
pay the same, and no probability and no slack is negative. The slack of a deviation is how much less it
pays. The first two are identities between polynomials. The signs are proved in one of two ways:

- On a piece in one parameter, all real roots are isolated, and the sign is tested between them. The ends
  follow by continuity, unless the game is undefined there.
- On a region, each polynomial is factored. Each factor must be a condition of the region, a bound of a
  parameter's range, or a sum of products of those with positive weights. Such a sum is the certificate of
  Handelman, "Representing polynomials by positive linear functions on compact convex polyhedra" (1988).
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise

from matrixgames.checks.claims import Box, Claim, Implication, Piece, Region, SymbolicProfile
from matrixgames.core import exact, notation
from matrixgames.core.errors import CheckError, quoted
from matrixgames.core.notation import Names
from matrixgames.core.polynomials import (
    Inequality,
    Point,
    Polynomial,
    Quotient,
    Sample,
    factors,
    oriented,
    over_common_denominator,
    ring,
    sign,
    to_flint,
    values,
)
from matrixgames.core.roots import Interval, Uncovered, around, cover
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mix, Mixes, PiecewiseGame, SymbolicGame, piecewise, symbolic
from matrixgames.runtime import progress

MOST_CONTINUATIONS = 32  # ways of playing on after a deviation; past that, one is shown to be the best
Payoffs = tuple[Quotient, ...]


def check(form: ParametricForm, claim: Claim) -> None:
    """Raise CheckError unless each part is an equilibrium, with its payoffs, wherever it is said to be."""
    if len(claim.over) > 1:
        if not claim.regions:
            raise CheckError("there are no regions")
        _check_each(claim.regions, "region", partial(_check_region, form, claim.over))
        return
    ((name, ends),) = claim.over.items()
    game = piecewise(form, name, Interval(*ends))
    if list(claim.undefined_at) != game.poles:
        raise CheckError("the points at which the game is undefined are not those listed")
    _check_each(claim.pieces, "piece", partial(_check_piece, form, game, name))
    _check_cover(claim.pieces, game)


def _check_each(parts: Sequence[SymbolicProfile], noun: str, check_part: Callable[..., None]) -> None:
    for number, part in enumerate(parts, 1):
        progress.report(f"checking {noun} {number:,} of {len(parts):,}")
        try:
            check_part(part)
        except (CheckError, ValueError) as error:
            raise CheckError(f"{noun} {number}: {error}") from None


def _check_shape(form: ParametricForm, profile: SymbolicProfile) -> None:
    if len(profile.behaviour or ()) != (0 if form.is_matrix else 2):
        raise CheckError("the strategies are not of this kind of game")
    for infosets, behaviour in zip(form.infosets, profile.behaviour or ()):
        if [(name, tuple(mix)) for name, mix in behaviour.items()] != [(i.name, i.actions) for i in infosets]:
            raise CheckError("the strategies do not fit the game's information sets")
    if len(profile.payoffs) != 2:
        raise CheckError("each player needs one payoff")
    if None in (*profile.payoffs, *profile.probabilities(0), *profile.probabilities(1)):
        raise CheckError("null is not a formula")


def _check_payoffs(profile: SymbolicProfile, payoffs: Payoffs) -> None:
    for text, payoff in [*zip(profile.payoffs, payoffs), (profile.value, payoffs[0])]:
        if text is not None and text.function != payoff:
            raise CheckError(f"the strategies do not pay {quoted(text)}")


# The conditions for an equilibrium.


@dataclass(frozen=True, eq=False)
class Conditions:
    """Strategies are an equilibrium wherever none of `nonnegative` is negative, and no denominator is zero.

    With one parameter the first is enough: a denominator is a sum of numerators that have no common root.
    """

    nonnegative: list[Polynomial]
    denominators: list[Polynomial]
    payoffs: Payoffs


def conditions(game: SymbolicGame, mixes: Mixes, point: Point) -> Conditions | None:
    """Return None unless the probabilities add up to 1 and the actions in use pay alike, as identities.

    The point chooses the denominators' signs, and may choose the best way on after a deviation.
    Any point gives true conditions, but only near it may they be met.
    """
    nonnegative, denominators, payoffs = [], [], []
    for player, mix in enumerate(mixes):
        if len(mix) != game.form.size(player) - 1:
            return None
        for _, _, sequences, _ in game.form.decision_points[player]:
            numerators, denominator = over_common_denominator([mix[k - 1] for k in sequences], point)
            if sum(numerators) != denominator:
                return None
            nonnegative += numerators
            denominators.append(denominator)
    plans = realisation_plans(game, mixes, point)
    for player in (0, 1):
        if (payoff_and_slacks := slacks(game, player, plans, point)) is None:
            return None
        payoff, *shortfalls = payoff_and_slacks
        nonnegative += [*shortfalls, plans[player][0], game.denominators[player]]
        payoffs.append(Quotient.of(payoff, plans[1 - player][0] * game.denominators[player]))
    return Conditions(nonnegative, denominators, tuple(payoffs))


def realisation_plans(game: SymbolicGame, mixes: Sequence[Mix], point: Point) -> list[list[Polynomial]]:
    """Weigh each player's sequences. The probability of one is its weight over the empty sequence's."""
    plans = []
    for decision_points, mix in zip(game.form.decision_points, mixes):
        reach = [Quotient.constant(exact.ONE, game.ring)] * (len(mix) + 1)
        for _, parent, sequences, _ in decision_points:
            for sequence in sequences:
                reach[sequence] = reach[parent] * mix[sequence - 1] if parent else mix[sequence - 1]
        plans.append(over_common_denominator(reach, point)[0])
    return plans


def slacks(
    game: SymbolicGame, player: int, plans: Sequence[Sequence[Polynomial]], point: Point
) -> list[Polynomial] | None:
    """List a player's payoff and then each deviation's slack, or return None if an action in use has one.

    This is backward induction over the player's information sets. In a matrix game the deviations are the
    player's strategies, in their order.
    """
    plan, opposing_plan, zero = plans[player], plans[1 - player], game.ring.constant(0)
    # What each sequence is worth. One that is not in use has a worth for each way of playing on after it.
    worths = [
        [sum((payoff * opposing_plan[k] for k, payoff in row.items() if opposing_plan[k]), zero)]
        for row in game.payoffs[player]
    ]
    shortfalls = []
    for _, parent, sequences, _ in reversed(game.form.decision_points[player]):
        options = [worth for sequence in sequences for worth in worths[sequence]]
        if used := [worths[sequence][0] for sequence in sequences if plan[sequence]]:
            if any(worth != used[0] for worth in used):
                return None
            best = used[0]
        elif len(options) * len(worths[parent]) <= MOST_CONTINUATIONS:
            worths[parent] = [worth + option for worth in worths[parent] for option in options]
            continue
        else:
            at_point = values(options, point)
            best = options[at_point.index(max(at_point))]
        shortfalls += [best - option for option in options]
        worths[parent] = [worth + best for worth in worths[parent]]
    return [worths[0][0], *shortfalls]


# One parameter.


def extent(
    game: SymbolicGame, mixes: Mixes, point: Fraction, within: Interval
) -> tuple[Interval, Conditions] | None:
    """Find an interval around the point on which the strategies are an equilibrium, and their conditions."""
    required = conditions(game, mixes, (point,))
    interval = required and around(point, required.nonnegative, within)
    return (interval, required) if required and interval else None


def payoffs_throughout(game: SymbolicGame, mixes: Mixes, interval: Interval) -> Payoffs:
    """Return the payoffs, or raise Uncovered unless the strategies are an equilibrium on all the interval."""
    return cover(interval, partial(extent, game, mixes))[0][1].payoffs


def _check_piece(form: ParametricForm, game: PiecewiseGame, name: str, piece: Piece) -> None:
    if not game.span.start <= piece.start < piece.end <= game.span.end:
        raise CheckError("its ends are not in order inside the range")
    if any(piece.start < pole < piece.end for pole in game.poles):
        raise CheckError("the game is undefined at a point inside it")
    if (piece.value is not None) != game.constant_sum:
        raise CheckError("a game has a value if it is constant-sum, and else has none")
    _check_shape(form, piece)
    for interval, local_game in game.parts:
        if overlap := interval.meet(Interval(piece.start, piece.end)):
            try:
                _check_payoffs(piece, payoffs_throughout(local_game, piece.mixes, overlap))
            except Uncovered as gap:
                place = exact.to_decimal(gap.point, 12)
                raise CheckError(f"not an equilibrium at {name} = {place}") from None


def _check_cover(pieces: Sequence[Piece], game: PiecewiseGame) -> None:
    """Every game has an equilibrium, so even branches that overlap leave no gap."""
    if game.constant_sum and any(first.end != second.start for first, second in pairwise(pieces)):
        raise CheckError("the pieces do not meet end to end")
    reached = game.span.start
    for piece in sorted(pieces, key=lambda piece: piece.start):
        if piece.start <= reached:
            reached = max(reached, piece.end)
    if reached != game.span.end:
        raise CheckError("the pieces do not cover the range")


# Several parameters.


def _check_region(form: ParametricForm, box: Box, region: Region) -> None:
    names, isolated = tuple(box), region.evidence["isolated"]
    point = tuple(exact.from_text(region.evidence["point"][name]) for name in names)
    known = [*box_limits(box.values()), *region.inequalities(names)]
    if not Sample(point).meets_all(known):
        raise CheckError("its point does not meet its conditions")
    for proof in region.evidence["implied"]:
        known.append(_proved(proof, known, names))
    game = symbolic(form, names, point, pinned=isolated)
    if region.value is not None and not game.constant_sum:
        raise CheckError("it has a value, but the game is not constant-sum")
    _check_shape(form, region)
    if (neighbourhood := region_around(game, region.mixes, point, isolated)) is None:
        raise CheckError("the strategies are not an equilibrium at its point")
    needed, payoffs = neighbourhood
    _check_payoffs(region, payoffs)
    for inequality in needed:
        if not is_among(inequality, known):
            text = notation.write_inequality(inequality, names)
            raise CheckError(f"its conditions do not ensure that {quoted(text)}")


def region_around(
    game: SymbolicGame, mixes: Mixes, point: Point, isolated: bool
) -> tuple[list[Inequality], Payoffs] | None:
    """Find irreducible inequalities under which the strategies are an equilibrium, and their payoffs.

    Return None unless all of them hold strictly at the point. If it is `isolated`, they admit no other.
    """
    if (required := conditions(game, mixes, point)) is None:
        return None
    nonnegative = list(filter(None, [*required.nonnegative, *game.guards]))
    nonzero = [*required.denominators, *game.divisors]
    if any(sign(p, point) <= 0 for p in nonnegative) or not all(sign(p, point) for p in nonzero):
        return None
    if isolated:
        return box_limits(zip(point, point)), required.payoffs
    needed: dict[str, Inequality] = {}
    for polynomials, strict in (nonnegative, False), (nonzero, True):
        for factor, exponent in (power for polynomial in polynomials for power in factors(polynomial)[1]):
            if strict or exponent % 2:
                inequality = Inequality(oriented(factor, point), strict)
                needed[inequality.key] = inequality
    return list(needed.values()), required.payoffs


def box_limits(ranges: Iterable[tuple[Fraction, Fraction]]) -> list[Inequality]:
    """List the inequalities that keep each parameter in its range."""
    ranges, limits = list(ranges), []
    for parameter, (low, high) in zip(ring(len(ranges)).gens(), ranges):
        limits.append(Inequality(parameter * low.denominator - low.numerator))
        limits.append(Inequality(high.numerator - parameter * high.denominator))
    return limits


def is_among(inequality: Inequality, known: Iterable[Inequality]) -> bool:
    """Say whether the inequality, or its strict form, is one of those known."""
    return any(
        fact.polynomial == inequality.polynomial and fact.strict >= inequality.strict for fact in known
    )


def _proved(proof: Implication, known: Sequence[Inequality], names: Names) -> Inequality:
    """Return the inequality once its certificate has been added up."""
    claimed = notation.read_inequality(proof["inequality"], names)
    remainder, is_strict = claimed.function, False
    for weight_text, *texts in proof["sum"]:
        weight, used = exact.from_text(weight_text), [notation.read_inequality(text, names) for text in texts]
        if weight <= 0 or not all(is_among(factor, known) for factor in used):
            raise CheckError(f"the proof of {quoted(proof['inequality'])} uses what is not known")
        remainder = remainder - math.prod((factor.function for factor in used), start=to_flint(weight))
        is_strict |= all(factor.strict for factor in used)
    if remainder or claimed.strict > is_strict:
        raise CheckError(f"the proof of {quoted(proof['inequality'])} does not add up")
    return claimed
