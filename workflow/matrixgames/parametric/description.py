"""What is said about formulas, whatever the layout."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from typing import TypeVar

from matrixgames.checks.claims import Claim, Piece, Region, SymbolicProfile
from matrixgames.core import exact, notation
from matrixgames.core.notation import Bound, Inequality
from matrixgames.core.roots import Interval, Real, Root
from matrixgames.documents.lines import Line, displayed, joined, line, say
from matrixgames.parametric.outcomes import Choice, Outcome, choices, outcomes, who_plays_what
from matrixgames.parametric.result import Formulas
from matrixgames.parametric.thresholds import runs_on

# Where some pieces or regions hold, taken together, in as few inequalities as are easily found.

Place = tuple[tuple[str, ...], ...]  # alternatives, in each of which all the inequalities hold


def threshold_symbols(claim: Claim) -> dict[Root, str]:
    """Name each irrational threshold, as x_1, x_2 and so on from the least."""
    roots = {end for piece in claim.pieces for end in (piece.start, piece.end) if isinstance(end, Root)}
    return {root: f"{claim.names[0]}_{number}" for number, root in enumerate(sorted(roots), 1)}


def written(number: Real, symbols: Mapping[Root, str]) -> str:
    return symbols[number] if isinstance(number, Root) else exact.to_text(number)


def union(claim: Claim, parts: Sequence[SymbolicProfile], symbols: Mapping[Root, str]) -> Place:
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


# The notes under formulas: what their thresholds are, where there is no game, and what is proved.

POINTS_NAMED = 5
TRUST = "The proof trusts the game's function to treat formulas as it does numbers, which was tested at some."


def notes(found: Formulas) -> list[Line]:
    extent = "region" if found.regions else "interval"
    return [
        *(_on_regions(found) if found.regions else _on_thresholds(found)),
        *([] if found.constant_sum else _on_outcomes(found)),
        say(f"Proved in exact arithmetic: each formula holds on the whole of its {extent}."),
        *([say(TRUST)] if found.from_generator else []),
    ]


def _on_thresholds(found: Formulas) -> Iterator[Line]:
    (name,), symbols = found.names, threshold_symbols(found)
    digits = _digits_to_tell_apart(found) if symbols else 0
    for root, symbol in symbols.items():
        near = max(notation.decimal(root, digits), notation.identifying_decimal(root), key=len)
        if closed := notation.surd(root):
            yield say("{}.", displayed(f"{symbol} = {closed} ≈ {near}"))
        else:
            polynomial = displayed(notation.minimal_polynomial(root, name))
            yield say("{} is a root of {}.", displayed(f"{symbol} ≈ {near}"), polynomial)
    if found.undefined_at:
        poles = (displayed(f"{name} = {written(pole, symbols)}") for pole in found.undefined_at)
        yield say("The game is undefined at {}.", joined(poles))


def _digits_to_tell_apart(found: Formulas) -> int:
    ends = {end for piece in found.pieces for end in (piece.start, piece.end)}
    return next(k for k in itertools.count(7, 3) if len({short_decimal(end, k) for end in ends}) == len(ends))


def short_decimal(number: Real, digits: int) -> str:
    """Write a number to so many significant digits, without the zeros at the end."""
    mantissa, e, exponent = notation.decimal(number, digits).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent


def _on_regions(found: Formulas) -> Iterator[Line]:
    if points := found.undefined_at:
        named = [joined(displayed(f"{k} = {x}") for k, x in point.items()) for point in points[:POINTS_NAMED]]
        if len(points) > POINTS_NAMED:
            named.append(say(f"and {len(points) - POINTS_NAMED:,} more points of the grid"))
        yield say("The game is undefined at {}.", joined(named, "; "))
    yield say("The regions were sought on a grid and between their boundaries, so one may be missed.")


def _on_outcomes(found: Formulas) -> Iterator[Line]:
    if found.pieces:
        yield say(
            "These are the outcomes of all extreme equilibria, but for any that exist at a single point."
        )
    else:
        yield say("These are outcomes of extreme equilibria, of which several may exist at once.")
    if not found.form.is_matrix:
        yield say("They are Nash equilibria, so a move that is not reached may be an empty threat.")


MOST_AVOIDED = 8  # information sets that a sentence names
Labelled = Sequence[tuple[Line, Formulas]]  # each with the settings that tell its game from the others
Fact = TypeVar("Fact")


@dataclass(frozen=True)
class Passage:
    """What is said of a piece or a region of a constant-sum game, or of an outcome of a general-sum one."""

    name: str
    place: Place
    play: list[str]  # in an outcome, who plays what
    amounts: dict[tuple[str, ...], Place]  # the formulas of the value or of both payoffs, and where they hold
    changes: list[str]  # what happens at its start
    choices: list[Choice]  # those in which all of its equilibria agree
    variants: dict[tuple[Choice, ...], Place]  # the ways in which they differ, and where each holds
    avoided: list[Choice]  # the information sets to which the players' own moves never lead

    def alternatives(self) -> Iterator[tuple[tuple[Choice, ...], Line]]:
        """Give each variant with words such as `Or, if c <= 2`, which leave out what holds throughout."""
        widest_first = sorted(self.variants.items(), key=lambda pair: pair[1] != self.place)
        for k, (variant, place) in enumerate(widest_first):
            throughout = set(self.place[0]) if len(self.place) == 1 else set()
            rest = tuple(tuple(one for one in own if one not in throughout) for own in place)
            condition = say(", if {}", where(rest)) if all(rest) and place != self.place else ()
            yield variant, line("Or" if k else "Either", condition)


@dataclass(frozen=True)
class Description:
    label: Line  # which of several games it is about
    heading: Line
    players: tuple[str, str]
    amounts: list[str]  # what the sections' amounts are
    sections: list[Passage]
    notes: list[Line]

    def who(self, choice: Choice) -> str:
        return choice.at(self.players[choice.player]) + ("" if choice.reached else " (not reached)")

    def on_avoided(self, section: Passage) -> Line:
        """Name the information sets that have no strategy worth giving, if there are any."""
        names = [choice.at(self.players[choice.player]) for choice in section.avoided]
        if len(names) > MOST_AVOIDED:
            names[MOST_AVOIDED:] = [f"and {len(names) - MOST_AVOIDED:,} more"]
        return say("Not reached, by the player's own moves: {}.", joined(names, "; ")) if names else ()


def describe(found: Formulas) -> Description:
    return describe_all([((), found)])[0]


def describe_all(results: Labelled) -> list[Description]:
    return [
        Description(
            label,
            _heading(found),
            found.form.players,
            amount_names(found),
            _sections(found, own),
            notes(found),
        )
        for (label, found), own in zip(results, outcomes_of(results))
    ]


def outcomes_of(results: Labelled) -> list[list[Outcome]]:
    """Group each game's equilibria, unless all of the games are constant-sum."""
    has_outcomes = not all(found.constant_sum for _, found in results)
    return outcomes((found.form, found.parts if has_outcomes else ()) for _, found in results)


