"""The pieces of a constant-sum game in one parameter.

Solve the game at a point that is not yet covered, continue the solution to formulas, and find the nearest
roots at which a probability or a slack turns negative. Repeat until the range is covered.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise, takewhile

import numpy as np
from flint import fmpq_mat

from matrixgames.checks.claims import Piece, Writer
from matrixgames.checks.formulas import extent, payoffs_throughout
from matrixgames.core import exact
from matrixgames.core.roots import Interval, Uncovered, between, cover
from matrixgames.games.choices import in_order
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mix, Mixes, PiecewiseGame, SymbolicGame
from matrixgames.parametric.continuation import continued, pure_at
from matrixgames.parametric.thresholds import PieceDraft, merged, why_piece_starts
from matrixgames.runtime import progress
from matrixgames.solvers.zero_sum import optimum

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
