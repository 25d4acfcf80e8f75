"""One equilibrium of a bimatrix game.

Larger games are followed in floating point first, and the end of the path is solved exactly. Where that
fails the check, and in small games, the path is followed by lexicographic pivoting, which cannot cycle.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from matrixgames import exact
from matrixgames.checks.nash import certify_equilibrium
from matrixgames.errors import CheckError
from matrixgames.games.choices import Profile, Strategy, pure
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.payoffs import Payoffs
from matrixgames.solvers.lp.tableau import SMALL, Tableau
from matrixgames.solvers.lp.vertex import Basis

FLOAT_DOUBLINGS = 12


def pure_equilibrium(game: MatrixGame) -> Profile | None:
    A, B = (payoffs.numerators for payoffs in game.payoffs)
    cells = np.argwhere((A.max(axis=0) == A) & (B.max(axis=1, keepdims=True) == B))
    return (pure(A.shape[0], cells[0][0]), pure(A.shape[1], cells[0][1])) if len(cells) else None


def lemke_howson(game: MatrixGame) -> Profile:
    m, n = game.shape
    rows, columns = range(m), range(m, m + n)
    # Each player's polytope: the other's payoffs, the labels of its variables, and those of its slacks.
    sides = (game.payoffs[1].T, rows, columns), (game.A, columns, rows)
    if m * n > SMALL:
        with suppress(CheckError, ZeroDivisionError), np.errstate(all="ignore"):
            ends = _shortest_path([_FloatTableau.at_origin(*side) for side in sides], range(FLOAT_DOUBLINGS))
            profile = _exact_mix(ends[0], *sides[0]), _exact_mix(ends[1], *sides[1])
            certify_equilibrium(game, profile)
            return profile
    origins = [
        Tableau.at_origin(M.positive().tolist(), [*z], [*slacks], [0] * len(z)) for M, z, slacks in sides
    ]
    ends = _shortest_path(origins, count())
    return ends[0].mix(rows), ends[1].mix(columns)


def _shortest_path(origins: Sequence[Any], doublings: Iterable[int]) -> list[Any]:
    """Paths differ greatly in length, so every label gets a short try before any gets a long one."""
    for doubling in doublings:
        for side, origin in enumerate(origins):
            for label in origin.nonbasic:
                if ends := _follow(list(origins), label, side, 16 << doubling):
                    return ends
    raise CheckError("no path ended")


def _follow(tableaux: list[Any], dropped: int, side: int, pivots: int) -> list[Any] | None:
    entering = dropped
    for _ in range(pivots):
        tableau = tableaux[side]
        s = tableau.nonbasic.index(entering)
        r = tableau.leaving(s)
        entering, tableaux[side] = tableau.basic[r], tableau.pivot(r, s)
        if entering == dropped:
            return tableaux
        side = 1 - side
    return None


@dataclass(frozen=True)
class _FloatTableau:
    rows: np.ndarray
    basic: list[int]
    nonbasic: list[int]

    @staticmethod
    def at_origin(M: Payoffs, variables: range, slacks: range) -> "_FloatTableau":
        # A slightly uneven right-hand side stands in for the lexicographic rule.
        right = 1 + 1e-9 * np.random.default_rng(0).random(len(slacks))
        return _FloatTableau(np.column_stack([M.floats() + 2, right]), [*slacks], [*variables])

    def leaving(self, s: int) -> int:
        column = self.rows[:, s]
        return int(np.where(column > 1e-11, self.rows[:, -1] / column, np.inf).argmin())

    def pivot(self, r: int, s: int) -> "_FloatTableau":
        row, column = self.rows[r] / self.rows[r, s], self.rows[:, s].copy()
        row[s] += 1 / column[r]
        column[r] -= 1
        basic, nonbasic = self.basic.copy(), self.nonbasic.copy()
        basic[r], nonbasic[s] = nonbasic[s], basic[r]
        return _FloatTableau(self.rows - np.outer(column, row), basic, nonbasic)


def _exact_mix(end: _FloatTableau, M: Payoffs, variables: range, slacks: range) -> Strategy:
    from matrixgames.solvers.lp import programs, repair

    tight = [slacks.index(label) for label in end.nonbasic if label in slacks]
    used = [variables.index(label) for label in end.basic if label in variables]
    return exact.normalised(repair.variables(programs.matrix_program(M), Basis(tight, used)))
