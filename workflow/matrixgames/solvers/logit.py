"""The principal branch of logit equilibria, and the rationality on it that best fits observed play.

The branch starts at uniform play, where lambda is 0. Since lambda can turn back, it is followed by arc length
with a predictor and Newton's corrector, in the logarithms of the probabilities (Turocy, 2005). A point is
z = (log x, log y, lambda), with lambda in units of the stakes. It is an equilibrium if x adds up to 1 and
r = log x - lambda A y is constant, and likewise for y. With any weights w that add up to 1, that is

    H(z) = r - w r + log(sum of x) = 0,   and likewise for y.

A step may change the Jacobian of H only a little, so it cannot leap to another branch that passes nearby.
Where branches really cross, as in a symmetric game, the steps shrink to SHORTEST and then go straight on.
"""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from matrixgames.checks.logit import (
    LOSS_TOLERANCE,
    Counts,
    Fit,
    LogitGame,
    Loss,
    Mixes,
    Play,
    neighbouring,
)
from matrixgames.core.errors import LimitError
from matrixgames.runtime import progress

SHORTEST = 1e-6
AIMED_CHANGE, GREATEST_CHANGE = 0.4, 0.75  # of the Jacobian in one step, as `_Jacobian.change` measures it
CORRECTIONS, MOST_STEPS = 12, 20_000
SETTLED = 20  # lambda times a gap in payoffs, from which the worse strategy is as good as never played


class _Equations(NamedTuple):
    """The constants of H, with both players' strategies in one vector."""

    payoffs: np.ndarray  # its product with (x, y) is (A y, x B)
    is_of: np.ndarray  # for each player, 1 at that player's strategies and 0 at the others

    @staticmethod
    def of(game: LogitGame) -> "_Equations":
        (first, second), (m, n) = game.tables, game.game.shape
        payoffs = np.block([[np.zeros((m, m)), first], [second, np.zeros((n, n))]])
        return _Equations(payoffs, np.eye(2).repeat((m, n), axis=1))


class _Jacobian:
    """The derivative of H at a point, whose strategies are the weights w.

    A last row makes it square, and keeps Newton's corrections orthogonal to the given tangent.
    """

    def __init__(self, equations: _Equations, z: np.ndarray, tangent: np.ndarray) -> None:
        self._payoffs, self._is_of = payoffs, is_of = equations
        weights = np.exp(z[:-1] - z[:-1].max())
        weights /= is_of @ weights @ is_of
        self._means = is_of * weights  # each row takes one player's mean, with the weights w
        slopes = (is_of.T @ (self._means @ payoffs) - payoffs) * weights
        self.matrix = np.eye(len(z), order="F")
        self.matrix[:-1, :-1] += z[-1] * slopes
        self.matrix[:-1, -1], self.matrix[-1] = slopes.sum(axis=1), tangent
        self._factors = lapack.dgetrf(self.matrix)[:2]

    def solve(self, vector: np.ndarray) -> np.ndarray:
        return lapack.dgetrs(*self._factors, vector)[0]

    def residual(self, z: np.ndarray) -> np.ndarray:
        """Return H(z), and a 0 for the last row."""
        mixes, H = np.exp(z[:-1]), np.zeros(len(z))
        r = z[:-1] - z[-1] * self._payoffs.dot(mixes)
        H[:-1] = r + (np.log(self._is_of.dot(mixes)) - self._means.dot(r)).dot(self._is_of)
        return H

    def tangent(self) -> np.ndarray:
        """Return the branch's direction, on the same side as the tangent in the last row."""
        direction = self.solve(_last_axis(len(self.matrix)))
        return direction / np.linalg.norm(direction)

    def change(self, later: "_Jacobian") -> float:
        """Estimate the spectral radius of I - later / self, which is 1 or more across a singular point."""
        vector, squares = np.sin(np.arange(1.0, len(self.matrix) + 1) ** 2), []
        difference = self.matrix - later.matrix
        for _ in range(6):  # the power method, from an arbitrary vector
            vector = self.solve(difference.dot(vector))
            squares.append(vector.dot(vector))
        return float(squares[-1] / squares[-3]) ** 0.25 if squares[-1] else 0.0


