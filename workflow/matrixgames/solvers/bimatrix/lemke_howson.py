"""One equilibrium of a bimatrix game.

Larger games are followed in floating point first, and the end of a path is solved exactly. Where that
fails the check, and in small games, paths are followed by lexicographic pivoting, which cannot cycle.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from random import Random
from statistics import median_low

import numpy as np

from matrixgames.checks.nash import certify_equilibrium
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Profile, Strategy, pure
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.runtime import progress
from matrixgames.solvers.bimatrix import float_paths, paths
from matrixgames.solvers.lp.tableau import SMALL, Tableau
from matrixgames.solvers.lp.vertex import Basis

# Floats are given up after so many ends that fail the check, or so many strides for each strategy.
FALSE_ENDS, PATIENCE = 3, 2**14
OUTLIER = 1000  # times the median


def pure_equilibrium(game: MatrixGame) -> Profile | None:
    """The first cell in which each strategy is a best reply to the other, if there is one."""
    A, B = (payoffs.numerators for payoffs in game.payoffs)
    cells = np.argwhere((A.max(axis=0) == A) & (B.max(axis=1, keepdims=True) == B))
    return (pure(A.shape[0], cells[0][0]), pure(A.shape[1], cells[0][1])) if len(cells) else None


def lemke_howson(game: MatrixGame) -> Profile:
    if game.A.numerators.size <= SMALL:
        return _in_integers(game, paths.short_paths_first)
    return (
        _in_floats(game, Payoffs.floats)
        or _in_floats(game, _rescaled_regrets)
        or _in_integers(game, paths.alternating_with_prior)
    )


def _in_integers(game: MatrixGame, order: Callable[..., paths.Path[list[Tableau]]]) -> Profile:
    m, n = game.shape
    matrices = _with_prior(*(payoffs.positive().astype(object) for payoffs in game.payoffs))
    follow = partial(paths.follow, [paths.origin(M) for M in matrices])
    first, second = next(_ends(order(follow, game.shape)))
    return first.mix(range(m)), second.mix(range(n))


def _with_prior(A: np.ndarray, B: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each polytope's matrix, in the game with one more column: a mix of the others, never a best reply."""
    weights = np.array(Random(0).choices(range(1, 1000), k=A.shape[1]), dtype=A.dtype)
    prior = A @ (weights if A.dtype == object else weights / weights.sum())
    return np.column_stack([B, 0 * prior]).T, np.column_stack([A, prior])


def _ends(path: paths.Path[paths.Ends]) -> Iterator[paths.Ends]:
    for strides, ends in enumerate(path):
        if ends:
            yield ends
        progress.report(f"about {strides * paths.STRIDE:,} pivots so far")


def _rescaled_regrets(payoffs: Payoffs) -> np.ndarray:
    """Turn ill-scaled payoffs into floats in [-1, 0]: each column's regrets in its own unit, outliers cut.

    Only the cut can change which supports the equilibria have.
    """
    regrets = (payoffs.numerators.max(axis=0) - payoffs.numerators).astype(object)
    cuts = np.array([OUTLIER * median_low([*filter(None, own)] or [1]) for own in regrets.T], dtype=object)
    return -(np.minimum(regrets, cuts) / cuts).astype(float)


def _in_floats(game: MatrixGame, floats: Callable[[Payoffs], np.ndarray]) -> Profile | None:
    """An equilibrium at the end of a path in floats, or None if rounding leads the paths astray."""
    matrices = _with_prior(floats(game.A) + 2, floats(game.payoffs[1].T).T + 2)
    follow = partial(float_paths.follow, [float_paths.Corner.origin(M) for M in matrices])
    strides = islice(paths.alternating_with_prior(follow, game.shape), PATIENCE * sum(game.shape))
    with suppress(FloatingPointError), np.errstate(all="ignore"):
        for first, second in islice(_ends(strides), FALSE_ENDS):
            with suppress(ZeroDivisionError, CheckError):
                profile = _exact_mix(first.basic, game.payoffs[1].T), _exact_mix(second.basic, game.A)
                certify_equilibrium(game, profile)
                return profile
    return None


def _exact_mix(basic: np.ndarray, M: Payoffs) -> Strategy:
    """The strategy at the vertex of {z >= 0, M z <= 1} that has these basic labels."""
    from matrixgames.solvers.lp import programs, repair

    labels = set(map(int, basic))
    if max(labels) < 0:
        raise CheckError("rounding has led the path back to the origin")
    tight, used = [i for i in range(M.shape[0]) if ~i not in labels], sorted(j for j in labels if j >= 0)
    program = programs.matrix_program(M.block(tight, used))
    weights = dict(zip(used, repair.variables(program, Basis([*range(len(used))], [*range(len(used))]))))
    return exact.normalised(weights.get(j, 0) for j in range(M.shape[1]))