def amount_names(found: Formulas) -> list[str]:
    players = found.form.players
    if found.constant_sum:
        return [f"{'Value paid by' if found.sign < 0 else 'Value to'} {players[0]}"]
    return [f"{'Payment by' if found.sign < 0 else 'Payoff to'} {player}" for player in players]


def where(place: Place) -> Line:
    alternatives = (joined(map(displayed, own)) or line("in the whole ranges") for own in place)
    return joined(alternatives, "; or ")


def ranges(found: Formulas) -> Line:
    ends = {name: map(exact.to_text, own) for name, own in found.over.items()}
    return joined(displayed(f"{low} <= {name} <= {high}") for name, (low, high) in ends.items())


def _heading(found: Formulas) -> Line:
    total = "constant" if found.constant_sum else "general"
    kind = f"{total}-sum {'game' if found.form.is_matrix else 'tree'}"
    name = line(found.form.title, f" ({kind})") if found.form.title else kind.capitalize()
    return say("{}, for {}", name, ranges(found))


def _sections(found: Formulas, grouped: Sequence[Outcome]) -> list[Passage]:
    symbols = threshold_symbols(found)

    def place(parts: Sequence[SymbolicProfile]) -> Place:
        return union(found, parts, symbols)

    if found.constant_sum:
        noun = "Region" if found.regions else "Piece"
        return [_section(found, f"{noun} {k}", [], [part], place) for k, part in enumerate(found.parts, 1)]
    return [_section(found, f"Outcome {one.name}", _play(found, one), one.parts, place) for one in grouped]


def _play(found: Formulas, outcome: Outcome) -> list[str]:
    phrases = who_plays_what(found.form.players, outcome.support)
    return [f"{player} {phrase}" for player, own in phrases for phrase in own] or ["Nobody has a choice"]


def _section(
    found: Formulas,
    name: str,
    play: list[str],
    parts: Sequence[SymbolicProfile],
    place: Callable[[Sequence[SymbolicProfile]], Place],
) -> Passage:
    def by_place(facts: Iterable[Fact]) -> dict[Fact, Place]:
        """Take a fact of each part, and say where each holds."""
        grouped = defaultdict(list)
        for fact, part in zip(facts, parts):
            grouped[fact].append(part)
        return {fact: place(own) for fact, own in grouped.items()}

    each = [choices(found.form, part) for part in parts]
    shared = set(each[0]).intersection(*each[1:])
    variants = by_place(tuple(one for one in own if one.mix and one not in shared) for own in each)
    return Passage(
        name,
        place(parts),
        play,
        amounts=by_place(part.payoffs[: len(amount_names(found))] for part in parts),
        changes=list(_changes(found, parts[0])),
        choices=[one for one in each[0] if one.mix and one in shared],
        variants=variants if len(variants) > 1 else {},
        avoided=[one for one in each[0] if not one.mix and one in shared],
    )


def _changes(found: Formulas, part: SymbolicProfile) -> Iterator[str]:
    """Say what changes at a piece's start, but not in a general-sum tree, where that names whole plans."""
    if isinstance(part, Piece) and part.changes and (found.constant_sum or found.form.is_matrix):
        yield from part.changes.split("; ")
