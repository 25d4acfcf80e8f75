"""Compiled Gauss-Seidel value iteration, which finds both bounds of a large game of states in one pass.

The components are solved from the end backwards. In each, the lower bounds are swept until they settle, and
then the upper bounds, which start from them. `floats` describes the costs that make them bounds. A state is
settled if its bound lies just short of what its best mix secures, so a sweep that moves nothing is a proof.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from matrixgames.checks.states import ROUNDING, Proof
from matrixgames.games.states.graph import END, Components, Mixes, Transitions, spans
from matrixgames.runtime import progress
from matrixgames.runtime.compiled import kernel
from matrixgames.solvers.lp.compiled_simplex import minimax

SWEEPS = 200  # over one component, after which strategy iteration takes over
STATES_AT_ONCE = 2_000_000  # then the kernel returns, so that Ctrl-C is seen
STEADY = 0.1  # a rate of convergence r is extrapolated if it has moved by less than STEADY * (1 - r)
DOUBTFUL = 1e-13  # as a share of a cell's mean size: a wider gap means that the simplex method was upset

Margins = tuple[float, float, float]  # the `unit`, COST and NOISE of `floats`
Secure = Callable[[Transitions, np.ndarray, int, np.ndarray], np.ndarray]  # see `Floats.secure`


class _Game(NamedTuple):
    """The arrays of `Transitions`, in a form that a kernel takes."""

    shapes: np.ndarray
    action_starts: tuple[np.ndarray, np.ndarray]
    cell_starts: np.ndarray
    branch_starts: np.ndarray
    targets: np.ndarray
    rewards: np.ndarray
    weights: np.ndarray


class _Work(NamedTuple):
    """The arrays that the kernel writes."""

    bounds: tuple[np.ndarray, np.ndarray]
    mixes: Mixes
    earlier: np.ndarray  # the component's bounds two sweeps ago
    trend: np.ndarray  # their total change over the two sweeps before that, and the last rate of convergence


def bounds(game: Transitions, margins: Margins, secure: Secure) -> Proof:
    """Find both bounds of every state. A component that does not settle is left to `secure`."""
    graph, (order, starts, is_cyclic) = game.graph, game.graph.components
    arrays = graph.shapes, graph.action_starts, graph.cell_starts, graph.branch_starts, graph.targets
    compiled_game = _Game(*arrays, game.rewards, game.weights)
    # numba leaves out what depends on an argument that is None, so a game of turns compiles sooner.
    is_simultaneous = graph.is_simultaneous if graph.is_simultaneous.any() else None
    lower, upper, x, y = (np.zeros(size) for size in (len(graph), len(graph), *graph.shapes.sum(axis=0)))
    work = _Work((lower, upper), (x, y), np.zeros(np.diff(starts).max()), np.zeros(2))
    component = player = sweeps = 0
    while component < len(is_cyclic):
        progress.report(f"solving: {starts[component]:,} of {len(graph):,} states")
        component, player, sweeps = _advance(
            compiled_game, is_simultaneous, graph.components, work, margins, component, player, sweeps
        )
        if sweeps == SWEEPS:
            states = order[starts[component] : starts[component + 1]]
            mix = secure(game.leaving(states), states, player, work.bounds[player])
            work.mixes[player][spans(graph.action_starts[player], states)[0]] = mix
            component, player, sweeps = component + player, 1 - player, 0
    return Proof(work.bounds, work.mixes)


@kernel
def _advance(
    game: _Game,
    is_simultaneous: np.ndarray | None,
    components: Components,
    work: _Work,
    margins: Margins,
    component: int,
    player: int,
    sweeps: int,
) -> tuple[int, int, int]:
    """Sweep on from the position (component, player, sweeps), and return the position that is reached."""
    shapes, action_starts, cell_starts, branch_starts, targets, rewards, weights = game
    order, starts, is_cyclic = components
    unit, cost, noise = margins
    visits = 0
    while component < len(is_cyclic) and sweeps < SWEEPS and visits < STATES_AT_ONCE:
        states = order[starts[component] : starts[component + 1]]
        bound, mix, first_actions = work.bounds[player], work.mixes[player], action_starts[player]
        if player == 1 and sweeps == 0:
            for state in states:
                bound[state] = work.bounds[0][state]
        if is_cyclic[component] and sweeps % 2 == 0:
            _extrapolate(states, bound, work.earlier, work.trend, sweeps == 0)
        sign, has_moved, is_doubtful = 1 - 2 * player, False, False
        for position in range(len(states)):
            state = np.uint32(states[position])  # an unsigned index needs no test of its sign
            if is_simultaneous is not None and is_simultaneous[state]:
                secured, size, gap = _solve_matrix(game, state, player, bound, mix, margins)
                is_doubtful |= not gap <= DOUBTFUL * size
            else:
                actions, chooser = shapes[state, player], 1 if shapes[state, 0] > 1 else -1
                secured, size, gap, best = -chooser * np.inf, 0.0, 0.0, 0
                for cell in range(cell_starts[state], cell_starts[state + 1]):
                    value, cell_size = _cell(branch_starts, targets, rewards, weights, bound, cell, unit)
                    roundings = branch_starts[cell + 1] - branch_starts[cell] + actions + 4
                    value -= sign * cost * ROUNDING * roundings * cell_size
                    if chooser * value > chooser * secured:
                        secured, size, best = value, cell_size, cell - cell_starts[state]
                for action in range(actions):
                    mix[first_actions[state] + action] = action == best or actions == 1
            if not 0 <= sign * (secured - bound[state]) <= 2 * noise * size + gap:
                bound[state], has_moved = secured - sign * noise * size, True
        visits, sweeps = visits + len(states), sweeps + 1
        if not (has_moved and is_cyclic[component]):
            if is_doubtful:
                return component, player, SWEEPS
            component, player, sweeps = component + player, 1 - player, 0
    return component, player, sweeps


@kernel
def _extrapolate(
    states: np.ndarray, bound: np.ndarray, earlier: np.ndarray, trend: np.ndarray, is_first: bool
) -> None:
    """If the changes shrink at a steady rate r, add all that are still to come: r / (1 - r) times the last.

    This is Aitken's method. It takes two sweeps as one step, since the errors of a game of turns alternate.
    """
    change = 0.0
    for k, state in enumerate(states):
        change += abs(bound[state] - earlier[k])
    rate = change / trend[0] if trend[0] and not is_first else 0.0
    is_steady = 0 < rate < 1 and abs(rate - trend[1]) < STEADY * (1 - rate)
    for k, state in enumerate(states):
        if is_steady:
            bound[state] += (bound[state] - earlier[k]) * rate / (1 - rate)
        earlier[k] = bound[state]
    trend[0], trend[1] = 0.0 if is_steady or is_first else change, rate or trend[1]


@kernel
def _solve_matrix(
    game: _Game, state: np.uint32, player: int, bound: np.ndarray, mix: np.ndarray, margins: Margins
) -> tuple[float, float, float]:
    """Write the player's mix for a state. Return what it secures, the mean size of a cell and the gap."""
    shapes, action_starts, cell_starts, branch_starts, targets, rewards, weights = game
    (unit, cost, _), m, n = margins, shapes[state, 0], shapes[state, 1]
    A, sizes, row, column = np.empty((m, n)), np.empty((m, n)), np.empty(m), np.empty(n)
    for i in range(m):
        for j in range(n):
            cell = cell_starts[state] + i * n + j
            value, sizes[i, j] = _cell(branch_starts, targets, rewards, weights, bound, cell, unit)
            roundings = branch_starts[cell + 1] - branch_starts[cell] + shapes[state, player] + 4
            A[i, j] = value - (1 - 2 * player) * cost * ROUNDING * roundings * sizes[i, j]
    lower, upper = minimax(A, row, column)
    size = 0.0
    for i in range(m):
        for j in range(n):
            size += row[i] * column[j] * sizes[i, j]
    for action, probability in enumerate(column if player else row):
        mix[action_starts[player][state] + action] = probability
    return upper if player else lower, size, upper - lower


@kernel
def _cell(
    branch_starts: np.ndarray,
    targets: np.ndarray,
    rewards: np.ndarray,
    weights: np.ndarray,
    values: np.ndarray,
    cell: int,
    unit: float,
) -> tuple[float, float]:
    """Return a cell's value and its size, as `Transitions` defines them. The size is at least `unit`."""
    value, size = rewards[cell], abs(rewards[cell])
    for branch in range(np.uint64(branch_starts[cell]), np.uint64(branch_starts[cell + 1])):
        if targets[branch] != END:
            term = weights[branch] * values[np.uint32(targets[branch])]
            value, size = value + term, size + abs(term)
    return value, max(size, unit)
