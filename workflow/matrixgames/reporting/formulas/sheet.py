"""What is said about formulas, whatever the format."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matrixgames import exact
from matrixgames.algebra import notation
from matrixgames.algebra.roots import Real, Root
from matrixgames.checks.formulas.claims import Piece, Region, SymbolicProfile
from matrixgames.games.choices import by_infoset
from matrixgames.parametric.result import Formulas

POINTS_NAMED = 5


class Math(str):
    """Formulas as `notation` writes them, joined by <, <=, >, >=, = or ~, which is "about"."""


Labelled = Sequence[tuple[str, Formulas]]  # each with the settings that tell its game from the others
Line = Sequence[str]  # plain text, and Math


@dataclass(frozen=True)
class Play:
    who: str  # the player, and in a tree the information set
    mix: list[tuple[str, Math]]  # the actions in use


@dataclass(frozen=True)
class Case:
    """A piece, a branch or a region."""

    name: str
    where: list[Math]  # all of them hold
    amounts: list[Math]  # the value, or both payoffs
    changes: list[str]
    plays: list[Play]


@dataclass(frozen=True)
class Sheet:
    label: str  # which of several games it is about
    heading: Line
    amounts: list[str]  # what the cases' amounts are
    cases: list[Case]
    notes: list[Line]


def listed(items: Sequence[str], none: str = "") -> Line:
    return [*itertools.chain.from_iterable((", ", item) for item in items)][1:] or [none]


def where(case: Case) -> Line:
    return listed(case.where, "in the whole ranges")


def sheets(results: Labelled) -> list[Sheet]:
    return [sheet(found, label) for label, found in results]


def sheet(found: Formulas, label: str = "") -> Sheet:
    symbols, players = threshold_symbols(found), found.form.players
    kind = "Region" if found.regions else "Piece" if found.constant_sum else "Branch"
    cases = [
        Case(
            f"{kind} {number}",
            _conditions(found, part, symbols),
            list(map(Math, part.payoffs[: 1 if found.constant_sum else 2])),
            part.changes.split("; ") if isinstance(part, Piece) and part.changes else [],
            [play for player in (0, 1) for play in _plays(found, part, player)],
        )
        for number, part in enumerate(found.parts, 1)
    ]
    if found.constant_sum:
        amounts = [f"{'Value paid by' if found.sign < 0 else 'Value to'} {players[0]}"]
    else:
        amounts = [f"{'Payment by' if found.sign < 0 else 'Payoff to'} {player}" for player in players]
    return Sheet(label, _heading(found), amounts, cases, list(_notes(found, symbols)))


def threshold_symbols(found: Formulas) -> dict[Real, str]:
    """A name such as x_1 for each irrational threshold, in their order."""
    roots = sorted(
        {end for piece in found.pieces for end in (piece.start, piece.end) if isinstance(end, Root)}
    )
    return {root: f"{found.names[0]}_{number}" for number, root in enumerate(roots, 1)}


def _heading(found: Formulas) -> Line:
    kind = (
        f"{'constant' if found.constant_sum else 'general'}-sum {'game' if found.form.is_matrix else 'tree'}"
    )
    return [
        f"{found.form.title} ({kind})" if found.form.title else kind.capitalize(),
        ", for ",
        *ranges(found),
    ]


def ranges(found: Formulas) -> Line:
    ends = {name: map(exact.to_text, own) for name, own in found.over.items()}
    return listed([Math(f"{low} <= {name} <= {high}") for name, (low, high) in ends.items()])


def _conditions(found: Formulas, part: SymbolicProfile, symbols: dict[Real, str]) -> list[Math]:
    if isinstance(part, Region):
        return list(map(Math, part.conditions))
    assert isinstance(part, Piece)
    (name,), ends = found.names, (part.start, part.end)
    start, end = (symbols.get(one) or notation.write_real(one, name) for one in ends)
    above, below = ("<" if one in found.undefined_at else "<=" for one in ends)
    return [Math(f"{start} {above} {name} {below} {end}")]


def _plays(found: Formulas, part: SymbolicProfile, player: int) -> Iterator[Play]:
    """At each information set that the player's own moves may lead to."""
    form, probabilities = found.form, part.probabilities(player)
    reached = form.reached(player, [p != "0" for p in probabilities])
    for infoset, sequences in by_infoset(form.infosets[player], range(1, form.size(player))):
        used = [
            (action, Math(probabilities[k - 1]))
            for action, k in zip(infoset.actions, sequences)
            if k in reached
        ]
        if used and (len(sequences) > 1 or form.is_matrix):
            yield Play(form.players[player] + (f" at {infoset.name}" if infoset.name else ""), used)


def _notes(found: Formulas, symbols: dict[Real, str]) -> Iterator[Line]:
    name = found.names[0]
    for (root, symbol), near in zip(symbols.items(), _told_apart(found, list(symbols))):
        if closed := notation.surd(root):
            yield [Math(f"{symbol} = {closed} ~ {near}"), "."]
        else:
            polynomial = notation.write_real(root, name).removeprefix("root of ").partition(" near ")[0]
            yield [Math(f"{symbol} ~ {near}"), " is a root of ", Math(polynomial), "."]
    if found.pieces and found.undefined_at:
        poles = [
            Math(f"{name} = {symbols.get(x) or notation.write_real(x, name)}") for x in found.undefined_at
        ]
        yield ["The game is undefined at ", *listed(poles), "."]
    if found.regions:
        yield from _notes_on_regions(found)
    elif not found.constant_sum:
        yield ["These are all branches of extreme equilibria. One that exists at a single point is left out."]
    extent = "region" if found.regions else "interval"
    yield [f"Proved in exact arithmetic: each formula holds on the whole of its {extent}."]


def _notes_on_regions(found: Formulas) -> Iterator[Line]:
    if points := found.undefined_at:
        named = "; ".join(
            ", ".join(f"{k} = {x}" for k, x in point.items()) for point in points[:POINTS_NAMED]
        )
        more = f"; and {len(points) - POINTS_NAMED:,} more points of the grid" * (len(points) > POINTS_NAMED)
        yield [f"The game is undefined at {named}{more}."]
    if not found.constant_sum:
        yield ["Each region is that of one extreme equilibrium, so regions overlap."]
    yield ["These are the regions that the points of a grid fall in."]
    yield ["A region between the points may be missed."]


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
