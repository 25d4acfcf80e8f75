"""The check of a claim, whatever the number of its parameters."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from operator import itemgetter

from matrixgames.checks.claims import Box, Claim, Implication, Piece, Region, SymbolicProfile
from matrixgames.core import exact, notation
from matrixgames.core.errors import CheckError, quoted
from matrixgames.core.notation import Inequality
from matrixgames.core.polynomials import (
    Point,
    Polynomial,
    Quotient,
    factors,
    oriented,
    over_common_denominator,
    ring,
    sign,
    values,
)
from matrixgames.core.roots import Interval, Uncovered, around, cover
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mix, Mixes, Stretches, SymbolicGame, stretches, symbolic
from matrixgames.runtime import progress

# What must keep its sign for a pair of strategies in formulas to be an equilibrium.

MOST_WAYS = 32  # of playing on after a deviation; past that, one way is shown to be the best


@dataclass(frozen=True, eq=False)
class Conditions:
    """The strategies are an equilibrium wherever no sign is negative and no denominator is zero.

    With one parameter the signs are enough: a denominator is a sum of signs that have no common root.
    """

    signs: list[Polynomial]
    denominators: list[Polynomial]
    payoffs: tuple[Quotient, Quotient]


@dataclass(frozen=True, eq=False)
class _Realisation:
    """The probability of each of a player's sequences is its weight over the empty sequence's."""

    weights: list[Polynomial]
    signs: list[Polynomial]  # the probabilities of single actions, over their information set's denominator
    denominators: list[Polynomial]


def conditions(game: SymbolicGame, mixes: Mixes, point: Point) -> Conditions | None:
    """Return None unless the probabilities add up to 1 and the actions in use pay alike, as identities.

    The point chooses the denominators' signs, and may choose the best way on after a deviation.
    Any point gives true conditions, but only near it may they be met.
    """
    first, second = (_realisation(game, player, mixes[player], point) for player in (0, 1))
    if first is None or second is None:
        return None
    signs, payoffs = [*first.signs, *second.signs], []
    for player, (own, other) in enumerate([(first, second), (second, first)]):
        if (found := slacks(game, player, own.weights, other.weights, point)) is None:
            return None
        signs += [*found[1:], own.weights[0], game.denominators[player]]
        payoffs.append(Quotient.of(found[0], other.weights[0] * game.denominators[player]))
    return Conditions(signs, first.denominators + second.denominators, (payoffs[0], payoffs[1]))


def _realisation(game: SymbolicGame, player: int, mix: Mix, point: Point) -> _Realisation | None:
    if len(mix) != game.form.size(player) - 1:
        return None
    one = game.denominators[0].context().constant(1)
    reach = [Quotient(one, one)] * (len(mix) + 1)
    signs, denominators = [], []
    for _, parent, sequences, _ in game.form.decision_points[player]:
        numerators, denominator = over_common_denominator([mix[k - 1] for k in sequences], point)
        if sum(numerators) != denominator:
            return None
        signs += numerators
        denominators.append(denominator)
        for sequence in sequences:
            reach[sequence] = reach[parent] * mix[sequence - 1] if parent else mix[sequence - 1]
    return _Realisation(over_common_denominator(reach, point)[0], signs, denominators)


def slacks(
    game: SymbolicGame, player: int, own: Sequence[Polynomial], other: Sequence[Polynomial], point: Point
) -> list[Polynomial] | None:
    """List the player's payoff and how far each deviation falls short, or None if an action in use does.

    In a matrix game the deviations are the player's strategies, in their order.
    """
    zero, found = own[0] * 0, []
    # What each sequence is worth. One that is not in use has a worth for each way of playing on after it.
    worths = [
        [sum((payoff * other[sequence] for sequence, payoff in row.items() if other[sequence]), zero)]
        for row in game.payoffs[player]
    ]
    for _, parent, sequences, _ in reversed(game.form.decision_points[player]):
        options = [worth for sequence in sequences for worth in worths[sequence]]
        if used := [worths[sequence][0] for sequence in sequences if own[sequence]]:
            if any(worth != used[0] for worth in used):
                return None
            best = used[0]
        elif len(options) * len(worths[parent]) <= MOST_WAYS:
            worths[parent] = [worth + option for worth in worths[parent] for option in options]
            continue
        else:
            best = options[max(enumerate(values(options, point)), key=itemgetter(1))[0]]
        found += [best - option for option in options]
        worths[parent] = [worth + best for worth in worths[parent]]
    return [worths[0][0], *found]


def extent(
    game: SymbolicGame, mixes: Mixes, point: Fraction, within: Interval
) -> tuple[Interval, tuple[Quotient, Quotient]] | None:
    """Find an interval around the point on which the strategies are an equilibrium, and their payoffs."""
    found = conditions(game, mixes, (point,))
    interval = found and around(point, found.signs, within)
    return (interval, found.payoffs) if found and interval else None


def payoffs_throughout(game: SymbolicGame, mixes: Mixes, interval: Interval) -> tuple[Quotient, Quotient]:
    """Return the payoffs, or raise Uncovered unless the strategies are an equilibrium on all the interval."""
    return cover(interval, lambda point, gap: extent(game, mixes, point, gap))[0][1]


# A published profile, read back into the rational functions that its text says.


def formula(text: str, names: Sequence[str]) -> Quotient:
    try:
        return notation.read(text, names)
    except (TypeError, ValueError):
        raise CheckError(f"{quoted(text)} is not a formula in {', '.join(names)}") from None


def read_mixes(form: ParametricForm, profile: SymbolicProfile, names: Sequence[str]) -> Mixes:
    if len(profile.behaviour or ()) != (0 if form.is_matrix else 2):
        raise CheckError("the strategies are not of this kind of game")
    for infosets, behaviour in zip(form.infosets, profile.behaviour or ()):
        if [(name, tuple(mix)) for name, mix in behaviour.items()] != [(i.name, i.actions) for i in infosets]:
            raise CheckError("the strategies do not fit the game's information sets")
    first, second = (tuple(formula(p, names) for p in profile.probabilities(player)) for player in (0, 1))
    return first, second


def require_payoffs(
    profile: SymbolicProfile, payoffs: tuple[Quotient, Quotient], names: Sequence[str]
) -> None:
    if len(profile.payoffs) != 2:
        raise CheckError("each player needs one payoff")
    claims = [
        *zip(profile.payoffs, payoffs),
        *([] if profile.value is None else [(profile.value, payoffs[0])]),
    ]
    for text, payoff in claims:
        if formula(text, names) != payoff:
            raise CheckError(f"the strategies do not pay {quoted(text)}")


# The check of formulas in one parameter.
#
# It finds every real root of each probability and slack on a piece, and tests the sign between them. A
# formula that holds inside a piece holds at its ends by continuity, unless the game is undefined there.


def check_pieces(form: ParametricForm, claim: Claim) -> None:
    ((name, ends),) = claim.over.items()
    span = Interval(*ends)
    games = stretches(form, name, span)
    if list(claim.undefined_at) != games.poles:
        raise CheckError("the points at which the game is undefined are not those listed")
    for number, piece in enumerate(claim.pieces, 1):
        progress.report(f"checking piece {number:,} of {len(claim.pieces):,}")
        try:
            _check_piece(form, games, piece, name, span)
        except CheckError as error:
            raise CheckError(f"piece {number}: {error}") from None
    _check_cover(claim.pieces, span, games.constant_sum)


def _check_piece(form: ParametricForm, games: Stretches, piece: Piece, name: str, span: Interval) -> None:
    if not span.start <= piece.start < piece.end <= span.end:
        raise CheckError("its ends are not in order inside the range")
    if any(piece.start < pole < piece.end for pole in games.poles):
        raise CheckError("the game is undefined at a point inside it")
    if (piece.value is not None) != games.constant_sum:
        raise CheckError("a game has a value if it is constant-sum, and else has none")
    mixes = read_mixes(form, piece, [name])
    for stretch, game in games.parts:
        if part := stretch.meet(Interval(piece.start, piece.end)):
            try:
                require_payoffs(piece, payoffs_throughout(game, mixes, part), [name])
            except Uncovered as gap:
                raise CheckError(
                    f"not an equilibrium at {name} = {exact.to_decimal(gap.point, 12)}"
                ) from None


def _check_cover(pieces: tuple[Piece, ...], span: Interval, constant_sum: bool) -> None:
    """Every game has an equilibrium, so even branches that overlap leave no gap."""
    if constant_sum and any(first.end != second.start for first, second in pairwise(pieces)):
        raise CheckError("the pieces do not meet end to end")
    reached = span.start
    for piece in sorted(pieces, key=lambda piece: piece.start):
        if piece.start <= reached:
            reached = max(reached, piece.end)
    if reached != span.end:
        raise CheckError("the pieces do not cover the range")


# The check of formulas in several parameters.
#
# A polynomial keeps its sign where each of its irreducible factors does. So each factor of a probability, a
# slack or a denominator must be one of the region's conditions, a bound of a parameter's range, or a sum of
# products of such with positive weights (a certificate of Handelman's).


def check_regions(form: ParametricForm, claim: Claim) -> None:
    if not claim.regions:
        raise CheckError("there are no regions")
    for number, region in enumerate(claim.regions, 1):
        progress.report(f"checking region {number:,} of {len(claim.regions):,}")
        try:
            _check_region(form, region, claim.over)
        except (CheckError, ValueError) as error:
            raise CheckError(f"region {number}: {error}") from None


def _check_region(form: ParametricForm, region: Region, box: Box) -> None:
    names, isolated = list(box), region.evidence["isolated"]
    point = tuple(exact.from_text(region.evidence["point"][name]) for name in names)
    known = [*box_limits(box), *region.inequalities(names)]
    if not all(inequality.holds(point) for inequality in known):
        raise CheckError("its point does not meet its conditions")
    for proof in region.evidence["implied"]:
        known.append(_proved(proof, known, names))
    game = symbolic(form, names, point, pinned=isolated)
    if region.value is not None and not game.constant_sum:
        raise CheckError("it has a value, but the game is not constant-sum")
    found = conditions(game, read_mixes(form, region, names), point)
    needed = None if found is None else needs(game, found, point)
    if found is None or needed is None:
        raise CheckError("the strategies are not an equilibrium at its point")
    require_payoffs(region, found.payoffs, names)
    for inequality in needed + (pinning(point) if isolated else []):
        if not is_among(inequality, known):
            text = notation.write_inequality(inequality, names)
            raise CheckError(f"its conditions do not ensure that {quoted(text)}")


def needs(game: SymbolicGame, found: Conditions, point: Point) -> list[Inequality] | None:
    """List irreducible inequalities that ensure the conditions, if all hold strictly at the point."""
    signs, divisors = [*found.signs, *game.guards], [*found.denominators, *game.divisors]
    if any(one and sign(one, point) <= 0 for one in signs) or not all(sign(one, point) for one in divisors):
        return None
    needed = {str(factor): Inequality(factor) for factor, power in _factors(signs, point) if power % 2}
    needed |= {str(factor): Inequality(factor, strict=True) for factor, _ in _factors(divisors, point)}
    return list(needed.values())


def _factors(polynomials: Iterable[Polynomial], point: Point) -> list[tuple[Polynomial, int]]:
    return [
        (oriented(factor, point), power) for one in polynomials if one for factor, power in factors(one)[1]
    ]


def box_limits(box: Box) -> list[Inequality]:
    found = []
    for parameter, (low, high) in zip(ring(len(box)).gens(), box.values()):
        found.append(Inequality(parameter * low.denominator - low.numerator))
        found.append(Inequality(high.numerator - parameter * high.denominator))
    return found


def pinning(point: Point) -> list[Inequality]:
    """List inequalities that this point alone meets."""
    return box_limits({str(k): (value, value) for k, value in enumerate(point)})


def is_among(inequality: Inequality, known: Iterable[Inequality]) -> bool:
    return any(one.polynomial == inequality.polynomial and one.strict >= inequality.strict for one in known)


def _proved(proof: Implication, known: Sequence[Inequality], names: Sequence[str]) -> Inequality:
    """Return the inequality once its proof has been added up."""
    claimed, within = notation.read_inequality(proof["inequality"], names), ring(len(names))
    one = within.constant(1)
    rest, is_strict = Quotient(claimed.polynomial, one), False
    for text, *texts in proof["sum"]:
        weight, used = exact.from_text(text), [notation.read_inequality(own, names) for own in texts]
        if weight <= 0 or not all(is_among(factor, known) for factor in used):
            raise CheckError(f"the proof of {quoted(proof['inequality'])} uses what is not known")
        product = math.prod((factor.polynomial for factor in used), start=one)
        rest -= Quotient.constant(weight, within) * Quotient(product, one)
        is_strict |= all(factor.strict for factor in used)
    if rest or claimed.strict > is_strict:
        raise CheckError(f"the proof of {quoted(proof['inequality'])} does not add up")
    return claimed


def check(form: ParametricForm, claim: Claim) -> None:
    """Raise CheckError unless each part is an equilibrium, with its payoffs, wherever it is said to be."""
    if len(claim.over) == 1:
        check_pieces(form, claim)
    else:
        check_regions(form, claim)
