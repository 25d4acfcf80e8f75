"""The regions of several parameters that the points of a grid fall in.

A grid's round numbers often lie on a boundary, so the game is solved just beside each point.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from matrixgames import exact, progress
from matrixgames.algebra.notation import Inequality, write_inequality
from matrixgames.algebra.polynomials import Point, Quotient
from matrixgames.checks.formulas.claims import Box, Claim, Region
from matrixgames.checks.formulas.conditions import conditions
from matrixgames.checks.formulas.regions import needs, pinning
from matrixgames.errors import InputError, at
from matrixgames.games.choices import Profile
from matrixgames.games.parametric_form import ParametricForm
from matrixgames.games.symbolic import Mixes, SymbolicGame, symbolic
from matrixgames.parametric.implications import essential
from matrixgames.parametric.vertices import continued, from_normal_form
from matrixgames.parametric.writing import Writer
from matrixgames.solvers.bimatrix.enumeration import extreme_equilibria
from matrixgames.solvers.zero_sum import optimum

ATTEMPTS = 12  # points beside a grid's point, each nearer than the last
SAMPLES = 1_000  # points that may show, with no search for a proof, that a condition is needed


@dataclass(frozen=True, eq=False)
class _Cell:
    point: Point
    isolated: bool
    mixes: Mixes  # in the form that was searched
    payoffs: tuple[Quotient, Quotient]
    inequalities: list[Inequality]

    def contains(self, point: Point) -> bool:
        return all(inequality.holds(point) for inequality in self.inequalities)

    def gives(self, profile: Profile, point: Point) -> bool:
        pairs = (pair for own in zip(self.mixes, profile) for pair in zip(*own))
        return self.contains(point) and all(formula.at(point) == p for formula, p in pairs)


class _GeneralSum(Exception):
    """The game has turned out not to be constant-sum."""


def regions(form: ParametricForm, box: Box, grid: Sequence[Point]) -> Claim:
    search = _Search(form, box, constant_sum=True)
    try:
        search.run(grid)
    except _GeneralSum:
        search = _Search(form.normal, box, constant_sum=False)
        search.run(grid)
    names, writer = list(box), Writer(form, list(box), search.constant_sum)
    found = {}
    for cell in search.needed_cells(grid):
        progress.report(f"simplifying the conditions of region {len(found) + 1:,}")
        mixes = cell.mixes if search.constant_sum else from_normal_form(form, cell.mixes)
        kept, proofs = essential(_in_form(form, names, cell, mixes), box, grid[:SAMPLES])
        point = dict(zip(names, map(exact.to_text, cell.point)))
        region = Region(
            conditions=tuple(write_inequality(one, names) for one in kept),
            evidence={"point": point, "isolated": cell.isolated, "implied": proofs},
            **writer.profile(mixes, cell.payoffs, cell.point),
        )
        found.setdefault((mixes, frozenset(region.conditions)), region)
    undefined = tuple(dict(zip(names, point)) for point in search.undefined)
    return Claim(over=box, regions=tuple(found.values()), undefined_at=undefined)


def _in_form(form: ParametricForm, names: Sequence[str], cell: _Cell, mixes: Mixes) -> list[Inequality]:
    """The cell's inequalities, as the checker derives them from a tree rather than from its normal form."""
    if mixes is cell.mixes:
        return cell.inequalities
    in_tree = _cell(symbolic(form, names, cell.point, cell.isolated), mixes, cell.point, cell.isolated)
    return (in_tree or cell).inequalities


def _cell(game: SymbolicGame, mixes: Mixes, point: Point, isolated: bool) -> _Cell | None:
    found = conditions(game, mixes, point)
    needed = None if found is None else needs(game, found, point)
    if found is None or needed is None:
        return None
    return _Cell(point, isolated, mixes, found.payoffs, pinning(point) if isolated else needed)


class _Search:
    def __init__(self, form: ParametricForm, box: Box, constant_sum: bool) -> None:
        self.form, self.box, self.names, self.constant_sum = form, box, list(box), constant_sum
        self.cells: list[_Cell] = []
        self.undefined: dict[Point, InputError] = {}
        self.random = random.Random(0)

    def run(self, grid: Sequence[Point]) -> None:
        for count, point in enumerate(grid):
            progress.report(f"{count:,} of {len(grid):,} points lie in {len(self.cells):,} regions")
            if not (self.constant_sum and self._covers(point)) and self._is_defined(point):
                self._find(point)
        if not self.cells:
            point, error = next(iter(self.undefined.items()))
            raise InputError(f"{self._place(point)}: {error}")
        # Last, since a later point may find a region that reaches this one.
        for point in grid:
            if point not in self.undefined and not self._covers(point):
                self._add(point, isolated=True)

    def needed_cells(self, grid: Sequence[Point]) -> list[_Cell]:
        """In a constant-sum game, without those whose points all lie in others."""
        if not self.constant_sum:
            return self.cells
        inside = {
            cell: {point for point in [cell.point, *grid] if cell.contains(point)} for cell in self.cells
        }
        for cell in sorted(inside, key=lambda cell: len(inside[cell])):
            rivals = [other for other in inside if other is not cell and other.payoffs == cell.payoffs]
            if all(any(other.contains(point) for other in rivals) for point in inside[cell]):
                del inside[cell]
        return list(inside)

    def _covers(self, point: Point) -> bool:
        return any(cell.contains(point) for cell in reversed(self.cells))

    def _is_defined(self, point: Point) -> bool:
        try:
            self.form.template.at(dict(zip(self.names, point)))
        except InputError as error:
            self.undefined[point] = error
        return point not in self.undefined

    def _find(self, point: Point) -> None:
        for near in self._beside(point):
            if not self._is_defined(near):
                error = self.undefined.pop(near)
                if "add up to" in str(error):
                    raise InputError(f"{self._place(near)}: {error}")
            elif self._add(near) and self._covers(point):
                return

    def _beside(self, point: Point) -> Iterator[Point]:
        for attempt in range(ATTEMPTS):
            near = []
            for value, (low, high) in zip(point, self.box.values()):
                step = (high - low) * Fraction(self.random.randrange(100, 1000), 10 ** (6 + attempt))
                step *= self.random.choice((-1, 1))
                near.append(value + step if low < value + step < high else value - step)
            yield tuple(near)

    def _add(self, point: Point, isolated: bool = False) -> bool:
        """The cells of the equilibria at this point. False if the point is a special one."""
        numbers = self.form.at(dict(zip(self.names, point)))
        if self.constant_sum:
            profiles = list(optimum.solve(numbers).profiles) if numbers.total is not None else None
        else:
            profiles = extreme_equilibria(numbers).profiles  # type: ignore[arg-type]
        if profiles is None:
            raise _GeneralSum
        profiles = [own for own in profiles if not any(cell.gives(own, point) for cell in self.cells)]
        if not profiles:
            return True
        with at(self._place(point)):
            game = symbolic(self.form, self.names, point, isolated)
        if self.constant_sum and not game.constant_sum:
            raise _GeneralSum
        cells = [_cell(game, continued(game, own, point), point, isolated) for own in profiles]
        self.cells += filter(None, cells)
        return all(cells)

    def _place(self, point: Point) -> str:
        return "near " + ", ".join(f"{name} = {exact.to_decimal(x, 3)}" for name, x in zip(self.names, point))
