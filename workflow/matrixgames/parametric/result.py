"""Formulas that have passed their check, and the check of stored ones."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from matrixgames.checks import claims
from matrixgames.checks.candidate import Candidate
from matrixgames.checks.claims import Claim, Piece, Region
from matrixgames.checks.formulas import check, is_among
from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request
from matrixgames.concepts.solution import Equilibria, Equilibrium
from matrixgames.core import exact, notation
from matrixgames.core.errors import CheckError, InputError, at
from matrixgames.core.notation import FormulaText
from matrixgames.core.polynomials import Point, Sample
from matrixgames.core.roots import Interval, Root
from matrixgames.documents.display import Row
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.parametric import enumeration
from matrixgames.parametric.cells import cell_points
from matrixgames.parametric.enumeration import branches
from matrixgames.parametric.outcomes import sentences, support

CURVE_POINTS = 300  # across the whole range
Part = TypeVar("Part", Piece, Region)


@dataclass(frozen=True, kw_only=True, repr=False)
class Formulas(Claim):
    """A claim, with the game that it is about. docs/formulas.md describes the attributes."""

    form: ParametricForm = field(compare=False)
    sign: int = 1  # -1 where the amounts are what the players pay
    from_generator: bool = False  # whether the template is what a user's function made
    headings: Mapping[str, str] = field(default_factory=dict)  # what a figure calls the parameters

    def at(self, **values: object) -> Equilibrium | Equilibria:
        """Return the solution that the formulas give at a point; in a general-sum game, one for each branch.

        Args:
            values: A number for each parameter.
        """
        sample = Sample(point := self._point(values))
        place = ", ".join(f"{name} = {exact.shortened(x)}" for name, x in zip(self.over, point))
        with at(f"the game is undefined at {place}"):
            game = self.form.at(dict(zip(self.over, point)))
        holding = (part.mixes for part in self.parts if self.holds(part, sample))
        profiles = (tuple(tuple(p.at(point) for p in mix) for mix in mixes) for mixes in holding)
        request = solving.completed(Request(security=False), game.outline)
        solutions = [
            solving.check(game, request, Candidate("formulas", ((first, second),))).solutions[0]
            for first, second in dict.fromkeys(profiles)
        ]
        if not solutions:
            raise InputError(f"{place} lies in no region that was found; narrow the ranges around it")
        return solutions[0] if self.constant_sum else Equilibria(solutions, complete=False)

    def _point(self, values: Mapping[str, object]) -> Point:
        if values.keys() != self.over.keys():
            raise InputError(f"expected a value for {' and for '.join(self.over)}, and for nothing else")
        point = []
        for name, (low, high) in self.over.items():
            with at(name):
                if not low <= (x := exact.number(values[name])) <= high:
                    raise InputError(f"the formulas are for {low} to {high}, not {exact.shortened(x)}")
            point.append(x)
        return tuple(point)

    def as_payments(self) -> Self:
        """Return the same formulas with the value and the payoffs negated."""
        pieces, regions = tuple(map(_negated, self.pieces)), tuple(map(_negated, self.regions))
        return replace(self, pieces=pieces, regions=regions, sign=-self.sign)

    def to_json(self) -> dict[str, Any]:
        """Return what `matrixgames solve --over ... --json` prints."""
        document, form = claims.to_json(self), self.form
        for entry, part in zip(document["regions" if self.regions else "pieces"], self.parts):
            if part.behaviour:
                entry["unreached"] = list(map(list, form.unreached(part.played)))
        rows, columns = (list(infosets[0].actions) if form.is_matrix else None for infosets in form.infosets)
        return document | {"players": list(form.players), "rows": rows, "columns": columns}


def _negated(part: Part) -> Part:
    payoffs = tuple(notation.write(-payoff.function, payoff.names, payoff.point) for payoff in part.payoffs)
    return replace(part, value=part.value and payoffs[0], payoffs=payoffs)


def records(formulas: Formulas) -> Iterator[Row]:
    """Yield each entry of the JSON as a row of a table. What a tree has by information set is JSON text."""
    noun, form = "region" if formulas.regions else "piece", formulas.form
    for number, (entry, part) in enumerate(zip(formulas.to_json()[f"{noun}s"], formulas.parts), 1):
        row: Row = {noun: number}
        for key, content in entry.items():
            if key == "payoffs":
                row["row_payoff"], row["column_payoff"] = content
            elif key != "evidence":
                row[key] = json.dumps(content) if key in ("behaviour", "unreached") else content
        if not formulas.constant_sum:
            row["outcome"] = " ".join(sentences(form.players, support(form, part)))
        yield row | {"complete": formulas.complete}


def curve(formulas: Formulas, piece: Piece, formula: FormulaText) -> tuple[list[float], list[float]]:
    """Return a formula's x and y along a piece. It is evaluated exactly, since its terms may cancel."""
    ((low, high),) = formulas.over.values()
    start, end = (x.approximation(30) if isinstance(x, Root) else x for x in (piece.start, piece.end))
    steps = max(4, int(CURVE_POINTS * (end - start) / (high - low)))
    first = 1 if piece.start in formulas.undefined_at else 0
    last = steps - 1 if piece.end in formulas.undefined_at else steps
    points = [start + (end - start) * k / steps for k in range(first, last + 1)]
    return list(map(exact.to_float, points)), [exact.to_float(formula.function.at((x,))) for x in points]


def rechecked(form: ParametricForm, document: Mapping[str, Any]) -> Formulas:
    """Read and prove the formulas' JSON. If it says that it is complete, show that nothing is missing."""
    try:
        claim = claims.from_json(document)
    except (KeyError, TypeError, ValueError, ZeroDivisionError) as error:
        raise CheckError(f"the formulas cannot be read: {error}") from None
    check(form, claim)
    if claim.pieces and not claim.constant_sum and not _has_every_branch(form, claim):
        raise CheckError("the branches are not all of the game's, each from end to end")
    if claim.regions and claim.complete and not _has_every_region(form, claim):
        raise CheckError("the regions are said to be complete, but one may be missing")
    return Formulas(form=form, **vars(claim))


def _has_every_branch(form: ParametricForm, claim: Claim) -> bool:
    ((name, ends),) = claim.over.items()
    listed, expected = claim.pieces, branches(form, name, Interval(*ends))
    return {(p.start, p.end, p.mixes) for p in listed} == {(p.start, p.end, p.mixes) for p in expected}


def _has_every_region(form: ParametricForm, claim: Claim) -> bool:
    conditions = [region.inequalities(claim.names) for region in claim.regions]
    if claim.constant_sum:
        borders = (condition.polynomial for of_region in conditions for condition in of_region)
        points = cell_points(borders, tuple(claim.over.values()))
        return points is not None and all(any(map(Sample(point).meets_all, conditions)) for point in points)
    games, has_all_games = enumeration.local_games(form, claim.over, enumeration.even_grid(claim.over))
    drafts, has_all_supports = enumeration.every_region(form, claim.over, games)
    listed = list(zip((region.mixes for region in claim.regions), conditions))

    def is_listed(draft: enumeration.RegionDraft) -> bool:
        alike = (of_region for mixes, of_region in listed if mixes == draft.mixes)
        return any(all(is_among(condition, draft.inequalities) for condition in kept) for kept in alike)

    return has_all_games and has_all_supports and all(map(is_listed, drafts))
