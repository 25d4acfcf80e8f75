"""Bounds on the values of a game of states, in floats.

The first player's mix and the lower bounds are the solution of a game in which each step costs that player a
little more than all rounding. The upper bounds come from the game in which each step costs the second player.
The costs leave the surplus that `checks.states` asks for, and they break ties in favour of ending the game.
"""

from dataclasses import dataclass, replace

import numpy as np

from matrixgames.checks.states import Proof, relative_errors
from matrixgames.games.states.graph import Mixes, Transitions
from matrixgames.solvers.states.chains import as_rationals, linear_solver
from matrixgames.solvers.states.iteration import NoConvergence, best_play, iterate
from matrixgames.solvers.states.rationals import exact_minimax

# A cell's cost is COST times its `relative_errors` times its size. The check demands a surplus of 2 such
# units, and the rounding of the check and that of the search may each lose 2 more.
COST = 7.0
NOISE = 2.0**-49  # as a share of a cell's size: what rounding alone may change in one step
SIMPLEX_NOISE = 4  # times as much, in a state where both players choose
COMPILED_BRANCHES = 150_000  # a smaller game is solved in less time than compiling would take
LOOK_AHEAD = 60  # steps of value iteration, which take about as long as one linear system
SETTLING = 0.95  # they are repeated if they leave no more than this share of the unsettled states
LEAST_GAIN, LEAST_PIVOT = 1e-15, 1e-11  # in the simplex method, as shares of the range of the payoffs


