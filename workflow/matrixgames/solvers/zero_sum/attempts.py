"""The floating-point methods that are tried on a game, and the best that they have found so far."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import certify
from matrixgames.core import exact
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.sequence_form import sequence_form
from matrixgames.games.trees.tree import GameTree
from matrixgames.runtime import progress
from matrixgames.solvers.lp import folding, options
from matrixgames.solvers.lp.programs import Program
from matrixgames.solvers.lp.vertex import Point
from matrixgames.solvers.zero_sum import floating
from matrixgames.solvers.zero_sum.formulations import Formulation, OfMatrix, OfTree

DENSE = 100  # with more entries than this in a tree's average row, the simplex method is the quicker one
# Under a time limit, a game with this many payoffs first gets a short spell of self-play.
MANY_IN_MATRIX, MANY_IN_TREE = 1_000_000, 200_000
SPELL = 200_000_000  # iterations times payoffs


@dataclass(frozen=True)
class Attempt:
    """Where a method ended."""

    method: str
    formulation: Formulation
    point: Point

    @cached_property
    def rounded(self) -> Candidate:
        return Candidate(self.method, (self.formulation.rounded(self.point),))

    @cached_property
    def gap(self) -> Fraction:
        """Between the exact bounds that the rounded strategies give."""
        return sum(certify(self.formulation.game, self.rounded.profiles[0]).regrets, exact.ZERO)


def quickest_first(game: ExplicitGame, pyomo: bool) -> Iterator[Attempt]:
    """Ask for the next only if the last has failed. The final one has a basis, and is not folded."""
    made: list[Attempt] = []
    payoffs = game.A.numerators.size if isinstance(game, MatrixGame) else len(sequence_form(game).reach)
    if payoffs >= (MANY_IN_MATRIX if isinstance(game, MatrixGame) else MANY_IN_TREE):
        progress.offer(lambda: _best(made, _self_play(game, max(SPELL // payoffs, 20))))
    for attempt in _in_matrix(game, pyomo) if isinstance(game, MatrixGame) else _in_tree(game, pyomo):
        progress.offer(partial(_best, made, attempt))
        yield attempt


def _best(earlier: list[Attempt], latest: Attempt) -> Candidate:
    earlier.append(latest)
    return (min(earlier, key=lambda attempt: attempt.gap) if earlier[1:] else latest).rounded


def _self_play(game: ExplicitGame, iterations: int) -> Attempt:
    """The other methods give nothing until they end. This gives fair bounds at once."""
    from matrixgames.learning import predictive_cfr, run

    players = predictive_cfr.begin(game, run.Run(iterations=iterations))
    while players.iteration < iterations:
        players.advance(iterations)
    first, second = players.plans()
    if isinstance(game, MatrixGame):
        return Attempt("self-play", OfMatrix(game), Point(first[1:], second[1:]))
    return Attempt("self-play", OfTree(game), Point(second, first))


def _in_matrix(game: MatrixGame, pyomo: bool) -> Iterator[Attempt]:
    return (
        Attempt(method, OfMatrix(game), point) for method, point in floating.search(game.A.floats(), pyomo)
    )


def _in_tree(tree: GameTree, pyomo: bool) -> Iterator[Attempt]:
    program = OfTree(tree).float_program()
    if pyomo:
        from matrixgames.solvers.lp import highs, models

        yield Attempt("sequence-form lp", OfTree(tree), highs.solve_linear(models.standard_form(program)))
        return
    if symmetry := folding.find(program):
        for method, point in _points(symmetry.folded(program)):
            yield Attempt(f"folded sequence-form {method}", OfTree(tree, symmetry), point)
    for method, point in _points(program):
        yield Attempt(f"sequence-form {method}", OfTree(tree), point)


def _points(program: Program) -> Iterator[tuple[str, Point]]:
    """The simplex method has a short try. That is enough in a small tree, or if few sequences are played."""
    from matrixgames.solvers.lp import highs

    rows = len(program.b)
    if len(program.M.entries) > DENSE * rows:
        pivots, settings = 3 * rows, options.DENSE_TREE
    else:
        pivots, settings = min(max(rows // 4, 1500), 10_000), options.SPARSE_TREE
    if vertex := highs.simplex(program, pivots, settings):
        yield "simplex", vertex
    else:
        yield from floating.from_the_interior(program)
