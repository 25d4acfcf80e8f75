"""Every region of extreme equilibria of a general-sum game in several parameters.

Each pair of complementary vertices is an equilibrium where its minors have the right signs. A point of each
cell of those minors shows whether there is such a place, and gives its inequalities. No game is solved.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

from matrixgames.checks.claims import Box, Implication
from matrixgames.checks.formulas import Payoffs, region_around
from matrixgames.core import exact
from matrixgames.core.errors import at
from matrixgames.core.limits import evenly
from matrixgames.core.polynomials import Inequality, Point, Polynomial, Sample
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mixes, SymbolicGame, symbolic
from matrixgames.parametric.cells import Ranges, visit_cells
from matrixgames.parametric.continuation import from_normal_form
from matrixgames.parametric.supports import Vertex, complementary_vertices, count_bases
from matrixgames.runtime import progress

MOST_BASES = 13_000  # enough for 8 x 8
# For two, three or more parameters: into how many steps the grid cuts each range.
GRID_STEPS = {2: 20, 3: 8, 4: 4, 5: 2, 6: 2}
SEEDS = 200  # points of the grid beside which the payoffs' formulas are first looked at
ATTEMPTS = 12  # points beside a grid's point, each nearer than the last


@dataclass(frozen=True, eq=False)
class RegionDraft:
    """An equilibrium in rational functions on a region, before it is written as a `Region`."""

    point: Point  # at which it was found
    isolated: bool  # whether that is its only point
    mixes: Mixes
    inequalities: list[Inequality]
    payoffs: Payoffs
    mixed: Mixes  # the same strategies, in the form in which the game is solved
    implied: list[Implication] = field(default_factory=list)  # proofs of the inequalities that were dropped

    def contains(self, sample: Sample) -> bool:
        return sample.meets_all(self.inequalities)


def draft_around(
    game: SymbolicGame, mixes: Mixes, point: Point, isolated: bool = False, normal: bool = False
) -> RegionDraft | None:
    """Make the region of strategies, if they are an equilibrium all around the point.

    If `normal`, they are mixed strategies of the game's normal form.
    """
    behaviour = from_normal_form(game.form, mixes) if normal else mixes
    region = region_around(game, behaviour, point, isolated)
    return region and RegionDraft(point, isolated, behaviour, *region, mixed=mixes)


def boundaries(drafts: Sequence[RegionDraft]) -> list[Polynomial]:
    """List the polynomials that bound any of the regions."""
    return [inequality.polynomial for draft in drafts for inequality in draft.inequalities]


def even_grid(box: Box) -> list[Point]:
    """List the points of an even grid over the ranges, with their ends."""
    steps = GRID_STEPS.get(len(box), 1)
    axes = ([low + (high - low) * Fraction(k, steps) for k in range(steps + 1)] for low, high in box.values())
    return list(product(*axes))


def points_beside(point: Point, box: Box, draws: random.Random) -> Iterator[Point]:
    """Yield random points ever nearer to this one, since round numbers often lie on a boundary."""
    for attempt in range(ATTEMPTS):
        near = []
        for value, (low, high) in zip(point, box.values()):
            step = (high - low) * Fraction(draws.randrange(100, 1000), 10 ** (6 + attempt))
            step *= draws.choice((-1, 1))
            near.append(value + step if low < value + step < high else value - step)
        yield tuple(near)


def near(box: Box, point: Point) -> str:
    """Name a point as the place of an error."""
    return "near " + ", ".join(f"{name} = {exact.to_decimal(x, 3)}" for name, x in zip(box, point))


def local_games(
    form: ParametricForm, box: Box, grid: Sequence[Point]
) -> tuple[dict[Point, SymbolicGame], bool]:
    """Find the game on each side of each `min`, `max`, `abs` and pole, by a point at which it holds.

    Also say whether that is all of them, which is not known if the game is undefined on a part of the box.
    """
    games: dict[Point, SymbolicGame] = {}

    def visit(sample: Sample) -> bool:
        if any(sample.meets_all(game.domain) for game in games.values()):
            return True
        if form.template.if_defined(dict(zip(box, sample.point))) is None:
            return False
        with at(near(box, sample.point)):
            game = symbolic(form, tuple(box), sample.point)
        if is_inside := sample.meets_all(game.domain):
            games[sample.point] = game
        return is_inside

    def borders() -> list[Polynomial]:
        return [inequality.polynomial for game in games.values() for inequality in game.domain]

    draws = random.Random(0)
    seeds = [visit(Sample(next(points_beside(point, box, draws)))) for point in evenly(grid, SEEDS)]
    return games, visit_cells(tuple(box.values()), borders, visit, lambda: list(games)) and all(seeds)


def every_region(
    form: ParametricForm, box: Box, games: dict[Point, SymbolicGame]
) -> tuple[list[RegionDraft], bool]:
    """Try every pair of supports in each local game. Also say whether that was done within the limits."""
    drafts: list[RegionDraft] = []
    if count_bases(form.normal) > MOST_BASES:
        return drafts, False
    ranges = tuple(box.values())
    for point, game in games.items():
        normal_game = game if form.is_matrix else symbolic(form.normal, tuple(box), point)
        for vertices in complementary_vertices(normal_game, ranges):
            progress.report(f"trying every pair of supports: {len(drafts):,} regions so far")
            if not _add_regions(drafts, game, vertices, ranges):
                return drafts, False
    return drafts, True


def _add_regions(
    drafts: list[RegionDraft], game: SymbolicGame, vertices: tuple[Vertex, Vertex], ranges: Ranges
) -> bool:
    """Add the regions in which both vertices are feasible. Return whether none can be missing."""
    minors, start = [list(map(Inequality, vertex.minors)) for vertex in vertices], len(drafts)

    def visit(sample: Sample) -> bool:
        are_feasible = all(len(set(map(sample.sign, signed)) - {0}) == 1 for signed in minors)
        is_new = not any(draft.contains(sample) for draft in drafts[start:])
        if not (are_feasible and is_new and sample.meets_all(game.domain)):
            return True
        if draft := draft_around(game, (vertices[0].mix, vertices[1].mix), sample.point, normal=True):
            drafts.append(draft)
        return draft is not None

    fixed = [inequality.polynomial for inequality in (*minors[0], *minors[1], *game.domain)]
    return visit_cells(ranges, lambda: fixed + boundaries(drafts[start:]), visit)
