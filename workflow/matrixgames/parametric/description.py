"""What is said about formulas, in any layout: a passage for each piece, region or outcome, and notes."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, permutations

from matrixgames.checks.claims import Claim, Piece, Region
from matrixgames.core import notation
from matrixgames.core.formula import Formula, Term, digits, parameter, statement
from matrixgames.core.notation import FormulaText, Names
from matrixgames.core.polynomials import Bound, Inequality, Point, Sample
from matrixgames.core.roots import Interval, Real, Root, between, union
from matrixgames.documents.lines import Line, Math, joined, line, printed, say
from matrixgames.parametric.cells import cell_points
from matrixgames.parametric.outcomes import Choice, Outcome, choices, outcomes, who_plays_what
from matrixgames.parametric.result import Formulas

# Where pieces or regions hold: which of them overlap, and their unions as few, short inequalities.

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


# The passages and the notes.

POINTS_NAMED = 5  # of those at which the game is undefined
OUTCOME = "Nash outcome"
INCOMPLETE = "This list may be incomplete: the search could not rule out further regions."
Labelled = Sequence[tuple[Line, Formulas]]  # each with the settings that tell its game from the others
Choices = tuple[Choice, ...]  # at some of one player's information sets
Hull = tuple[Choices, ...]  # corners, any mixture of which may be played; two are the ends of an interval
Variant = tuple[Hull, ...]  # equilibria that combine any point of each hull


@dataclass(frozen=True)
class Passage:
    """What is said of a piece or a region of a constant-sum game, or of an outcome of a general-sum one."""

    noun: str
    name: str  # its number or letter
    place: Place
    play: list[str]  # in an outcome, who plays what
    amounts: dict[tuple[FormulaText, ...], Place]  # the value or both payoffs, and where they hold
    changes: list[str]  # what happens at its start
    shared: list[Choice]  # the choices in which all of its equilibria agree
    variants: dict[Variant, Place]  # the other choices, and where each combination holds


@dataclass(frozen=True)
class Description:
    """All that is said of one game's formulas."""

    label: Line  # which of several games it is about
    heading: Line
    players: tuple[str, str]
    amounts: list[str]  # what the passages' amounts are
    passages: list[Passage]
    notes: list[Line]


def describe(formulas: Formulas) -> Description:
    """Describe one game's formulas."""
    return describe_all([((), formulas)])[0]


def describe_all(results: Labelled) -> list[Description]:
    """Describe several games' formulas, with the same letters for the same outcomes."""
    return [_description(*result, grouped) for result, grouped in zip(results, outcomes_of(results))]


def outcomes_of(results: Labelled) -> list[list[Outcome]]:
    """Group each game's equilibria, unless all of the games are constant-sum."""
    has_outcomes = not all(formulas.constant_sum for _, formulas in results)
    return outcomes([(formulas.form, formulas.parts if has_outcomes else ()) for _, formulas in results])


def amount_names(formulas: Formulas) -> list[str]:
    """Name the value, or else both payoffs."""
    players = formulas.form.players
    if formulas.constant_sum:
        return [f"{'Value paid by' if formulas.sign < 0 else 'Value to'} {players[0]}"]
    return [f"{'Payment by' if formulas.sign < 0 else 'Payoff to'} {player}" for player in players]


def where(place: Place) -> Line:
    """Put a place in words."""
    return joined((joined(conditions) or line("in the whole ranges") for conditions in place), "; or ")


def ranges(formulas: Formulas) -> Line:
    """State the parameters' ranges."""
    spans = (statement(low, "<=", parameter(name), "<=", high) for name, (low, high) in formulas.over.items())
    return joined(map(printed, spans))


def _description(label: Line, formulas: Formulas, grouped: Sequence[Outcome]) -> Description:
    form, places = formulas.form, Places(formulas)
    kind = f"{'constant' if formulas.constant_sum else 'general'}-sum {'game' if form.is_matrix else 'tree'}"
    title = line(form.title, f" ({kind})") if form.title else kind.capitalize()
    if formulas.constant_sum:
        noun = "Region" if formulas.regions else "Piece"
        passages = [
            _passage(formulas, places, noun, str(k), [part]) for k, part in enumerate(formulas.parts, 1)
        ]
    else:
        passages = [
            _passage(formulas, places, OUTCOME, outcome.name, outcome.parts, _play(formulas, outcome))
            for outcome in grouped
        ]
    notes = [*_notes_on_points(formulas, places), *map(line, _notes_on_proof(formulas, passages))]
    heading = line(title, ", for ", ranges(formulas))
    return Description(label, heading, form.players, amount_names(formulas), passages, notes)


def _play(formulas: Formulas, outcome: Outcome) -> list[str]:
    return [" ".join(play) for play in who_plays_what(formulas.form.players, outcome.support)] or [
        "No choices"
    ]


