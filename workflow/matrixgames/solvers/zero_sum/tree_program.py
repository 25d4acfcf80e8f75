"""Solve a constant-sum tree with perfect recall as a linear program in sequence form.

A sequence is a list of one player's own moves, and a realisation plan x gives each sequence the probability
that the player makes all its moves. The plans are the solutions of E x = e and x >= 0, which say that the
empty sequence has weight 1 and that the weights at each information set add up to their parent's. With the
other player's constraints F y = f and the payoff matrix A between sequences, the first player's program is

    maximise f q  subject to  q F - x A <= 0,  E x = e,  x >= 0.

Its size is linear in the tree's. The duals of the inequalities are the second player's optimal plan y.

Reference: Koller, Megiddo and von Stengel (1994), "Fast algorithms for finding randomized strategies in game
trees".
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from matrixgames.games.choices import Profile, strategy_from_weights
from matrixgames.games.matrices.payoffs import magnitude
from matrixgames.games.trees.sequence_form import DecisionPoint, sequence_form
from matrixgames.games.trees.tree import GameTree
from matrixgames.solvers.lp import exact_simplex, highs, options
from matrixgames.solvers.lp.programs import RESOLUTION, Basis, Point, Program, Sparse

SLOW_CELLS = 200_000  # from so many payoffs on, the first answer takes about a second
# The simplex method is preferred to the interior point method in three kinds of program:
FEW_ROWS = 1500  # it ends before PIQP and SciPy have loaded
DENSE_ROW = 100  # entries in the average row; the interior point method's factors would be dense too
NARROW = 0.05  # the share of the sequences that pure strategies play; it never visits most of the tree
# It has stalled after so many pivots for each row, or for each sequence that pure strategies play.
PIVOTS_PER_ROW, PIVOTS_PER_SEQUENCE = 3, 50


@dataclass(frozen=True)
class TreeProgram:
    """A constant-sum tree as a linear program. `MatrixProgram` has the same methods for a matrix."""

    game: GameTree

    @property
    def payoff_count(self) -> int:
        return len(sequence_form(self.game).reach)

    @property
    def is_slow(self) -> bool:
        """Whether a user with a time limit would wait noticeably for the first answer."""
        return self.payoff_count >= SLOW_CELLS

    @property
    def payoff_range(self) -> Fraction:
        payoffs = [first for first, _ in self.game.outcomes]
        return max(payoffs) - min(payoffs)

    def program(self) -> Program:
        """The program in integers, with the columns (x, q) and the matrix [[-A^T, F^T], [E, 0]].

        The payoffs are first shifted to start at 0. Then more weight never hurts the first player nor helps
        the second, so E x = e can be relaxed to E x <= e, and q can be kept from 0 up. E and F are
        multiplied by the largest entry of A, to bring all rows to one size.
        """
        form = sequence_form(self.game)
        lowest = min(payoff for payoff, _ in self.game.outcomes)
        A = form.payoffs[0] - form.reach // lowest.denominator * lowest.numerator
        is_paid, unit = A != 0, magnitude(A) or 1
        E, F = map(_plan_constraints, form.decision_points)
        x_size, y_size = form.size(0), form.size(1)
        m, n = y_size + E.shape[0], x_size + F.shape[0]
        M = Sparse(
            shape=(m, n),
            rows=np.concatenate([form.cells[1][is_paid], y_size + E.rows, F.columns], dtype=np.int32),
            columns=np.concatenate([form.cells[0][is_paid], E.columns, x_size + F.rows], dtype=np.int32),
            entries=np.r_[-A[is_paid], unit * np.r_[E.entries, F.entries].astype(A.dtype)],
        )
        return Program(M, [int(i == y_size) for i in range(m)], [int(j == x_size) for j in range(n)])

    def float_program(self) -> Program:
        """The same program in floats, with entries from -1 to 1."""
        program = self.program()
        M = program.M.sparse
        return replace(program, M=replace(M, entries=np.asarray(M.entries / magnitude(M.entries), float)))

    def search(self, pyomo: bool) -> Iterator[tuple[str, Point]]:
        """Yield the name and the solution of each floating-point method in turn."""
        program = self.float_program()
        if pyomo:
            yield "sequence-form lp", self._textbook_program(program.M.sparse)
        elif vertex := self._simplex(program):
            yield "sequence-form simplex", vertex
        else:
            from matrixgames.solvers.lp.interior import point_then_vertex

            yield from (("sequence-form interior point", point) for point in point_then_vertex(program))

    def point(self, plans: Sequence[np.ndarray]) -> Point:
        """The point that stands for both players' realisation plans."""
        return Point(row=plans[1], column=plans[0])

    def profile(self, duals: list[int], values: list[int]) -> Profile:
        """The behaviour strategies that an exact solution stands for."""
        form, infosets = sequence_form(self.game), self.game.infosets
        first = strategy_from_weights(infosets[0], form.action_weights(0, values))
        return first, strategy_from_weights(infosets[1], form.action_weights(1, duals))

    def rounded(self, point: Point) -> Profile:
        """Exact strategies close to those that a point in floats stands for."""
        (y, x), (first, second) = point.integer_weights(), sequence_form(self.game).decision_points
        return self.profile(_rounded_plan(second, y), _rounded_plan(first, x))

    def repaired(self, basis: Basis) -> Profile:
        """Optimal strategies, from a basis that is known to be wrong."""
        program = self.program()
        return self.profile(*exact_simplex.weights(program, exact_simplex.optimal_basis(program, basis)))

    def _textbook_program(self, M: Sparse) -> Point:
        """Solve the Pyomo model, which has its constraints and variables in the order of M."""
        from matrixgames.solvers.lp import models

        form = sequence_form(self.game)
        A = M.block([*range(form.size(1))], [*range(form.size(0))])
        model = models.sequence_form(*form.decision_points, replace(A, entries=-A.entries).to_rows())
        return highs.solve_linear(model, *M.shape)

    def _simplex(self, program: Program) -> Point | None:
        """Run HiGHS's simplex method. Return None if it does not suit the program, or if it stalls."""
        form, rows = sequence_form(self.game), len(program.b)
        played = sum(map(_played_sequences, form.decision_points))
        is_dense = len(program.M.entries) > DENSE_ROW * rows
        is_narrow = played < NARROW * (form.size(0) + form.size(1))
        if not (rows <= FEW_ROWS or is_dense or is_narrow):
            return None
        pivots = min(PIVOTS_PER_ROW * max(rows, FEW_ROWS), round(PIVOTS_PER_SEQUENCE * played))
        return highs.simplex(program, pivots, options.DENSE_TREE if is_dense else options.SPARSE_TREE)


