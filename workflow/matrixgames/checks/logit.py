"""The logit quantal response equilibrium (McKelvey and Palfrey, 1995) by its definition, and its check.

With the rationality lambda, the strategies x and y are an equilibrium if

    x[i] is in proportion to exp(lambda (A y)[i]),   and   y[j] is in proportion to exp(lambda (x B)[j]).

The check bounds the residual of these equations in floats. It cannot tell which branch of solutions they lie
on. For a fitted lambda it confirms that the neighbouring equilibria fit no better.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.matrices.matrix import MatrixGame, own_payoffs
from matrixgames.games.matrices.payoffs import Payoffs

RESIDUAL = 1e-9  # by which a probability may differ from the logit response
STRONGEST = 10**6  # the most for lambda times the stakes, past which floats cannot meet RESIDUAL
NEIGHBOUR = 1e-3  # how far, relatively, the rationalities lie that a fit is checked against
LOSS_TOLERANCE = 1e-9  # the relative difference within which two fits are equally good

Mixes = Sequence[np.ndarray]  # one for each player
Counts = Sequence[Sequence[float]]  # how often each player was seen to play each strategy
Loss = Callable[[Counts, Mixes], float]  # of the logarithms of the probabilities; less is better
# Where the fit is best: at one positive lambda, at 0, as lambda grows without end, or at every lambda alike.
Fit = Literal["interior", "zero", "unbounded", "flat"]


@dataclass(frozen=True)
class LogitGame:
    """A game in floats. Only a player's gain from changing strategy matters, so that alone is kept."""

    game: MatrixGame

    @cached_property
    def _shortfalls(self) -> list[Payoffs]:
        """Each player's payoffs, less those of a best response to the same strategy of the opponent."""
        tables = (own_payoffs(self.game, player) for player in (0, 1))
        return [Payoffs(A.numerators - A.numerators.max(axis=0), A.denominator) for A in tables]

    @cached_property
    def stakes(self) -> Fraction:
        """The most that a player can gain by changing strategy, or 1 if that is 0."""
        return max(table.range for table in self._shortfalls) or Fraction(1)

    @property
    def highest(self) -> float:
        """The greatest rationality that can be checked."""
        return exact.round_down(STRONGEST / self.stakes)

    @property
    def least_gap(self) -> Fraction:
        """The least by which a pure strategy can fall short of a best response."""
        gaps = ((-table.numerators[table.numerators < 0], table.denominator) for table in self._shortfalls)
        return min(
            (Fraction(int(sizes.min()), unit) for sizes, unit in gaps if sizes.size), default=self.stakes
        )

    @cached_property
    def tables(self) -> list[np.ndarray]:
        """Each player's payoffs in units of the stakes, with a row for each of their strategies."""
        return [table.floats() * float(table.range / self.stakes) for table in self._shortfalls]

    def log_responses(self, rationality: float, mixes: Mixes) -> list[np.ndarray]:
        """Return the logarithms of both players' logit responses."""
        strength = float(Fraction(rationality) * self.stakes)
        return [log_softmax(strength * (table @ mix)) for table, mix in zip(self.tables, mixes[::-1])]


class Play(NamedTuple):
    """A rationality, and both players' strategies in each of several games."""

    rationality: float
    profiles: Sequence[Sequence[Sequence[float]]]


def log_softmax(scores: np.ndarray) -> np.ndarray:
    """Return the logarithms of probabilities in proportion to exp(scores)."""
    shifted = scores - scores.max()
    return shifted - np.log(np.exp(shifted).sum())


def negative_log_likelihood(counts: Counts, logarithms: Mixes) -> float:
    """Return minus the sum of each count times the logarithm of its probability."""
    return -float(sum(np.dot(seen, predicted) for seen, predicted in zip(counts, logarithms)))


def squared_error(counts: Counts, logarithms: Mixes) -> float:
    """Add up the squared differences between the observed frequencies and the probabilities."""
    pairs = (
        (np.divide(seen, sum(seen)), np.exp(logs)) for seen, logs in zip(counts, logarithms) if any(seen)
    )
    return float(sum(((frequencies - probabilities) ** 2).sum() for frequencies, probabilities in pairs))


LOSSES: dict[str, Loss] = {"likelihood": negative_log_likelihood, "squares": squared_error}


def check_equilibrium(game: LogitGame, rationality: float, profile: Iterable[ArrayLike]) -> list[np.ndarray]:
    """Check a logit equilibrium, and return the logarithms of its probabilities, which never underflow."""
    mixes = [np.asarray(mix, dtype=float) for mix in profile]
    if [mix.shape for mix in mixes] == [(size,) for size in game.game.shape] and 0 <= rationality < np.inf:
        logarithms = game.log_responses(rationality, mixes)
        if all(abs(np.exp(logs) - mix).max() <= RESIDUAL for logs, mix in zip(logarithms, mixes)):
            return logarithms
    raise CheckError("the strategies are not each other's logit responses")


def neighbouring(rationality: float, highest: float) -> list[float]:
    """List the rationalities just below and just above this one, as far as the range allows."""
    above = rationality * (1 + NEIGHBOUR) or NEIGHBOUR * highest / STRONGEST
    return sorted({rationality * (1 - NEIGHBOUR), min(above, highest)} - {rationality})


def check_fit(
    games: Sequence[LogitGame],
    observed: Sequence[Counts],
    loss: Loss,
    fit: Fit,
    best: Play,
    neighbours: Sequence[Play],
) -> None:
    """Check that the equilibria at the neighbouring rationalities fit the counts no better than `best`."""

    def total(play: Play) -> float:
        logarithms = (check_equilibrium(game, play.rationality, x) for game, x in zip(games, play.profiles))
        return sum(map(loss, observed, logarithms))

    highest, least = min(game.highest for game in games), total(best)
    fits = (
        ("zero", "flat")
        if not best.rationality
        else ("unbounded",)
        if best.rationality == highest
        else ("interior",)
    )
    if fit not in fits or [play.rationality for play in neighbours] != neighbouring(
        best.rationality, highest
    ):
        raise CheckError("the fit is not described as it lies, or lacks its neighbours")
    if any(total(play) < least - LOSS_TOLERANCE * (1 + least) for play in neighbours):
        raise CheckError("the fitted rationality fits worse than a neighbouring one")
