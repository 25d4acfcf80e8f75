"""Where some pieces or regions hold, taken together, in as few inequalities as are easily found."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import permutations

from matrixgames.checks.formulas.claims import Claim, Piece, Region, SymbolicProfile
from matrixgames.core import exact
from matrixgames.core.algebra import notation
from matrixgames.core.algebra.intervals import Interval
from matrixgames.core.algebra.notation import Bound, Inequality
from matrixgames.core.algebra.roots import Real, Root
from matrixgames.parametric.tiles import runs_on

Place = tuple[tuple[str, ...], ...]  # alternatives, in each of which all the inequalities hold


def threshold_symbols(claim: Claim) -> dict[Root, str]:
    """Name each irrational threshold, as x_1, x_2 and so on from the least."""
    roots = {end for piece in claim.pieces for end in (piece.start, piece.end) if isinstance(end, Root)}
    return {root: f"{claim.names[0]}_{number}" for number, root in enumerate(sorted(roots), 1)}


def written(number: Real, symbols: Mapping[Root, str]) -> str:
    return symbols[number] if isinstance(number, Root) else exact.to_text(number)


def place(claim: Claim, parts: Sequence[SymbolicProfile], symbols: Mapping[Root, str]) -> Place:
    if claim.regions:
        regions = [part.inequalities(claim.names) for part in parts if isinstance(part, Region)]
        return tuple(tuple(_chained(own, claim.names)) for own in _united(regions))
    alternatives = []
    for interval in _joined([part for part in parts if isinstance(part, Piece)], claim.undefined_at):
        start, end = (written(one, symbols) for one in interval)
        above, below = ("<" if one in claim.undefined_at else "<=" for one in interval)
        alternatives.append((f"{start} {above} {claim.names[0]} {below} {end}",))
    return tuple(alternatives)


def _joined(pieces: Sequence[Piece], poles: Collection[object]) -> list[Interval]:
    intervals: list[Interval] = []
    for piece in sorted(pieces, key=lambda piece: piece.start):
        if intervals and runs_on(intervals[-1].end, piece.start, poles):
            intervals[-1] = Interval(intervals[-1].start, max(intervals[-1].end, piece.end))
        else:
            intervals.append(Interval(piece.start, piece.end))
    return intervals


def _united(regions: list[list[Inequality]]) -> list[list[Inequality]]:
    """Drop each region that lies in another, and each boundary beyond which another region goes on."""
    for k, other in permutations(range(len(regions)), 2):
        region, rest = regions[k], [*regions[:k], *regions[k + 1 :]]
        unmet = [one for one in regions[other] if not any(_implies(own, one) for own in region)]
        if not unmet:
            return _united(rest)
        kept = [own for own in region if not (len(unmet) == 1 and _implies(_opposite(own), unmet[0]))]
        if len(kept) < len(region) and all(
            one in unmet or any(_implies(own, one) for own in kept) for one in regions[other]
        ):
            return _united([*rest[:k], kept, *rest[k:]])
    return regions


def _opposite(inequality: Inequality) -> Inequality:
    return Inequality(-inequality.polynomial, not inequality.strict)


@lru_cache(maxsize=10_000)
def _implies(first: Inequality, second: Inequality) -> bool:
    """Say whether the second is the first with a looser constant, as c >= 1 is of c >= 2."""
    scales = [abs(one.polynomial.leading_coefficient()) for one in (first, second)]
    excess = second.polynomial * scales[0] - first.polynomial * scales[1]
    if not excess:
        return first.strict or not second.strict
    return bool(excess.is_constant() and excess.leading_coefficient() > 0)


def _chained(inequalities: Sequence[Inequality], names: Sequence[str]) -> Iterator[str]:
    """Write the bounds of each parameter as one, such as 1 <= c <= 2, and then the other inequalities."""
    bounds = {one: notation.as_bound(one) for one in inequalities}
    for axis, name in enumerate(names):
        own = {bound: one for one, bound in bounds.items() if bound and bound.axis == axis}
        if sorted(bound.is_lower for bound in own) == [False, True]:
            yield _between(name, *sorted(own, key=lambda bound: not bound.is_lower))
        else:
            yield from (notation.write_inequality(one, names) for one in own.values())
    yield from (notation.write_inequality(one, names) for one, bound in bounds.items() if not bound)


def _between(name: str, lower: Bound, upper: Bound) -> str:
    low, high = exact.to_text(lower.value), exact.to_text(upper.value)
    above, below = ("<" if bound.strict else "<=" for bound in (lower, upper))
    is_point = low == high and not (lower.strict or upper.strict)
    return f"{name} = {low}" if is_point else f"{low} {above} {name} {below} {high}"
