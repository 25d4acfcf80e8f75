"""Formulas as they are published and stored: a claim, its pieces or regions, and their JSON.

The checker reads the same text as a user does, and needs nothing else but the game.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, TypedDict

from matrixgames.core import exact, notation
from matrixgames.core.notation import FormulaText, Names
from matrixgames.core.polynomials import Inequality, Point, Quotient, Sample
from matrixgames.core.roots import Real, between
from matrixgames.games.choices import by_name
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mixes

Box = dict[str, tuple[Fraction, Fraction]]  # each parameter's least and greatest value
Behaviour = dict[str, dict[str, FormulaText]]  # by information set and action


class Implication(TypedDict):
    """The proof of an inequality: its polynomial is a sum of products of others, with positive weights."""

    inequality: str
    sum: list[list[str]]  # each term is a weight, and then the inequalities whose product it weighs


class Evidence(TypedDict):
    """What the check of a region needs."""

    point: dict[str, str]  # a point of the region
    isolated: bool  # whether it is the only one
    implied: list[Implication]  # the further inequalities that the formulas need


@dataclass(frozen=True, kw_only=True)
class SymbolicProfile:
    """An equilibrium whose payoffs and probabilities are formulas."""

    value: FormulaText | None  # the first player's payoff, in a constant-sum game
    payoffs: tuple[FormulaText, ...]
    row: tuple[FormulaText, ...] | None = None
    column: tuple[FormulaText, ...] | None = None
    behaviour: tuple[Behaviour, ...] | None = None  # in a tree, in place of `row` and `column`

    def probabilities(self, player: int) -> list[FormulaText]:
        """List a player's probabilities, for each action of each information set in turn."""
        if self.behaviour:
            return [p for mix in self.behaviour[player].values() for p in mix.values()]
        return list((self.column if player else self.row) or ())

    @property
    def mixes(self) -> Mixes:
        """Both strategies as the rational functions that their text says."""
        first, second = (tuple(p.function for p in self.probabilities(player)) for player in (0, 1))
        return first, second

    @cached_property
    def played(self) -> list[list[bool]]:
        """For each player, whether each action has any probability."""
        return [[p != "0" for p in self.probabilities(player)] for player in (0, 1)]


@dataclass(frozen=True, kw_only=True)
class Piece(SymbolicProfile):
    """An equilibrium from `start` to `end` of one parameter, and at both unless the game is undefined."""

    start: Real
    end: Real
    changes: str  # what happens at the start: phrases with semicolons between them


@dataclass(frozen=True, kw_only=True)
class Region(SymbolicProfile):
    """An equilibrium wherever the parameters are in their ranges and meet all of the conditions."""

    conditions: tuple[str, ...]
    evidence: Evidence = field(repr=False)

    def inequalities(self, names: Names) -> list[Inequality]:
        """Read the conditions."""
        return [notation.read_inequality(text, names) for text in self.conditions]


@dataclass(frozen=True, kw_only=True)
class Claim:
    """A game's solution as formulas, which `checks.formulas.check` accepts or refuses."""

    over: Box
    pieces: tuple[Piece, ...] = ()  # for one parameter
    regions: tuple[Region, ...] = ()  # for several
    # The poles of one parameter; for several, the points of the grid at which there is no game.
    undefined_at: tuple[Any, ...] = ()
    complete: bool = True  # whether no piece or region is missing

    @property
    def names(self) -> Names:
        return tuple(self.over)

    @property
    def parts(self) -> Sequence[Piece | Region]:
        return self.pieces or self.regions

    @property
    def constant_sum(self) -> bool:
        return self.parts[0].value is not None

    def holds(self, part: Piece | Region, sample: Sample) -> bool:
        """Say whether the point lies in a piece or a region."""
        if isinstance(part, Piece):
            return part.start <= sample.point[0] <= part.end
        return sample.meets_all(part.inequalities(self.names))


class Writer:
    """It writes equilibria as text. A formula is written for the point where it is first met, and reused."""

    def __init__(self, form: ParametricForm, names: Names, constant_sum: bool) -> None:
        self.form, self.names, self.constant_sum = form, names, constant_sum
        self._texts: dict[Quotient, FormulaText] = {}

    def profile(self, mixes: Mixes, payoffs: Sequence[Quotient], point: Point) -> SymbolicProfile:
        amounts, row, column = (self._written(functions, point) for functions in (payoffs, *mixes))
        value = amounts[0] if self.constant_sum else None
        if self.form.is_matrix:
            return SymbolicProfile(value=value, payoffs=amounts, row=row, column=column)
        behaviour = tuple(map(by_name, self.form.infosets, (row, column)))
        return SymbolicProfile(value=value, payoffs=amounts, behaviour=behaviour)

    def _written(self, functions: Sequence[Quotient], point: Point) -> tuple[FormulaText, ...]:
        for function in functions:
            if function not in self._texts:
                self._texts[function] = notation.write(function, self.names, point)
        return tuple(self._texts[function] for function in functions)


