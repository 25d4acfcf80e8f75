"""A constant-sum game as a linear program, and the strategies that the program's solutions stand for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from matrixgames.core import exact
from matrixgames.games.choices import Profile, strategy_from_weights
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import magnitude
from matrixgames.games.trees.sequence_form import Fork, sequence_form
from matrixgames.games.trees.tree import GameTree
from matrixgames.solvers.lp.folding import Folding
from matrixgames.solvers.lp.matrices import Sparse
from matrixgames.solvers.lp.programs import Program, matrix_program
from matrixgames.solvers.lp.vertex import Point

RESOLUTION = 2**52  # floats are rounded to whole multiples of its inverse


@dataclass(frozen=True)
class OfMatrix:
    game: MatrixGame

    def program(self) -> Program:
        return matrix_program(self.game.A)

    def profile(self, duals: list[int], values: list[int]) -> Profile:
        return exact.normalised(duals), exact.normalised(values)

    def rounded(self, point: Point) -> Profile:
        return self.profile(_integer_weights(point.row), _integer_weights(point.column))


@dataclass(frozen=True)
class OfTree:
    """The first player's program in sequence form, after Koller, Megiddo and von Stengel.

    Columns: the first player's sequences, then a value for the root and for each of the second's forks.
    Rows: the second player's sequences, then the flow at the root and at each of the first's forks.
    Payoffs are moved into [0, 1]. Then more weight never hurts the first player nor helps the second, so
    the usual equations can be inequalities, and no variable needs to be free.
    """

    game: GameTree
    folding: Folding | None = None

    def program(self) -> Program:
        program = _sequence_program(self.game)
        return self.folding.folded(program) if self.folding else program

    def float_program(self) -> Program:
        """Never folded."""
        program = _sequence_program(self.game)
        M = program.M.sparse
        return replace(program, M=replace(M, entries=np.asarray(M.entries / magnitude(M.entries), float)))

    def profile(self, duals: list[int], values: list[int]) -> Profile:
        return self._behaviour(self._plans(duals, values))

    def rounded(self, point: Point) -> Profile:
        plans = self._plans(_integer_weights(point.row), _integer_weights(point.column))
        return self._behaviour(list(map(_balanced, sequence_form(self.game).forks, plans)))

    def _plans(self, duals: list[int], values: list[int]) -> tuple[list[int], list[int]]:
        return (self.folding.unfolded(duals, values) if self.folding else (duals, values))[::-1]

    def _behaviour(self, plans: Sequence[list[int]]) -> Profile:
        form, infosets = sequence_form(self.game), self.game.infosets
        first, second = (strategy_from_weights(infosets[k], form.action_weights(k, plans[k])) for k in (0, 1))
        return first, second


Formulation = OfMatrix | OfTree


def _sequence_program(tree: GameTree) -> Program:
    """Its matrix is multiplied by `unit`, which makes every entry an integer."""
    form = sequence_form(tree)
    first, second = form.size(0), form.size(1)
    low = min(payoff for payoff, _ in tree.outcomes)
    gains = form.payoffs[0] - form.reach // low.denominator * low.numerator
    paid, unit = gains != 0, magnitude(gains) or 1
    (forks, sequences, signs), (their_forks, their_sequences, their_signs) = map(_flows, form.forks)
    m, n = second + 1 + len(form.forks[0]), first + 1 + len(form.forks[1])
    M = Sparse(
        shape=(m, n),
        rows=np.concatenate([form.cells[1][paid], second + forks, their_sequences], dtype=np.int32),
        columns=np.concatenate([form.cells[0][paid], sequences, first + their_forks], dtype=np.int32),
        entries=np.r_[-gains[paid], unit * np.r_[signs, their_signs].astype(gains.dtype)],
    )
    return Program(M, [int(i == second) for i in range(m)], [int(j == first) for j in range(n)])


def _flows(forks: list[Fork]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows, columns and entries of: the empty sequence, and each fork's sequences less its parent."""
    numbers, parents = np.arange(1 + len(forks)), np.array([fork.parent for fork in forks], dtype=int)
    owners = np.repeat(numbers, [1, *(len(fork.sequences) for fork in forks)])
    signs = np.repeat([1, -1], [len(owners), len(forks)])
    return np.r_[owners, numbers[1:]], np.r_[np.arange(len(owners)), parents], signs


def _integer_weights(weights: np.ndarray) -> list[int]:
    weights = np.where(np.isfinite(weights) & (weights > 0), weights, 0)
    return np.rint(weights / (weights.max() or 1) * RESOLUTION).astype(np.int64).tolist()


def _balanced(forks: list[Fork], plan: list[int]) -> list[int]:
    """Nearly the same behaviour, with weights that add up to their parent's at every fork.

    Otherwise each information set would bring a denominator of its own into the exact check.
    """
    result = [RESOLUTION]
    for _, parent, sequences, _ in forks:
        weights, reached = plan[sequences.start : sequences.stop], result[parent]
        scale = sum(weights) or 1
        shares = [weight * reached // scale for weight in weights]
        shares[shares.index(max(shares))] += reached - sum(shares)
        result += shares
    return result
