"""The check of formulas in several parameters.

A polynomial keeps its sign where each of its irreducible factors does. So each factor of a probability, a
slack or a denominator must be one of the region's conditions, a bound of a parameter's range, or a sum of
products of such with positive weights (a certificate of Handelman's).
"""

import math
from collections.abc import Iterable, Sequence

from matrixgames.checks.formulas import reading
from matrixgames.checks.formulas.claims import Box, Claim, Implication, Region
from matrixgames.checks.formulas.conditions import Conditions, conditions
from matrixgames.core import exact
from matrixgames.core.algebra import notation
from matrixgames.core.algebra.notation import Inequality
from matrixgames.core.algebra.polynomials import Point, Polynomial, Quotient, factors, oriented, ring, sign
from matrixgames.core.errors import CheckError, quoted
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import SymbolicGame, symbolic
from matrixgames.runtime import progress


def check_regions(form: ParametricForm, claim: Claim) -> None:
    if not claim.regions:
        raise CheckError("there are no regions")
    for number, region in enumerate(claim.regions, 1):
        progress.report(f"checking region {number:,} of {len(claim.regions):,}")
        try:
            _check_region(form, region, claim.over)
        except (CheckError, ValueError) as error:
            raise CheckError(f"region {number}: {error}") from None


def _check_region(form: ParametricForm, region: Region, box: Box) -> None:
    names, isolated = list(box), region.evidence["isolated"]
    point = tuple(exact.from_text(region.evidence["point"][name]) for name in names)
    known = [*box_limits(box), *region.inequalities(names)]
    if not all(inequality.holds(point) for inequality in known):
        raise CheckError("its point does not meet its conditions")
    for proof in region.evidence["implied"]:
        known.append(_proved(proof, known, names))
    game = symbolic(form, names, point, pinned=isolated)
    if region.value is not None and not game.constant_sum:
        raise CheckError("it has a value, but the game is not constant-sum")
    found = conditions(game, reading.mixes(form, region, names), point)
    needed = None if found is None else needs(game, found, point)
    if found is None or needed is None:
        raise CheckError("the strategies are not an equilibrium at its point")
    reading.require_payoffs(region, found.payoffs, names)
    for inequality in needed + (pinning(point) if isolated else []):
        if not is_among(inequality, known):
            text = notation.write_inequality(inequality, names)
            raise CheckError(f"its conditions do not ensure that {quoted(text)}")


def needs(game: SymbolicGame, found: Conditions, point: Point) -> list[Inequality] | None:
    """List irreducible inequalities that ensure the conditions, if all hold strictly at the point."""
    signs, divisors = [*found.signs, *game.guards], [*found.denominators, *game.divisors]
    if any(one and sign(one, point) <= 0 for one in signs) or not all(sign(one, point) for one in divisors):
        return None
    needed = {str(factor): Inequality(factor) for factor, power in _factors(signs, point) if power % 2}
    needed |= {str(factor): Inequality(factor, strict=True) for factor, _ in _factors(divisors, point)}
    return list(needed.values())


def _factors(polynomials: Iterable[Polynomial], point: Point) -> list[tuple[Polynomial, int]]:
    return [
        (oriented(factor, point), power) for one in polynomials if one for factor, power in factors(one)[1]
    ]


def box_limits(box: Box) -> list[Inequality]:
    found = []
    for parameter, (low, high) in zip(ring(len(box)).gens(), box.values()):
        found.append(Inequality(parameter * low.denominator - low.numerator))
        found.append(Inequality(high.numerator - parameter * high.denominator))
    return found


def pinning(point: Point) -> list[Inequality]:
    """List inequalities that this point alone meets."""
    return box_limits({str(k): (value, value) for k, value in enumerate(point)})


def is_among(inequality: Inequality, known: Iterable[Inequality]) -> bool:
    return any(one.polynomial == inequality.polynomial and one.strict >= inequality.strict for one in known)


def _proved(proof: Implication, known: Sequence[Inequality], names: Sequence[str]) -> Inequality:
    """Return the inequality once its proof has been added up."""
    claimed, within = notation.read_inequality(proof["inequality"], names), ring(len(names))
    one = within.constant(1)
    rest, is_strict = Quotient(claimed.polynomial, one), False
    for text, *texts in proof["sum"]:
        weight, used = exact.from_text(text), [notation.read_inequality(own, names) for own in texts]
        if weight <= 0 or not all(is_among(factor, known) for factor in used):
            raise CheckError(f"the proof of {quoted(proof['inequality'])} uses what is not known")
        product = math.prod((factor.polynomial for factor in used), start=one)
        rest -= Quotient.constant(weight, within) * Quotient(product, one)
        is_strict |= all(factor.strict for factor in used)
    if rest or claimed.strict > is_strict:
        raise CheckError(f"the proof of {quoted(proof['inequality'])} does not add up")
    return claimed
