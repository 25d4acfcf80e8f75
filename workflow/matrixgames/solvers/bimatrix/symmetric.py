"""Every extreme symmetric equilibrium of a symmetric game (A, A transposed), by branching on complementarity.

With positive payoffs, the best-response polytope is {z >= 0, A z + s = 1, s >= 0}. A point of it other than 0
is a multiple of a symmetric equilibrium if for each strategy i either z[i] = 0 or s[i] = 0. So the search
takes one strategy at a time, and splits a face in two: where i is not played, and where it is played and is a
best response. Most faces soon turn out empty. The vertices of those that remain are the extreme equilibria.

z[i] has the label i, and s[i] the label n + i. A face is a tableau without the labels that are 0 all over it.

Reference: Audet, Hansen, Jaumard and Savard (2001), "Enumeration of all extreme equilibria of bimatrix
games".
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from matrixgames.games.choices import Strategy
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.runtime import progress
from matrixgames.solvers.bimatrix import reverse_search
from matrixgames.solvers.lp.tableau import Tableau


def symmetric_equilibria(game: MatrixGame) -> Iterator[Strategy]:
    """Yield each extreme symmetric equilibrium once, as soon as it is found.

    Example:
        A stag hunt.

        >>> from matrixgames.games.inputs.arrays import matrix_game
        >>> for x in sorted(symmetric_equilibria(matrix_game([[4, 0], [3, 2]], [[4, 3], [0, 2]]))):
        ...     print(*x)
        0 1
        2/3 1/3
        1 0
    """
    size, kept, seen = game.shape[0], _undominated(game.A.numerators), set()
    slacks = [size + i for i in kept]
    polytope = Tableau.at_origin(game.A.block(kept, kept).positive().tolist(), kept, slacks, [1] * len(kept))
    vertices = chain.from_iterable(map(reverse_search.descendants, _complementary_faces(polytope, size)))
    for vertex in chain([_end_of_path(polytope, size)], vertices):
        labels = reverse_search.positive_labels(vertex)
        if labels[0] < size and labels not in seen:  # the origin has only slacks
            seen.add(labels)
            yield vertex.mix(range(size))


def _end_of_path(origin: Tableau, size: int) -> Tableau:
    """Find a first equilibrium quickly, by the complementary pivots of Lemke and Howson."""
    tableau, entering = origin, origin.nonbasic[0]
    while True:
        s = tableau.nonbasic.index(entering)
        tableau = tableau.pivot(tableau.leaving(s), s)
        if tableau.nonbasic[s] % size == origin.nonbasic[0]:
            return tableau
        entering = (tableau.nonbasic[s] + size) % (2 * size)


def _undominated(A: np.ndarray) -> list[int]:
    """Remove, in rounds, each strategy i to which another is never worse, and against i itself is better.

    Whoever plays i in a symmetric equilibrium also meets it, and so would gain by the other. This solves the
    traveller's dilemma, in which no pure strategy dominates another strictly.
    """
    kept = np.arange(len(A))
    while any(is_beaten := [(A[A[:, i] > row[i]] >= row).all(axis=1).any() for i, row in enumerate(A)]):
        rest = np.logical_not(is_beaten)
        A, kept = A[np.ix_(rest, rest)], kept[rest]
    return kept.tolist()


def _complementary_faces(polytope: Tableau, size: int) -> Iterator[Tableau]:
    """Yield faces that consist of equilibria, and that between them hold all."""
    stack, visits = [(polytope, frozenset[int]())], 0  # each face, with the strategies that must be played
    while stack:
        (face, played), visits = stack.pop(), visits + 1
        progress.report(f"{visits:,} faces visited")
        values = dict.fromkeys(face.nonbasic, 0) | {k: row[-1] for k, row in zip(face.basic, face.rows)}
        if not played <= values.keys():
            continue
        if not (undecided := [i for i in values if size + i in values]):
            yield face
            continue
        i = max(undecided, key=lambda i: (values[i] * values[size + i], values[i]))
        for label, required in ((i, played), (size + i, played | {i})):
            if part := _where_zero(face, label):
                stack.append((part, required))


def _where_zero(face: Tableau, label: int) -> Tableau | None:
    """Return the part of a face where this variable is 0, if there is one, by minimising the variable."""
    if label in face.basic:
        objective = [-entry for entry in face.rows[face.basic.index(label)]]
    else:
        objective = [face.determinant * (k == label) for k in face.nonbasic] + [0]
    least = replace(face, rows=[*face.rows[:-1], objective]).optimised()
    return None if least.rows[-1][-1] else least.optimal_face()
