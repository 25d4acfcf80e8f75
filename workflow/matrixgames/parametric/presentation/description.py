"""What is said about formulas, whatever the format."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matrixgames.checks.formulas.claims import Piece, Region, SymbolicProfile
from matrixgames.core import exact
from matrixgames.core.algebra import notation
from matrixgames.core.algebra.roots import Real, Root
from matrixgames.documents.lines import Line, Math, displayed, joined, line, say
from matrixgames.games.choices import by_infoset
from matrixgames.parametric.result import Formulas

POINTS_NAMED = 5


Labelled = Sequence[tuple[str, Formulas]]  # each with the settings that tell its game from the others


@dataclass(frozen=True)
class Play:
    who: str  # the player, and in a tree the information set
    mix: list[tuple[str, str]]  # the actions in use, each with its formula


@dataclass(frozen=True)
class Section:
    """On one piece, branch or region."""

    name: str
    conditions: list[str]  # inequalities, which all hold there
    amounts: list[str]  # the formulas of the value, or of both payoffs
    changes: list[str]
    plays: list[Play]

    @property
    def where(self) -> Line:
        return joined(map(relation, self.conditions)) or line("in the whole ranges")


@dataclass(frozen=True)
class Description:
    label: str  # which of several games it is about
    heading: Line
    amounts: list[str]  # what the sections' amounts are
    sections: list[Section]
    notes: list[Line]


def describe_all(results: Labelled) -> list[Description]:
    return [describe(found, label) for label, found in results]


def describe(found: Formulas, label: str = "") -> Description:
    symbols = _threshold_symbols(found)
    kind = "Region" if found.regions else "Piece" if found.constant_sum else "Branch"
    sections = [
        Section(
            f"{kind} {number}",
            _conditions(found, part, symbols),
            list(part.payoffs[: 1 if found.constant_sum else 2]),
            part.changes.split("; ") if isinstance(part, Piece) and part.changes else [],
            [play for player in (0, 1) for play in _plays(found, part, player)],
        )
        for number, part in enumerate(found.parts, 1)
    ]
    return Description(label, _heading(found), amount_names(found), sections, list(_notes(found, symbols)))


def amount_names(found: Formulas) -> list[str]:
    players = found.form.players
    if found.constant_sum:
        return [f"{'Value paid by' if found.sign < 0 else 'Value to'} {players[0]}"]
    return [f"{'Payment by' if found.sign < 0 else 'Payoff to'} {player}" for player in players]


def relation(text: str) -> Math:
    """Formulas with signs such as <= between them, for a line of prose."""
    return displayed(text)


def _threshold_symbols(found: Formulas) -> dict[Real, str]:
    """A name such as x_1 for each irrational threshold, in their order."""
    roots = sorted(
        {end for piece in found.pieces for end in (piece.start, piece.end) if isinstance(end, Root)}
    )
    return {root: f"{found.names[0]}_{number}" for number, root in enumerate(roots, 1)}


def _heading(found: Formulas) -> Line:
    kind = (
        f"{'constant' if found.constant_sum else 'general'}-sum {'game' if found.form.is_matrix else 'tree'}"
    )
    name = line(found.form.title, f" ({kind})") if found.form.title else kind.capitalize()
    return say("{}, for {}", name, ranges(found))


def ranges(found: Formulas) -> Line:
    ends = {name: map(exact.to_text, own) for name, own in found.over.items()}
    return joined(relation(f"{low} <= {name} <= {high}") for name, (low, high) in ends.items())


def _conditions(found: Formulas, part: SymbolicProfile, symbols: dict[Real, str]) -> list[str]:
    if isinstance(part, Region):
        return list(part.conditions)
    assert isinstance(part, Piece)
    (name,), ends = found.names, (part.start, part.end)
    start, end = (symbols.get(one) or notation.write_real(one, name) for one in ends)
    above, below = ("<" if one in found.undefined_at else "<=" for one in ends)
    return [f"{start} {above} {name} {below} {end}"]


def _plays(found: Formulas, part: SymbolicProfile, player: int) -> Iterator[Play]:
    """At each information set that the player's own moves may lead to."""
    form, probabilities = found.form, part.probabilities(player)
    reached = form.reached(player, [p != "0" for p in probabilities])
    for infoset, sequences in by_infoset(form.infosets[player], range(1, form.size(player))):
        used = [
            (action, probabilities[k - 1]) for action, k in zip(infoset.actions, sequences) if k in reached
        ]
        if used and (len(sequences) > 1 or form.is_matrix):
            yield Play(form.players[player] + (f" at {infoset.name}" if infoset.name else ""), used)


def _notes(found: Formulas, symbols: dict[Real, str]) -> Iterator[Line]:
    name = found.names[0]
    for (root, symbol), near in zip(symbols.items(), _told_apart(found, list(symbols))):
        if closed := notation.surd(root):
            yield say("{}.", relation(f"{symbol} = {closed} ≈ {near}"))
        else:
            polynomial = notation.write_real(root, name).removeprefix("root of ").partition(" near ")[0]
            yield say("{} is a root of {}.", relation(f"{symbol} ≈ {near}"), relation(polynomial))
    if found.pieces and found.undefined_at:
        poles = (f"{name} = {symbols.get(x) or notation.write_real(x, name)}" for x in found.undefined_at)
        yield say("The game is undefined at {}.", joined(map(relation, poles)))
    if found.regions:
        yield from _notes_on_regions(found)
    elif not found.constant_sum:
        yield say(
            "These are all branches of extreme equilibria. One that exists at a single point is left out."
        )
    extent = "region" if found.regions else "interval"
    yield say(f"Proved in exact arithmetic: each formula holds on the whole of its {extent}.")


def _notes_on_regions(found: Formulas) -> Iterator[Line]:
    if points := found.undefined_at:
        named = "; ".join(
            ", ".join(f"{k} = {x}" for k, x in point.items()) for point in points[:POINTS_NAMED]
        )
        more = f"; and {len(points) - POINTS_NAMED:,} more points of the grid" * (len(points) > POINTS_NAMED)
        yield say("The game is undefined at {}{}.", named, more)
    if not found.constant_sum:
        yield say("Each region is that of one extreme equilibrium, so regions overlap.")
    yield say("These are the regions that the points of a grid fall in.")
    yield say("A region between the points may be missed.")


def _told_apart(found: Formulas, roots: Sequence[Real]) -> list[str]:
    """With enough digits that no two thresholds look alike, nor two roots of one polynomial."""
    ends = {end for piece in found.pieces for end in (piece.start, piece.end)}
    for digits in itertools.count(7, 3):
        if not roots or len({float_text(end, digits) for end in ends}) == len(ends):
            break
    own = (notation.write_real(root, "x").rpartition(" ")[2] for root in roots)
    return [max(notation.decimal(root, digits), text, key=len) for root, text in zip(roots, own)]


def float_text(number: Real, digits: int) -> str:
    """Without the zeros at the end."""
    mantissa, e, exponent = notation.decimal(number, digits).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent
