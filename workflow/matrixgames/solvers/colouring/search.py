"""A colouring of the n-cube with the evidence for how good it is, by either method."""

from collections.abc import Callable
from dataclasses import dataclass

from matrixgames.checks.colouring import bound, half_cube
from matrixgames.errors import CheckError
from matrixgames.games.square import score
from matrixgames.solvers.colouring import annealing, models
from matrixgames.solvers.lp import highs


@dataclass(frozen=True)
class Result:
    colouring: tuple[int, ...]
    evidence: bound.Evidence | None = None
    solver_bound: float | None = None  # what HiGHS claims, which proves nothing


def prove(n: int, steps: int, seed: int, progress: Callable[[str], None]) -> Result:
    """Anneal towards the bound by class sizes, then search the packings if a gap remains."""
    target = _size_bound(n)
    colours = annealing.search(n, target, steps, seed, progress).lifted()
    while True:
        colouring = half_cube.doubled(colours)
        evidence, better = bound.examine(n, score(colouring, n))
        if evidence.size_bound != 2 * target:
            raise CheckError(
                f"HiGHS bounds the score by {2 * target}, the exact check by {evidence.size_bound}"
            )
        if better is None:
            return Result(colouring, evidence)
        colours = better


def integer_program(n: int, seconds: float) -> Result:
    model = models.slides(n)
    found, claimed = highs.solve_integer(model, seconds)
    if not found:
        raise CheckError(f"HiGHS found no colouring in {seconds:g} s")
    colouring = tuple(max(range(n), key=lambda j: model.p[i, j].value) for i in range(1 << n))
    return Result(colouring, solver_bound=claimed)


def _size_bound(n: int) -> int:
    bounds = bound.coverage_bounds(n)
    model = models.class_sizes(bounds, n)
    highs.solve_integer(model)
    return sum(covered * round(model.classes[size].value) for size, covered in enumerate(bounds))
