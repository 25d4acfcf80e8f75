"""Strategy iteration for a game of states, in floats or in rationals.

The values are the fixed point of Shapley's operator, v[s] = value of the matrix of `cell_values(v)` in state
s (Shapley, "Stochastic Games", 1953). Where one player chooses at a time, it is found by policy iteration
(Howard, 1960) within strategy iteration (Hoffman and Karp, 1966). Where both choose at once, it is found by
Newton's method (Pollatschek and Avi-Itzhak, 1969).
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple, Protocol

import numpy as np

from matrixgames.games.states.graph import END, Graph, Mixes, Transitions
from matrixgames.runtime import progress
from matrixgames.solvers.states.ending import Endless, require_absorbing

ROUNDS = 2000  # the limit is this plus the number of states, since rounding might prevent convergence
NEWTON_STEPS = 40  # for one game, which needs about 10 from a good start
LENGTHS = [4**k for k in range(1, 26)]  # mean lengths of play in the cut-off games of `_newton`


class NoConvergence(ArithmeticError):
    """An iteration did not come within its tolerance of the values."""


class Play(NamedTuple):
    """The solution of each state's matrix: optimal mixes, and the least and the most that they guarantee."""

    mixes: Mixes
    lower: np.ndarray
    upper: np.ndarray
    tolerance: np.ndarray  # the largest difference that counts as none

    def excess(self, values: np.ndarray) -> float:
        """Return by how much more than its tolerance this play moves some state's value."""
        return (np.maximum(self.lower - values, values - self.upper) - self.tolerance).max()


