"""Linear programs in exact data: maximise c z subject to M z <= b and z >= 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from matrixgames.games.payoffs import Payoffs, product
from matrixgames.games.sequence_form import SequenceForm
from matrixgames.solvers.lp import elimination, lifting

Vector = list[Any]  # of integers and flint rationals
LIFTED = 100  # from this size on, lifting in floats is quicker than flint's own solver


def whole(values: Vector) -> tuple[list[int], int]:
    """Numerators over one denominator."""
    numerators, denominator = fmpq_mat(len(values), 1, values).numer_denom()
    return [int(entry) for entry in numerators.entries()], int(denominator)


@dataclass(frozen=True, eq=False)
class Dense:
    entries: np.ndarray  # integers

    @cached_property
    def dual(self) -> "Dense":
        return Dense(-self.entries.T)

    @property
    def columns(self) -> list[dict[int, int]]:
        return [{i: entry for i, entry in enumerate(column) if entry} for column in self.entries.T.tolist()]

    def solve(self, rows: list[int], columns: list[int], right: Vector) -> Vector:
        """The solution for a square block. Raises ZeroDivisionError if the block is singular."""
        block, (integers, scale) = self.entries[np.ix_(rows, columns)], whole(right)
        if len(rows) >= LIFTED and (found := lifting.solve(block, integers)):
            return [fmpq(numerator, found[1] * scale) for numerator in found[0]]
        solution = fmpz_mat(block.tolist()).solve(fmpz_mat(len(rows), 1, integers))
        return [entry / scale for entry in solution.entries()]

    def times(self, columns: list[int], values: Vector) -> Vector:
        weights, scale = whole(values)
        return [fmpq(entry, scale) for entry in product(self.entries[:, columns], weights)]


@dataclass(frozen=True, eq=False)
class Sparse:
    height: int
    columns: Sequence[dict[int, Any]]

    @cached_property
    def dual(self) -> "Sparse":
        rows: list[dict[int, Any]] = [{} for _ in range(self.height)]
        for j, column in enumerate(self.columns):
            for i, entry in column.items():
                rows[i][j] = -entry
        return Sparse(len(self.columns), rows)

    @cached_property
    def floats(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each column's length, and the rows and entries of all columns in turn."""
        return (
            np.array([len(column) for column in self.columns]),
            np.array([i for column in self.columns for i in column]),
            np.array([float(entry) for column in self.columns for entry in column.values()]),
        )

    def solve(self, rows: list[int], columns: list[int], right: Vector) -> Vector:
        equations: dict[int, dict[int, Any]] = {i: {} for i in rows}
        for unknown, j in enumerate(columns):
            for i, entry in self.columns[j].items():
                if i in equations:
                    equations[i][unknown] = entry
        return elimination.solve(list(equations.values()), right)

    def times(self, columns: list[int], values: Vector) -> Vector:
        total = [0] * self.height
        for j, value in zip(columns, values):
            if value:
                for i, entry in self.columns[j].items():
                    total[i] += entry * value
        return total


@dataclass(frozen=True, eq=False)
class Program:
    M: Any  # Dense or Sparse
    b: Vector
    c: Vector

    @property
    def dual(self) -> "Program":
        return Program(self.M.dual, [-entry for entry in self.c], [-entry for entry in self.b])


def matrix_program(A: Payoffs) -> Program:
    """Its solution is a multiple of the column player's best strategy, its duals of the row player's."""
    return Program(Dense(A.positive()), [1] * A.shape[0], [1] * A.shape[1])


@lru_cache(maxsize=1)
def sequence_program(form: SequenceForm) -> Program:
    """The first player's program in sequence form, after Koller, Megiddo and von Stengel.

    Columns: the first player's sequences, then a value for the root and for each of the second's forks.
    Rows: the second player's sequences, then the flow at the root and at each of the first's forks.
    Payoffs are moved into [0, 1]. Then more weight never hurts the first player nor helps the second, so
    the usual equations can be inequalities, and no variable needs to be free.
    """
    cells = zip(*(column.tolist() for column in (*form.cells, form.payoffs[0], form.reach)))
    weighted = [(s, t, a, chance) for s, t, a, chance in cells if chance]
    payoffs = [fmpq(a, chance) for _, _, a, chance in weighted]
    low = min(payoffs)
    scale = (max(payoffs) - low or 1) * max(chance for *_, chance in weighted)
    first, second = form.size(0), form.size(1)
    columns: list[dict[int, Any]] = [{} for _ in range(first)]
    for s, t, a, chance in weighted:
        if entry := (low * chance - a) / scale:
            columns[s][t] = entry
    columns[0][second] = 1
    for row, fork in enumerate(form.forks[0], second + 1):
        columns[fork.parent][row] = -1
        for sequence in fork.sequences:
            columns[sequence][row] = 1
    columns.append({0: 1})
    columns.extend({fork.parent: -1} | dict.fromkeys(fork.sequences, 1) for fork in form.forks[1])
    b = [0] * second + [1] + [0] * len(form.forks[0])
    return Program(Sparse(len(b), columns), b, [0] * first + [1] + [0] * len(form.forks[1]))
