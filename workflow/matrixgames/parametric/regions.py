"""The search for regions in several parameters: at the points of a grid, and then between the boundaries.

A grid's round numbers often lie on a boundary, so the game is solved just beside each point. The boundaries
that are found cut the ranges into cells. Each cell is looked into, until that brings no new boundary.
"""

import random
from collections.abc import Iterator, Sequence
from fractions import Fraction

from matrixgames.checks.claims import Box, Claim, Region
from matrixgames.core import exact
from matrixgames.core.errors import at
from matrixgames.core.limits import evenly
from matrixgames.core.notation import Inequality, write_inequality
from matrixgames.core.polynomials import Point
from matrixgames.games.choices import Profile
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import symbolic
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.parametric import patches
from matrixgames.parametric.cells import cell_points, line_points
from matrixgames.parametric.continuation import continued
from matrixgames.parametric.implications import Prover
from matrixgames.parametric.patches import Patch
from matrixgames.parametric.samples import Sample
from matrixgames.parametric.writing import Writer
from matrixgames.runtime import progress
from matrixgames.solvers.bimatrix.enumeration import extreme_equilibria
from matrixgames.solvers.zero_sum import optimum

ATTEMPTS = 12  # points beside a grid's point, each nearer than the last
WITNESSES = 1_000  # points that may show, with no search for a proof, that a condition is needed


class _GeneralSum(Exception):
    """The game has turned out not to be constant-sum."""


def regions(form: ParametricForm, box: Box, grid: Sequence[Point]) -> Claim:
    try:
        return _Search(form, box, grid, constant_sum=True).run()
    except _GeneralSum:
        return _Search(form, box, grid, constant_sum=False).run()


class _Search:
    def __init__(self, form: ParametricForm, box: Box, grid: Sequence[Point], constant_sum: bool) -> None:
        self.form, self.box, self.names, self.constant_sum = form, box, list(box), constant_sum
        self.grid = list(map(Sample, grid))
        self.found: list[Patch] = []
        self.prover, self.witnesses = Prover(box), evenly(self.grid, WITNESSES)
        self.random = random.Random(0)

    def run(self) -> Claim:
        undefined = []
        for count, sample in enumerate(self.grid):
            progress.report(f"{count:,} of {len(self.grid):,} points lie in {len(self.found):,} regions")
            if self._is_settled(sample):
                continue
            if self._covers(sample) or self._is_defined(sample.point):
                self._look_beside(sample)
            else:
                undefined.append(sample)
        if undefined and not self.found:
            with at(self._place(undefined[0].point)):
                self.form.template.at(self._values(undefined[0].point))  # raises the reason
        probes = self._look_into_cells()
        # Last, since a later point may find a region that reaches this one.
        for sample in self.grid:
            if not self._covers(sample) and self._is_defined(sample.point):
                self._add(sample, isolated=True)
        kept = patches.needed(self.found, self.grid + probes) if self.constant_sum else self.found
        points = tuple(self._values(sample.point) for sample in undefined)
        return Claim(over=self.box, regions=self._written(kept), undefined_at=points)

    def _written(self, kept: Sequence[Patch]) -> tuple[Region, ...]:
        writer = Writer(self.form, self.names, self.constant_sum)
        found: dict[tuple, Region] = {}
        for patch in kept:
            point = dict(zip(self.names, map(exact.to_text, patch.point)))
            region = Region(
                conditions=tuple(write_inequality(one, self.names) for one in patch.inequalities),
                evidence={"point": point, "isolated": patch.isolated, "implied": patch.implied},
                **writer.profile(patch.mixes, patch.payoffs, patch.point),
            )
            found.setdefault((patch.mixes, frozenset(region.conditions)), region)
        return tuple(found.values())

    def _look_into_cells(self) -> list[Sample]:
        """Solve the game in each cell that has not been looked into, and return a point of every cell."""
        probes: list[Sample] = []
        solved: list[Sample] = []
        known = 0
        while len(boundaries := patches.boundaries(self.found)) > known:
            known, probes = len(boundaries), list(map(Sample, self._between(boundaries)))
            seen = {tuple(map(probe.sign, boundaries)) for probe in solved}
            for count, probe in enumerate(probes):
                progress.report(f"{count:,} of {len(probes):,} cells lie in {len(self.found):,} regions")
                if self._is_settled(probe) or tuple(map(probe.sign, boundaries)) in seen:
                    continue
                solved.append(probe)
                if not self._add(probe) and self._is_defined(probe.point):
                    self._look_beside(probe)
        return probes

    def _between(self, boundaries: Sequence[Inequality]) -> list[Point]:
        polynomials, ranges = [one.polynomial for one in boundaries], list(self.box.values())
        centres = [patch.point for patch in self.found]
        return cell_points(polynomials, ranges) or line_points(polynomials, ranges, centres)

    def _look_beside(self, sample: Sample) -> None:
        for near in self._beside(sample.point):
            if self._add(Sample(near)) and self._covers(sample):
                return

    def _beside(self, point: Point) -> Iterator[Point]:
        for attempt in range(ATTEMPTS):
            near = []
            for value, (low, high) in zip(point, self.box.values()):
                step = (high - low) * Fraction(self.random.randrange(100, 1000), 10 ** (6 + attempt))
                step *= self.random.choice((-1, 1))
                near.append(value + step if low < value + step < high else value - step)
            yield tuple(near)

    def _add(self, sample: Sample, isolated: bool = False) -> bool:
        """Add the patches of the equilibria at a point. Return False if it is special or undefined."""
        point, holding = sample.point, [patch for patch in self.found if patch.contains(sample)]
        if not (equilibria := self._equilibria(point)):
            return False
        given = {patch.profile_at(point) for patch in holding}
        profiles = [own for own in equilibria if own not in given]
        if not profiles:
            return True
        with at(self._place(point)):
            game = symbolic(self.form, self.names, point, isolated)
        if not self.constant_sum:
            normal = game if self.form.is_matrix else symbolic(self.form.normal, self.names, point, isolated)
            new = [patches.of_mixed(game, continued(normal, own, point), point, isolated) for own in profiles]
        elif game.constant_sum:
            patch = patches.of_mixes(game, continued(game, profiles[0], point), point, isolated)
            new = [patches.simplest(game, patch, self.grid) if patch and not isolated else patch]
        else:
            raise _GeneralSum
        self.found += (patch.reduced(self.prover, self.witnesses) for patch in new if patch)
        return all(new)

    def _equilibria(self, point: Point) -> Sequence[Profile]:
        """Solve the game at a point, where there is one."""
        if (game := self.form.template.if_defined(self._values(point))) is None:
            return []
        if not self.constant_sum:
            return extreme_equilibria(normal_form(game)).profiles
        if (game := normal_form(game) if self.form.is_matrix else game).total is None:
            raise _GeneralSum
        return optimum.solve(game).profiles

    def _is_settled(self, sample: Sample) -> bool:
        """One optimum is enough, but a general-sum game may have more equilibria than are known."""
        return self.constant_sum and self._covers(sample)

    def _covers(self, sample: Sample) -> bool:
        return any(patch.contains(sample) for patch in reversed(self.found))

    def _is_defined(self, point: Point) -> bool:
        return self.form.template.if_defined(self._values(point)) is not None

    def _values(self, point: Point) -> dict[str, Fraction]:
        return dict(zip(self.names, point))

    def _place(self, point: Point) -> str:
        return "near " + ", ".join(f"{name} = {exact.to_decimal(x, 3)}" for name, x in zip(self.names, point))