class _Point(NamedTuple):
    z: np.ndarray
    tangent: np.ndarray  # of length 1
    step: float  # the arc length to try next


class Branch:
    """The principal branch of one game, which is followed as far as it is asked for."""

    def __init__(self, game: LogitGame, longest_step: float = np.inf) -> None:
        """Start at uniform play. A drawing limits the steps, so that its curves are smooth."""
        self._stakes, self._rows, self._longest_step = game.stakes, game.game.shape[0], longest_step
        self._equations = _Equations.of(game)
        uniform = np.concatenate([*(np.full(size, -np.log(size)) for size in game.game.shape), [0.0]])
        tangent = _Jacobian(self._equations, uniform, _last_axis(len(uniform))).tangent()
        self._points = [_Point(uniform, tangent, min(0.25, longest_step))]
        self._reached = [0.0]  # the greatest lambda up to each point

    def logarithms(self, rationality: float) -> list[np.ndarray]:
        """Return the logarithms of both strategies where the branch first reaches this rationality."""
        target = float(Fraction(rationality) * self._stakes)
        index = bisect_right(self._reached, target) - 1
        point, is_new = self._points[index], index == len(self._points) - 1
        jacobian = _Jacobian(self._equations, point.z, point.tangent)
        for count in range(MOST_STEPS):
            z, tangent, step = point
            # Near the target, steps of this length are Newton's method for the arc length that reaches it.
            remaining = (target - z[-1]) / tangent[-1] if tangent[-1] > 0 else np.inf
            if abs(remaining) < 4 * _shortest(z):
                end = z + remaining * tangent
                if _is_negligible(jacobian.residual(end), end):
                    return self._split(end)
            point, jacobian = self._advanced(point, jacobian, np.clip(remaining, -step, step), target)
            if is_new and remaining > step and point.z is not z:
                self._points.append(point)
                self._reached.append(max(self._reached[-1], point.z[-1]))
            progress.report(f"logit: {count:,} steps along the branch")
        raise LimitError(
            f"the branch of logit equilibria was not followed to its end in {MOST_STEPS:,} steps"
        )

    def curve(self, rationality: float) -> list[tuple[float, list[np.ndarray]]]:
        """List points along the branch up to this rationality, each with its rationality and logarithms."""
        end = self.logarithms(rationality)
        count = bisect_right(self._reached, float(Fraction(rationality) * self._stakes))
        points = (point.z for point in self._points[:count])
        return [
            *((float(Fraction(z[-1]) / self._stakes), self._split(z)) for z in points),
            (rationality, end),
        ]

    def _advanced(
        self, point: _Point, jacobian: _Jacobian, length: float, target: float
    ) -> tuple[_Point, _Jacobian]:
        """Try a step of this length. If it fails, return the same point with a shorter step to try."""
        z, tangent, step = point
        if step < _shortest(z):
            beyond = z + 8 * _shortest(z) * np.sign(length) * tangent
            return _Point(beyond, tangent, 2 * _shortest(z)), _Jacobian(self._equations, beyond, tangent)
        with np.errstate(all="ignore"):
            if (corrected := self._corrected(z + length * tangent, tangent)) is not None:
                later = _Jacobian(self._equations, corrected, tangent)
                change, next_tangent = jacobian.change(later), later.tangent()
                has_turned_past_target = corrected[-1] > target and next_tangent[-1] <= 0
                if change < GREATEST_CHANGE and next_tangent @ tangent > 0.95 and not has_turned_past_target:
                    next_step = min(
                        2 * step, abs(length) * AIMED_CHANGE / (change or 1e-9), self._longest_step
                    )
                    return _Point(corrected, next_tangent, next_step), later
        return _Point(z, tangent, abs(length) / 2), jacobian

    def _corrected(self, z: np.ndarray, tangent: np.ndarray) -> np.ndarray | None:
        """Return to the branch by Newton's method with a fixed Jacobian, unless that converges slowly."""
        jacobian = _Jacobian(self._equations, z, tangent)
        for _ in range(CORRECTIONS):
            if _is_negligible(residual := jacobian.residual(z), z):
                return z
            z = z - jacobian.solve(residual)
        return None

    def _split(self, z: np.ndarray) -> list[np.ndarray]:
        return np.split(z[:-1], [self._rows])