class Arithmetic(Protocol):
    """What the iteration needs of the numbers that it works in."""

    def array(self, integers: np.ndarray) -> np.ndarray:
        """Convert integers to these numbers."""

    def minimax(self, matrices: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Solve a stack of matrix games. Return both players' mixes, and then what those guarantee."""

    def evaluate(self, chain: Transitions, guess: np.ndarray) -> np.ndarray:
        """Return the values of a game in which nobody chooses, and which is discounted or sure to end."""

    def tolerance(self, game: Transitions, values: np.ndarray, mixes: Mixes) -> np.ndarray:
        """Return for each state the largest difference in its value that counts as none."""

    def look_ahead(self, game: Transitions, values: np.ndarray) -> np.ndarray:
        """Apply Shapley's operator as often as is cheap, which may be never."""


def best_play(game: Transitions, values: np.ndarray, numbers: Arithmetic) -> Play:
    """Solve each state's matrix, with the next states worth `values`."""
    graph, cells = game.graph, game.cell_values(values)
    row_mix, column_mix = (numbers.array(np.zeros(starts[-1], int)) for starts in graph.action_starts)
    lower, upper = np.empty((2, len(graph)), cells.dtype)
    for m, n, states in graph.states_by_shape:
        A = cells[graph.cell_starts[states, None] + np.arange(m * n)].reshape(-1, m, n)
        row_minima, column_maxima = A.min(axis=2), A.max(axis=1)
        lower[states], upper[states] = row_minima.max(axis=1), column_maxima.min(axis=1)
        first_row, first_column = (starts[states] for starts in graph.action_starts)
        row_mix[first_row + row_minima.argmax(axis=1)] += 1
        column_mix[first_column + column_maxima.argmin(axis=1)] += 1
        if len(mixed := np.flatnonzero(lower[states] < upper[states])):  # these have no saddle point
            x, y, lower[states[mixed]], upper[states[mixed]] = numbers.minimax(A[mixed])
            row_mix[first_row[mixed, None] + np.arange(m)] = x
            column_mix[first_column[mixed, None] + np.arange(n)] = y
    mixes = row_mix, column_mix
    return Play(mixes, lower, upper, numbers.tolerance(game, values, mixes))


def iterate(game: Transitions, guess: np.ndarray, numbers: Arithmetic) -> np.ndarray:
    """Return the states' values. Raise Endless if no strategy was found under which they are finite."""
    graph = game.graph
    if graph.shapes.max() == 1:
        if not game.is_discounted:
            require_absorbing(graph)
        return numbers.evaluate(game, guess)
    play = best_play(game, guess, numbers)
    if (graph.targets == END).all():
        return play.lower
    if play.excess(guess) <= 0:
        return guess
    if graph.is_simultaneous.any():
        return _newton(game, guess, numbers)
    return _strategy_iteration(game, guess, play, numbers)


def _strategy_iteration(game: Transitions, guess: np.ndarray, play: Play, numbers: Arithmetic) -> np.ndarray:
    """Solve a game of turns by improving one player's mix against the opponent's best response to it."""
    player = int(game.graph.shapes[:, 0].max() == 1)
    sign, counts = -1 if player else 1, game.graph.shapes[:, player]
    mix, values = _first_mix(game, guess, play, player, numbers)

    def switch(where: np.ndarray, better_mix: np.ndarray) -> bool:
        changes = np.repeat(where, counts) & (mix != better_mix)
        mix[changes] = better_mix[changes]
        return bool(changes.any())

    def improve(play: Play) -> bool:
        # Only a strict gain counts, since a change among equals might keep play from ending.
        secured = play.upper if player else play.lower
        return switch(sign * (secured - values) > play.tolerance, play.mixes[player])

    for number in _rounds(game.graph):
        if not improve(play := best_play(game, values, numbers)):
            return values
        # Where a player may stop, a distant reward raises the values of only one more state in each round.
        # Trying the mix that never stops may raise them all at once, and value iteration raises several.
        if number == 1:
            with suppress(ArithmeticError):
                patient = _most_patient_mix(game, player, numbers)
                secured = iterate(game.against(player, patient), values, numbers)
                switch(sign * (secured - values) > play.tolerance, patient)
        elif number > 1 and (ahead := numbers.look_ahead(game, values)) is not values:
            improve(best_play(game, ahead, numbers))
        values = iterate(game.against(player, mix), values, numbers)
    raise NoConvergence


def _first_mix(
    game: Transitions, guess: np.ndarray, play: Play, player: int, numbers: Arithmetic
) -> tuple[np.ndarray, np.ndarray]:
    """Return a mix and what it secures: that of `play`, or the uniform one if play could be endless."""
    with suppress(Endless):
        return play.mixes[player], iterate(game.against(player, play.mixes[player]), guess, numbers)
    counts = game.graph.shapes[:, player]
    uniform = 1 / numbers.array(np.repeat(counts, counts))
    return uniform, iterate(game.against(player, uniform), guess, numbers)


def _most_patient_mix(game: Transitions, player: int, numbers: Arithmetic) -> np.ndarray:
    """Return the mix that is least likely to end the game at the next step."""
    prize = numbers.array(np.full(len(game.graph), -1 if player else 1))
    return best_play(replace(game, rewards=game.rewards * 0), prize, numbers).mixes[player]


def _newton(game: Transitions, values: np.ndarray, numbers: Arithmetic) -> np.ndarray:
    """Solve a game in which both choose at once.

    Newton's method may crawl towards the values from one side, and leap from the other. So if it is slow, it
    starts again from what one player's mix secures, and then from what the opponent's does. Failing that, it
    solves games in which play is cut off ever later, each from the values of the one before.
    """
    for player in (0, 1, 0, 1):
        values, play = _newton_steps(game, values, NEWTON_STEPS, numbers)
        if play.excess(values) <= 0:
            return values
        with suppress(ArithmeticError):
            values = _first_mix(game, values, play, player, numbers)[1]
    for length in LENGTHS:
        shorter = replace(game, weights=game.weights * length / (length + 1))
        values, _ = _newton_steps(shorter, values, NEWTON_STEPS, numbers)
    values, play = _newton_steps(game, values, 4 * NEWTON_STEPS, numbers)
    if play.excess(values) > 0:
        raise NoConvergence
    return values


def _newton_steps(
    game: Transitions, values: np.ndarray, steps: int, numbers: Arithmetic
) -> tuple[np.ndarray, Play]:
    """Step to the values of both players' best play, until they settle. Return them with their best play.

    A whole step may overshoot. So it looks only about `horizon` moves ahead, and counts the old values after
    that. The horizon grows for as long as the error does not.
    """
    play, horizon = best_play(game, values, numbers), 16
    with suppress(FloatingPointError):  # floats cannot tell so long a horizon from an endless one
        for _ in islice(_rounds(game.graph), steps):
            if (excess := play.excess(values)) <= 0:
                break
            chain = game.against(0, play.mixes[0]).against(1, play.mixes[1])
            rewards = (horizon * chain.rewards + values) / (horizon + 1)
            weights = horizon * chain.weights / (horizon + 1)
            trial = numbers.evaluate(replace(chain, rewards=rewards, weights=weights), values)
            trial_play = best_play(game, trial, numbers)
            if trial_play.excess(trial) <= excess + trial_play.tolerance.max() or horizon == 1:
                values, play, horizon = trial, trial_play, 4 * horizon
            else:
                horizon //= 4
    return values, play


def _rounds(graph: Graph) -> Iterator[int]:
    for number in range(ROUNDS + len(graph)):
        progress.report(f"improving the strategies in {len(graph):,} states: round {number + 1:,}")
        yield number
