"""Check the row player's commitment: the follower's response is a best one, and no commitment pays more.

Each column j has duals y[k] >= 0 on the constraints that the follower prefer j to k. By weak duality, no
commitment to which j is a best response pays the leader more than the largest, over the rows i, of

    A[i][j] + sum over k of y[k] (B[i][j] - B[i][k]).
"""

from collections.abc import Sequence
from fractions import Fraction

from matrixgames.checks.nash import Certificate, certify
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import product


def check_commitment(game: MatrixGame, profile: Profile, duals: Sequence[Sequence[Fraction]]) -> Certificate:
    """Certify a commitment with the response to it, or raise CheckError. `duals` has each column's y."""
    certificate = certify(game, profile)
    if certificate.regrets[1]:
        raise CheckError(f"the strategy of {game.players[1]} is not a best response")
    if len(duals) != game.shape[1]:
        raise CheckError("each response needs a dual")
    for j, y in enumerate(duals):
        if leader_bound(game, j, y) > certificate.payoffs[0]:
            raise CheckError(f"a commitment that draws the response {game.columns[j]} may pay more")
    return certificate


def leader_bound(game: MatrixGame, j: int, y: Sequence[Fraction]) -> Fraction:
    """Bound what the leader gets from any commitment to which column j is a best response."""
    if len(y) != game.shape[1] or min(y) < 0:
        raise CheckError("a dual needs a weight of 0 or more for each response")
    A, B = game.payoffs
    weights, scale = exact.over_common_denominator(y)
    weights[j] -= sum(weights)  # now B @ weights is the sum over k of y[k] (B[i][k] - B[i][j])
    regrets, unit = product(B.numerators, weights), scale * B.denominator
    totals = (a * unit - regret * A.denominator for a, regret in zip(A.numerators[:, j].tolist(), regrets))
    return Fraction(max(totals), unit * A.denominator)
