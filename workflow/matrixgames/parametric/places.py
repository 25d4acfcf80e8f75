"""Where pieces or regions hold: which of them overlap, and their unions as few, short inequalities."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, permutations

from matrixgames.checks.claims import Claim, Piece, Region
from matrixgames.core import notation
from matrixgames.core.formula import Formula, Term, parameter, statement
from matrixgames.core.notation import Names
from matrixgames.core.polynomials import Bound, Inequality, Point, Sample
from matrixgames.core.roots import Interval, Real, Root, between, union
from matrixgames.documents.lines import Math, printed
from matrixgames.parametric.cells import cell_points

Place = tuple[tuple[Math, ...], ...]  # alternatives, in each of which all the inequalities hold
Conjunction = list[Inequality]
Part = Piece | Region


class Places:
    """The places of one claim's parts."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        ends = {end for piece in claim.pieces for end in (piece.start, piece.end)}
        irrational = sorted(end for end in ends if isinstance(end, Root))
        # The names of irrational thresholds: x_1, x_2 and so on, from the least.
        self.symbols = {root: parameter(f"{claim.names[0]}_{k}") for k, root in enumerate(irrational, 1)}

    def threshold(self, number: Real) -> Term:
        """Give a fraction itself, and an irrational threshold's name."""
        return self.symbols[number] if isinstance(number, Root) else number

    def overlaps(self, parts: Sequence[Part]) -> dict[tuple[int, ...], Point | None]:
        """Find each set of parts, by their indices, that hold together on some cell, and a point of it."""
        if self.claim.pieces:
            ends = sorted({end for interval in _intervals(parts) for end in interval})
            points: list[Point] = [(between(start, end),) for start, end in pairwise(ends)]
        else:
            borders = (condition.polynomial for condition in self._conditions(parts))
            points = cell_points(borders, tuple(self.claim.over.values())) or []
        samples = map(Sample, points)
        together = {
            tuple(k for k, part in enumerate(parts) if self.claim.holds(part, sample)): sample.point
            for sample in samples
        }
        together.pop((), None)
        alone = set(range(len(parts))).difference(*together)
        return {**together, **{(k,): None for k in sorted(alone)}}

    def union(self, groups: Iterable[Sequence[Part]]) -> Place:
        """Say where all parts of at least one of the groups hold."""
        if self.claim.regions:
            conjunctions = _united([_strongest(self._conditions(group)) for group in groups])
            return tuple(tuple(map(printed, _chained(part, self.claim.names))) for part in conjunctions)
        common = (Interval(max(starts), min(ends)) for starts, ends in (zip(*_intervals(g)) for g in groups))
        return tuple(
            (printed(self._between(interval)),) for interval in union(common, self.claim.undefined_at)
        )

    def _conditions(self, parts: Iterable[Part]) -> Conjunction:
        regions = (part for part in parts if isinstance(part, Region))
        return [condition for region in regions for condition in region.inequalities(self.claim.names)]

    def _between(self, interval: Interval) -> Formula:
        start, end = map(self.threshold, interval)
        above, below = ("<" if end in self.claim.undefined_at else "<=" for end in interval)
        return statement(start, above, parameter(self.claim.names[0]), below, end)


def _intervals(parts: Iterable[Part]) -> list[Interval]:
    return [Interval(part.start, part.end) for part in parts if isinstance(part, Piece)]


def _strongest(conditions: Conjunction) -> Conjunction:
    """Drop each condition that follows from another."""
    distinct = list(dict.fromkeys(conditions))
    return [weak for weak in distinct if not _follows(weak, [c for c in distinct if c is not weak])]


def _united(regions: list[Conjunction]) -> list[Conjunction]:
    """Simplify a union of regions, by two rules, for as long as one applies.

    A region that lies inside a neighbour is dropped. A region "R and c" widens to R if a neighbour has all
    of "R and not c".
    """
    for k, j in permutations(range(len(regions)), 2):
        region, neighbour = regions[k], regions[j]
        if _lies_in(region, neighbour):
            return _united([*regions[:k], *regions[k + 1 :]])
        for border in region:
            widened = [condition for condition in region if condition is not border]
            if _lies_in([*widened, _negation(border)], neighbour):
                return _united([*regions[:k], widened, *regions[k + 1 :]])
    return regions


def _lies_in(inner: Conjunction, outer: Conjunction) -> bool:
    return all(_follows(condition, inner) for condition in outer)


def _follows(condition: Inequality, premises: Conjunction) -> bool:
    return any(_implies(premise, condition) for premise in premises)


@lru_cache(maxsize=1_000)
def _negation(inequality: Inequality) -> Inequality:
    return Inequality(-inequality.polynomial, not inequality.strict)


@lru_cache(maxsize=10_000)
def _implies(first: Inequality, second: Inequality) -> bool:
    """Say whether the second is the first with a looser constant, as c >= 1 is of c >= 2."""
    first_scale, second_scale = (abs(side.polynomial.leading_coefficient()) for side in (first, second))
    excess = second.polynomial * first_scale - first.polynomial * second_scale
    if not excess:
        return first.strict or not second.strict
    return bool(excess.is_constant() and excess.leading_coefficient() > 0)


def _chained(conditions: Conjunction, names: Names) -> Iterator[Formula]:
    """Give the bounds of each parameter as one statement, such as 1 <= c <= 2, and then the rest."""
    bounds = {bound: condition for condition in conditions if (bound := condition.as_bound())}
    for axis, name in enumerate(names):
        on_axis = sorted(
            (bound for bound in bounds if bound.axis == axis), key=lambda bound: not bound.is_lower
        )
        if [bound.is_lower for bound in on_axis] == [True, False]:
            yield _two_sided(name, *on_axis)
        else:
            yield from (notation.relation(bounds[bound], names) for bound in on_axis)
    yield from (notation.relation(condition, names) for condition in conditions if not condition.as_bound())


def _two_sided(name: str, lower: Bound, upper: Bound) -> Formula:
    above, below = ("<" if bound.strict else "<=" for bound in (lower, upper))
    if lower.value == upper.value and above == below == "<=":
        return statement(parameter(name), "=", lower.value)
    return statement(lower.value, above, parameter(name), below, upper.value)
