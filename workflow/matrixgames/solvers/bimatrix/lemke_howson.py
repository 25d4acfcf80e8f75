"""One equilibrium of a bimatrix game.

Larger games are followed in floating point first, and the end of a path is solved exactly. Where that
fails the check, and in small games, paths are followed by lexicographic pivoting, which cannot cycle.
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
from matrixgames.solvers.lp.programs import Basis
from matrixgames.solvers.lp.tableau import SMALL, Tableau

# Lemke-Howson paths, and the order in which they are followed.
#
# A path pivots by turns in the two players' polytopes {z >= 0, M z <= 1}. Variable j has the label j, and the
# slack of row i has the label ~i, so that what leaves one player's basis names what enters the other's.

STRIDE = 16  # pivots

Ends = TypeVar("Ends")  # both players' bases

Path = Iterator[Ends | None]  # yields None after each stride, and the bases at its end
Follower = Callable[[int, int], Path[Ends]]  # gets a player, and the label that enters their basis first


def short_paths_first(follow: Follower[Ends], shape: tuple[int, int]) -> Path[Ends]:
    """Try each strategy's path briefly before any is tried for long, since their lengths differ greatly."""
    for doubling in count():
        for player, strategies in enumerate(shape):
            for strategy in range(strategies):
                yield from islice(follow(player, strategy), 1 << doubling)


def alternating_with_prior(follow: Follower[Ends], shape: tuple[int, int]) -> Path[Ends]:
    """Take strides by turns on the strategies' paths and on that of an extra column, a prior belief."""
    prior = follow(1, shape[1])
    for ends in short_paths_first(follow, shape):
        yield ends
        yield from islice(prior, 1)


def origin_in_integers(M: np.ndarray) -> Tableau:
    height, width = M.shape
    return Tableau.at_origin(M.tolist(), [*range(width)], [~i for i in range(height)], [0] * width)


def follow_in_integers(origins: Sequence[Tableau], player: int, dropped: int) -> Path[list[Tableau]]:
    """The path on which the label `dropped` first enters this player's basis, in integers."""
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
        if pivots % STRIDE == 0:
            yield None


# Lemke-Howson paths in floating point, by the revised simplex method's pivots.
#
# Of the basis's inverse only the columns of the tight rows are kept, as the others are unit vectors. So a
# pivot costs the number of rows times the size of the support, and starting a path costs next to nothing.
# The loops run as plain Python until compiling them is worth the wait.

LEAST_PIVOT = 1e-11
ENTRY_SECONDS = 5e-7  # what Python takes for one entry of the inverse in one pivot


class Corner(NamedTuple):
    """A basis of one player's polytope {z >= 0, M z <= 1}, with the labels of paths.py."""

    columns: np.ndarray  # M, transposed
    values: np.ndarray  # of the basic variables
    basic: np.ndarray
    inverse: np.ndarray  # its row t is the column of the basis's inverse for row `tight[t]` of M
    tight: np.ndarray
    support: np.ndarray  # one number: how many rows are tight

    @staticmethod
    def origin(M: np.ndarray) -> "Corner":
        height, largest_support = len(M), min(M.shape) + 1
        return Corner(
            columns=np.ascontiguousarray(M.T),
            # A slightly uneven right-hand side stands in for the lexicographic rule.
            values=1 + 1e-9 * np.random.default_rng(0).random(height),
            basic=~np.arange(height),
            inverse=np.empty((largest_support, height)),
            tight=np.empty(largest_support, np.int64),
            support=np.zeros(1, np.int64),
        )


def follow_in_floats(origins: Sequence[Corner], player: int, dropped: int) -> Path[list[Corner]]:
    """The path on which the label `dropped` first enters this player's basis."""
    corners = [_copy_of_origin(origin) for origin in origins]
    # Numba takes plain tuples much more quickly than named ones.
    first, second = tuple(corners[player]), tuple(corners[1 - player])
    stride, entering, has_ended = _stride, dropped, False
    while not has_ended:
        if stride is _stride and is_worth_loading("Lemke-Howson", _seconds_of_stride(corners[0])):
            stride = compiled(_stride, _pivot, _take_column)
        entering, has_ended = stride(first, second, entering, dropped)
        yield corners if has_ended else None


def _copy_of_origin(origin: Corner) -> Corner:
    columns, values, basic, inverse, tight, support = origin
    return Corner(
        columns, values.copy(), basic.copy(), np.empty_like(inverse), np.empty_like(tight), support.copy()
    )


def _seconds_of_stride(corner: Corner) -> float:
    return STRIDE * sum(corner.columns.shape) / 2 * (int(corner.support[0]) + STRIDE / 2) * ENTRY_SECONDS


