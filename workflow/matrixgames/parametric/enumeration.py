"""Every extreme equilibrium of a general-sum game in parameters, by trying every pair of supports.

`branches` lists them for one parameter, and `every_region` for several.
"""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from itertools import combinations, product

from matrixgames.checks.claims import Box, Implication, Piece, Writer
from matrixgames.checks.formulas import Payoffs, conditions, region_around
from matrixgames.core import exact, limits
from matrixgames.core.errors import at
from matrixgames.core.exact import from_flint
from matrixgames.core.limits import evenly
from matrixgames.core.polynomials import Inequality, Point, Polynomial, Quotient, Sample
from matrixgames.core.roots import Interval, between, bounds, nonnegative, split
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mix, Mixes, SymbolicGame, piecewise, symbolic
from matrixgames.parametric.cells import Ranges, possible_signs, visit_cells
from matrixgames.parametric.continuation import PieceDraft, from_normal_form, merged, why_branch_starts
from matrixgames.runtime import progress

# Support enumeration for a general-sum game whose payoffs are polynomials.
#
# An extreme equilibrium is a pair of vertices of the players' best-response polytopes, in which each plays
# only best responses to the other. A vertex has a basis: k of the player's strategies, and k responses that
# they make tie. By Cramer's rule, each of its probabilities and slacks is a minor of the opponent's payoffs,
# bordered with ones, over the sum of the probabilities' minors. So it is feasible where all of these minors
# have one sign. Every basis is tried, so none is missed, however small the set on which it is feasible.

# By the number of parameters: into how many steps each range is cut, to dismiss most bases by their signs.
STEPS = {1: 16, 2: 6, 3: 3}
Indices = tuple[int, ...]


@dataclass(frozen=True)
class Vertex:
    """A strategy in formulas that is a vertex of the player's polytope wherever its minors have one sign."""

    mix: Mix
    support: frozenset[int]
    best_responses: frozenset[int]  # the opponent's
    minors: list[Polynomial] = field(compare=False)
    boxes: int = field(compare=False)  # in which it may be feasible, as a mask of `possible_signs`


def count_bases(form: ParametricForm) -> int:
    """Count a player's bases in an m x n matrix game, which are the pairs of supports of equal size."""
    m, n = form.size(0) - 1, form.size(1) - 1
    return math.comb(m + n, m) - 1


def complementary_vertices(game: SymbolicGame, ranges: Ranges) -> Iterator[tuple[Vertex, Vertex]]:
    """Yield each pair that is an extreme equilibrium somewhere in the ranges, and some that never are."""
    by_labels = defaultdict(list)
    for column in _Polytope(game, 1, ranges).vertices():
        by_labels[column.support, column.best_responses].append(column)
    for row in _Polytope(game, 0, ranges).vertices():
        for (support, best_responses), columns in by_labels.items():
            if support <= row.best_responses and row.support <= best_responses:
                yield from ((row, column) for column in columns if row.boxes & column.boxes)


