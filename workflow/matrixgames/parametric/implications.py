"""Dropping the inequalities that follow from the others, each with a proof that the checker can add up."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

from matrixgames import exact
from matrixgames.algebra.notation import Inequality, write_inequality
from matrixgames.algebra.polynomials import Point
from matrixgames.checks.formulas.claims import Box
from matrixgames.checks.formulas.regions import box_limits, is_among

MOST_PRODUCTS = 600  # in the search for one proof. Without a proof, the inequality just stays.

Product = tuple[Inequality, ...]


def essential(
    inequalities: Sequence[Inequality], box: Box, samples: Sequence[Point]
) -> tuple[list[Inequality], list[dict[str, Any]]]:
    """Those that stay, simplest first, and the others' proofs. A sample may show that one must stay."""
    limits, names = box_limits(box), list(box)
    kept = [one for one in inequalities if not is_among(one, limits)]
    kept.sort(key=lambda one: (one.polynomial.total_degree(), len(one.polynomial)))
    failures = [{one for one in kept if not one.holds(sample)} for sample in samples]
    proofs = []
    for inequality in kept[::-1]:
        others = [one for one in kept if one is not inequality]
        if any(inequality in failed and failed.isdisjoint(others) for failed in failures):
            continue
        if terms := _as_sum(inequality, [*limits, *others]):
            kept = others
            total = [[exact.to_text(w), *(write_inequality(one, names) for one in own)] for w, own in terms]
            proofs.append({"inequality": write_inequality(inequality, names), "sum": total})
    # A proof may use an inequality that is dropped after it.
    return kept, proofs[::-1]


def _as_sum(target: Inequality, known: Sequence[Inequality]) -> list[tuple[Fraction, Product]] | None:
    """Positive weights for products of the known polynomials that add up to the target's."""
    from matrixgames.solvers.lp.polyhedron import Infeasible, Polyhedron

    one = target.polynomial.context().constant(1)
    products = list(islice(_products(known, target.polynomial.total_degree() + 1), MOST_PRODUCTS))
    wanted = target.polynomial.to_dict()
    rows: dict[tuple, dict[int, int]] = {powers: {} for powers in wanted}
    for k, product in enumerate(products):
        for powers, size in math.prod((own.polynomial for own in product), start=one).terms():
            rows.setdefault(powers, {})[k] = int(size)
    # The last variable is at most 1, and at most the weight of the products that cannot be zero.
    margin = len(products)
    strict = {k: -1 for k, product in enumerate(products) if all(own.strict for own in product)}
    equal = [(row, int(wanted.get(powers, 0))) for powers, row in rows.items()]
    try:
        best = Polyhedron(margin + 1, [({margin: 1}, 1), (strict | {margin: 1}, 0)], equal).maximise(
            {margin: 1}
        )
    except Infeasible:
        return None
    if target.strict and not best.value:
        return None
    return [(weight, product) for weight, product in zip(best.point, products) if weight]


def _products(known: Sequence[Inequality], degree: int) -> Iterator[Product]:
    """Up to this degree, those of fewer factors first."""
    degrees = [one.polynomial.total_degree() for one in known]
    queue: list[tuple[int, ...]] = [()]
    for chosen in queue:
        yield tuple(known[k] for k in chosen)
        room = degree - sum(degrees[k] for k in chosen)
        queue += [(*chosen, k) for k in range(chosen[-1] if chosen else 0, len(known)) if degrees[k] <= room]
