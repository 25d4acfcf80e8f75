"""Formulas that have passed their check, as the library hands them out."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Self, TypeVar

from matrixgames.checks import claims, formulas
from matrixgames.checks.candidate import Candidate
from matrixgames.checks.claims import Claim, Piece, Region, SymbolicProfile
from matrixgames.checks.formulas import check
from matrixgames.concepts import solving
from matrixgames.concepts.result import Request
from matrixgames.concepts.solution import Equilibria, Equilibrium
from matrixgames.core import exact, notation
from matrixgames.core.errors import CheckError, InputError, at
from matrixgames.core.polynomials import Point
from matrixgames.core.roots import Interval, Root, between
from matrixgames.documents.display import Row
from matrixgames.games.choices import Profile
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.parametric.branches import branches
from matrixgames.parametric.outcomes import sentences, support

Part = TypeVar("Part", Piece, Region)


@dataclass(frozen=True, kw_only=True, repr=False)
class Formulas(Claim):
    """A claim, with the game that it is about. docs/formulas.md describes the attributes."""

    form: ParametricForm = field(compare=False)
    sign: int = 1  # -1 where the amounts are what the players pay
    from_generator: bool = False  # whether the template is what a user's function made

    def at(self, **values: object) -> Equilibrium | Equilibria:
        """Return the solution that the formulas give at a point; in a general-sum game, one for each branch.

        Args:
            values: A number for each parameter.
        """
        point = self._point(values)
        place = ", ".join(f"{name} = {exact.shortened(x)}" for name, x in zip(self.over, point))
        with at(f"the game is undefined at {place}"):
            game = self.form.at(dict(zip(self.over, point)))
        request = solving.completed(Request(security=False), game.outline)
        solutions = [
            solving.check(game, request, Candidate("formulas", (profile,))).solutions[0]
            for profile in dict.fromkeys(self.profiles_at(point))
        ]
        if not solutions:
            raise InputError(f"{place} lies in no region that was found; narrow the ranges around it")
        return solutions[0] if self.constant_sum else Equilibria(solutions, complete=False)

    def profiles_at(self, point: Point) -> Iterator[Profile]:
        """Yield the strategies of each piece or region that holds the point."""
        for part in self.parts:
            if self._holds(part, point):
                first, second = (
                    tuple(p.at(point) for p in mix)
                    for mix in formulas.read_mixes(self.form, part, self.names)
                )
                yield first, second

    def _holds(self, part: SymbolicProfile, point: Point) -> bool:
        if isinstance(part, Piece):
            return part.start <= point[0] <= part.end
        assert isinstance(part, Region)
        return all(inequality.holds(point) for inequality in part.inequalities(self.names))

    def _point(self, values: Mapping[str, object]) -> Point:
        if values.keys() != self.over.keys():
            raise InputError(f"expected a value for {' and for '.join(self.over)}, and for nothing else")
        point = []
        for name, (low, high) in self.over.items():
            with at(name):
                point.append(exact.number(values[name]))
                if not low <= point[-1] <= high:
                    raise InputError(
                        f"the formulas are for {low} to {high}, not {exact.shortened(point[-1])}"
                    )
        return tuple(point)

    def as_payments(self) -> Self:
        """Return the same formulas with the value and the payoffs negated."""
        pieces, regions = tuple(map(self._negated, self.pieces)), tuple(map(self._negated, self.regions))
        return replace(self, pieces=pieces, regions=regions, sign=-self.sign)

    def _negated(self, part: Part) -> Part:
        if isinstance(part, Piece):
            point: tuple[Fraction, ...] = (between(part.start, part.end),)
        else:
            point = tuple(map(exact.from_text, part.evidence["point"].values()))
        first, second = (
            notation.write(-notation.read(p, self.names), self.names, point) for p in part.payoffs
        )
        return replace(part, value=part.value and first, payoffs=(first, second))

    def to_json(self) -> dict[str, Any]:
        """Return what `matrixgames solve --over ... --json` prints."""
        document, form = claims.to_json(self), self.form
        for entry, part in zip(document["regions" if self.regions else "pieces"], self.parts):
            if part.behaviour:
                entry["unreached"] = list(map(list, form.unreached(part.played)))
        rows, columns = (list(own[0].actions) if form.is_matrix else None for own in form.infosets)
        return document | {"players": list(form.players), "rows": rows, "columns": columns}


def checked(form: ParametricForm, claim: Claim) -> Formulas:
    check(form, claim)
    return Formulas(form=form, **vars(claim))


def rechecked(form: ParametricForm, document: Mapping[str, Any]) -> Formulas:
    """Read and prove the formulas' JSON. Listing all branches again shows that none is missing or cut."""
    try:
        claim = claims.from_json(document)
    except (KeyError, TypeError, ValueError, ZeroDivisionError) as error:
        raise CheckError(f"the formulas cannot be read: {error}") from None
    found = checked(form, claim)
    if claim.pieces and not claim.constant_sum:
        ((name, ends),) = claim.over.items()
        if tuple(branches(form, name, Interval(*ends))) != claim.pieces:
            raise CheckError("the branches are not all of the game's, each from end to end")
    return found


# Formulas as the rows of a table.


def records(found: Formulas) -> Iterator[Row]:
    """Yield each entry of the JSON as a row. What a tree has by information set stays JSON text."""
    noun = "region" if found.regions else "piece"
    for number, (entry, part) in enumerate(zip(found.to_json()[f"{noun}s"], found.parts), 1):
        row: Row = {noun: number}
        for key, content in entry.items():
            if key == "payoffs":
                row["row_payoff"], row["column_payoff"] = content
            elif key != "evidence":
                row[key] = json.dumps(content) if key in ("behaviour", "unreached") else content
        if not found.constant_sum:
            row["outcome"] = " ".join(sentences(found.form.players, support(found.form, part)))
        yield row


# Points on the curve of a formula in one parameter.

SAMPLES = 300  # across the range


def curve(found: Formulas, piece: Piece, formula: str) -> tuple[list[float], list[float]]:
    """Return a formula's x and y on a piece. It is evaluated exactly, as in floats its terms may cancel."""
    function, points = notation.read(formula, found.names), _samples(found, piece)
    return list(map(exact.to_float, points)), [exact.to_float(function.at((x,))) for x in points]


def _samples(found: Formulas, piece: Piece) -> list[Fraction]:
    """Spread points from one end of the piece to the other, leaving out a pole."""
    ((low, high),) = found.over.values()
    start, end = (one.approximation(30) if isinstance(one, Root) else one for one in (piece.start, piece.end))
    steps = max(4, int(SAMPLES * (end - start) / (high - low)))
    first = 1 if piece.start in found.undefined_at else 0
    last = steps - 1 if piece.end in found.undefined_at else steps
    return [start + (end - start) * k / steps for k in range(first, last + 1)]
