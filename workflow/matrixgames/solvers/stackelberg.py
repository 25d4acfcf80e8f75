"""The row player's best commitment to a mixed strategy: a strong Stackelberg equilibrium.

There is one linear program for each column j of the follower (`lp.models.stackelberg`):

    maximise (x A)[j]  subject to  (x B)[j] >= (x B)[k] for every k,  sum(x) = 1,  x >= 0.

The best of their solutions is the commitment, and their duals prove that no other does better.

Reference: Conitzer and Sandholm (2006), "Computing the Optimal Strategy to Commit to".
"""

from fractions import Fraction
from operator import mul
from typing import NamedTuple

import numpy as np

from matrixgames.checks.stackelberg import leader_bound
from matrixgames.core import exact
from matrixgames.games.choices import Profile, Strategy, pure
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.runtime import progress
from matrixgames.solvers.lp import polyhedron
from matrixgames.solvers.lp.polyhedron import UpperEnvelope

PYOMO_STRATEGIES = 10  # with more on a side, stating each program afresh takes longer than solving it
PENALTY_GROWTH = 16  # the least factor by which the penalty grows


class _Commitment(NamedTuple):
    payoff: Fraction  # the leader's
    strategy: Strategy
    response: int


def best_commitment(game: MatrixGame) -> tuple[Profile, list[list[Fraction]]]:
    """Find the commitment and the response to it, with the duals that `check_commitment` takes.

    Example:
        The first row is dominant, but the leader does better by committing to play it only half the time.

        >>> from matrixgames.games.inputs.arrays import matrix_game
        >>> (x, y), _ = best_commitment(matrix_game([[2, 4], [1, 3]], [[1, 0], [0, 1]]))
        >>> print(*x, "against", *y)
        1/2 1/2 against 0 1
    """
    n = game.shape[1]
    best, envelope = _best_pure_commitment(game), UpperEnvelope(game.payoffs[1].numerators.T)
    duals = [[exact.ZERO] * n] * n
    most_promising_first = np.argsort(-game.A.numerators.max(axis=0), kind="stable").tolist()
    for tried, j in enumerate(most_promising_first, 1):
        progress.report(f"trying response {tried:,} of {n:,}")
        if leader_bound(game, j, duals[j]) <= best.payoff:
            continue
        # A column that is never a best response has no feasible program. The penalty gives its duals.
        if max(game.shape) <= PYOMO_STRATEGIES and envelope.least_regret(j)[0] == 0:
            commitment, duals[j] = _by_model(game, j)
        else:
            commitment, duals[j] = _by_penalty(game, envelope, j, best)
        best = commitment if commitment.payoff > best.payoff else best
    return (best.strategy, pure(n, best.response)), duals


def _best_pure_commitment(game: MatrixGame) -> _Commitment:
    A, B = (payoffs.numerators for payoffs in game.payoffs)
    best_responses = np.argwhere(B.max(axis=1, keepdims=True) == B).tolist()
    i, j = max(best_responses, key=lambda cell: A[tuple(cell)])
    return _Commitment(game.A[i, j], pure(len(A), i), j)


def _by_model(game: MatrixGame, j: int) -> tuple[_Commitment, list[Fraction]]:
    """Solve column j's program as a Pyomo model. Return the commitment and the duals."""
    from matrixgames.solvers.lp import models

    A, B = game.payoffs
    optimum = polyhedron.solve_model(models.stackelberg(A.positive().tolist(), B.positive().tolist(), j))
    payoff = sum((p * A[i, j] for i, p in enumerate(optimum.point)), exact.ZERO)
    duals = [dual * B.denominator / A.denominator for dual in optimum.duals[:-1]]
    return _Commitment(payoff, optimum.point, j), duals


def _by_penalty(
    game: MatrixGame, envelope: UpperEnvelope, j: int, best: _Commitment
) -> tuple[_Commitment, list[Fraction]]:
    """Improve on the `best` commitment with column j, or return it with duals that show that none can.

    The constraint that j be a best response moves into the objective, which becomes

        (x A)[j] - best payoff - penalty * (the follower's regret for j).

    All columns then share their constraints, so each program starts where the last one ended. A maximum
    of 0 or less rules j out. One with no regret solves j's program. Otherwise the penalty was too small.
    """
    A, B = game.payoffs
    gains = [A[i, j] - best.payoff for i in range(game.shape[0])]
    penalty = PENALTY_GROWTH * A.range / (B.range * B.denominator or 1)  # for each unit of B's numerators
    while True:
        maximum, x, mixture = envelope.least_regret(j, reward=[gain / penalty for gain in gains])
        duals = [penalty * B.denominator * p for p in mixture]
        if maximum <= 0:
            return best, duals
        gain = sum(map(mul, gains, x), exact.ZERO)
        regret = gain / penalty - maximum
        if not regret:
            return _Commitment(best.payoff + gain, tuple(x), j), duals
        penalty *= PENALTY_GROWTH * round(gain / (regret * penalty))  # enough to make x worse than `best`
