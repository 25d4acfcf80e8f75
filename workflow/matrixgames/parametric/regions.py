"""The regions of several parameters that the points of a grid fall in.

A grid's round numbers often lie on a boundary, so the game is solved just beside each point.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from matrixgames.checks.formulas.claims import Box, Claim, Region
from matrixgames.checks.formulas.conditions import conditions
from matrixgames.checks.formulas.regions import needs, pinning
from matrixgames.core import exact
from matrixgames.core.algebra.notation import Inequality, write_inequality
from matrixgames.core.algebra.polynomials import Point, Quotient
from matrixgames.core.errors import InputError, at
from matrixgames.games.choices import Profile, in_order
from matrixgames.games.parametric_form import ParametricForm
from matrixgames.games.symbolic import Mixes, SymbolicGame, symbolic
from matrixgames.games.template import Values
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.parametric.continuation import continued, from_normal_form, pure_at
from matrixgames.parametric.implications import essential
from matrixgames.parametric.writing import Writer
from matrixgames.runtime import progress
from matrixgames.solvers.bimatrix.enumeration import extreme_equilibria
from matrixgames.solvers.zero_sum import optimum

ATTEMPTS = 12  # points beside a grid's point, each nearer than the last
SAMPLES = 1_000  # points that may show, with no search for a proof, that a condition is needed


@dataclass(frozen=True, eq=False)
class _Cell:
    point: Point
    isolated: bool
    mixes: Mixes
    payoffs: tuple[Quotient, Quotient]
    inequalities: list[Inequality]
    mixed: Mixes | None = None  # in a general-sum game, the strategies of the normal form

    def contains(self, point: Point) -> bool:
        return all(inequality.holds(point) for inequality in self.inequalities)

    def gives(self, profile: Profile, point: Point) -> bool:
        pairs = (pair for own in zip(self.mixed or self.mixes, profile) for pair in zip(*own))
        return self.contains(point) and all(formula.at(point) == p for formula, p in pairs)


class _GeneralSum(Exception):
    """The game has turned out not to be constant-sum."""


def regions(form: ParametricForm, box: Box, grid: Sequence[Point]) -> Claim:
    search = _Search(form, box, grid, constant_sum=True)
    try:
        search.run()
    except _GeneralSum:
        search = _Search(form, box, grid, constant_sum=False)
        search.run()
    names, writer = list(box), Writer(form, list(box), search.constant_sum)
    found: dict[tuple, Region] = {}
    for cell in search.needed_cells():
        progress.report(f"simplifying the conditions of region {len(found) + 1:,}")
        kept, proofs = essential(cell.inequalities, box, grid[:SAMPLES])
        point = dict(zip(names, map(exact.to_text, cell.point)))
        region = Region(
            conditions=tuple(write_inequality(one, names) for one in kept),
            evidence={"point": point, "isolated": cell.isolated, "implied": proofs},
            **writer.profile(cell.mixes, cell.payoffs, cell.point),
        )
        found.setdefault((cell.mixes, frozenset(region.conditions)), region)
    undefined = tuple(dict(zip(names, point)) for point in search.undefined)
    return Claim(over=box, regions=tuple(found.values()), undefined_at=undefined)


def _cell(game: SymbolicGame, mixes: Mixes, point: Point, isolated: bool) -> _Cell | None:
    found = conditions(game, mixes, point)
    needed = None if found is None else needs(game, found, point)
    if found is None or needed is None:
        return None
    return _Cell(point, isolated, mixes, found.payoffs, pinning(point) if isolated else needed)


def _branch(game: SymbolicGame, mixed: Mixes, point: Point, isolated: bool) -> _Cell | None:
    cell = _cell(game, from_normal_form(game.form, mixed), point, isolated)
    return cell and replace(cell, mixed=mixed)


def _simplest(game: SymbolicGame, cell: _Cell, grid: Sequence[Point]) -> _Cell:
    """In a constant-sum game, a strategy that is pure at an edge may be optimal in the whole cell."""
    inside = list(filter(cell.contains, grid))
    for player, mix in enumerate(cell.mixes):
        for pure in dict.fromkeys(filter(None, (pure_at(mix, point) for point in inside))):
            mixes = in_order(player, pure, cell.mixes[1 - player])
            simpler = None if pure == mix else _cell(game, mixes, cell.point, isolated=False)
            if simpler and all(map(simpler.contains, inside)):
                cell = simpler
                break
    return cell


class _Search:
    def __init__(self, form: ParametricForm, box: Box, grid: Sequence[Point], constant_sum: bool) -> None:
        self.form, self.box, self.names = form, box, list(box)
        self.grid, self.constant_sum = grid, constant_sum
        self.cells: list[_Cell] = []
        self.undefined: dict[Point, InputError] = {}
        self.random = random.Random(0)

    def run(self) -> None:
        for count, point in enumerate(self.grid):
            progress.report(f"{count:,} of {len(self.grid):,} points lie in {len(self.cells):,} regions")
            if not (self.constant_sum and self._covers(point)) and self._is_defined(point):
                self._find(point)
        if self.undefined and not self.cells:
            point, error = next(iter(self.undefined.items()))
            raise InputError(f"{self._place(point)}: {error}")
        # Last, since a later point may find a region that reaches this one.
        for point in self.grid:
            if point not in self.undefined and not self._covers(point):
                self._add(point, isolated=True)

    def needed_cells(self) -> list[_Cell]:
        """In a constant-sum game, without those whose points all lie in others."""
        if not self.constant_sum:
            return self.cells
        inside = {
            cell: {point for point in [cell.point, *self.grid] if cell.contains(point)} for cell in self.cells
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
                del self.undefined[near]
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
        profiles = self._equilibria(dict(zip(self.names, point)))
        profiles = [own for own in profiles if not any(cell.gives(own, point) for cell in self.cells)]
        if not profiles:
            return True
        with at(self._place(point)):
            game = symbolic(self.form, self.names, point, isolated)
        if not self.constant_sum:
            normal = game if self.form.is_matrix else symbolic(self.form.normal, self.names, point, isolated)
            cells = [_branch(game, continued(normal, own, point), point, isolated) for own in profiles]
        elif game.constant_sum:
            cell = _cell(game, continued(game, profiles[0], point), point, isolated)
            cells = [_simplest(game, cell, self.grid) if cell and not isolated else cell]
        else:
            raise _GeneralSum
        self.cells += filter(None, cells)
        return all(cells)

    def _equilibria(self, values: Values) -> Sequence[Profile]:
        if not self.constant_sum:
            return extreme_equilibria(normal_form(self.form.at(values))).profiles
        if (game := self.form.at(values)).total is None:
            raise _GeneralSum
        return optimum.solve(game).profiles

    def _place(self, point: Point) -> str:
        return "near " + ", ".join(f"{name} = {exact.to_decimal(x, 3)}" for name, x in zip(self.names, point))
