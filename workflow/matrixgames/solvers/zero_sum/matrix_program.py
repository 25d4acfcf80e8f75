"""A constant-sum matrix game as a linear program. Its methods are those of `TreeProgram`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from matrixgames.core import exact
from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.solvers.lp import boosting, repair
from matrixgames.solvers.lp.matrices import Dense
from matrixgames.solvers.lp.programs import Program, matrix_program
from matrixgames.solvers.lp.tableau import SMALL
from matrixgames.solvers.lp.vertex import Basis, Point
from matrixgames.solvers.zero_sum import floating

SLOW = 1_000_000  # from so many payoffs on, the first answer may take a second
BOOSTED_CELLS = 100_000  # in a larger matrix, setting up a long tableau costs more than many exact pivots


@dataclass(frozen=True)
class MatrixProgram:
    game: MatrixGame

    @property
    def payoff_count(self) -> int:
        return self.game.A.numerators.size

    @property
    def is_slow(self) -> bool:
        return self.payoff_count >= SLOW

    @property
    def payoff_range(self) -> Fraction:
        return self.game.A.range

    def program(self) -> Program:
        return matrix_program(self.game.A)

    def search(self, pyomo: bool) -> Iterator[tuple[str, "MatrixProgram", Point]]:
        return ((method, self, point) for method, point in floating.search(self.game.A.floats(), pyomo))

    def point(self, plans: Sequence[np.ndarray]) -> Point:
        return Point(row=plans[0][1:], column=plans[1][1:])  # a plan starts with the empty sequence

    def profile(self, duals: list[int], values: list[int]) -> Profile:
        return exact.normalised(duals), exact.normalised(values)

    def rounded(self, point: Point) -> Profile:
        return self.profile(*point.integer_weights())

    def repaired(self, basis: Basis) -> Profile:
        program, (m, n) = self.program(), self.game.shape
        if not SMALL < self.payoff_count <= BOOSTED_CELLS:
            return self.profile(*repair.solution(program, repair.optimal_basis(program, basis)))
        positive = program.M.entries.astype(object)
        level = replace(program, M=Dense(positive + positive.max()))  # the same bases, and no tiny entry
        best = boosting.mended(level, basis, range(m), range(n))
        return self.profile(best.duals.weights(m), best.values.weights(n))
