"""The search for formulas: from a template and its parameters' ranges to a claim that is not yet checked.

| | one parameter | several |
|---|---|---|
| constant-sum | `pieces` | solves on a grid and between the boundaries, below |
| general-sum | `branches` | `every_region`, and past its limits the same solves |
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise, takewhile

import numpy as np
from flint import fmpq_mat

from matrixgames.checks.claims import Box, Claim, Evidence, Piece, Region, Writer
from matrixgames.checks.formulas import extent, payoffs_throughout
from matrixgames.core import exact
from matrixgames.core.errors import CheckError, at
from matrixgames.core.limits import evenly
from matrixgames.core.notation import write_inequality
from matrixgames.core.polynomials import Point, Sample
from matrixgames.core.roots import Interval, Uncovered, between, cover
from matrixgames.games.choices import Profile, in_order
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mix, Mixes, PiecewiseGame, SymbolicGame, piecewise, symbolic
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.parametric import enumeration
from matrixgames.parametric.cells import visit_cells
from matrixgames.parametric.continuation import PieceDraft, continued, merged, pure_at, why_piece_starts
from matrixgames.parametric.enumeration import RegionDraft, branches, draft_around
from matrixgames.parametric.implications import Prover
from matrixgames.runtime import progress
from matrixgames.solvers.bimatrix.enumeration import extreme_equilibria
from matrixgames.solvers.zero_sum import optimum

# The pieces of a constant-sum game in one parameter.
#
# Solve the game at a point that is not yet covered, continue the solution to formulas, and find the nearest
# roots at which a probability or a slack turns negative. Repeat until the range is covered.

LOOK_AHEAD = 6  # how many pieces offer their strategies to the first of them


def pieces(form: ParametricForm, name: str, game: PiecewiseGame) -> list[Piece]:
    """Cover the parameter's range with pieces, each with the value and a pair of optimal strategies."""
    covers = (cover(interval, partial(_draft, local_game, name)) for interval, local_game in game.parts)
    drafts = [draft for parts in covers for _, draft in parts]
    for player in (0, 1):
        drafts = _with_fewest_switches(drafts, player)
    drafts = merged(drafts, game.poles)
    drafts[1:] = [replace(new, changes=why_piece_starts(game, old, new)) for old, new in pairwise(drafts)]
    writer = Writer(form, (name,), constant_sum=True)
    return [draft.written(writer) for draft in drafts]


def _draft(game: SymbolicGame, name: str, x: Fraction, gap: Interval) -> tuple[Interval, PieceDraft] | None:
    progress.report(f"finding the piece at {name} = {exact.to_decimal(x)}")
    mixes = continued(game, optimum.solve(_in_numbers(game, name, x)).profiles[0], (x,))
    if (reach := extent(game, mixes, x, gap)) is None:
        return None
    interval, required = reach
    # Vertices are the only solution if no strategy is both out of use and a best response.
    zeros = sum(not polynomial for polynomial in required.nonnegative)
    is_unique = game.form.is_matrix and zeros == sum(map(len, mixes))
    return interval, PieceDraft(interval, game, mixes, required.payoffs, is_unique)


def _in_numbers(game: SymbolicGame, name: str, x: Fraction) -> ExplicitGame:
    """Make a game with the same solutions as that at the point. A matrix's polynomials are the quick way."""
    if not game.form.is_matrix:
        return game.form.at({name: x})
    table = fmpq_mat(game.payoffs_at(0, (x,), range(1, game.form.size(1)))[1:])
    whole = [list(map(int, row)) for row in table.numer_denom()[0].tolist()]
    return MatrixGame(Payoffs.of_integers(np.array(whole, dtype=object)))


def _with_fewest_switches(drafts: Sequence[PieceDraft], player: int) -> list[PieceDraft]:
    """Where several strategies are optimal, keep to the one that lasts longest, and then to the simplest."""
    done: list[PieceDraft] = []
    while rest := drafts[len(done) :]:
        runs = {mix: list(_while_optimal(rest, player, mix)) for mix in _candidates(rest, player)}
        done += runs[min(runs, key=lambda mix: (-len(runs[mix]), _complexity(mix)))]
    return done


def _candidates(drafts: Sequence[PieceDraft], player: int) -> list[Mix]:
    """List the strategies of the next pieces with the same value, and the pure ones at their ends."""
    mixes = []
    for draft in takewhile(lambda draft: draft.payoffs == drafts[0].payoffs, drafts[:LOOK_AHEAD]):
        mix, ends = draft.mixes[player], (end for end in draft.interval if isinstance(end, Fraction))
        mixes += [mix, *filter(None, (pure_at(mix, (end,)) for end in ends))]
    return list(dict.fromkeys(mixes))


