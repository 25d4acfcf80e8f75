"""Exact bounds on the value of an implicit game, from the few payoffs that bear on a pair of mixes."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul

from matrixgames.core import exact
from matrixgames.games.choices import Pair, Profile, Strategy
from matrixgames.games.implicit.game import ImplicitGame
from matrixgames.games.matrices.payoffs import Payoffs, product

Played = Sequence[Sequence[Hashable]]  # each player's strategies that have a probability


@dataclass(frozen=True)
class Excerpt:
    """Each matrix has one player's own payoffs, with a column for each strategy that the other plays."""

    played: Payoffs  # of the strategies that the first player plays
    rivals: tuple[Payoffs, Payoffs]  # for each player: of the whole list, or else of one best reply

    def payoff(self, profile: Profile) -> Fraction:
        """Return what the first player expects."""
        return sum(map(mul, profile[0], expected(self.played, profile[1])), exact.ZERO)

    def bounds(self, profile: Profile) -> Pair:
        """Return what the first player's mix secures, and what the second's concedes."""
        row, column = profile
        upper = max(best_row(own, column)[1] for own in (self.played, self.rivals[0]))
        lower = -max(best_row(own, row)[1] for own in (-self.played.T, self.rivals[1]))
        return lower, upper


def examine(game: ImplicitGame, played: Played, profile: Profile) -> tuple[Excerpt, list[Hashable]]:
    """Return the excerpt for a pair of mixes, and each player's exact best reply."""
    rivals, replies = [], []
    for player in (0, 1):
        others, mix = played[1 - player], profile[1 - player]
        strategies = game.listed(player) or [game.best_reply(player, dict(zip(others, mix)))]
        rivals.append(game.against(player, strategies, others))
        replies.append(strategies[best_row(rivals[-1], mix)[0]])
    return Excerpt(game.payoffs(*played), (rivals[0], rivals[1])), replies


def expected(payoffs: Payoffs, mix: Strategy) -> list[Fraction]:
    """Return what each row gives against a mix of the columns."""
    totals, denominator = _totals(payoffs, mix)
    return [Fraction(total, denominator) for total in totals]


def best_row(payoffs: Payoffs, mix: Strategy) -> tuple[int, Fraction]:
    """Return the first row that gives most against a mix of the columns, and what it gives."""
    totals, denominator = _totals(payoffs, mix)
    return totals.index(most := max(totals)), Fraction(most, denominator)


def _totals(payoffs: Payoffs, mix: Strategy) -> tuple[list[int], int]:
    weights, denominator = exact.over_common_denominator(mix)
    return product(payoffs.numerators, weights), denominator * payoffs.denominator
