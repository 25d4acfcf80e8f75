"""Dropping the inequalities that follow from the others, each with a proof that the checker can add up."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import filterfalse, islice
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_mpoly

from matrixgames.checks.claims import Box, Implication
from matrixgames.checks.formulas import box_limits, is_among
from matrixgames.core import exact
from matrixgames.core.exact import from_flint
from matrixgames.core.notation import Inequality, write_inequality
from matrixgames.core.polynomials import over_fractions, ring, to_flint
from matrixgames.parametric.samples import Sample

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
        self.box, self.limits = box, box_limits(box)
        self._proofs: dict[Inequality, list[WeightedSum]] = defaultdict(list)
        self._products: dict[Product, _Scaled] = {}

    def essential(
        self, inequalities: Sequence[Inequality], samples: Sequence[Sample]
    ) -> tuple[list[Inequality], list[Implication]]:
        """Return the inequalities that must stay, simplest first, and the proofs of the others."""
        kept = [one for one in inequalities if not is_among(one, self.limits)]
        kept.sort(key=lambda one: (one.polynomial.total_degree(), len(one.polynomial)))
        # A sample that meets all of them but one shows that this one must stay.
        failures = (list(islice(filterfalse(sample.meets, kept), 2)) for sample in samples)
        needed = {failed[0] for failed in failures if len(failed) == 1}
        proofs = []
        for inequality in kept[::-1]:
            others = [one for one in kept if one is not inequality]
            if inequality not in needed and (terms := self._proof(inequality, [*self.limits, *others])):
                kept = others
                proofs.append(self._written(inequality, terms))
        return kept, proofs[::-1]  # a proof may use an inequality that is dropped after it

    def _written(self, inequality: Inequality, terms: WeightedSum) -> Implication:
        names = list(self.box)
        total = [[exact.to_text(w), *(write_inequality(one, names) for one in own)] for w, own in terms]
        return {"inequality": write_inequality(inequality, names), "sum": total}

    def _proof(self, target: Inequality, known: Sequence[Inequality]) -> WeightedSum | None:
        available = set(known)
        for terms in self._proofs[target]:
            if all(available.issuperset(product) for _, product in terms):
                return terms
        if found := self._as_sum(target, known):
            self._proofs[target].append(found)
        return found

    def _as_sum(self, target: Inequality, known: Sequence[Inequality]) -> WeightedSum | None:
        """Find positive weights with which products of the known polynomials add up to the target's."""
        products = list(islice(_products(known, target.polynomial.total_degree() + 1), MOST_PRODUCTS))
        scaled, goal = list(map(self._scaled, products)), self._scaled((target,))
        columns, right_side = [one.coefficients for one in scaled], goal.coefficients
        if target.strict:  # the products that cannot be zero must weigh a margin, and a slack takes the rest
            for k, product in enumerate(products):
                if all(one.strict for one in product):
                    columns[k] = columns[k] | {STRICTNESS: fmpq(1)}
            columns.append({STRICTNESS: fmpq(-1)})
            right_side = right_side | {STRICTNESS: MARGIN}
        if (weights := _nonnegative_solution(columns, right_side)) is None:
            return None
        return [
            (from_flint(weight * goal.size / one.size), product)
            for weight, one, product in zip(weights, scaled, products)
            if weight
        ]

    def _scaled(self, product: Product) -> _Scaled:
        if (found := self._products.get(product)) is None:
            whole = math.prod((one.polynomial for one in product), start=ring(len(self.box)).constant(1))
            polynomial = _on_unit_box(over_fractions(whole), self.box)
            size = max(map(abs, polynomial.coeffs()))
            found = self._products[product] = _Scaled((polynomial / size).to_dict(), size)
        return found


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
    degrees = [one.polynomial.total_degree() for one in known]
    queue: list[tuple[int, ...]] = [()]
    for chosen in queue:
        yield tuple(known[k] for k in chosen)
        room = degree - sum(degrees[k] for k in chosen)
        queue += [(*chosen, k) for k in range(chosen[-1] if chosen else 0, len(known)) if degrees[k] <= room]
