"""The check of formulas in one parameter.

It finds every real root of each probability and slack on a piece, and tests the sign between them. A
formula that holds inside a piece holds at its ends by continuity, unless the game is undefined there.
"""

from itertools import pairwise

from matrixgames.checks.formulas import reading
from matrixgames.checks.formulas.claims import Claim, Piece
from matrixgames.checks.formulas.conditions import payoffs_throughout
from matrixgames.core import exact
from matrixgames.core.algebra.intervals import Interval, Uncovered
from matrixgames.core.errors import CheckError
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Stretches, stretches
from matrixgames.runtime import progress


def check_pieces(form: ParametricForm, claim: Claim) -> None:
    ((name, ends),) = claim.over.items()
    span = Interval(*ends)
    games = stretches(form, name, span)
    if list(claim.undefined_at) != games.poles:
        raise CheckError("the points at which the game is undefined are not those listed")
    for number, piece in enumerate(claim.pieces, 1):
        progress.report(f"checking piece {number:,} of {len(claim.pieces):,}")
        try:
            _check_piece(form, games, piece, name, span)
        except CheckError as error:
            raise CheckError(f"piece {number}: {error}") from None
    _check_cover(claim.pieces, span, games.constant_sum)


def _check_piece(form: ParametricForm, games: Stretches, piece: Piece, name: str, span: Interval) -> None:
    if not span.start <= piece.start < piece.end <= span.end:
        raise CheckError("its ends are not in order inside the range")
    if any(piece.start < pole < piece.end for pole in games.poles):
        raise CheckError("the game is undefined at a point inside it")
    if (piece.value is not None) != games.constant_sum:
        raise CheckError("a game has a value if it is constant-sum, and else has none")
    mixes = reading.mixes(form, piece, [name])
    for stretch, game in games.parts:
        if part := stretch.meet(Interval(piece.start, piece.end)):
            try:
                reading.require_payoffs(piece, payoffs_throughout(game, mixes, part), [name])
            except Uncovered as gap:
                raise CheckError(
                    f"not an equilibrium at {name} = {exact.to_decimal(gap.point, 12)}"
                ) from None


def _check_cover(pieces: tuple[Piece, ...], span: Interval, constant_sum: bool) -> None:
    """Every game has an equilibrium, so even branches that overlap leave no gap."""
    if constant_sum and any(first.end != second.start for first, second in pairwise(pieces)):
        raise CheckError("the pieces do not meet end to end")
    reached = span.start
    for piece in sorted(pieces, key=lambda piece: piece.start):
        if piece.start <= reached:
            reached = max(reached, piece.end)
    if reached != span.end:
        raise CheckError("the pieces do not cover the range")
