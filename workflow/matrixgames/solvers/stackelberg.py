"""The first player's best commitment, by a linear program for each reply (Conitzer and Sandholm).

That the reply be a best one is not a constraint here, but a penalty that grows until it is kept or the reply
is hopeless. So all the programs have the same constraints, and each starts where the last one ended.
"""

from dataclasses import dataclass
from fractions import Fraction
from operator import mul

import numpy as np

from matrixgames.checks.stackelberg import ceiling
from matrixgames.core import exact
from matrixgames.games.choices import Profile, Strategy, pure
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.runtime import progress
from matrixgames.solvers.dominance import Envelope

GROWTH = 16  # the factor by which the penalty grows, at least


@dataclass(frozen=True)
class _Commitment:
    payoff: Fraction
    strategy: Strategy
    reply: int


def best_commitment(game: MatrixGame) -> tuple[Profile, list[list[Fraction]]]:
    """Find the commitment and its reply, with the duals that `check_commitment` needs."""
    width = game.shape[1]
    best, envelope = _best_pure(game), Envelope(game.payoffs[1].numerators.T)
    duals = [[exact.ZERO] * width] * width
    for done, reply in enumerate(np.argsort(-game.A.numerators.max(axis=0), kind="stable").tolist()):
        progress.report(f"trying reply {done + 1:,} of {width:,}")
        if ceiling(game, reply, duals[reply]) > best.payoff:
            best, duals[reply] = _settle(game, envelope, reply, best)
    return (best.strategy, pure(width, best.reply)), duals


def _best_pure(game: MatrixGame) -> _Commitment:
    A, B = (payoffs.numerators for payoffs in game.payoffs)
    replies = np.argwhere(B.max(axis=1, keepdims=True) == B).tolist()
    row, reply = max(replies, key=lambda cell: A[tuple(cell)])
    return _Commitment(game.A[row, reply], pure(len(A), row), reply)


def _settle(
    game: MatrixGame, envelope: Envelope, reply: int, best: _Commitment
) -> tuple[_Commitment, list[Fraction]]:
    """Try one reply. Return the best commitment so far, and the reply's dual."""
    A, B = game.payoffs
    excess = [A[row, reply] - best.payoff for row in range(game.shape[0])]
    penalty = GROWTH * A.range / (B.range * B.denominator or 1)  # for each unit of B's numerators
    while True:
        value, strategy, mixture = envelope.closest(reply, [entry / penalty for entry in excess])
        prices = [penalty * B.denominator * p for p in mixture]
        if value <= 0:
            return best, prices
        gain = sum(map(mul, excess, strategy), exact.ZERO)
        loss = gain / penalty - value
        if not loss:
            return _Commitment(best.payoff + gain, tuple(strategy), reply), prices
        # Enough to make this strategy worse than the best so far.
        penalty *= GROWTH * round(gain / (loss * penalty))
