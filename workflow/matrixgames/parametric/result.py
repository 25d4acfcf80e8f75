"""Formulas that have passed their check, as the library hands them out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Self, TypeVar

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.formulas import claims, reading
from matrixgames.checks.formulas.check import check
from matrixgames.checks.formulas.claims import Claim, Piece, Region, SymbolicProfile
from matrixgames.concepts import solving
from matrixgames.concepts.result import Request
from matrixgames.concepts.solution import Equilibria, Solution
from matrixgames.core import exact
from matrixgames.core.algebra import notation
from matrixgames.core.algebra.intervals import Interval
from matrixgames.core.algebra.polynomials import Point
from matrixgames.core.algebra.roots import between
from matrixgames.core.errors import CheckError, InputError, at
from matrixgames.games.choices import Profile
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.parametric.branches import branches

Part = TypeVar("Part", Piece, Region)


@dataclass(frozen=True, kw_only=True, repr=False)
class Formulas(Claim):
    """A claim, with the game that it is about. docs/formulas.md describes the attributes."""

    form: ParametricForm = field(compare=False)
    sign: int = 1  # -1 where the amounts are what the players pay
    from_generator: bool = False  # whether the template is what a user's function made

    def at(self, **values: object) -> Solution | Equilibria:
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
                    tuple(p.at(point) for p in mix) for mix in reading.mixes(self.form, part, self.names)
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