@dataclass(frozen=True)
class Floats:
    """The `Arithmetic` of floats."""

    unit: float  # the least size that errors are relative to; for smaller values they are absolute

    def bounds(self, game: Transitions) -> Proof:
        """Find both bounds of every state, or raise an ArithmeticError."""
        if len(game.graph.targets) >= COMPILED_BRANCHES:
            from matrixgames.solvers.states import value_iteration

            return value_iteration.bounds(game, (self.unit, COST, NOISE), self.secure)
        states = np.arange(len(game.graph))
        lower = np.zeros(len(states))
        row_mix = self.secure(game, states, 0, lower)
        column_mix = self.secure(game, states, 1, upper := lower.copy())
        return Proof((lower, upper), (row_mix, column_mix))

    def secure(self, part: Transitions, states: np.ndarray, player: int, bounds: np.ndarray) -> np.ndarray:
        """Write the player's bounds for these states, whose matrices `part` has, and return the mix.

        The costs depend on the sizes of the values, so the first solution may have to be corrected.
        """
        sign, cost_shares = -1 if player else 1, COST * relative_errors(part.graph, player)
        for attempt in range(6):
            costs = cost_shares * np.maximum(part.cell_sizes(bounds), self.unit)
            costly = replace(part, rewards=part.rewards - sign * costs)
            play = best_play(costly, bounds, self)
            surplus = sign * ((play.upper if player else play.lower) - bounds[states])
            if (surplus >= 0).all() and (attempt > 1 or (surplus <= 4 * play.tolerance).all()):
                return play.mixes[player]
            rewards = costly.rewards - 2 * sign * play.tolerance[part.graph.cell_states]
            component = replace(costly, rewards=rewards).closed(states, bounds)
            guess = self.look_ahead(component, bounds[states])
            bounds[states] = iterate(component, guess, self)
        raise NoConvergence

    def array(self, integers: np.ndarray) -> np.ndarray:
        return integers.astype(float)

    def minimax(self, matrices: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        x, y = _simplex(matrices)
        lower = np.einsum("ki,kij->kj", x, matrices).min(axis=1)
        upper = np.einsum("kij,kj->ki", matrices, y).max(axis=1)
        sizes = np.maximum(np.einsum("ki,kij,kj->k", x, abs(matrices), y), self.unit)
        # Near ties, or entries of very different sizes, may upset the simplex method in floats.
        for k in np.flatnonzero(~(upper - lower <= SIMPLEX_NOISE * NOISE * sizes / 2)):
            value, x[k], y[k] = exact_minimax([as_rationals(row).tolist() for row in matrices[k]])
            lower[k] = upper[k] = value
        return x, y, lower, upper

    def evaluate(self, chain: Transitions, guess: np.ndarray) -> np.ndarray:
        solve, values = linear_solver(chain), guess
        for _ in range(2):  # the second round removes most of the first one's rounding
            values = values + solve(chain.cell_values(values) - values)
        if not np.isfinite(values).all():
            raise FloatingPointError("the system is singular in floats")
        return values

    def tolerance(self, game: Transitions, values: np.ndarray, mixes: Mixes) -> np.ndarray:
        graph = game.graph
        chances = mixes[0][graph.cell_actions[0]] * mixes[1][graph.cell_actions[1]]
        sizes = np.maximum(
            np.add.reduceat(chances * game.cell_sizes(values), graph.cell_starts[:-1]), self.unit
        )
        return NOISE * np.where(graph.is_simultaneous, SIMPLEX_NOISE, 1) * sizes

    def look_ahead(self, game: Transitions, values: np.ndarray) -> np.ndarray:
        if game.graph.is_simultaneous.any():
            return values
        signs = np.where(game.graph.shapes[:, 0] > 1, 1.0, -1.0)  # for the player who chooses
        cell_signs, starts = signs[game.graph.cell_states], game.graph.cell_starts[:-1]
        unsettled = len(values)
        while True:
            for _ in range(min(LOOK_AHEAD, len(values))):
                earlier = values
                values = signs * np.maximum.reduceat(cell_signs * game.cell_values(values), starts)
                if not (moved := int((values != earlier).sum())):
                    return values
            # Where there are few cycles, the states settle one layer after another, and it pays to go on.
            if moved > SETTLING * unsettled:
                return values
            unsettled = moved


def _simplex(matrices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Run the simplex method on a stack of matrix games at once, and return both players' mixes.

    With payoffs A between 1 and 2, the column player's mix is in proportion to the y >= 0 that maximises
    sum(y) subject to A y <= 1. The row player's is in proportion to the dual solution.
    """
    count, m, n = matrices.shape
    low, high = matrices.min(axis=(1, 2), keepdims=True), matrices.max(axis=(1, 2), keepdims=True)
    tableaux = np.ones((count, m + 1, n + 1))
    tableaux[:, :m, :n] += (matrices - low) / (high - low)
    tableaux[:, m] = [-1] * n + [0]
    # The variables 0 to n - 1 are y, and the slacks follow.
    nonbasic, basic = np.tile(np.arange(n), (count, 1)), np.tile(np.arange(n, n + m), (count, 1))
    for _ in range(10 * (m + n)):  # rounded steps might cycle
        if not len(games := np.flatnonzero(tableaux[:, m, :n].min(axis=1) < -LEAST_GAIN)):
            break
        T, each = tableaux[games], np.arange(len(games))
        entering = T[:, m, :n].argmin(axis=1)
        column = T[each, :, entering]
        ratios = np.maximum(T[:, :m, n], 0) / np.maximum(column[:, :m], LEAST_PIVOT)
        leaving = np.where(column[:, :m] > LEAST_PIVOT, ratios, np.inf).argmin(axis=1)
        T[each, :, entering], T[each, leaving, entering] = 0, 1
        row = T[each, leaving] / column[each, leaving, None]
        T -= column[:, :, None] * row[:, None, :]
        T[each, leaving] = row
        tableaux[games] = T
        basic[games, leaving], nonbasic[games, entering] = nonbasic[games, entering], basic[games, leaving]
    weights = np.zeros((2, count, n + m))
    np.put_along_axis(weights[0], nonbasic, tableaux[:, m, :n], axis=1)
    np.put_along_axis(weights[1], basic, tableaux[:, :m, n], axis=1)
    weights[weights <= LEAST_GAIN] = 0
    x, y = weights[0, :, n:], weights[1, :, :n]
    return x / x.sum(axis=1, keepdims=True), y / y.sum(axis=1, keepdims=True)
