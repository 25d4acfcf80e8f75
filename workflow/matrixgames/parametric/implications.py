"""Dropping the inequalities that follow from the others, each with a proof that the checker can add up."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from matrixgames.checks.formulas.claims import Box
from matrixgames.checks.formulas.regions import box_limits, is_among
from matrixgames.core import exact
from matrixgames.core.algebra.notation import Inequality, write_inequality
from matrixgames.core.algebra.polynomials import Point, from_flint, over_fractions, to_flint

MOST_PRODUCTS = 600  # in the search for one proof. Without a proof, the inequality just stays.
MARGIN = fmpq(1, 10**6)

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
        if terms := _as_sum(inequality, [*limits, *others], box):
            kept = others
            total = [[exact.to_text(w), *(write_inequality(one, names) for one in own)] for w, own in terms]
            proofs.append({"inequality": write_inequality(inequality, names), "sum": total})
    # A proof may use an inequality that is dropped after it.
    return kept, proofs[::-1]


def _as_sum(
    target: Inequality, known: Sequence[Inequality], box: Box
) -> list[tuple[Fraction, Product]] | None:
    """Positive weights for products of the known polynomials that add up to the target's.

    Floats choose the products, with each range scaled to [0, 1]. Their weights are then solved for exactly.
    """
    degree = target.polynomial.total_degree()
    products = list(islice(_products(known, degree + 1), MOST_PRODUCTS))
    scaled = {one: _on_unit_box(one, box) for one in (target, *known)}
    unit = scaled[target] ** 0
    columns = [
        math.prod((scaled[one] for one in own), start=unit).to_dict() for own in [*products, (target,)]
    ]
    powers = list({power for column in columns for power in column})
    sizes = [max(map(abs, column.values())) for column in columns]
    table = [[column.get(power, fmpq()) / size for column, size in zip(columns, sizes)] for power in powers]
    # One more variable takes up what the products that cannot be zero weigh above a small margin.
    table = [[*row[:-1], fmpq(), row[-1]] for row in table]
    if target.strict:
        table.append([*(fmpq(int(all(one.strict for one in own))) for own in products), fmpq(-1), MARGIN])
    weights = _nonnegative_solution(table)
    return weights and [
        (from_flint(weight * sizes[-1] / size), own)
        for weight, size, own in zip(weights, sizes, products)
        if weight
    ]


def _on_unit_box(inequality: Inequality, box: Box) -> Any:
    polynomial = over_fractions(inequality.polynomial)
    pairs = zip(polynomial.context().gens(), box.values())
    return polynomial.compose(*(to_flint(low) + to_flint(high - low) * x for x, (low, high) in pairs))


def _nonnegative_solution(table: list[list[Any]]) -> list[Any] | None:
    """Of linear equations whose right sides are the last column. None does not prove that there is none."""
    from scipy.optimize import nnls

    floats = np.array(table, dtype=float)
    try:
        guess, residual = nnls(floats[:, :-1], floats[:, -1])
    except RuntimeError:  # it has run out of iterations
        return None
    if residual > 1e-9:
        return None
    used = sorted(np.flatnonzero(guess).tolist(), key=lambda k: -guess[k])
    echelon, rank = fmpq_mat([[*(row[k] for k in used), row[-1]] for row in table]).rref()
    solution = [fmpq()] * len(guess)
    for row in echelon.tolist()[:rank]:
        if not any(row[:-1]) or row[-1] < 0:
            return None
        solution[used[row.index(1)]] = row[-1]
    return solution


def _products(known: Sequence[Inequality], degree: int) -> Iterator[Product]:
    """Up to this degree, those of fewer factors first."""
    degrees = [one.polynomial.total_degree() for one in known]
    queue: list[tuple[int, ...]] = [()]
    for chosen in queue:
        yield tuple(known[k] for k in chosen)
        room = degree - sum(degrees[k] for k in chosen)
        queue += [(*chosen, k) for k in range(chosen[-1] if chosen else 0, len(known)) if degrees[k] <= room]