def _shortest(z: np.ndarray) -> float:
    return SHORTEST * (1 + z[-1] / 100)


def _is_negligible(residual: np.ndarray, z: np.ndarray) -> bool:
    """Tell whether a residual is as small as rounding allows at this point."""
    return bool(abs(residual).max() <= 2e-13 + 6e-16 * z[-1])


def _last_axis(size: int) -> np.ndarray:
    return np.append(np.zeros(size - 1), 1)


def equilibrium(game: LogitGame, rationality: float) -> Play:
    """Return both strategies where the principal branch first reaches this rationality."""
    return _play([Branch(game)], rationality)


def fit(games: Sequence[LogitGame], observed: Sequence[Counts], loss: Loss) -> tuple[Fit, Play, list[Play]]:
    """Find the one rationality with the least loss. Return where it lies, its play, and its neighbours'.

    The loss may have several local minima. So it is first interpolated along the whole of every branch, and
    then minimised around its lowest dips.
    """
    from scipy.optimize import minimize_scalar

    branches = [Branch(game) for game in games]
    highest = min(game.highest for game in games)

    def total(rationality: float) -> float:
        return sum(loss(counts, branch.logarithms(rationality)) for branch, counts in zip(branches, observed))

    curves = [_losses(branch.curve(highest), counts, loss) for branch, counts in zip(branches, observed)]
    grid = np.unique(np.concatenate([rationalities for rationalities, _ in curves]))
    rough = np.sum([np.interp(grid, *curve) for curve in curves], axis=0)
    padded = np.pad(rough, 1, constant_values=np.inf)
    dips = np.flatnonzero((rough <= padded[:-2]) & (rough <= padded[2:]))
    losses = {0.0: rough[0], highest: rough[-1]}
    for dip in grid[dips[np.argsort(rough[dips], kind="stable")[:3]]].tolist():
        low = min(knots[max(np.searchsorted(knots, dip) - 1, 0)] for knots, _ in curves)
        high = max(knots[min(np.searchsorted(knots, dip, "right"), len(knots) - 1)] for knots, _ in curves)
        minimum = minimize_scalar(total, bounds=(low, high), options={"xatol": 1e-10 * high})
        losses |= {dip: total(dip), float(minimum.x): minimum.fun}
    best = min(losses, key=losses.__getitem__)
    as_good = losses[best] + LOSS_TOLERANCE / 2 * (1 + losses[best])
    kind: Fit = "interior"
    if rough[0] <= as_good:
        kind, best = "flat" if rough.max() <= as_good else "zero", 0.0
    elif rough[-1] <= as_good:
        kind, best = "unbounded", highest
    if kind in ("flat", "unbounded") and highest * min(game.least_gap for game in games) < SETTLED:
        raise LimitError(
            f"the best rationality may lie past {highest:g}, which is the limit for payoffs of this size",
            hint="the gaps between the payoffs differ too widely",
        )
    return kind, _play(branches, best), [_play(branches, nearby) for nearby in neighbouring(best, highest)]


def _losses(
    curve: Sequence[tuple[float, Mixes]], counts: Counts, loss: Loss
) -> tuple[np.ndarray, np.ndarray]:
    """Return the rationalities that a curve reaches for the first time, and the loss at each."""
    rationalities = np.array([rationality for rationality, _ in curve])
    is_first = rationalities == np.maximum.accumulate(rationalities)
    return rationalities[is_first], np.array([loss(counts, logs) for _, logs in curve])[is_first]


def _play(branches: Sequence[Branch], rationality: float) -> Play:
    profiles = (branch.logarithms(rationality) for branch in branches)
    return Play(rationality, [[np.exp(logs).tolist() for logs in profile] for profile in profiles])
