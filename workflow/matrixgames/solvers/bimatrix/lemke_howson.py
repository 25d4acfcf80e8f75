"""One Nash equilibrium of a bimatrix game (A, B), by the Lemke-Howson algorithm.

With positive payoffs, the players' best-response polytopes are

    P = {x >= 0, x B <= 1}    and    Q = {y >= 0, A y <= 1}.

A pair of vertices other than (0, 0) is a multiple of an equilibrium if each pure strategy is either not
played or a best response. The algorithm starts at (0, 0), drops that condition for one strategy, and pivots
in P and Q by turns until the condition holds again.

In either polytope, variable j has the label j, and the slack of row i has the label ~i = -1 - i. So when
the label k leaves one basis, its complement ~k enters the other.

The paths of different strategies differ greatly in length, so several are followed side by side. Small games
are pivoted in integers, where the lexicographic rule prevents cycling. Larger ones are pivoted in floats,
and the end of the path is solved and checked exactly.

Reference: Lemke and Howson (1964), "Equilibrium Points of Bimatrix Games".
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count, islice
from random import Random
from statistics import median_low
from typing import NamedTuple, TypeVar

import numpy as np

from matrixgames.checks.nash import certify_equilibrium
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Profile, Strategy, pure
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.runtime import progress
from matrixgames.runtime.compiled import compiled, is_worth_loading
from matrixgames.solvers.lp.tableau import SMALL, Tableau

BURST = 16  # the pivots that a path makes before another has its turn
# Floats are given up after so many ends that fail the check, or so many bursts for each strategy.
FALSE_ENDS, MOST_BURSTS = 3, 2**14
OUTLIER = 1000  # times the median
LEAST_PIVOT = 1e-11
ENTRY_SECONDS = 5e-7  # what Python takes for one entry of the basis's inverse in one pivot

Bases = TypeVar("Bases")  # of both polytopes
Path = Iterator[Bases | None]  # yields None after each burst, and the bases at its end
Follower = Callable[[int, int], Path[Bases]]  # gets a player, and the label that enters their basis first


def pure_equilibrium(game: MatrixGame) -> Profile | None:
    """Find the first cell in which each strategy is a best response to the other, if there is one."""
    A, B = (payoffs.numerators for payoffs in game.payoffs)
    cells = np.argwhere((A.max(axis=0) == A) & (B.max(axis=1, keepdims=True) == B))
    return (pure(A.shape[0], cells[0][0]), pure(A.shape[1], cells[0][1])) if len(cells) else None


def lemke_howson(game: MatrixGame) -> Profile:
    """Find one exact Nash equilibrium. In the worst case the time is exponential in the game's size.

    Example:
        >>> from matrixgames.games.inputs.arrays import matrix_game
        >>> x, y = lemke_howson(matrix_game([[3, 0], [1, 2]], [[0, 1], [2, 0]]))
        >>> print(*x, "against", *y)
        2/3 1/3 against 1/2 1/2
    """
    if game.A.numerators.size <= SMALL:
        return _solve_in_integers(game, _shortest_first)
    return (
        _solve_in_floats(game, Payoffs.floats)
        or _solve_in_floats(game, _rescaled_regrets)
        or _solve_in_integers(game, _alternating_with_prior)
    )


# Which paths are followed


def _shortest_first(follow: Follower[Bases], shape: tuple[int, int]) -> Path[Bases]:
    """Follow each strategy's path for one burst, then each for two, then for four, and so on."""
    for doubling in count():
        for player, strategies in enumerate(shape):
            for strategy in range(strategies):
                yield from islice(follow(player, strategy), 2**doubling)


def _alternating_with_prior(follow: Follower[Bases], shape: tuple[int, int]) -> Path[Bases]:
    """Give every other burst to the path of the extra column of `_polytopes`."""
    prior = follow(1, shape[1])
    for bases in _shortest_first(follow, shape):
        yield bases
        yield from islice(prior, 1)