def _while_optimal(drafts: Sequence[PieceDraft], player: int, mix: Mix) -> Iterator[PieceDraft]:
    """Yield the first pieces with this strategy put in, for as long as it is optimal."""
    for draft in drafts:
        mixes = in_order(player, mix, draft.mixes[1 - player])
        if mixes != draft.mixes and not _is_equilibrium(draft, mixes):
            return
        yield replace(draft, mixes=mixes)


def _is_equilibrium(draft: PieceDraft, mixes: Mixes) -> bool:
    if draft.is_unique or not extent(draft.game, mixes, between(*draft.interval), draft.interval):
        return False
    try:
        payoffs_throughout(draft.game, mixes, draft.interval)
    except Uncovered:
        return False
    return True


def _complexity(mix: Mix) -> tuple[int, int]:
    return sum(p.degree for p in mix), sum(map(bool, mix))


# The choice of method, and the regions in several parameters.

MOST_PARAMETERS = 10
WITNESSES = 1_000  # points that may show, with no search for a proof, that a condition is needed


def search(form: ParametricForm, box: Box, points: Iterable[Point] = ()) -> Claim:
    """Find the pieces, branches or regions. With several parameters, `points` are added to an even grid."""
    if len(box) > 1:
        return _RegionSearch(form, box, list(dict.fromkeys([*enumeration.even_grid(box), *points]))).run()
    ((name, ends),) = box.items()
    game = piecewise(form, name, Interval(*ends))
    try:
        parts = pieces(form, name, game) if game.constant_sum else branches(form, name, game.span)
    except Uncovered as gap:
        raise CheckError(f"no formula was found around {name} = {gap.point}") from None
    return Claim(over=box, pieces=tuple(parts), undefined_at=tuple(game.poles))


