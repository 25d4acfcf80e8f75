"""Dropping a region's redundant inequalities, each with a proof that the checker can add up.

p >= 0 follows from g1, ..., gn >= 0 if p is a sum of products of the g with positive weights: a Handelman
certificate. Equating coefficients makes the weights the solution of a linear system, which non-negative
least squares finds in floats and exact elimination confirms.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import filterfalse, islice
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_mpoly

from matrixgames.checks.claims import Box, Implication
from matrixgames.checks.formulas import box_limits, is_among
from matrixgames.core import exact
from matrixgames.core.exact import from_flint
from matrixgames.core.notation import write_inequality
from matrixgames.core.polynomials import Inequality, Sample, over_fractions, ring, to_flint

MOST_PRODUCTS = 600  # in the search for one proof. Without a proof, the inequality just stays.
MARGIN = fmpq(1, 10**6)
STRICTNESS = ()  # beside the monomials, the name of the equation that makes a sum positive

Product = tuple[Inequality, ...]
WeightedSum = list[tuple[Fraction, Product]]
Column = dict[tuple[int, ...], fmpq]  # a variable's coefficient in each equation


class _Scaled(NamedTuple):
    """A product of polynomials with each range scaled to [0, 1], divided by its largest coefficient."""

    coefficients: Column
    size: fmpq


class Prover:
    """It keeps its proofs and products, since the regions of one game share most of their inequalities."""

    def __init__(self, box: Box) -> None:
        self.box, self.limits = box, box_limits(box.values())
        self._proofs: dict[Inequality, list[WeightedSum]] = defaultdict(list)
        self._scaled = cache(self._scale)

    def essential(
        self, inequalities: Sequence[Inequality], samples: Sequence[Sample]
    ) -> tuple[list[Inequality], list[Implication]]:
        """Return the inequalities that must stay, simplest first, and the proofs of the others."""
        kept = [inequality for inequality in inequalities if not is_among(inequality, self.limits)]
        kept.sort(key=lambda inequality: (inequality.polynomial.total_degree(), len(inequality.polynomial)))
        # A sample that meets all of them but one shows that this one must stay.
        failures = (list(islice(filterfalse(sample.meets, kept), 2)) for sample in samples)
        needed = {failed[0] for failed in failures if len(failed) == 1}
        proofs = []
        for inequality in kept[::-1]:
            rest = [premise for premise in kept if premise is not inequality]
            if inequality not in needed and (terms := self._proof(inequality, [*self.limits, *rest])):
                kept = rest
                proofs.append(self._written(inequality, terms))
        return kept, proofs[::-1]  # a proof may use an inequality that is dropped after it

    def _written(self, inequality: Inequality, terms: WeightedSum) -> Implication:
        names = tuple(self.box)
        total = [[exact.to_text(w), *(write_inequality(f, names) for f in factors)] for w, factors in terms]
        return {"inequality": write_inequality(inequality, names), "sum": total}

    def _proof(self, target: Inequality, known: Sequence[Inequality]) -> WeightedSum | None:
        available = set(known)
        for terms in self._proofs[target]:
            if all(available.issuperset(product) for _, product in terms):
                return terms
        if proof := self._as_sum(target, known):
            self._proofs[target].append(proof)
        return proof

    def _as_sum(self, target: Inequality, known: Sequence[Inequality]) -> WeightedSum | None:
        """Find positive weights with which products of the known polynomials add up to the target's."""
        products = list(islice(_products(known, target.polynomial.total_degree() + 1), MOST_PRODUCTS))
        scaled, goal = list(map(self._scaled, products)), self._scaled((target,))
        columns, right_side = [term.coefficients for term in scaled], goal.coefficients
        if target.strict:  # the products that cannot be zero must weigh a margin, and a slack takes the rest
            for k, product in enumerate(products):
                if all(factor.strict for factor in product):
                    columns[k] = columns[k] | {STRICTNESS: fmpq(1)}
            columns.append({STRICTNESS: fmpq(-1)})
            right_side = right_side | {STRICTNESS: MARGIN}
        if (weights := _nonnegative_solution(columns, right_side)) is None:
            return None
        return [
            (from_flint(weight * goal.size / term.size), product)
            for weight, term, product in zip(weights, scaled, products)
            if weight
        ]

    def _scale(self, product: Product) -> _Scaled:
        whole = math.prod((factor.polynomial for factor in product), start=ring(len(self.box)).constant(1))
        polynomial = _on_unit_box(over_fractions(whole), self.box)
        size = max(map(abs, polynomial.coeffs()))
        return _Scaled((polynomial / size).to_dict(), size)


def _on_unit_box(polynomial: fmpq_mpoly, box: Box) -> fmpq_mpoly:
    pairs = zip(polynomial.context().gens(), box.values())
    return polynomial.compose(*(to_flint(low) + to_flint(high - low) * x for x, (low, high) in pairs))


def _nonnegative_solution(columns: Sequence[Column], right_side: Column) -> list[fmpq] | None:
    """Let floats choose the columns, and solve for their weights exactly. None proves nothing."""
    from scipy.optimize import nnls

    names = dict.fromkeys(name for column in (*columns, right_side) for name in column)
    rows = {name: row for row, name in enumerate(names)}
    floats = np.zeros((len(rows), len(columns) + 1))
    for k, column in enumerate((*columns, right_side)):
        for name, coefficient in column.items():
            floats[rows[name], k] = coefficient
    try:
        guess, residual = nnls(floats[:, :-1], floats[:, -1])
    except RuntimeError:  # it has run out of iterations
        return None
    if residual > 1e-9:
        return None
    used = sorted(np.flatnonzero(guess).tolist(), key=lambda k: -guess[k])
    chosen = [*(columns[k] for k in used), right_side]
    echelon, rank = fmpq_mat([[column.get(name, 0) for column in chosen] for name in rows]).rref()
    solution = [fmpq()] * len(guess)
    for row in echelon.tolist()[:rank]:
        if not any(row[:-1]) or row[-1] < 0:
            return None
        solution[used[row.index(1)]] = row[-1]
    return solution


def _products(known: Sequence[Inequality], degree: int) -> Iterator[Product]:
    """Yield the products of at most this degree, those of fewer factors first."""
    degrees = [inequality.polynomial.total_degree() for inequality in known]
    queue: list[tuple[int, ...]] = [()]
    for chosen in queue:
        yield tuple(known[k] for k in chosen)
        room = degree - sum(degrees[k] for k in chosen)
        queue += [(*chosen, k) for k in range(chosen[-1] if chosen else 0, len(known)) if degrees[k] <= room]
