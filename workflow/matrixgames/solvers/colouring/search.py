"""A colouring of the n-cube by either method. How good it is, the check decides."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from matrixgames.checks.colouring import bound, half_cube
from matrixgames.games.square import score
from matrixgames.solvers.colouring import annealing


@dataclass(frozen=True)
class Attempt:
    colouring: tuple[int, ...]
    solver_bound: float | None = None  # what HiGHS claims, which proves nothing


def prove(n: int, steps: int, seed: int, progress: Callable[[str], None]) -> Attempt:
    """Anneal towards the bound by class sizes, then search the packings if a gap remains."""
    colours = annealing.search(n, bound.by_class_sizes(n), steps, seed, progress).lifted()
    while True:
        colouring = half_cube.doubled(colours)
        _, better = bound.examine(n, score(colouring, n))
        if better is None:
            return Attempt(colouring)
        colours = better


def integer_program(n: int, seconds: float) -> Attempt:
    """The best colouring that HiGHS finds in time; if it finds none, the colours in turn."""
    from matrixgames.solvers.colouring import models
    from matrixgames.solvers.lp import highs

    model = models.slides(n)
    found, claimed = highs.solve_integer(model, seconds)
    vertices = range(1 << n)
    if found:
        colouring = tuple(max(range(n), key=lambda j: model.p[i, j].value) for i in vertices)
    else:
        colouring = tuple(vertex % n for vertex in vertices)
    is_a_bound = claimed is not None and math.isfinite(claimed)
    return Attempt(colouring, solver_bound=claimed if is_a_bound else None)
