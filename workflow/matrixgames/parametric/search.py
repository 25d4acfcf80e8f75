"""From a template and its parameters' ranges to formulas that are not yet believed."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import product

from matrixgames.checks.claims import Box, Claim
from matrixgames.core.errors import CheckError
from matrixgames.core.polynomials import Point
from matrixgames.core.roots import Interval, Uncovered
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import stretches
from matrixgames.parametric.branches import branches
from matrixgames.parametric.pieces import pieces
from matrixgames.parametric.regions import regions

# For two, three or more parameters: into how many steps the grid cuts each range.
STEPS = {2: 20, 3: 8, 4: 4, 5: 2, 6: 2}
MOST_PARAMETERS = 10


def search(form: ParametricForm, box: Box, points: Iterable[Point] = ()) -> Claim:
    """Find the pieces, branches or regions. With several parameters, `points` are added to an even grid."""
    if len(box) > 1:
        return regions(form, box, list(dict.fromkeys([*even_grid(box), *points])))
    ((name, ends),) = box.items()
    games = stretches(form, name, Interval(*ends))
    if games.constant_sum:
        try:
            found = pieces(form, name, games)
        except Uncovered as gap:
            raise CheckError(f"no formula was found around {name} = {gap.point}") from None
    else:
        found = branches(form, name, Interval(*ends))
    return Claim(over=box, pieces=tuple(found), undefined_at=tuple(games.poles))


def even_grid(box: Box) -> list[Point]:
    steps = STEPS.get(len(box), 1)
    axes = ([low + (high - low) * Fraction(k, steps) for k in range(steps + 1)] for low, high in box.values())
    return list(product(*axes))