class _RegionSearch:
    """It solves the game beside each point of a grid, and continues each equilibrium to a region.

    The regions' boundaries cut the box into cells. The game is then solved in each cell, until that brings
    no new boundary. In a constant-sum game the regions then cover the box. A general-sum game may still have
    more equilibria inside a cell, so there the solves are needed only if not all supports could be tried.
    """

    def __init__(self, form: ParametricForm, box: Box, grid: Sequence[Point]) -> None:
        self.form, self.box, self.names = form, box, tuple(box)
        self.grid = list(map(Sample, grid))
        self.cells: list[Sample] = []
        self.prover, self.witnesses = Prover(box), evenly(self.grid, WITNESSES)
        self.draws = random.Random(0)
        games, has_all_games = enumeration.local_games(form, box, grid)
        self.constant_sum = bool(games) and all(game.constant_sum for game in games.values())
        drafts, has_all_supports = (
            ([], False) if self.constant_sum else enumeration.every_region(form, box, games)
        )
        self.drafts = list(map(self._reduced, drafts))
        self.is_complete = has_all_games and has_all_supports

    def run(self) -> Claim:
        undefined = []
        for count, sample in enumerate(self.grid):
            progress.report(f"{count:,} of {len(self.grid):,} points lie in {len(self.drafts):,} regions")
            if not self._covers(sample) and not self._is_defined(sample):
                undefined.append(dict(zip(self.names, sample.point)))
            elif not self.is_complete and not (self.constant_sum and self._covers(sample)):
                self._solve_beside(sample)
        if undefined and not self.drafts:
            with at(enumeration.near(self.box, tuple(undefined[0].values()))):
                self.form.template.at(undefined[0])  # raises the reason
        if not self.is_complete:
            self.is_complete = self._solve_in_cells() and self.constant_sum
        # Last, since a later point may find a region that reaches this one.
        for sample in self.grid:
            if not self._covers(sample):
                self._solve_at(sample, isolated=True)
        kept = _without_redundant(self.drafts, self.grid + self.cells) if self.constant_sum else self.drafts
        written = self._written(kept)
        return Claim(over=self.box, regions=written, undefined_at=tuple(undefined), complete=self.is_complete)

    def _solve_in_cells(self) -> bool:
        """Return whether every cell lies in a region."""

        def visit(sample: Sample) -> bool:
            progress.report(f"{len(self.cells):,} cells lie in {len(self.drafts):,} regions")
            self.cells.append(sample)
            is_settled = self.constant_sum and self._covers(sample)
            if not is_settled and not self._solve_at(sample) and self._is_defined(sample):
                self._solve_beside(sample)
            return self._covers(sample)

        return visit_cells(
            tuple(self.box.values()),
            lambda: enumeration.boundaries(self.drafts),
            visit,
            centres=lambda: [draft.point for draft in self.drafts],
        )

    def _solve_beside(self, sample: Sample) -> None:
        for point in enumeration.points_beside(sample.point, self.box, self.draws):
            if self._solve_at(Sample(point)) and self._covers(sample):
                return

    def _solve_at(self, sample: Sample, isolated: bool = False) -> bool:
        """Add the regions of the equilibria at a point. Return False if it is on a boundary, or undefined."""
        point, equilibria = sample.point, self._equilibria(sample.point)
        holding = (draft.mixed for draft in self.drafts if draft.contains(sample))
        known = {tuple(tuple(p.at(point) for p in mix) for mix in mixes) for mixes in holding}
        if not (profiles := [profile for profile in equilibria if profile not in known]):
            return bool(equilibria)
        with at(enumeration.near(self.box, point)):
            game = symbolic(self.form, self.names, point, isolated)
        if not self.constant_sum:
            normal = game if self.form.is_matrix else symbolic(self.form.normal, self.names, point, isolated)
            formulas = (continued(normal, profile, point) for profile in profiles)
            drafts = [draft_around(game, mixes, point, isolated, normal=True) for mixes in formulas]
        elif game.constant_sum:
            draft = draft_around(game, continued(game, profiles[0], point), point, isolated)
            drafts = [_simplest(game, draft, self.grid) if draft and not isolated else draft]
        else:
            return False
        self.drafts += map(self._reduced, filter(None, drafts))
        return all(drafts)

    def _equilibria(self, point: Point) -> Sequence[Profile]:
        if (game := self.form.template.if_defined(dict(zip(self.names, point)))) is None:
            return []
        if not self.constant_sum:
            return extreme_equilibria(normal_form(game)).profiles
        game = normal_form(game) if self.form.is_matrix else game
        return [] if game.total is None else optimum.solve(game).profiles

    def _covers(self, sample: Sample) -> bool:
        return any(draft.contains(sample) for draft in reversed(self.drafts))

    def _is_defined(self, sample: Sample) -> bool:
        return self.form.template.if_defined(dict(zip(self.names, sample.point))) is not None

    def _reduced(self, draft: RegionDraft) -> RegionDraft:
        """Drop the inequalities that follow from the others."""
        kept, implied = self.prover.essential(draft.inequalities, self.witnesses)
        return replace(draft, inequalities=kept, implied=implied)

    def _written(self, drafts: Sequence[RegionDraft]) -> tuple[Region, ...]:
        writer = Writer(self.form, self.names, self.constant_sum)
        distinct: dict[object, Region] = {}
        for draft in drafts:
            point = dict(zip(self.names, map(exact.to_text, draft.point)))
            region = Region(
                conditions=tuple(write_inequality(condition, self.names) for condition in draft.inequalities),
                evidence=Evidence(point=point, isolated=draft.isolated, implied=draft.implied),
                **vars(writer.profile(draft.mixes, draft.payoffs, draft.point)),
            )
            distinct.setdefault((draft.mixes, frozenset(region.conditions)), region)
        return tuple(distinct.values())


def _simplest(game: SymbolicGame, draft: RegionDraft, samples: Sequence[Sample]) -> RegionDraft:
    """In a constant-sum game, a strategy that is pure at an edge may be optimal on the whole region."""
    inside = list(filter(draft.contains, samples))
    for player, mix in enumerate(draft.mixes):
        for pure in dict.fromkeys(filter(None, (pure_at(mix, sample.point) for sample in inside))):
            mixes = in_order(player, pure, draft.mixes[1 - player])
            simpler = None if pure == mix else draft_around(game, mixes, draft.point)
            if simpler and all(map(simpler.contains, inside)):
                draft = simpler
                break
    return draft


def _without_redundant(drafts: Sequence[RegionDraft], samples: Sequence[Sample]) -> list[RegionDraft]:
    """In a constant-sum game, leave out each region whose samples all lie in others with the same value."""
    inside = {draft: list(filter(draft.contains, [Sample(draft.point), *samples])) for draft in drafts}
    for draft in sorted(inside, key=lambda draft: len(inside[draft])):
        rivals = [rival for rival in inside if rival is not draft and rival.payoffs == draft.payoffs]
        if all(any(rival.contains(sample) for rival in rivals) for sample in inside[draft]):
            del inside[draft]
    return list(inside)
