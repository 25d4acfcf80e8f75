"""Formulas as they are published and stored. The text is what the checker reads, and all that it needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, TypedDict

from matrixgames.core import exact, notation
from matrixgames.core.notation import Inequality
from matrixgames.core.roots import Real

Box = dict[str, tuple[Fraction, Fraction]]  # each parameter's least and greatest value
Behaviour = dict[str, dict[str, str]]  # by information set and action


class Implication(TypedDict):
    """The proof of an inequality: its polynomial is a sum of products of others, with positive weights."""

    inequality: str
    sum: list[list[str]]  # each term is a weight, and then the inequalities whose product it weighs


class Evidence(TypedDict):
    point: dict[str, str]  # a point of the region
    isolated: bool  # whether it is the only one
    implied: list[Implication]  # the further inequalities that the formulas need


@dataclass(frozen=True, kw_only=True)
class SymbolicProfile:
    """An equilibrium whose payoffs and probabilities are formulas."""

    value: str | None  # the first player's payoff, in a constant-sum game
    payoffs: tuple[str, str]
    row: tuple[str, ...] | None = None
    column: tuple[str, ...] | None = None
    behaviour: tuple[Behaviour, Behaviour] | None = None  # in a tree, in place of `row` and `column`

    def strategy(self, player: int) -> Behaviour:
        """Give a player's strategy. A matrix game has one information set, and numbers for its actions."""
        if self.behaviour:
            return self.behaviour[player]
        return {"": {str(k): p for k, p in enumerate((self.column if player else self.row) or (), 1)}}

    def probabilities(self, player: int) -> list[str]:
        return [p for mix in self.strategy(player).values() for p in mix.values()]

    @cached_property
    def played(self) -> list[list[bool]]:
        """For each player, whether each action has any probability."""
        return [[p != "0" for p in self.probabilities(player)] for player in (0, 1)]


@dataclass(frozen=True, kw_only=True)
class Piece(SymbolicProfile):
    """It holds from `start` to `end`, and at both unless the game is undefined there."""

    start: Real
    end: Real
    changes: str  # in words, what happens at the start


@dataclass(frozen=True, kw_only=True)
class Region(SymbolicProfile):
    """It holds wherever the parameters are in their ranges and meet all of the conditions."""

    conditions: tuple[str, ...]
    evidence: Evidence = field(repr=False)

    def inequalities(self, names: Sequence[str]) -> list[Inequality]:
        return [notation.read_inequality(text, names) for text in self.conditions]


@dataclass(frozen=True, kw_only=True)
class Claim:
    over: Box
    pieces: tuple[Piece, ...] = ()  # for one parameter
    regions: tuple[Region, ...] = ()  # for several
    # The poles of one parameter; for several, the points of the grid at which there is no game.
    undefined_at: tuple[Any, ...] = ()

    @property
    def names(self) -> list[str]:
        return list(self.over)

    @property
    def parts(self) -> tuple[SymbolicProfile, ...]:
        return self.pieces or self.regions

    @property
    def constant_sum(self) -> bool:
        return self.parts[0].value is not None


def to_json(claim: Claim) -> dict[str, Any]:
    over = {name: list(map(exact.to_text, ends)) for name, ends in claim.over.items()}
    if claim.regions:
        regions = [
            {"conditions": list(region.conditions), **_profile_json(region), "evidence": region.evidence}
            for region in claim.regions
        ]
        points = [{name: exact.to_text(x) for name, x in point.items()} for point in claim.undefined_at]
        return {"parameters": claim.names, "over": over, "regions": regions, "undefined_at": points}
    (name,) = claim.over
    pieces = [
        {"from": to_float(piece.start), "to": to_float(piece.end)}
        | {
            "from_exact": notation.write_real(piece.start, name),
            "to_exact": notation.write_real(piece.end, name),
        }
        | {"changes": piece.changes, **_profile_json(piece)}
        for piece in claim.pieces
    ]
    poles = [notation.write_real(pole, name) for pole in claim.undefined_at]
    return {"parameter": name, "over": over, "pieces": pieces, "undefined_at": poles}


def to_float(number: Real) -> float:
    return float(notation.decimal(number, 25))


def _profile_json(profile: SymbolicProfile) -> dict[str, Any]:
    if profile.behaviour:
        strategies: dict[str, Any] = {"behaviour": list(profile.behaviour)}
    else:
        strategies = {"row": profile.probabilities(0), "column": profile.probabilities(1)}
    return {"value": profile.value, "payoffs": list(profile.payoffs), **strategies}


def from_json(document: Mapping[str, Any]) -> Claim:
    over = {
        name: (exact.from_text(low), exact.from_text(high)) for name, (low, high) in document["over"].items()
    }
    if "regions" in document:
        regions = tuple(
            Region(conditions=tuple(entry["conditions"]), evidence=entry["evidence"], **_profile(entry))
            for entry in document["regions"]
        )
        points = (
            {name: exact.from_text(x) for name, x in point.items()} for point in document["undefined_at"]
        )
        return Claim(over=over, regions=regions, undefined_at=tuple(points))
    name, pieces = document["parameter"], []
    for entry in document["pieces"]:
        start, end = (notation.read_real(entry[key], name) for key in ("from_exact", "to_exact"))
        if (entry["from"], entry["to"]) != (to_float(start), to_float(end)):
            raise ValueError(f"the ends {entry['from']} and {entry['to']} are not the exact ends")
        pieces.append(Piece(start=start, end=end, changes=entry["changes"], **_profile(entry)))
    poles = tuple(notation.read_real(text, name) for text in document["undefined_at"])
    return Claim(over=over, pieces=tuple(pieces), undefined_at=poles)


def _profile(entry: Mapping[str, Any]) -> dict[str, Any]:
    lists = {key: tuple(entry[key]) for key in ("payoffs", "row", "column", "behaviour") if key in entry}
    return {"value": entry["value"], **lists}
