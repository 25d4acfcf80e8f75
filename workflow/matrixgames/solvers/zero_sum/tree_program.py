"""A constant-sum tree as a linear program in sequence form, after Koller, Megiddo and von Stengel."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from matrixgames.games.choices import Profile, strategy_from_weights
from matrixgames.games.matrices.payoffs import magnitude
from matrixgames.games.trees.sequence_form import DecisionPoint, sequence_form
from matrixgames.games.trees.tree import GameTree
from matrixgames.solvers.lp import exact_simplex, options
from matrixgames.solvers.lp.programs import RESOLUTION, Basis, Point, Program, Sparse
from matrixgames.solvers.lp.symmetry import Symmetry, find_symmetry
from matrixgames.solvers.zero_sum import matrix_program

SLOW = 200_000  # from so many payoffs on, the first answer takes about a second
# The simplex method is preferred to the interior point method in three kinds of program:
SMALL = 1500  # rows; it ends before PIQP and SciPy have loaded
DENSE = 100  # entries in the average row; the interior point method's factors would be dense too
NARROW = 0.05  # the share of the sequences that pure strategies play; it never visits most of the tree
# It has stalled after so many pivots for each row, or for each sequence that pure strategies play.
PIVOTS_PER_ROW, PIVOTS_PER_SEQUENCE = 3, 50


@dataclass(frozen=True)
class TreeProgram:
    """The first player's program, or with a `symmetry` the smaller one that this leaves.

    Its columns are the first player's sequences, then a value for the root and for each of the second's
    decision points. Its rows are the second player's sequences, then the flow at the root and at each of the
    first's decision points.

    Payoffs are moved into [0, 1]. Then more weight never hurts the first player nor helps the second, so
    the usual equations can be inequalities, and no variable needs to be free.
    """

    game: GameTree
    symmetry: Symmetry | None = None

    @property
    def payoff_count(self) -> int:
        return len(sequence_form(self.game).reach)

    @property
    def is_slow(self) -> bool:
        return self.payoff_count >= SLOW

    @property
    def payoff_range(self) -> Fraction:
        payoffs = [first for first, _ in self.game.outcomes]
        return max(payoffs) - min(payoffs)

    def program(self) -> Program:
        program = _sequence_program(self.game)
        return self.symmetry.reduced(program) if self.symmetry else program

    def float_program(self) -> Program:
        """The whole program in floats, whatever its symmetry."""
        program = _sequence_program(self.game)
        M = program.M.sparse
        return replace(program, M=replace(M, entries=np.asarray(M.entries / magnitude(M.entries), float)))

    def search(self, pyomo: bool) -> Iterator[tuple[str, "TreeProgram", Point]]:
        """Yield each method's name, the program that it solved, and where it ended."""
        program = self.float_program()
        if pyomo:
            from matrixgames.solvers.lp import highs, models

            yield "sequence-form lp", self, highs.solve_linear(models.standard_form(program))
            return
        if symmetry := find_symmetry(program):
            for method, point in self._points(symmetry.reduced(program)):
                yield f"folded sequence-form {method}", TreeProgram(self.game, symmetry), point
        for method, point in self._points(program):
            yield f"sequence-form {method}", self, point

    def point(self, plans: Sequence[np.ndarray]) -> Point:
        """The point that stands for both players' weights on their sequences."""
        return Point(row=plans[1], column=plans[0])

    def profile(self, duals: list[int], values: list[int]) -> Profile:
        """The strategies that an exact solution stands for."""
        return self._behaviour(self._plans(duals, values))

    def rounded(self, point: Point) -> Profile:
        """Exact strategies close to those that a point in floats stands for."""
        plans = self._plans(*point.integer_weights())
        return self._behaviour(list(map(_balanced, sequence_form(self.game).decision_points, plans)))

    def repaired(self, basis: Basis) -> Profile:
        """Optimal strategies, from a basis that is known to be wrong."""
        program = self.program()
        return self.profile(*exact_simplex.solution(program, exact_simplex.optimal_basis(program, basis)))

    def _points(self, program: Program) -> Iterator[tuple[str, Point]]:
        from matrixgames.solvers.lp import highs

        form, rows = sequence_form(self.game), len(program.b)
        played = sum(map(_played_sequences, form.decision_points))
        is_dense = len(program.M.entries) > DENSE * rows
        is_narrow = played < NARROW * (form.size(0) + form.size(1))
        pivots = min(PIVOTS_PER_ROW * max(rows, SMALL), round(PIVOTS_PER_SEQUENCE * played))
        settings = options.DENSE_TREE if is_dense else options.SPARSE_TREE
        suits_simplex = rows <= SMALL or is_dense or is_narrow
        if suits_simplex and (vertex := highs.simplex(program, pivots, settings)):
            yield "simplex", vertex
        else:
            yield from matrix_program.from_the_interior(program)

    def _plans(self, duals: list[int], values: list[int]) -> tuple[list[int], list[int]]:
        second, first = self.symmetry.expanded(duals, values) if self.symmetry else (duals, values)
        return first, second

    def _behaviour(self, plans: Sequence[list[int]]) -> Profile:
        form, infosets = sequence_form(self.game), self.game.infosets
        first, second = (strategy_from_weights(infosets[k], form.action_weights(k, plans[k])) for k in (0, 1))
        return first, second


