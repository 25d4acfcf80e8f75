"""The simplex method in integers, on a polytope {z >= 0, M z <= 1}.

Integer pivoting keeps every entry an integer: the true tableau is `rows` divided by `determinant`. A pivot on
row r and column s replaces each entry outside them by

    (T[i][c] * T[r][s] - T[i][s] * T[r][c]) / determinant,

where the division is exact, and T[r][s] becomes the new determinant. The lexicographic ratio test resolves
degeneracy, so no method that uses it can cycle. Variables are known by labels, which the caller chooses.

Reference: von Stengel (2007), "Equilibrium Computation for Two-Player Games in Strategic and Extensive Form",
in Algorithmic Game Theory.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from matrixgames.core import exact
from matrixgames.games.choices import Strategy

# Up to this many cells, pivoting in integers is quicker than floating point followed by exact recovery.
SMALL = 400


@dataclass(frozen=True, slots=True)
class Tableau:
    """A polytope and an objective at one basis, with a column for each nonbasic variable."""

    rows: list[list[int]]  # one for each basic variable, then the objective's; the right-hand side is last
    basic: list[int]  # the label of each row
    nonbasic: list[int]  # and of each column
    determinant: int
    perturbed: list[int]  # the variables of a feasible basis, whose perturbation breaks ties

    @staticmethod
    def at_origin(M: list[list[int]], variables: list[int], slacks: list[int], costs: list[int]) -> "Tableau":
        """The tableau in which all slacks are basic. A variable of negative cost improves the objective."""
        return Tableau([*([*row, 1] for row in M), [*costs, 0]], slacks, variables, 1, slacks)

    def leaving(self, s: int) -> int:
        """The row that leaves when column s enters: the lexicographic minimum ratio, which is unique."""
        rows = self.rows
        ties = _least_ratios(rows, range(len(self.basic)), -1, s)
        for variable in self.perturbed:
            if len(ties) == 1:
                break
            if variable in self.nonbasic:
                c = self.nonbasic.index(variable)
                ties = _least_ratios(rows, ties, c, s)
            else:  # a basic variable's column is a unit vector, so only its own row has a positive ratio
                ties = [r for r in ties if self.basic[r] != variable]
        return ties[0]

    def pivot(self, r: int, s: int) -> "Tableau":
        """Exchange the basic variable of row r and the nonbasic one of column s."""
        pivot_row, old = self.rows[r], self.determinant
        new = pivot_row[s]
        rows = []
        for row in self.rows:
            if row is pivot_row:
                updated = row.copy()
                updated[s] = old
            else:
                factor = row[s]
                updated = [(a * new - factor * b) // old for a, b in zip(row, pivot_row)]
                updated[s] = -factor
            rows.append(updated)
        basic, nonbasic = self.basic.copy(), self.nonbasic.copy()
        basic[r], nonbasic[s] = nonbasic[s], basic[r]
        return Tableau(rows, basic, nonbasic, new, self.perturbed)

    def optimised(self) -> "Tableau":
        """Run the simplex method with Dantzig's rule from this tableau, and return the optimal one."""
        tableau = self
        while (cost := min(tableau.rows[-1][:-1], default=0)) < 0:
            s = tableau.rows[-1].index(cost)
            tableau = tableau.pivot(tableau.leaving(s), s)
        return tableau

    def optimal_face(self) -> "Tableau":
        """From an optimal tableau, make that of all optimal points, without the variables that stay 0 there.

        Only the variables with a reduced cost of 0 can move within the face. A new objective makes this basis
        the only optimum, so that reverse search can start from it.
        """
        free = [s for s, cost in enumerate(self.rows[-1][:-1]) if not cost]
        shortened = ([row[s] for s in [*free, -1]] for row in self.rows)
        rows = {label: row for label, row in zip(self.basic, shortened) if any(row)}
        objective, nonbasic = [self.determinant] * len(free) + [0], [self.nonbasic[s] for s in free]
        return Tableau([*rows.values(), objective], list(rows), nonbasic, self.determinant, list(rows))

    def mix(self, variables: range) -> Strategy:
        """These variables' values, scaled to add up to 1."""
        values = {variable: row[-1] for variable, row in zip(self.basic, self.rows)}
        return exact.normalised(values.get(variable, 0) for variable in variables)

    def dual_mix(self, slacks: range) -> Strategy:
        """These slacks' reduced costs, scaled to add up to 1."""
        costs = dict(zip(self.nonbasic, self.rows[-1]))
        return exact.normalised(costs.get(slack, 0) for slack in slacks)


def _least_ratios(rows: list[list[int]], candidates: Iterable[int], c: int, s: int) -> list[int]:
    """The candidates with the least ratio of column c to a positive entry of column s."""
    ties, top, bottom = [], 1, 0  # the least ratio so far is top / bottom, at first infinite
    for r in candidates:
        row = rows[r]
        if row[s] > 0:
            difference = row[c] * bottom - top * row[s]
            if difference < 0:
                ties, top, bottom = [r], row[c], row[s]
            elif difference == 0:
                ties.append(r)
    return ties
