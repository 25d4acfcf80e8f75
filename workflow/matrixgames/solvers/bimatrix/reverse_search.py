"""The vertices of a best-reply polytope {x >= 0, M x <= 1}, by reverse search in integers.

The variables have the labels from 0, and the slacks follow.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from matrixgames.solvers.lp.tableau import Tableau

Labels = tuple[int, ...]  # a vertex is known by the variables and slacks that are positive there, in order


class Step(NamedTuple):
    """A short stretch of a search, after which the caller can look at the clock."""

    visits: int
    vertex: Labels | None


def below(root: Tableau) -> Iterator[Step]:
    """Visit the vertex of each of the `descendants`. A degenerate one comes up several times."""
    return (Step(1, positive_labels(tableau)) for tableau in descendants(root))


def origin(M: np.ndarray) -> Tableau:
    """The tableau at the origin, with an objective whose only optimum is there."""
    height, width = M.shape
    return Tableau.at_origin(M.tolist(), [*range(width)], [*range(width, width + height)], [1] * width)


def descendants(root: Tableau) -> Iterator[Tableau]:
    """Yield once each basis whose simplex path passes through `root`, by running those paths backwards."""
    yield root
    stack = [(root, r, s) for r, s in pivots_to_children(root)]
    while stack:
        parent, r, s = stack.pop()
        yield (tableau := parent.pivot(r, s))
        stack += [(tableau, r, s) for r, s in pivots_to_children(tableau)]


def pivots_to_children(tableau: Tableau) -> Iterator[tuple[int, int]]:
    """The pivots to those neighbours from which Bland's rule leads straight back here."""
    costs = tableau.rows[-1]
    for s, cost in enumerate(costs[:-1]):
        if cost <= 0:
            continue
        r = tableau.leaving(s)
        row, label = tableau.rows[r], tableau.basic[r]
        for c, other in enumerate(tableau.nonbasic):
            if other < label and costs[c] * row[s] < cost * row[c]:
                break
        else:
            yield r, s


def positive_labels(tableau: Tableau) -> Labels:
    return tuple(sorted([label for label, row in zip(tableau.basic, tableau.rows) if row[-1]]))


def moved(tableau: Tableau, nonbasic: Iterable[int]) -> Tableau:
    """Pivot to the basis that has these nonbasic labels."""
    wanted = set(nonbasic)
    for s, label in enumerate(tableau.nonbasic):
        if label not in wanted:
            r = next(r for r, other in enumerate(tableau.basic) if other in wanted and tableau.rows[r][s])
            tableau = tableau.pivot(r, s)
    if tableau.determinant > 0:
        return tableau
    rows = [[-entry for entry in row] for row in tableau.rows]
    return replace(tableau, rows=rows, determinant=-tableau.determinant)