def to_json(claim: Claim) -> dict[str, Any]:
    """Write a claim as the JSON that docs/formulas.md describes."""
    over = {name: list(map(exact.to_text, ends)) for name, ends in claim.over.items()}
    if claim.regions:
        regions = [
            {"conditions": list(region.conditions), **_profile_json(region), "evidence": region.evidence}
            for region in claim.regions
        ]
        points = [{name: exact.to_text(x) for name, x in point.items()} for point in claim.undefined_at]
        document = {"parameters": list(over), "over": over, "regions": regions, "undefined_at": points}
    else:
        (name,) = claim.over
        pieces = [_piece_json(piece, name) for piece in claim.pieces]
        poles = [notation.write_real(pole, name) for pole in claim.undefined_at]
        document = {"parameter": name, "over": over, "pieces": pieces, "undefined_at": poles}
    return {**document, "complete": claim.complete}


def to_float(number: Real) -> float:
    """Give the float nearest to a threshold."""
    return float(notation.rounded(number, 25))


def _piece_json(piece: Piece, name: str) -> dict[str, Any]:
    start, end = (notation.write_real(end, name) for end in (piece.start, piece.end))
    ends = {"from": to_float(piece.start), "to": to_float(piece.end), "from_exact": start, "to_exact": end}
    return {**ends, "changes": piece.changes, **_profile_json(piece)}


def _profile_json(profile: SymbolicProfile) -> dict[str, Any]:
    keys = ("value", "payoffs", "behaviour") if profile.behaviour else ("value", "payoffs", "row", "column")
    return {key: _converted(getattr(profile, key), str, list) for key in keys}


def from_json(document: Mapping[str, Any]) -> Claim:
    """Read a claim, without checking it. Regions that do not say so are not known to be complete."""
    over = {
        name: (exact.from_text(low), exact.from_text(high)) for name, (low, high) in document["over"].items()
    }
    texts: dict[str, FormulaText] = {}

    def profile(entry: Mapping[str, Any], point: Iterable[Fraction]) -> dict[str, Any]:
        def formula(text: str) -> FormulaText:
            return texts.setdefault(text, FormulaText(text, tuple(over), coordinates))

        coordinates = tuple(point)
        keys = [key for key in ("value", "payoffs", "row", "column", "behaviour") if key in entry]
        return {key: _converted(entry[key], formula, tuple) for key in keys}

    if "regions" in document:
        regions = []
        for entry in document["regions"]:
            fields = profile(entry, (exact.from_text(entry["evidence"]["point"][name]) for name in over))
            regions.append(
                Region(conditions=tuple(entry["conditions"]), evidence=entry["evidence"], **fields)
            )
        points = tuple(_converted(point, exact.from_text, tuple) for point in document["undefined_at"])
        complete = document.get("complete", False)
        return Claim(over=over, regions=tuple(regions), undefined_at=points, complete=complete)
    name, pieces = document["parameter"], []
    for entry in document["pieces"]:
        start, end = (notation.read_real(entry[key], name) for key in ("from_exact", "to_exact"))
        if (entry["from"], entry["to"]) != (to_float(start), to_float(end)):
            raise ValueError(f"the ends {entry['from']} and {entry['to']} are not the exact ends")
        fields = profile(entry, [between(start, end)])
        pieces.append(Piece(start=start, end=end, changes=entry["changes"], **fields))
    poles = tuple(notation.read_real(text, name) for text in document["undefined_at"])
    return Claim(over=over, pieces=tuple(pieces), undefined_at=poles)


def _converted(content: object, convert: Callable[[str], object], sequence: type) -> Any:
    """Convert each text inside nested dicts and sequences, and give the sequences this type."""
    if isinstance(content, dict):
        return {key: _converted(item, convert, sequence) for key, item in content.items()}
    if isinstance(content, list | tuple):
        return sequence(_converted(item, convert, sequence) for item in content)
    return None if content is None else convert(str(content))
