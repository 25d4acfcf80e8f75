"""A commitment of the first player: the reply is a best one, and no other reply could be made to pay more."""

from collections.abc import Sequence
from fractions import Fraction

from matrixgames.checks.nash import Certificate, certify
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import product


def check_commitment(game: MatrixGame, profile: Profile, duals: Sequence[Sequence[Fraction]]) -> Certificate:
    """Certify a commitment with its reply, or raise CheckError.

    `duals` has, for each reply, a price on the follower's gain from each other reply.
    """
    certificate = certify(game, profile)
    if certificate.regrets[1]:
        raise CheckError(f"the reply of {game.players[1]} is not a best one")
    if len(duals) != game.shape[1]:
        raise CheckError("each reply needs a dual")
    for reply, prices in enumerate(duals):
        if ceiling(game, reply, prices) > certificate.payoffs[0]:
            raise CheckError(f"a commitment that draws the reply {game.columns[reply]} may pay more")
    return certificate


def ceiling(game: MatrixGame, reply: int, prices: Sequence[Fraction]) -> Fraction:
    """Bound what the leader gets from any commitment to which `reply` is a best reply."""
    if len(prices) != game.shape[1] or min(prices) < 0:
        raise CheckError("a dual needs a price of 0 or more for each reply")
    A, B = game.payoffs
    weights, scale = exact.over_common_denominator(prices)
    # The priced sum of what the follower gains by `reply` over the others: not negative where it is best.
    weights[reply] -= sum(weights)
    losses, unit = product(B.numerators, weights), scale * B.denominator
    totals = (a * unit - loss * A.denominator for a, loss in zip(A.numerators[:, reply].tolist(), losses))
    return Fraction(max(totals), unit * A.denominator)
