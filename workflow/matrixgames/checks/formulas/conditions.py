"""What must keep its sign for a pair of strategies in formulas to be an equilibrium."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import itemgetter

from matrixgames.core.algebra.intervals import Interval, around, cover
from matrixgames.core.algebra.polynomials import Point, Polynomial, Quotient, over_common_denominator, values
from matrixgames.games.templates.symbolic import Mix, Mixes, SymbolicGame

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
