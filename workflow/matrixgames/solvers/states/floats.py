"""A game of states in floats: compiled value iteration, and strategy iteration where that is slow."""

from dataclasses import dataclass

import numpy as np

from matrixgames.games.states.graph import END, Components, Transitions
from matrixgames.runtime import progress
from matrixgames.runtime.compiled import kernel
from matrixgames.solvers.states.arithmetic import Play, linear_solver
from matrixgames.solvers.states.chains import as_rationals
from matrixgames.solvers.states.iteration import iterate
from matrixgames.solvers.states.rationals import exact_minimax
from matrixgames.solvers.zero_sum.compiled_simplex import minimax

NOISE = 2.0**-49  # as a share of the values: what rounding alone may change in one step
DOUBTFUL = 1e-13  # as a share of a matrix's entries: a wider gap means that near ties upset the simplex
SWEEPS = 200  # over one component, after which strategy iteration takes over
CELLS_AT_ONCE = 2_000_000  # then a kernel returns, so that Ctrl-C is seen

# What the kernels know of a game: shapes, cell_starts, branch_starts, targets, rewards and weights.
Arrays = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Floats:
    """The `Arithmetic` of floats."""

    unit: float  # smaller values than this need no more than its absolute precision

    def solve(self, game: Transitions, guess: np.ndarray) -> np.ndarray:
        components, values = game.graph.components, guess.copy()
        done = sweeps = 0
        while done < len(components.is_cyclic):
            progress.report(f"solving in floats: {components.starts[done]:,} of {len(values):,} states")
            done, sweeps = _sweep(_arrays(game), components, values, self.unit, done, sweeps)
            if sweeps == SWEEPS:
                states = components.states[components.starts[done] : components.starts[done + 1]]
                values[states] = iterate(game.within(states, values), values[states], self)
                done, sweeps = done + 1, 0
        return values

    def best_play(self, game: Transitions, values: np.ndarray) -> Play:
        rows, columns = starts = game.graph.action_starts
        play = Play((np.empty(rows[-1]), np.empty(columns[-1])), np.empty(len(values)), np.empty(len(values)))
        is_doubtful, done = np.zeros(len(values), bool), 0
        while done < len(values):
            done = _play(_arrays(game), starts, values, play, is_doubtful, done)
        for state in np.flatnonzero(is_doubtful).tolist():
            value, *mixes = exact_minimax(
                [as_rationals(row).tolist() for row in _matrix(_arrays(game), values, state)]
            )
            play.lower[state] = play.upper[state] = value
            for player, mix in enumerate(mixes):
                play.mixes[player][game.graph.actions(player, state)] = mix
        return play

    def evaluate(self, chain: Transitions, guess: np.ndarray) -> np.ndarray:
        solve, values = linear_solver(chain), guess
        for _ in range(2):  # the second round removes most of the first one's rounding
            values = values + solve(chain.cell_values(values) - values)
        if not np.isfinite(values).all():
            raise FloatingPointError("the system is singular in floats")
        return values

    def tolerance(self, values: np.ndarray) -> float:
        return NOISE * max(self.unit, abs(values).max())

    def ratio(self, top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
        return top / bottom


def _arrays(game: Transitions) -> Arrays:
    graph = game.graph
    return graph.shapes, graph.cell_starts, graph.branch_starts, graph.targets, game.rewards, game.weights


@kernel
def _sweep(
    game: Arrays, components: Components, values: np.ndarray, unit: float, done: int, sweeps: int
) -> tuple[int, int]:
    """Go on with Gauss-Seidel sweeps of each component until it settles. Return `done` and `sweeps` anew."""
    shapes, cell_starts, branch_starts, targets, rewards, weights = game
    cells_seen = 0
    while done < len(components.is_cyclic) and sweeps < SWEEPS and cells_seen < CELLS_AT_ONCE:
        error, size, is_doubtful = 0.0, unit, False
        for position in range(components.starts[done], components.starts[done + 1]):
            state = components.states[position]
            m, n = shapes[state, 0], shapes[state, 1]
            if m > 1 and n > 1:
                A = _matrix(game, values, state)
                lower, upper = minimax(A, np.empty(m), np.empty(n))
                is_doubtful |= _is_doubtful(A, lower, upper)
            else:
                lower = -np.inf if m > 1 else np.inf
                for cell in range(cell_starts[state], cell_starts[state + 1]):
                    worth = _cell_value(branch_starts, targets, rewards, weights, values, cell)
                    lower = max(lower, worth) if m > 1 else min(lower, worth)
                upper = lower
            error = max(error, lower - values[state], values[state] - upper)
            values[state] = (lower + upper) / 2
            size = max(size, abs(values[state]))
            cells_seen += m * n
        is_settled = not is_doubtful and (error <= NOISE * size or not components.is_cyclic[done])
        done, sweeps = (done + 1, 0) if is_settled else (done, sweeps + 1)
    return done, sweeps


@kernel
def _play(
    game: Arrays,
    starts: tuple[np.ndarray, np.ndarray],
    values: np.ndarray,
    play: Play,
    is_doubtful: np.ndarray,
    done: int,
) -> int:
    """Go on to fill `play` from the state `done`, and return how many states are then done."""
    cell_starts = game[1]
    for state in range(done, len(values)):
        if cell_starts[state] - cell_starts[done] > CELLS_AT_ONCE:
            return state
        row = play.mixes[0][starts[0][state] : starts[0][state + 1]]
        column = play.mixes[1][starts[1][state] : starts[1][state + 1]]
        A = _matrix(game, values, state)
        play.lower[state], play.upper[state] = minimax(A, row, column)
        is_doubtful[state] = _is_doubtful(A, play.lower[state], play.upper[state])
    return len(values)


@kernel
def _is_doubtful(A: np.ndarray, lower: float, upper: float) -> bool:
    return lower < upper and upper - lower > DOUBTFUL * max(A.max(), -A.min())


@kernel
def _matrix(game: Arrays, values: np.ndarray, state: int) -> np.ndarray:
    shapes, cell_starts, branch_starts, targets, rewards, weights = game
    m, n = shapes[state, 0], shapes[state, 1]
    A = np.empty((m, n))
    for i in range(m):
        for j in range(n):
            cell = cell_starts[state] + i * n + j
            A[i, j] = _cell_value(branch_starts, targets, rewards, weights, values, cell)
    return A


@kernel
def _cell_value(
    branch_starts: np.ndarray,
    targets: np.ndarray,
    rewards: np.ndarray,
    weights: np.ndarray,
    values: np.ndarray,
    cell: int,
) -> float:
    ahead = 0.0
    for branch in range(branch_starts[cell], branch_starts[cell + 1]):
        if targets[branch] != END:
            ahead += weights[branch] * values[targets[branch]]
    return rewards[cell] + ahead
