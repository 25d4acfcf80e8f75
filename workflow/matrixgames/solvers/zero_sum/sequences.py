"""A constant-sum tree as a linear program in sequence form, after Koller, Megiddo and von Stengel.

Columns: the first player's sequences, then a value for the root and for each of the second's forks.
Rows: the second player's sequences, then the flow at the root and at each of the first's forks.
Payoffs are moved into [0, 1]. Then more weight never hurts the first player nor helps the second, so
the usual equations can be inequalities, and no variable needs to be free.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from matrixgames.games.choices import Strategy, strategy_from_weights
from matrixgames.games.payoffs import magnitude
from matrixgames.games.sequence_form import Fork, sequence_form
from matrixgames.games.tree import GameTree
from matrixgames.solvers.lp import folding, highs
from matrixgames.solvers.lp.matrices import Sparse
from matrixgames.solvers.lp.programs import Program
from matrixgames.solvers.lp.vertex import Point

DENSE = 100  # with more entries than this in an average row, the simplex method is the quicker one


def exact_program(tree: GameTree) -> Program:
    """Its matrix is multiplied by the number that makes it whole, which is its largest entry."""
    form = sequence_form(tree)
    first, second = form.size(0), form.size(1)
    low = min(payoff for payoff, _ in tree.outcomes)
    gains = form.payoffs[0] - form.reach // low.denominator * low.numerator
    paid, unit = gains != 0, magnitude(gains) or 1
    (forks, sequences, signs), (their_forks, their_sequences, their_signs) = map(_flows, form.forks)
    M = Sparse(
        shape=(second + 1 + len(form.forks[0]), first + 1 + len(form.forks[1])),
        rows=np.concatenate([form.cells[1][paid], second + forks, their_sequences], dtype=np.int32),
        columns=np.concatenate([form.cells[0][paid], sequences, first + their_forks], dtype=np.int32),
        entries=np.r_[-gains[paid], unit * np.r_[signs, their_signs].astype(gains.dtype)],
    )
    return Program(M, [int(i == second) for i in range(M.shape[0])], [int(j == first) for j in range(M.shape[1])])


def float_program(tree: GameTree) -> Program:
    program = exact_program(tree)
    M = program.M.sparse
    return replace(program, M=replace(M, entries=np.asarray(M.entries / magnitude(M.entries), dtype=float)))


def _flows(forks: list[Fork]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows, columns and entries of: the empty sequence, and each fork's sequences less its parent."""
    numbers, parents = np.arange(1 + len(forks)), np.array([fork.parent for fork in forks], dtype=int)
    owners = np.repeat(numbers, [1, *(len(fork.sequences) for fork in forks)])
    signs = np.repeat([1, -1], [len(owners), len(forks)])
    return np.r_[owners, numbers[1:]], np.r_[np.arange(len(owners)), parents], signs


def search(tree: GameTree, pyomo: bool) -> Iterator[tuple[str, Point, folding.Folding | None]]:
    """Each point with the name of its method, and the folding of the program to which it belongs."""
    program = float_program(tree)
    if pyomo:
        from matrixgames.solvers.lp import models

        yield "sequence-form lp", highs.solve_linear(models.standard_form(program)), None
        return
    if found := folding.find(program):
        for method, point in _points(found.folded(program)):
            yield f"folded sequence-form {method}", point, found
    for method, point in _points(program):
        yield f"sequence-form {method}", point, None


def _points(program: Program) -> Iterator[tuple[str, Point]]:
    """The simplex method has a short try. That is enough in a small tree, or if few sequences are played."""
    rows = len(program.b)
    pivots = 3 * rows if len(program.M.entries) > DENSE * rows else min(rows // 8, 5000)
    if vertex := highs.simplex(program, max(pivots, 1000)):
        yield "simplex", vertex
        return
    from matrixgames.solvers.lp import interior

    point = interior.solve(program)
    yield "interior point", point
    yield "interior point", highs.crossover(program, point)


def strategy(tree: GameTree, player: int, plan: Sequence[int]) -> Strategy:
    """From weights on the player's sequences."""
    return strategy_from_weights(tree.infosets[player], sequence_form(tree).action_weights(player, plan))


def balanced(tree: GameTree, player: int, plan: Sequence[int], total: int) -> list[int]:
    """Nearly the same behaviour, with weights that add up to their parent's at every fork.

    Otherwise each information set would bring a denominator of its own into the exact check.
    """
    form = sequence_form(tree)
    result = [total] + [0] * (form.size(player) - 1)
    for _, parent, sequences, _ in form.forks[player]:
        if reached := result[parent]:
            weights = plan[sequences.start : sequences.stop]
            scale = sum(weights) or 1
            shares = [weight * reached // scale for weight in weights]
            shares[shares.index(max(shares))] += reached - sum(shares)
            result[sequences.start : sequences.stop] = shares
    return result
