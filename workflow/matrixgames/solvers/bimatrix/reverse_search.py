"""List the vertices of a polytope {z >= 0, M z <= 1} by reverse search, in integers.

Take an objective whose only optimum is at one basis, the root. From every other basis the simplex method,
with Bland's rule and the lexicographic ratio test, makes one definite pivot towards the root. Those pivots
form a tree. The search walks it from the root, so it visits each basis once without remembering any.

The variables have the labels from 0, and the slacks follow.

Reference: Avis and Fukuda (1992), "A pivoting algorithm for convex hulls and vertex enumeration of
arrangements and polyhedra".
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from matrixgames.solvers.lp.tableau import Tableau

Labels = tuple[int, ...]  # a vertex is known by the variables and slacks that are positive there, in order


class Step(NamedTuple):
    """A short part of a search, after which the caller can look at the clock."""

    visits: int  # how many bases it visited
    vertex: Labels | None


def origin(M: np.ndarray) -> Tableau:
    """The tableau at z = 0, with the objective -sum(z), whose only optimum is there."""
    height, width = M.shape
    return Tableau.at_origin(M.tolist(), [*range(width)], [*range(width, width + height)], [1] * width)


def vertices_below(root: Tableau) -> Iterator[Step]:
    """Visit the vertex of each of the `descendants`. A degenerate one comes up several times."""
    return (Step(1, positive_labels(tableau)) for tableau in descendants(root))


def descendants(root: Tableau) -> Iterator[Tableau]:
    """Yield each basis whose simplex path passes through `root`, and `root` itself."""
    yield root
    stack = [(root, r, s) for r, s in pivots_to_children(root)]
    while stack:
        parent, r, s = stack.pop()
        yield (tableau := parent.pivot(r, s))
        stack += [(tableau, r, s) for r, s in pivots_to_children(tableau)]


def pivots_to_children(tableau: Tableau) -> Iterator[tuple[int, int]]:
    """Yield the row and column of each pivot that Bland's rule would at once undo.

    After a pivot on a positive reduced cost, the variable that left has a negative one. Bland's rule picks
    it unless a smaller label c has one too, that is, unless costs[c] * row[s] - costs[s] * row[c] < 0.
    """
    costs = tableau.rows[-1]
    for s, cost in enumerate(costs[:-1]):
        if cost <= 0:
            continue
        r = tableau.leaving(s)
        row, leaving = tableau.rows[r], tableau.basic[r]
        for c, label in enumerate(tableau.nonbasic):
            if label < leaving and costs[c] * row[s] < cost * row[c]:
                break
        else:
            yield r, s


def positive_labels(tableau: Tableau) -> Labels:
    """The vertex of a tableau."""
    return tuple(sorted([label for label, row in zip(tableau.basic, tableau.rows) if row[-1]]))


def pivoted_to(tableau: Tableau, nonbasic: Iterable[int]) -> Tableau:
    """Pivot to the basis that has these nonbasic labels."""
    wanted = set(nonbasic)
    for s, entering in enumerate(tableau.nonbasic):
        if entering not in wanted:
            r = next(r for r, label in enumerate(tableau.basic) if label in wanted and tableau.rows[r][s])
            tableau = tableau.pivot(r, s)
    if tableau.determinant > 0:
        return tableau
    rows = [[-entry for entry in row] for row in tableau.rows]
    return replace(tableau, rows=rows, determinant=-tableau.determinant)
