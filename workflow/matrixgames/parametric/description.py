"""What is said about formulas, in any layout: a passage for each piece, region or outcome, and notes."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from matrixgames.checks.claims import Piece
from matrixgames.core import notation
from matrixgames.core.formula import digits, parameter, statement
from matrixgames.core.notation import FormulaText
from matrixgames.core.polynomials import Point
from matrixgames.documents.lines import Line, joined, line, printed, say
from matrixgames.parametric.outcomes import Choice, Outcome, choices, outcomes, who_plays_what
from matrixgames.parametric.places import Part, Place, Places
from matrixgames.parametric.result import Formulas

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
