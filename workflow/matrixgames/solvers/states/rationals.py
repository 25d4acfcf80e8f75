"""A game of states in rationals: exactly, or rounded to any precision where floats are too coarse.

The components are solved from the end backwards. A state that is on no cycle is one matrix game.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from flint import fmpq, fmpq_mat

from matrixgames.checks.states import Proof
from matrixgames.games.states.graph import END, Mixes, Transitions
from matrixgames.runtime import progress
from matrixgames.solvers.lp.tableau import Tableau
from matrixgames.solvers.states import chains
from matrixgames.solvers.states.ending import Endless, ending_mix
from matrixgames.solvers.states.iteration import best_play, iterate

ZERO, ONE = fmpq(0), fmpq(1)
TINY = fmpq(1, 2**80)


@dataclass(frozen=True)
class Rationals:
    """The `Arithmetic` of flint's rationals. If it is exact, it raises `chains.TooLong` at a long value."""

    precision: fmpq = ZERO  # the tolerance, which is 0 for exact values

    def exact_proof(self, game: Transitions, guess: np.ndarray) -> Proof:
        """Find the exact values, and optimal mixes that end the game if it has no discount."""
        values = self.values(game, guess)
        mixes = best_play(game, values, self).mixes
        if game.is_discounted:
            return Proof((values, values), mixes)
        (x, row_ranks), (y, column_ranks) = (ending_mix(game, values, k, mixes[k]) for k in (0, 1))
        return Proof((values, values), (x, y), (row_ranks, column_ranks))

    def bounds(self, game: Transitions, guesses: tuple[np.ndarray, np.ndarray]) -> Proof:
        """Find each player's bounds and mix, in a game where each step costs them more than the precision."""
        bounds, mixes = [], []
        for player, sign in enumerate((1, -1)):
            costly = replace(game, rewards=game.rewards - 4 * sign * self.precision)
            bounds.append(self.values(costly, guesses[player]))
            mixes.append(best_play(costly, bounds[player], self).mixes[player])
        return Proof((bounds[0], bounds[1]), (mixes[0], mixes[1]))

    def values(self, game: Transitions, guess: np.ndarray) -> np.ndarray:
        """Return all the values. `guess` may hold floats, and is read only where there is a cycle."""
        order, starts, is_cyclic = game.graph.components
        values = np.full(len(guess) + 1, ZERO)  # with one for END
        how = "in long numbers" if self.precision else "exactly"
        for component, (start, stop) in enumerate(pairwise(starts)):
            progress.report(f"solving {how}: {start:,} of {len(guess):,} states")
            states = order[start:stop]
            if not is_cyclic[component]:
                values[states[0]] = self._kept(exact_minimax(_matrix(game, values, states[0]))[0])
                continue
            try:
                solved = self._solve_cyclic(game.leaving(states).closed(states, values), guess[states])
            except Endless as endless:
                raise Endless(states[endless.cycle].tolist()) from None
            values[states] = [self._kept(value) for value in solved]
        return values[:END]

    def _solve_cyclic(self, component: Transitions, guess: np.ndarray) -> np.ndarray:
        """Solve a component, if need be from a game with a tiny cost on each step and a tinier discount.

        In that game every strategy has a value, and the best one ends play if any can.
        """
        guess = chains.as_rationals(guess)
        try:
            return iterate(component, guess, self)
        except Endless:
            cost = TINY * (abs(component.rewards).max() or 1)
            weights = component.weights * (1 - TINY**2)
            discounted = Transitions(component.graph, component.rewards - cost, weights, is_discounted=True)
            return iterate(component, iterate(discounted, guess, Rationals(cost * TINY**2)), self)

    def _kept(self, value: fmpq) -> fmpq:
        if self.precision:
            return chains.rounded(value, self.precision / 8)
        if value.height_bits() > chains.LONGEST_BITS:
            raise chains.TooLong
        return value

    def array(self, integers: np.ndarray) -> np.ndarray:
        distinct, positions = np.unique(integers, return_inverse=True)
        return np.array([*map(fmpq, distinct.tolist())])[positions]

    def minimax(self, matrices: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        values, x, y = (np.array(part) for part in zip(*map(exact_minimax, matrices.tolist())))
        return x, y, values, values

    def evaluate(self, chain: Transitions, guess: np.ndarray) -> np.ndarray:
        if self.precision:
            return chains.nearly(chain, guess, self.precision / 4)
        return chains.exactly(chain, guess)

    def tolerance(self, game: Transitions, values: np.ndarray, mixes: Mixes) -> np.ndarray:
        return np.full(len(game.graph), self.precision)

    def look_ahead(self, game: Transitions, values: np.ndarray) -> np.ndarray:
        return values  # each step would lengthen the numbers


def _matrix(game: Transitions, values: np.ndarray, state: int) -> list[list[fmpq]]:
    graph = game.graph
    first, last = graph.cell_starts[state : state + 2]
    starts = graph.branch_starts[first : last + 1]
    branches = slice(starts[0], starts[-1])
    ahead = np.add.reduceat(game.weights[branches] * values[graph.targets[branches]], starts[:-1] - starts[0])
    return (game.rewards[first:last] + ahead).reshape(graph.shapes[state]).tolist()


def exact_minimax(A: list[list[fmpq]]) -> tuple[fmpq, list[fmpq], list[fmpq]]:
    """Return a matrix game's value, and an optimal mix for each player, by the simplex method."""
    m, n = len(A), len(A[0])
    row_minima, column_maxima = list(map(min, A)), list(map(max, zip(*A)))
    row, column = [ZERO] * m, [ZERO] * n
    if (value := max(row_minima)) == min(column_maxima):
        row[row_minima.index(value)] = column[column_maxima.index(value)] = ONE
        return value, row, column
    least = min(row_minima)
    integers, denominator = fmpq_mat([[entry - least for entry in entries] for entries in A]).numer_denom()
    positive = [[entry + 1 for entry in entries] for entries in integers.tolist()]
    best = Tableau.at_origin(positive, [*range(n)], [*range(n, n + m)], [-1] * n).optimised()
    *costs, total = best.rows[-1]
    for variable, equation in zip(best.basic, best.rows):
        if variable < n:
            column[variable] = fmpq(equation[-1], total)
    for variable, cost in zip(best.nonbasic, costs):
        if variable >= n:
            row[variable - n] = fmpq(cost, total)
    return least + (fmpq(best.determinant, total) - 1) / denominator, row, column
