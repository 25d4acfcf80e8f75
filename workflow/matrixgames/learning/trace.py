"""The record of a learning run: average strategies at checkpoints, judged by the exact checker."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from matrixgames.checks.nash import Certificate, certify_weights
from matrixgames.core import exact
from matrixgames.documents.display import Row
from matrixgames.games.choices import Pair, Profile, Strategy, strategy_from_weights
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame, own_payoffs
from matrixgames.games.matrices.payoffs import product

Weights = tuple[np.ndarray, np.ndarray]  # each player's, on the actions


def checkpoint_iterations(iterations: int, most: int) -> list[int]:
    """Pick at most so many of the iterations, evenly spaced in logarithm unless all can be kept."""
    if iterations <= most:
        return list(range(1, iterations + 1))
    return sorted({round(iterations ** (k / most)) for k in range(most - 1)} | {iterations})


@dataclass(frozen=True, eq=False)
class Trace:
    """A run's average strategies. Its bounds and regrets are exact, and are those of the last checkpoint."""

    game: ExplicitGame  # the form that was played, which the strategies refer to
    method: str
    iterations: Sequence[int]
    # For each player and checkpoint, integer weights on the actions. In fictitious play they count the plays.
    weights: Weights
    # With `keep: last`, the same of what was played in each checkpoint's iteration.
    last: "Trace | None" = None
    reached: bool | None = None  # with `until`, whether the last checkpoint is within it
    seconds: float | None = None  # that the run took
    _certificates: dict[int, Certificate] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return f"Trace({self.method!r}, {self.iterations[-1]} iterations)"

    def profile(self, checkpoint: int = -1) -> Profile:
        """Return both players' strategies at a checkpoint."""
        row, column = (
            strategy_from_weights(infosets, weights[checkpoint].tolist())
            for infosets, weights in zip(self.game.infosets, self.weights)
        )
        return row, column

    def certificate(self, checkpoint: int = -1) -> Certificate:
        """Return the exact payoffs and regrets of the strategies at a checkpoint."""
        index = range(len(self.iterations))[checkpoint]
        if index not in self._certificates:
            weights = [of_player[index].tolist() for of_player in self.weights]
            self._certificates[index] = certify_weights(self.game, weights)
        return self._certificates[index]

    @property
    def row(self) -> Strategy:
        return self.profile()[0]

    @property
    def column(self) -> Strategy:
        return self.profile()[1]

    @property
    def lower(self) -> Fraction | None:
        bounds = self.certificate().bounds
        return bounds and bounds[0]

    @property
    def upper(self) -> Fraction | None:
        bounds = self.certificate().bounds
        return bounds and bounds[1]

    @property
    def regrets(self) -> Pair:
        return self.certificate().regrets

    @property
    def exploitability(self) -> Fraction:
        """The sum of the two regrets, which is 0 at an equilibrium."""
        return sum(self.regrets, exact.ZERO)

    def records(self) -> list[Row]:
        """Give a row for each checkpoint, in floats that are rounded outwards."""
        records = [_record(iteration, self.certificate(k)) for k, iteration in enumerate(self.iterations)]
        for record, last in zip(records, self.last.records() if self.last else ()):
            record |= {
                f"last_{name}": last[name] for name in ("lower", "upper", "row_regret", "column_regret")
            }
        return records


def _record(iteration: int, certificate: Certificate) -> Row:
    bounds, regrets = certificate.bounds, certificate.regrets
    return {
        "iteration": iteration,
        "lower": bounds and exact.round_down(bounds[0]),
        "upper": bounds and exact.round_up(bounds[1]),
        "row_regret": exact.round_up(regrets[0]),
        "column_regret": exact.round_up(regrets[1]),
        "lower_exact": bounds and exact.to_text(bounds[0]),
        "upper_exact": bounds and exact.to_text(bounds[1]),
    }


# Follow somebody's recorded choices as simultaneous fictitious play, and flag those that break its rule.


@dataclass(frozen=True)
class Lapse:
    """A recorded choice that was no best response."""

    play: int  # from 1
    player: int
    chosen: int
    best_replies: tuple[int, ...]


def replay(game: MatrixGame, choices: Sequence[tuple[int, int]]) -> tuple[Trace, list[Lapse]]:
    """Return the trace of these choices of a row and a column, and the lapses among them."""
    row, column = (
        np.cumsum(np.eye(size, dtype=np.int64)[list(made)], axis=0)
        for size, made in zip(game.shape, zip(*choices))
    )
    trace = Trace(game, "replay", range(1, len(choices) + 1), (row, column))
    lapses = []
    for play, pair in enumerate(choices[1:], 2):
        for player, chosen in enumerate(pair):
            totals = cumulative_payoffs(trace, play - 2, player)
            best = tuple(strategy for strategy, total in enumerate(totals) if total == max(totals))
            if chosen not in best:
                lapses.append(Lapse(play, player, chosen, best))
    return trace, lapses


def cumulative_payoffs(trace: Trace, checkpoint: int, player: int) -> list[Fraction]:
    """Return what each of the player's strategies would have gained against the opponent's plays so far."""
    game = trace.game
    assert isinstance(game, MatrixGame)
    payoffs = own_payoffs(game, player)
    totals = product(payoffs.numerators, trace.weights[1 - player][checkpoint].tolist())
    return [Fraction(total, payoffs.denominator) for total in totals]


def choices_made(trace: Trace) -> list[tuple[int, int]]:
    """List the plays of a run that has a checkpoint at each."""
    row, column = (np.diff(counts, axis=0, prepend=0).argmax(axis=1).tolist() for counts in trace.weights)
    return list(zip(row, column))
