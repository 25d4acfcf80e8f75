"""Points on the curve of a formula in one parameter."""

from fractions import Fraction

from matrixgames.checks.formulas.claims import Piece
from matrixgames.core import exact
from matrixgames.core.algebra import notation
from matrixgames.core.algebra.roots import Root
from matrixgames.parametric.result import Formulas

SAMPLES = 300  # across the range


def curve(found: Formulas, piece: Piece, formula: str) -> tuple[list[float], list[float]]:
    """Return a formula's x and y on a piece. It is evaluated exactly, as in floats its terms may cancel."""
    function, points = notation.read(formula, found.names), _samples(found, piece)
    return list(map(exact.to_float, points)), [exact.to_float(function.at((x,))) for x in points]


def _samples(found: Formulas, piece: Piece) -> list[Fraction]:
    """Spread points from one end of the piece to the other, leaving out a pole."""
    ((low, high),) = found.over.values()
    start, end = (one.approximation(30) if isinstance(one, Root) else one for one in (piece.start, piece.end))
    steps = max(4, int(SAMPLES * (end - start) / (high - low)))
    first = 1 if piece.start in found.undefined_at else 0
    last = steps - 1 if piece.end in found.undefined_at else steps
    return [start + (end - start) * k / steps for k in range(first, last + 1)]