def _passage(
    formulas: Formulas, places: Places, noun: str, name: str, parts: Sequence[Part], play: Sequence[str] = ()
) -> Passage:
    by_amounts = defaultdict(list)
    for part in parts:
        by_amounts[part.payoffs[: len(amount_names(formulas))]].append([part])
    by_infoset = list(zip(*(choices(formulas.form, part) for part in parts)))
    varying = list(zip(*(of_parts for of_parts in by_infoset if len(set(of_parts)) > 1)))
    # In a general-sum tree, what changes is worded for the normal form, whose strategies are whole plans.
    is_worded = formulas.constant_sum or formulas.form.is_matrix
    changes = parts[0].changes if isinstance(parts[0], Piece) and is_worded else ""
    return Passage(
        noun,
        name,
        places.union([part] for part in parts),
        list(play),
        amounts={amounts: places.union(groups) for amounts, groups in by_amounts.items()},
        changes=changes.split("; ") if changes else [],
        shared=[of_parts[0] for of_parts in by_infoset if len(set(of_parts)) == 1],
        variants=_variants(places, parts, varying) if varying else {},
    )


def _variants(places: Places, parts: Sequence[Part], varying: Sequence[Choices]) -> dict[Variant, Place]:
    """Join the equilibria that exist together into convex sets. `varying` has the choices that differ."""
    profiles = [tuple(tuple(c for c in choices if c.player == k) for k in (0, 1)) for choices in varying]
    variants: dict[_NashSubset, Variant] = {}
    groups = defaultdict(list)
    for indices, point in places.overlaps(parts).items():
        for subset in _nash_subsets([profiles[k] for k in indices]):
            variants.setdefault(subset, tuple(hull for side in subset for hull in _hulls(side, point)))
            corners = (k for k in indices if profiles[k][0] in subset[0] and profiles[k][1] in subset[1])
            groups[subset].append([parts[k] for k in corners])
    return {variant: places.union(groups[subset]) for subset, variant in variants.items()}


_NashSubset = tuple[frozenset[Choices], frozenset[Choices]]


def _nash_subsets(equilibria: Sequence[tuple[Choices, ...]]) -> list[_NashSubset]:
    """Cover equilibria by Nash subsets: a set for each player, such that each pair from them is one.

    A payoff is linear in each player's strategy, so any mixtures from the two sets are an equilibrium too.
    """
    columns_of, rows_of = defaultdict(set), defaultdict(set)
    for row, column in equilibria:
        columns_of[row].add(column)
        rows_of[column].add(row)
    subsets = []
    for row, column in equilibria:
        for columns in (columns_of[row], set.intersection(*(columns_of[r] for r in rows_of[column]))):
            subsets.append((frozenset(set.intersection(*(rows_of[c] for c in columns))), frozenset(columns)))
    return list(dict.fromkeys(subsets))


def _hulls(strategies: frozenset[Choices], point: Point | None) -> list[Hull]:
    """Give a hull for each information set if the choices there are independent, and else one for all."""

    def ascending(corners: Iterable[Choices]) -> Hull:
        def probabilities(corner: Choices) -> list[Fraction]:
            return [p.function.at(point) for choice in corner for p in choice.probabilities if point]

        return tuple(sorted(set(corners), key=probabilities))

    separate = [ascending((choice,) for choice in at_infoset) for at_infoset in zip(*strategies)]
    return separate if math.prod(map(len, separate)) == len(strategies) else [ascending(strategies)]


def _notes_on_points(formulas: Formulas, places: Places) -> Iterator[Line]:
    """Define the irrational thresholds, and say where the game is undefined."""
    ends = {end for piece in formulas.pieces for end in (piece.start, piece.end)}
    counts = itertools.count(7, 3)
    enough = next(k for k in counts if len({notation.rounded(end, k) for end in ends}) == len(ends))
    for root, symbol in places.symbols.items():
        near = digits(notation.decimal(root, max(enough, notation.identifying_digits(root))))
        if (surd := notation.surd(root)) is not None:
            yield line(printed(statement(symbol, "=", surd, "≈", near)), ".")
        else:
            polynomial = printed(notation.minimal_polynomial(root, formulas.names[0]))
            yield line(printed(statement(symbol, "≈", near)), " is a root of ", polynomial, ".")
    points = formulas.undefined_at
    if formulas.pieces:
        points = tuple({formulas.names[0]: places.threshold(pole)} for pole in points)
    named = [
        joined(printed(statement(parameter(name), "=", x)) for name, x in point.items())
        for point in (points if formulas.pieces else points[:POINTS_NAMED])
    ]
    if len(named) < len(points):
        named.append(line(f"and {len(points) - len(named):,} more points of the grid"))
    if named:
        yield say("The game is undefined at {points}.", points=joined(named, "; "))


def _notes_on_proof(formulas: Formulas, passages: Sequence[Passage]) -> Iterator[str]:
    """Say what is listed, and how far it is proved."""
    extent, border = ("region", "on a boundary") if formulas.regions else ("interval", "at a single point")
    if not formulas.complete:
        yield INCOMPLETE
    elif not formulas.constant_sum:
        yield f"These are the outcomes of all extreme Nash equilibria, but for any that exist only {border}."
    elif formulas.regions:
        yield "The regions cover the ranges."
    if not formulas.constant_sum and not formulas.form.is_matrix:
        yield "A Nash outcome may rest on an empty threat: a move that is not reached need not be rational."
    if any(len(hull) == 2 for passage in passages for variant in passage.variants for hull in variant):
        yield "Where a probability runs from one end to another, each mixture of the ends is an equilibrium."
    verb = "Proved" if formulas.complete else "Checked"
    yield f"{verb} in exact arithmetic: each formula holds on the whole of its {extent}."
    if formulas.from_generator:
        yield "This trusts the game's function to treat formulas like numbers, as it did at some points."