def _plan_constraints(decision_points: list[DecisionPoint]) -> Sparse:
    """The matrix E. Row 0 has the empty sequence, and row h + 1 the sequences at h less their parent."""
    rows = np.arange(1 + len(decision_points))
    parents = np.array([decision.parent for decision in decision_points], dtype=int)
    row_of_sequence = np.repeat(rows, [1, *(len(decision.sequences) for decision in decision_points)])
    sequences = np.arange(len(row_of_sequence))
    signs = np.repeat([1, -1], [len(sequences), len(parents)])
    shape = len(rows), len(sequences)
    return Sparse(shape, np.r_[row_of_sequence, rows[1:]], np.r_[sequences, parents], signs)


def _played_sequences(decision_points: list[DecisionPoint]) -> float:
    """The number of sequences that a pure strategy plays, on average over uniform choices."""
    plan = [1.0]
    for decision in decision_points:
        plan += [plan[decision.parent] / len(decision.sequences)] * len(decision.sequences)
    return sum(plan)


def _rounded_plan(decision_points: list[DecisionPoint], weights: list[int]) -> list[int]:
    """Round weights on sequences so that those at every information set add up to their parent's exactly.

    Otherwise each information set would bring a denominator of its own into the exact check.
    """
    plan = [RESOLUTION]
    for _, parent, sequences, _ in decision_points:
        local = weights[sequences.start : sequences.stop]
        total = sum(local) or 1
        shares = [weight * plan[parent] // total for weight in local]
        shares[shares.index(max(shares))] += plan[parent] - sum(shares)
        plan += shares
    return plan
