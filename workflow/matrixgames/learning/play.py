"""Run a dynamic on a game, and keep its strategies at the checkpoints."""

import time
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from matrixgames.checks.nash import certify_weights
from matrixgames.core.errors import at
from matrixgames.games.choices import action_count
from matrixgames.games.forms import ExplicitGame, behavioural_form
from matrixgames.games.matrices.symmetric import symmetric_form
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.games.trees.structure import unfold
from matrixgames.games.trees.tree import GameTree
from matrixgames.learning import registry
from matrixgames.learning.reading import check_fits, check_size
from matrixgames.learning.registry import Process
from matrixgames.learning.run import Run
from matrixgames.learning.self_play import player_views
from matrixgames.learning.trace import Trace, Weights, checkpoint_iterations
from matrixgames.runtime import progress

LOOKS = 50  # a run with `until` looks whether it is there whenever its iterations have grown by 1 / LOOKS
ROUNDING = 1e-15  # of a regret in floats, as a share of the largest payoff


def play(game: ExplicitGame, run: Run) -> Trace:
    """Run the dynamic to its last iteration, or until it reaches its target."""
    game = played_form(game, run)
    check_fits(run, game.outline)
    check_size(run, sum(map(action_count, game.infosets)))
    process = registry.dynamic(run.method).begin(game, run)
    target = None if run.until is None else _Target(game, run.until, run.iterations)
    iterations, averages, lasts, reached, began = [], [], [], False, 0.0
    for stop, is_checkpoint in _stops(run):
        while process.iteration < stop:
            process.advance(stop)
            progress.report(f"{run.name}: iteration {process.iteration:,} of {run.iterations:,}")
        reached = target is not None and target.is_reached(process)
        began = began or time.perf_counter()  # the first iteration waits for the compiler
        if is_checkpoint or reached:
            iterations.append(stop)
            averages.append(process.average())
            if run.keep == "last":
                lasts.append(process.last())
        if reached:
            break
    seconds = time.perf_counter() - began
    last = Trace(game, run.method, iterations, _stacked(lasts)) if lasts else None
    return Trace(game, run.method, iterations, _stacked(averages), last, reached if target else None, seconds)


def played_form(game: ExplicitGame, run: Run) -> ExplicitGame:
    """Return the form of the game to which the strategies of a run refer."""
    game = behavioural_form(game)
    if isinstance(game, GameTree):
        if not registry.dynamic(run.method).normal_form:
            return unfold(game)
        with at(f"{run.method} plays the normal form, where cfr would play the tree"):
            game = normal_form(game)
    return symmetric_form(game) if run.populations == 1 else game


def _stops(run: Run) -> Iterator[tuple[int, bool]]:
    """Give each iteration after which the run pauses, and whether it is a checkpoint."""
    stop = 0
    for checkpoint in checkpoint_iterations(run.iterations, run.checkpoints):
        while stop < checkpoint:
            pauses_early = run.until is not None or not stop  # to look at the target, or to start the clock
            stop = min(stop + 1 + stop // LOOKS, checkpoint) if pauses_early else checkpoint
            yield stop, stop == checkpoint


def _stacked(checkpoints: list[Weights]) -> Weights:
    row, column = map(np.array, zip(*checkpoints))
    return row, column


class _Target:
    """An exploitability to be reached. Floats say when to ask, and the exact check decides."""

    def __init__(self, game: ExplicitGame, until: Fraction, iterations: int) -> None:
        self._game, self._until, self._views = game, until, player_views(game, min(iterations, 10 * LOOKS))
        unit = max(view.unit for view in self._views)
        self._shares = [float(view.unit / unit) for view in self._views]
        self._bar = float(min(until / unit, Fraction(10**100))) + ROUNDING

    def is_reached(self, process: Process) -> bool:
        plans = process.plans()
        regrets = [view.regret(plans[view.player], plans[1 - view.player]) for view in self._views]
        if np.dot(regrets, self._shares) > self._bar:
            return False
        certificate = certify_weights(self._game, [weights.tolist() for weights in process.average()])
        return sum(certificate.regrets) <= self._until