def _played_sequences(decision_points: list[DecisionPoint]) -> float:
    """The number of sequences that a pure strategy plays, on average over uniform choices."""
    plan = [1.0]
    for decision in decision_points:
        plan += [plan[decision.parent] / len(decision.sequences)] * len(decision.sequences)
    return sum(plan)


def _sequence_program(tree: GameTree) -> Program:
    """The program of `TreeProgram`, with its matrix scaled so that every entry is an integer."""
    form = sequence_form(tree)
    first, second = form.size(0), form.size(1)
    low = min(payoff for payoff, _ in tree.outcomes)
    gains = form.payoffs[0] - form.reach // low.denominator * low.numerator
    paid, unit = gains != 0, magnitude(gains) or 1
    (decision_points, sequences, signs), (their_decision_points, their_sequences, their_signs) = map(
        _flows, form.decision_points
    )
    m, n = second + 1 + len(form.decision_points[0]), first + 1 + len(form.decision_points[1])
    M = Sparse(
        shape=(m, n),
        rows=np.concatenate([form.cells[1][paid], second + decision_points, their_sequences], dtype=np.int32),
        columns=np.concatenate(
            [form.cells[0][paid], sequences, first + their_decision_points], dtype=np.int32
        ),
        entries=np.r_[-gains[paid], unit * np.r_[signs, their_signs].astype(gains.dtype)],
    )
    return Program(M, [int(i == second) for i in range(m)], [int(j == first) for j in range(n)])


def _flows(decision_points: list[DecisionPoint]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows, columns and entries of one player's flow constraints.

    The first row holds the empty sequence, and each later one a decision point's sequences less its parent.
    """
    numbers, parents = (
        np.arange(1 + len(decision_points)),
        np.array([decision.parent for decision in decision_points], dtype=int),
    )
    owners = np.repeat(numbers, [1, *(len(decision.sequences) for decision in decision_points)])
    signs = np.repeat([1, -1], [len(owners), len(decision_points)])
    return np.r_[owners, numbers[1:]], np.r_[np.arange(len(owners)), parents], signs


def _balanced(decision_points: list[DecisionPoint], plan: list[int]) -> list[int]:
    """Round a plan so that the weights at every decision point add up to their parent's.

    Otherwise each information set would bring a denominator of its own into the exact check.
    """
    result = [RESOLUTION]
    for _, parent, sequences, _ in decision_points:
        weights, reached = plan[sequences.start : sequences.stop], result[parent]
        scale = sum(weights) or 1
        shares = [weight * reached // scale for weight in weights]
        shares[shares.index(max(shares))] += reached - sum(shares)
        result += shares
    return result