class _Polytope:
    """One player's best-response polytope. Bases share their minors, so each is computed once."""

    def __init__(self, game: SymbolicGame, player: int, ranges: Ranges) -> None:
        self.ring, self.name, self.ranges = game.ring, game.form.players[player], ranges
        self.m, self.n = game.form.size(player) - 1, game.form.size(1 - player) - 1
        self.payoffs = [[row[i + 1] for row in game.payoffs[1 - player][1:]] for i in range(self.m)]
        self.minor, self.signs = cache(self._minor), cache(self._signs)

    def vertices(self) -> list[Vertex]:
        distinct: dict[Vertex, None] = {}
        for k in range(1, min(self.m, self.n) + 1):
            for support in combinations(range(self.m), k):
                progress.report(f"trying the mixes of {k} of {self.name}'s strategies")
                for ties in combinations(range(self.n), k):
                    if vertex := self._vertex(support, ties):
                        distinct[vertex] = None
        return list(distinct)

    def _vertex(self, support: Indices, ties: Indices) -> Vertex | None:
        """Make the basis's vertex, unless the signs of its minors show that it is never feasible."""
        positive = negative = -1  # the boxes in which all minors so far may be positive, or all negative
        for rows, columns, sign in self._signed_minors(support, ties):
            may_be_positive, may_be_negative = self.signs(rows, columns)[::sign]
            positive, negative = positive & may_be_positive, negative & may_be_negative
            if not positive | negative:
                return None
        minors = [
            sign * self.minor(rows, columns) for rows, columns, sign in self._signed_minors(support, ties)
        ]
        weights = dict(zip(support, minors))
        slacks = dict(zip((j for j in range(self.n) if j not in ties), minors[len(support) :]))
        if not (total := sum(weights.values())):
            return None
        return Vertex(
            mix=tuple(Quotient.of(weights.get(i, 0 * total), total) for i in range(self.m)),
            support=frozenset(i for i in support if weights[i]),
            best_responses=frozenset(j for j in range(self.n) if not slacks.get(j)),
            minors=minors,
            boxes=positive | negative,
        )

    def _signed_minors(self, support: Indices, ties: Indices) -> Iterator[tuple[Indices, Indices, int]]:
        """Yield the weights and then the slacks, each as a minor's rows and columns and its sign."""
        for k in range(len(support)):
            yield _without(support, k), ties, (-1) ** (k + len(support))
        for j in range(self.n):
            if j not in ties:
                yield support, tuple(sorted((*ties, j))), -((-1) ** sum(tie > j for tie in ties))

    def _minor(self, rows: Indices, columns: Indices) -> Polynomial:
        """Compute the determinant of these payoffs over a row of ones, by Laplace's expansion."""
        total = self.ring.constant(0 if rows else 1)
        for k, column in enumerate(columns if rows else ()):
            term = self.payoffs[rows[0]][column] * self.minor(rows[1:], _without(columns, k))
            total = total - term if k % 2 else total + term
        return total

    def _signs(self, rows: Indices, columns: Indices) -> tuple[int, int]:
        return possible_signs(self.minor(rows, columns), self.ranges, STEPS.get(len(self.ranges), 1))


def _without(indices: Indices, k: int) -> Indices:
    return indices[:k] + indices[k + 1 :]


# Every branch of extreme equilibria of a general-sum game in one parameter.
#
# A branch is a pair of complementary vertices, on an interval on which both are feasible. The vertices are
# sought in the game's normal form, and a tree's are then turned into behaviour strategies.

MOST_BASES_FOR_BRANCHES = 200_000  # enough for 10 x 10


def branches(form: ParametricForm, name: str, span: Interval) -> list[Piece]:
    """List the branches, in the order of their ends."""
    with at("the branches of a general-sum game are sought in its normal form"):
        m, n = (form.normal.size(player) - 1 for player in (0, 1))
        limits.require(
            f"pairs of supports in its {m} x {n} strategies",
            count_bases(form.normal),
            MOST_BASES_FOR_BRANCHES,
        )
    game = piecewise(form.normal, name, span)
    drafts = [
        replace(draft, mixes=from_normal_form(form, draft.mixes), changes=why_branch_starts(game, draft))
        for interval, local_game in game.parts
        for draft in _drafts(local_game, interval)
    ]
    drafts = merged(drafts, game.poles)
    drafts.sort(key=lambda draft: (*draft.interval, [not p for mix in draft.mixes for p in mix]))
    writer = Writer(form, (name,), constant_sum=False)
    return [draft.written(writer) for draft in drafts]


def _drafts(game: SymbolicGame, within: Interval) -> Iterator[PieceDraft]:
    ends = from_flint(bounds(within.start)[0]), from_flint(bounds(within.end)[1])
    for row, column in complementary_vertices(game, (ends,)):
        mixes = row.mix, column.mix
        # The conditions depend on the denominators' signs, so each side of a root has its own.
        for side in split(within, [p.bottom for mix in mixes for p in mix]):
            if required := conditions(game, mixes, (between(*side),)):
                for interval in nonnegative(required.nonnegative, side):
                    yield PieceDraft(interval, game, mixes, required.payoffs)


# Every region of extreme equilibria of a general-sum game in several parameters.
#
# Each pair of complementary vertices is an equilibrium where its minors have the right signs. A point of each
# cell of those minors shows whether there is such a place, and gives its inequalities. No game is solved.

MOST_BASES_FOR_REGIONS = 13_000  # enough for 8 x 8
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
    if count_bases(form.normal) > MOST_BASES_FOR_REGIONS:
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