def _polytopes(A: np.ndarray, B: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The matrices of P and Q, in the game with one extra column.

    That column is a fixed mixture of the others, and never a best response. It acts as the row player's
    prior belief, which fades along its path. Where interests are opposed, that path alone is short.
    """
    weights = np.array(Random(0).choices(range(1, 1000), k=A.shape[1]), dtype=A.dtype)
    prior = A @ (weights if A.dtype == object else weights / weights.sum())
    return np.column_stack([B, 0 * prior]).T, np.column_stack([A, prior])


def _ends(paths: Path[Bases]) -> Iterator[Bases]:
    for bursts, bases in enumerate(paths):
        if bases:
            yield bases
        progress.report(f"about {bursts * BURST:,} pivots so far")


# Pivoting in integers


def _solve_in_integers(game: MatrixGame, schedule: Callable[..., Path[list[Tableau]]]) -> Profile:
    m, n = game.shape
    matrices = _polytopes(*(payoffs.positive().astype(object) for payoffs in game.payoffs))
    follow = partial(follow_in_integers, [origin_in_integers(M) for M in matrices])
    P, Q = next(_ends(schedule(follow, game.shape)))
    return P.mix(range(m)), Q.mix(range(n))


def origin_in_integers(M: np.ndarray) -> Tableau:
    """The tableau of {z >= 0, M z <= 1} at z = 0."""
    height, width = M.shape
    return Tableau.at_origin(M.tolist(), [*range(width)], [~i for i in range(height)], [0] * width)


def follow_in_integers(origins: Sequence[Tableau], player: int, dropped: int) -> Path[list[Tableau]]:
    """Follow the path on which the label `dropped` first enters this player's basis."""
    tableaux, entering = list(origins), dropped
    last_to_leave = {(player, dropped), (1 - player, ~dropped)}
    for pivots in count(1):
        tableau = tableaux[player]
        s = tableau.nonbasic.index(entering)
        r = tableau.leaving(s)
        tableaux[player] = tableau.pivot(r, s)
        if (player, tableau.basic[r]) in last_to_leave:
            yield tableaux
            return
        player, entering = 1 - player, ~tableau.basic[r]
        if pivots % BURST == 0:
            yield None


# Pivoting in floats


def _solve_in_floats(game: MatrixGame, to_floats: Callable[[Payoffs], np.ndarray]) -> Profile | None:
    """Find an exact equilibrium at the end of a path in floats, or None if rounding leads them astray."""
    A, B = game.payoffs
    matrices = _polytopes(to_floats(A) + 2, to_floats(B.T).T + 2)
    follow = partial(follow_in_floats, [FloatBasis.origin(M) for M in matrices])
    paths = islice(_alternating_with_prior(follow, game.shape), MOST_BURSTS * sum(game.shape))
    with suppress(FloatingPointError), np.errstate(all="ignore"):
        for P, Q in islice(_ends(paths), FALSE_ENDS):
            with suppress(ZeroDivisionError, CheckError):
                profile = _exact_strategy(P.basic, B.T), _exact_strategy(Q.basic, A)
                certify_equilibrium(game, profile)
                return profile
    return None


def _rescaled_regrets(payoffs: Payoffs) -> np.ndarray:
    """Turn ill-scaled payoffs into floats in [-1, 0]: each column's regrets in its own unit, outliers cut.

    Only the cut can change which supports the equilibria have.
    """
    regrets = (payoffs.numerators.max(axis=0) - payoffs.numerators).astype(object)
    medians = [median_low([*filter(None, column)] or [1]) for column in regrets.T]
    cuts = OUTLIER * np.array(medians, dtype=object)
    return -(np.minimum(regrets, cuts) / cuts).astype(float)


def _exact_strategy(basic: np.ndarray, M: Payoffs) -> Strategy:
    """The strategy at the vertex of {z >= 0, M z <= 1} that has these basic labels."""
    from matrixgames.solvers.lp.linear_systems import solve_dense

    labels = set(basic.tolist())
    support = sorted(j for j in labels if j >= 0)
    if not support:
        raise ZeroDivisionError("rounding has led the path back to the origin")
    tight = [i for i in range(M.shape[0]) if ~i not in labels]
    weights = dict(zip(support, solve_dense(M.block(tight, support).positive(), [1] * len(tight))[0]))
    return exact.normalised(weights.get(j, 0) for j in range(M.shape[1]))


class FloatBasis(NamedTuple):
    """A basis of {z >= 0, M z <= 1}, as the revised simplex method keeps it.

    Of the basis's inverse only the columns of the tight rows are stored, since the others are unit vectors.
    So a pivot costs the number of rows times the size of the support, and a new path costs next to nothing.
    """

    columns: np.ndarray  # M, transposed
    values: np.ndarray  # of the basic variables
    basic: np.ndarray  # their labels
    inverse: np.ndarray  # inverse[t] is the column of the basis's inverse for row tight[t] of M
    tight: np.ndarray
    tight_count: np.ndarray  # one number, in an array so that compiled code can change it

    @staticmethod
    def origin(M: np.ndarray) -> "FloatBasis":
        """The basis at z = 0. A slightly uneven right-hand side stands in for the lexicographic rule."""
        height, largest_support = len(M), min(M.shape) + 1
        return FloatBasis(
            columns=np.ascontiguousarray(M.T),
            values=1 + 1e-9 * np.random.default_rng(0).random(height),
            basic=~np.arange(height),
            inverse=np.empty((largest_support, height)),
            tight=np.empty(largest_support, np.int64),
            tight_count=np.zeros(1, np.int64),
        )


def follow_in_floats(origins: Sequence[FloatBasis], player: int, dropped: int) -> Path[list[FloatBasis]]:
    """Follow the path on which the label `dropped` first enters this player's basis.

    The pivots run as plain Python until compiling them is worth the wait.
    """
    bases = [
        FloatBasis(columns, values.copy(), basic.copy(), np.empty_like(inverse), tight.copy(), size.copy())
        for columns, values, basic, inverse, tight, size in origins
    ]
    # Numba takes plain tuples much more quickly than named ones.
    first, second = tuple(bases[player]), tuple(bases[1 - player])
    burst, entering, has_ended = _burst, dropped, False
    while not has_ended:
        if burst is _burst and is_worth_loading("Lemke-Howson", _burst_seconds(bases[0])):
            burst = compiled(_burst, _pivot, _entering_column)
        entering, has_ended = burst(first, second, entering, dropped)
        yield bases if has_ended else None


def _burst_seconds(basis: FloatBasis) -> float:
    rows, support = sum(basis.columns.shape) / 2, int(basis.tight_count[0]) + BURST / 2
    return BURST * rows * support * ENTRY_SECONDS


def _burst(first: tuple, second: tuple, entering: int, dropped: int) -> tuple[int, bool]:
    """Make BURST pivots. Return the label that enters the first basis next, and whether the path ended."""
    for _ in range(BURST // 2):
        leaving = _pivot(first, entering)
        if leaving == dropped:
            return leaving, True
        entering = ~_pivot(second, ~leaving)
        if entering == dropped:
            return entering, True
    return entering, False


def _pivot(basis: tuple, entering: int) -> int:
    """Bring a label into a `FloatBasis`, in place, and return the one that leaves."""
    _, values, basic, inverse, tight, tight_count = basis
    column = _entering_column(basis, entering)
    r, least = -1, np.inf
    for i in range(len(column)):  # the ratio test, without branches that a processor could not predict
        ratio = values[i] / max(column[i], LEAST_PIVOT) + (0.0 if column[i] > LEAST_PIVOT else np.inf)
        r, least = i if ratio < least else r, min(least, ratio)
    if r < 0:
        raise FloatingPointError("rounding has led the path out of the polytope")
    leaving, basic[r] = basic[r], entering
    if leaving < 0:  # a slack leaves, so its row becomes tight
        for i in range(len(column)):
            inverse[tight_count[0], i] = i == r
        tight[tight_count[0]] = ~leaving
        tight_count[0] += 1
    for t in range(tight_count[0]):
        factor = inverse[t, r] / column[r]
        for i in range(len(column)):
            inverse[t, i] -= factor * column[i]
        inverse[t, r] = factor
    for i in range(len(column)):
        values[i] -= least * column[i]
    values[r] = least
    return leaving


def _entering_column(basis: tuple, entering: int) -> np.ndarray:
    """Compute the tableau's column for a label. If it is a slack, its row stops being tight."""
    columns, values, basic, inverse, tight, tight_count = basis
    column = np.empty(len(values))
    if entering >= 0:  # the basis's inverse times a column of M
        for i in range(len(column)):
            column[i] = columns[entering, ~basic[i]] if basic[i] < 0 else 0.0
        for t in range(tight_count[0]):
            factor = columns[entering, tight[t]]
            for i in range(len(column)):
                column[i] += factor * inverse[t, i]
        return column
    # A slack's column is stored. The last stored column moves into its place.
    tight_count[0] -= 1
    t, last = 0, tight_count[0]
    while tight[t] != ~entering:
        t += 1
    for i in range(len(column)):
        column[i], inverse[t, i] = inverse[t, i], inverse[last, i]
    tight[t] = tight[last]
    return column
