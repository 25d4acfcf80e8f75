"""A game of states in rationals: exactly, or rounded to any precision where floats are too coarse."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from flint import fmpq, fmpq_mat

from matrixgames.games.states.graph import END, Transitions
from matrixgames.runtime import progress
from matrixgames.solvers.lp.tableau import Tableau
from matrixgames.solvers.states import chains
from matrixgames.solvers.states.arithmetic import Play
from matrixgames.solvers.states.iteration import iterate

ZERO, ONE = fmpq(0), fmpq(1)


@dataclass(frozen=True)
class Rationals:
    """The `Arithmetic` of flint's rationals. If it is exact, it raises `chains.TooLong` at a long value."""

    precision: fmpq = ZERO  # the tolerance, which is 0 for exact values

    def solve(self, game: Transitions, guess: np.ndarray) -> np.ndarray:
        """`guess` may hold floats, and is read only where there is a cycle."""
        order, starts, is_cyclic = game.graph.components
        values = np.full(len(guess) + 1, ZERO)  # with one for END
        how = "in long numbers" if self.precision else "exactly"
        for component, (start, stop) in enumerate(pairwise(starts)):
            progress.report(f"solving {how}: {start:,} of {len(guess):,} states")
            states = order[start:stop]
            if is_cyclic[component]:
                found = iterate(game.within(states, values), chains.as_rationals(guess[states]), self)
            else:
                found = np.array([exact_minimax(_matrix(game, values, states[0]))[0]])
            values[states] = [self._kept(value) for value in found]
        return values[:END]

    def best_play(self, game: Transitions, values: np.ndarray) -> Play:
        cells, starts = game.cell_values(values).tolist(), game.graph.cell_starts.tolist()
        found, rows, columns = [], [], []
        for state, width in enumerate(game.graph.shapes[:, 1].tolist()):
            progress.report(f"finding the strategies: {state:,} of {len(values):,} states")
            value, row, column = exact_minimax(_rows(cells[starts[state] : starts[state + 1]], width))
            found.append(value)
            rows += row
            columns += column
        return Play((np.array(rows), np.array(columns)), np.array(found), np.array(found))

    def evaluate(self, chain: Transitions, guess: np.ndarray) -> np.ndarray:
        if self.precision:
            return chains.nearly(chain, guess, self.precision / 4)
        return chains.exactly(chain, guess)

    def tolerance(self, values: np.ndarray) -> fmpq:
        return self.precision

    def ratio(self, top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
        return top.astype(object) * ONE / bottom.astype(object)

    def _kept(self, value: fmpq) -> fmpq:
        if self.precision:
            return chains.rounded(value, self.precision / 8)
        if value.height_bits() > chains.LONGEST_BITS:
            raise chains.TooLong
        return value


def _matrix(game: Transitions, values: np.ndarray, state: int) -> list[list[fmpq]]:
    graph = game.graph
    first, last = graph.cell_starts[state : state + 2]
    starts = graph.branch_starts[first : last + 1]
    branches = slice(starts[0], starts[-1])
    ahead = np.add.reduceat(game.weights[branches] * values[graph.targets[branches]], starts[:-1] - starts[0])
    return _rows((game.rewards[first:last] + ahead).tolist(), graph.shapes[state, 1])


def _rows(cells: list[fmpq], width: int) -> list[list[fmpq]]:
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def exact_minimax(A: list[list[fmpq]]) -> tuple[fmpq, list[fmpq], list[fmpq]]:
    """Return a matrix game's value, and an optimal mix for each player."""
    m, n = len(A), len(A[0])
    floors, ceilings = list(map(min, A)), list(map(max, zip(*A)))
    row, column = [ZERO] * m, [ZERO] * n
    if (value := max(floors)) == min(ceilings):
        row[floors.index(value)] = column[ceilings.index(value)] = ONE
        return value, row, column
    least = min(floors)
    integers, denominator = fmpq_mat([[entry - least for entry in own] for own in A]).numer_denom()
    positive = [[entry + 1 for entry in own] for own in integers.tolist()]
    best = Tableau.at_origin(positive, [*range(n)], [*range(n, n + m)], [-1] * n).optimised()
    *costs, total = best.rows[-1]
    for variable, own in zip(best.basic, best.rows):
        if variable < n:
            column[variable] = fmpq(own[-1], total)
    for variable, cost in zip(best.nonbasic, costs):
        if variable >= n:
            row[variable - n] = fmpq(cost, total)
    return least + (fmpq(best.determinant, total) - 1) / denominator, row, column