def _stride(first: tuple, second: tuple, entering: int, dropped: int) -> tuple[int, bool]:
    """Make STRIDE pivots. Return the label that enters the first basis next, and whether the path ended."""
    for _ in range(STRIDE // 2):
        left = _pivot(first, entering)
        if left == dropped:
            return left, True
        entering = ~_pivot(second, ~left)
        if entering == dropped:
            return entering, True
    return entering, False


def _pivot(corner: tuple, entering: int) -> int:
    """Bring a label into the basis, in place, and return the one that leaves."""
    _, values, basic, inverse, tight, support = corner
    column = _take_column(corner, entering)
    r, least = -1, np.inf
    for i in range(len(column)):  # written without branches, which a processor could not predict
        ratio = values[i] / max(column[i], LEAST_PIVOT) + (0.0 if column[i] > LEAST_PIVOT else np.inf)
        r, least = i if ratio < least else r, min(least, ratio)
    if r < 0:
        raise FloatingPointError("rounding has led the path out of the polytope")
    left, basic[r] = basic[r], entering
    if left < 0:
        for i in range(len(column)):
            inverse[support[0], i] = i == r
        tight[support[0]] = ~left
        support[0] += 1
    for t in range(support[0]):
        factor = inverse[t, r] / column[r]
        for i in range(len(column)):
            inverse[t, i] -= factor * column[i]
        inverse[t, r] = factor
    for i in range(len(column)):
        values[i] -= least * column[i]
    values[r] = least
    return left


def _take_column(corner: tuple, entering: int) -> np.ndarray:
    """Return the tableau's column for a label. That of a slack is taken out of `inverse`."""
    columns, values, basic, inverse, tight, support = corner
    column = np.empty(len(values))
    if entering >= 0:
        for i in range(len(column)):
            column[i] = columns[entering, ~basic[i]] if basic[i] < 0 else 0.0
        for t in range(support[0]):
            factor = columns[entering, tight[t]]
            for i in range(len(column)):
                column[i] += factor * inverse[t, i]
        return column
    support[0] -= 1
    t, last = 0, support[0]
    while tight[t] != ~entering:
        t += 1
    for i in range(len(column)):
        column[i], inverse[t, i] = inverse[t, i], inverse[last, i]
    tight[t] = tight[last]
    return column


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
        return _in_integers(game, short_paths_first)
    return (
        _in_floats(game, Payoffs.floats)
        or _in_floats(game, _rescaled_regrets)
        or _in_integers(game, alternating_with_prior)
    )


def _in_integers(game: MatrixGame, order: Callable[..., Path[list[Tableau]]]) -> Profile:
    m, n = game.shape
    matrices = _with_prior(*(payoffs.positive().astype(object) for payoffs in game.payoffs))
    follow = partial(follow_in_integers, [origin_in_integers(M) for M in matrices])
    first, second = next(_ends(order(follow, game.shape)))
    return first.mix(range(m)), second.mix(range(n))


def _with_prior(A: np.ndarray, B: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each polytope's matrix, in the game with one more column: a mix of the others, never a best reply."""
    weights = np.array(Random(0).choices(range(1, 1000), k=A.shape[1]), dtype=A.dtype)
    prior = A @ (weights if A.dtype == object else weights / weights.sum())
    return np.column_stack([B, 0 * prior]).T, np.column_stack([A, prior])


def _ends(path: Path[Ends]) -> Iterator[Ends]:
    for strides, ends in enumerate(path):
        if ends:
            yield ends
        progress.report(f"about {strides * STRIDE:,} pivots so far")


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
    follow = partial(follow_in_floats, [Corner.origin(M) for M in matrices])
    strides = islice(alternating_with_prior(follow, game.shape), PATIENCE * sum(game.shape))
    with suppress(FloatingPointError), np.errstate(all="ignore"):
        for first, second in islice(_ends(strides), FALSE_ENDS):
            with suppress(ZeroDivisionError, CheckError):
                profile = _exact_mix(first.basic, game.payoffs[1].T), _exact_mix(second.basic, game.A)
                certify_equilibrium(game, profile)
                return profile
    return None


def _exact_mix(basic: np.ndarray, M: Payoffs) -> Strategy:
    """The strategy at the vertex of {z >= 0, M z <= 1} that has these basic labels."""
    from matrixgames.solvers.lp import exact_simplex, programs

    labels = set(map(int, basic))
    if max(labels) < 0:
        raise CheckError("rounding has led the path back to the origin")
    tight, used = [i for i in range(M.shape[0]) if ~i not in labels], sorted(j for j in labels if j >= 0)
    program = programs.matrix_program(M.block(tight, used))
    weights = dict(
        zip(used, exact_simplex.variables(program, Basis([*range(len(used))], [*range(len(used))])))
    )
    return exact.normalised(weights.get(j, 0) for j in range(M.shape[1]))
