"""Every branch of extreme equilibria of a general-sum game in one parameter.

A branch is a pair of complementary vertices, on an interval on which both are feasible. The vertices are
sought in the game's normal form, and a tree's are then turned into behaviour strategies.
"""

from collections.abc import Iterator
from dataclasses import replace

from matrixgames.checks.claims import Piece, Writer
from matrixgames.checks.formulas import conditions
from matrixgames.core import limits
from matrixgames.core.errors import at
from matrixgames.core.exact import from_flint
from matrixgames.core.roots import Interval, between, bounds, nonnegative, split
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import SymbolicGame, piecewise
from matrixgames.parametric.continuation import from_normal_form
from matrixgames.parametric.supports import complementary_vertices, count_bases
from matrixgames.parametric.thresholds import PieceDraft, merged, why_branch_starts

MOST_BASES = 200_000  # enough for 10 x 10


def branches(form: ParametricForm, name: str, span: Interval) -> list[Piece]:
    """List the branches, in the order of their ends."""
    with at("the branches of a general-sum game are sought in its normal form"):
        m, n = (form.normal.size(player) - 1 for player in (0, 1))
        limits.require(f"pairs of supports in its {m} x {n} strategies", count_bases(form.normal), MOST_BASES)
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
