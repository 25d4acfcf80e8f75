"""Linear programs in standard form."""

from dataclasses import dataclass

from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.solvers.lp.matrices import Dense, Sparse


@dataclass(frozen=True, eq=False)
class Program:
    """Maximise c z subject to M z <= b and z >= 0. All numbers are integers, or floats for a search."""

    M: Dense | Sparse
    b: list
    c: list

    @property
    def dual(self) -> "Program":
        return Program(self.M.dual, [-entry for entry in self.c], [-entry for entry in self.b])


def matrix_program(A: Payoffs) -> Program:
    """The program whose solution is a multiple of the column player's optimum, and its dual of the row's."""
    return Program(Dense(A.positive()), [1] * A.shape[0], [1] * A.shape[1])
