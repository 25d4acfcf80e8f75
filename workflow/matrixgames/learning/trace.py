"""The record of a learning run: average strategies at checkpoints, judged by the exact checker."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from matrixgames.checks.nash import Certificate
from matrixgames.checks.weights import certify_weights
from matrixgames.core import exact
from matrixgames.core.sampling import evenly
from matrixgames.diagrams import curves
from matrixgames.documents.answers import count, decimal
from matrixgames.documents.blocks import Block, Figure, paragraph, table
from matrixgames.documents.display import Displayable
from matrixgames.documents.lines import Line, line, say
from matrixgames.documents.pictures.scene import PLAYER_COLOURS
from matrixgames.games.choices import Pair, Profile, Strategy, by_name, strategy_from_weights
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.profiles import strategy_listing
from matrixgames.learning import dynamic

CHECKPOINTS = 100
CHECKPOINTS_SHOWN = 8
Weights = tuple[np.ndarray, np.ndarray]  # each player's, on the actions


def checkpoint_iterations(iterations: int, most: int = CHECKPOINTS) -> list[int]:
    """Every iteration if there are at most `most`; else at most so many, evenly spaced in logarithm."""
    if iterations <= most:
        return list(range(1, iterations + 1))
    return sorted({round(iterations ** (k / most)) for k in range(most - 1)} | {iterations})


@dataclass(frozen=True, eq=False)
class Trace(Displayable):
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
        row, column = (
            strategy_from_weights(infosets, weights[checkpoint].tolist())
            for infosets, weights in zip(self.game.infosets, self.weights)
        )
        return row, column

    def certificate(self, checkpoint: int = -1) -> Certificate:
        index = range(len(self.iterations))[checkpoint]
        if index not in self._certificates:
            self._certificates[index] = certify_weights(
                self.game, [own[index].tolist() for own in self.weights]
            )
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

    def records(self) -> list[dict[str, Any]]:
        records = [_record(iteration, self.certificate(k)) for k, iteration in enumerate(self.iterations)]
        for record, last in zip(records, self.last.records() if self.last else ()):
            record |= {
                f"last_{name}": last[name] for name in ("lower", "upper", "row_regret", "column_regret")
            }
        return records

    def blocks(self) -> Iterator[Block]:
        game, checkpoints = self.game, self.records()
        if game.total is None:
            names = dict(
                zip(("row_regret", "column_regret"), (say("regret of {}", one) for one in game.players))
            )
        else:
            names = {"lower": line("lower bound"), "upper": line("upper bound")}
        yield paragraph("{} of {}.", count(self.iterations[-1], "iteration"), dynamic.title(self.method))
        if len(checkpoints) > 1 and all(abs(record[key]) < 1e100 for record in checkpoints for key in names):
            yield _curves(checkpoints, names, "regret" if game.total is None else "value")
        shown = evenly(checkpoints, CHECKPOINTS_SHOWN)
        rows = ([f"{record['iteration']:,}", *(record[key] for key in names)] for record in shown)
        yield table(["iteration", *names.values()], rows, "r")
        yield from self.strategy_listings()

    def strategy_listings(self) -> Iterator[Block]:
        for player, (infosets, strategy) in enumerate(zip(self.game.infosets, self.profile())):
            yield strategy_listing(self.game, player, by_name(infosets, strategy), decimal)


def _curves(checkpoints: list[dict[str, Any]], names: dict[str, Line], quantity: str) -> Figure:
    """The named figures against the logarithm of the iteration."""
    lines = [
        curves.Curve([(math.log10(one["iteration"]), one[key]) for one in checkpoints], colour, name)
        for (key, name), colour in zip(names.items(), PLAYER_COLOURS)
    ]
    powers = range(len(str(checkpoints[-1]["iteration"])))
    ticks = [(float(k), line(f"{10**k:,}" if k < 5 else f"1e{k}")) for k in powers]
    titles = line("iteration"), line(quantity)
    return Figure(partial(curves.picture, lines, ticks, titles), line("Of the average strategies."))


def _record(iteration: int, certificate: Certificate) -> dict[str, Any]:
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
