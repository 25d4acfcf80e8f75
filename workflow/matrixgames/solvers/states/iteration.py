"""The values of one component of a game of states, by iteration on the strategies, in any arithmetic."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from matrixgames.games.states.graph import END, Graph, Transitions
from matrixgames.runtime import progress
from matrixgames.solvers.states import ending
from matrixgames.solvers.states.arithmetic import Arithmetic, Play

ROUNDS = 2000  # of an iteration, beside one for each state; rounding might keep it from ever ending
NEWTON_STEPS = 40  # for one game, which needs about 10 from a good start
LENGTHS = [4**k for k in range(1, 26)]  # of play on average, in the games that lead up to a slow one


def iterate(game: Transitions, guess: np.ndarray, numbers: Arithmetic) -> np.ndarray:
    """Return the states' values, or the nearest that was found."""
    shapes = game.graph.shapes
    if shapes.max() == 1:
        return numbers.evaluate(game, guess)
    play = numbers.best_play(game, guess)
    if (game.graph.targets == END).all():
        return play.lower
    if _errors(play, guess).max() <= numbers.tolerance(guess):
        return guess
    if shapes.min(axis=1).max() > 1:
        return _newton(game, guess, numbers)
    if shapes.max(axis=0).min() > 1:
        return _hoffman_karp(game, guess, play, numbers)
    return _policy_iteration(game, guess, play, numbers)


def _policy_iteration(game: Transitions, values: np.ndarray, play: Play, numbers: Arithmetic) -> np.ndarray:
    """Solve a game in which one player alone chooses, by the method of Howard (1960)."""
    player = int(game.graph.shapes[:, 1].max() > 1)
    mix = _first_mix(game, play, player, numbers)
    for _ in _rounds(game.graph):
        values = numbers.evaluate(game.against(player, mix), values)
        if not _improve(game, values, player, mix, numbers):
            break
    return values


def _hoffman_karp(game: Transitions, values: np.ndarray, play: Play, numbers: Arithmetic) -> np.ndarray:
    """Solve a game of turns by improving the first player against the best reply (Hoffman and Karp, 1966)."""
    mix = _first_mix(game, play, 0, numbers)
    for _ in _rounds(game.graph):
        values = iterate(game.against(0, mix), values, numbers)
        if not _improve(game, values, 0, mix, numbers):
            break
    return values


def _first_mix(game: Transitions, play: Play, player: int, numbers: Arithmetic) -> np.ndarray:
    """Return the best mix so far, or an even one if that might make play endless."""
    if game.is_discounted or ending.is_sure_to_end(game.graph, player, play.mixes[player]):
        return play.mixes[player]
    counts = np.repeat(game.graph.shapes[:, player], game.graph.shapes[:, player])
    return numbers.ratio(np.ones_like(counts), counts)


def _improve(
    game: Transitions, values: np.ndarray, player: int, mix: np.ndarray, numbers: Arithmetic
) -> bool:
    """Change the mix where that gains, and say whether it did. A change among equals might never end play."""
    play = numbers.best_play(game, values)
    gains = (values - play.upper if player else play.lower - values) > numbers.tolerance(values)
    changes = np.repeat(gains, game.graph.shapes[:, player]) & (mix != play.mixes[player])
    mix[changes] = play.mixes[player][changes]
    return bool(changes.any())


def _newton(game: Transitions, values: np.ndarray, numbers: Arithmetic) -> np.ndarray:
    """Solve a game in which both choose at once, by the method of Pollatschek and Avi-Itzhak (1969).

    It may crawl towards the values from one side, and leap from the other. So if it is slow, it starts again
    from what one player's mix secures, and then from what the other's does. Failing that, it solves games in
    which play is cut off ever later, each from the values of the one before.
    """
    for player in (0, 1, 0, 1):
        values, is_settled = _newton_steps(game, values, NEWTON_STEPS, numbers)
        if is_settled:
            return values
        mix = _first_mix(game, numbers.best_play(game, values), player, numbers)
        values = iterate(game.against(player, mix), values, numbers)
    for length in LENGTHS:
        shorter = replace(game, weights=game.weights * length / (length + 1))
        values, _ = _newton_steps(shorter, values, NEWTON_STEPS, numbers)
    return _newton_steps(game, values, 4 * NEWTON_STEPS, numbers)[0]


def _newton_steps(
    game: Transitions, values: np.ndarray, steps: int, numbers: Arithmetic
) -> tuple[np.ndarray, bool]:
    """Step to the values of both players' best play. Return the last values, and whether they are settled.

    A whole step may overshoot. So it looks only about `horizon` moves ahead, and counts the old values after
    that. The horizon grows for as long as the error does not.
    """
    play, horizon = numbers.best_play(game, values), 16
    error = _errors(play, values).max()
    for _ in islice(_rounds(game.graph), steps):
        chain = game.against(0, play.mixes[0]).against(1, play.mixes[1])
        rewards = (horizon * chain.rewards + values) / (horizon + 1)
        weights = horizon * chain.weights / (horizon + 1)
        trial = numbers.evaluate(replace(chain, rewards=rewards, weights=weights), values)
        trial_play = numbers.best_play(game, trial)
        trial_error = _errors(trial_play, trial).max()
        if trial_error <= numbers.tolerance(trial):
            return trial, True
        if trial_error <= error + numbers.tolerance(trial) or horizon == 1:
            values, play, error, horizon = trial, trial_play, trial_error, 4 * horizon
        else:
            horizon //= 4
    return values, False


def _errors(play: Play, values: np.ndarray) -> np.ndarray:
    """Return how far a step of best play surely moves each value."""
    return np.maximum(play.lower - values, values - play.upper)


def _rounds(graph: Graph) -> Iterator[int]:
    for number in range(ROUNDS + len(graph)):
        progress.report(f"improving the strategies on a cycle of {len(graph):,} states: round {number + 1:,}")
        yield number
