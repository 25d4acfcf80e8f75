"""A colouring of the n-cube by either method. How good it is, the check decides."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from matrixgames.checks import find_the_square, half_cube
from matrixgames.games.square import score

# Find good colourings by annealing on quotients of the half cube.
#
# A linear map from the half cube onto k bits sends its n generators to n words. A colouring of the 2^k
# words, in which v sees v + g for each generator g, lifts to one of the half cube with the same average.
# The search tries many small quotients briefly, then lifts the best, a bit at a time, and refines them.

POOL = 16
# Shares of a run's first temperature. Order sets in while it is still warm, so most stages are spent there.
COOLING = np.r_[np.linspace(1, 0.68, 26), np.linspace(0.6, 0.15, 6)]


@dataclass(frozen=True)
class Quotient:
    generators: np.ndarray  # the first is 0, and the next k are the unit vectors
    colours: np.ndarray
    score: int  # of the lift to the half cube

    @property
    def bits(self) -> int:
        return len(self.colours).bit_length() - 1

    def lifted(self) -> np.ndarray:
        images = np.zeros(1, dtype=np.int64)
        for generator in self.generators[1:]:
            images = np.concatenate([images, images ^ generator])
        return self.colours[images]


def anneal_quotients(n: int, target: int, steps: int, seed: int, progress: Callable[[str], None]) -> Quotient:
    """Return the best colouring found in about so many steps, or the first to reach `target`."""
    random = np.random.default_rng([seed, n])
    least = (n - 1).bit_length()
    pool = [_annealed(_distinct_generators(n, least), np.arange(1 << least) % n, 0, 0, random)]
    spent = reported = 0
    while spent < steps and pool[0].score < target:
        if random.random() < (0.9 if 2 * spent < steps else 0.4):
            bits = min(least + int(random.integers(2, 6)), n - 1)
            generators, colours = _random_generators(n, bits, random), random.integers(n, size=1 << bits)
            heat = random.uniform(0.42, 0.6)
        else:
            generators, colours = _refinement(pool[random.integers(len(pool))], random)
            heat = random.uniform(0.2, 0.55)
        sweeps = min(int(10 ** random.uniform(2, 3.3)), steps // (50 * len(colours))) + len(COOLING)
        result = _annealed(generators, colours, sweeps, heat, random)
        spent += sweeps * len(colours)
        # The newest entry for each score and size keeps the pool varied, and lets it drift along ties.
        newest = {(-entry.score, entry.bits): entry for entry in [*pool, result]}
        pool = [newest[key] for key in sorted(newest)[:POOL]]
        if 10 * spent // steps > reported:
            reported = 10 * spent // steps
            progress(f"n = {n}: {min(reported, 10)}0% of the steps, best {2 * pool[0].score:,}")
    return pool[0]


def _distinct_generators(n: int, bits: int) -> np.ndarray:
    """Take the n lightest words. If n is a power of two that is all, and each vertex sees every colour."""
    return np.array(sorted(range(1 << bits), key=int.bit_count)[:n])


def _random_generators(n: int, bits: int, random: np.random.Generator) -> np.ndarray:
    basis = half_cube.generators(bits + 1)
    return np.r_[basis, random.permutation(np.setdiff1d(np.arange(1 << bits), basis))[: n - 1 - bits]]


def _refinement(parent: Quotient, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The parent itself, or the same colouring on a quotient that is one bit finer."""
    generators, bits = parent.generators.copy(), parent.bits
    free = len(generators) - 1 - bits
    if not free or random.random() < 0.3:
        return generators, parent.colours.copy()
    generators[bits + 1 :] = random.permutation(generators[bits + 1 :])
    # Change the basis so that the first free generator is the new unit vector; some others take it too.
    new = generators[bits + 1]
    takers = np.r_[1, random.integers(2, size=free - 1)]
    generators[bits + 1 :] ^= takers * (new ^ 1 << bits)
    return generators, np.r_[parent.colours, parent.colours[np.arange(1 << bits) ^ new]]


def _annealed(
    generators: np.ndarray, colours: np.ndarray, sweeps: int, heat: float, random: np.random.Generator
) -> Quotient:
    n = len(generators)
    neighbours = np.arange(len(colours)) ^ generators[:, None]
    if sweeps:
        from matrixgames.solvers.heat_bath import anneal

        temperatures = heat * COOLING[:, None]
        odds = np.exp(np.arange(n + 1) / temperatures)
        counts = (1 << 4 * colours[neighbours].astype(np.uint64)).sum(axis=0)
        state = np.uint64(random.integers(2**62))
        anneal(generators, colours, counts, odds, sweeps // len(COOLING) + 1, state)
    seen = int(np.bitwise_count(np.bitwise_or.reduce(1 << colours[neighbours])).sum())
    return Quotient(generators, colours, seen * half_cube.vertex_count(n) // len(colours))


@dataclass(frozen=True)
class Attempt:
    colouring: tuple[int, ...]
    solver_bound: float | None = None  # what HiGHS claims, which proves nothing


def prove(n: int, steps: int, seed: int, progress: Callable[[str], None]) -> Attempt:
    """Anneal towards the bound by class sizes, then search the packings if a gap remains."""
    colours = anneal_quotients(n, find_the_square.by_class_sizes(n), steps, seed, progress).lifted()
    while True:
        colouring = half_cube.doubled(colours)
        _, better = find_the_square.examine(n, score(colouring, n))
        if better is None:
            return Attempt(colouring)
        colours = better


def integer_program(n: int, seconds: float) -> Attempt:
    """The best colouring that HiGHS finds in time; if it finds none, the colours in turn."""
    from matrixgames.solvers.lp import highs, models

    model = models.slides(n)
    found, claimed = highs.solve_integer(model, seconds)
    vertices = range(1 << n)
    if found:
        colouring = tuple(max(range(n), key=lambda j: model.p[i, j].value) for i in vertices)
    else:
        colouring = tuple(vertex % n for vertex in vertices)
    is_a_bound = claimed is not None and math.isfinite(claimed)
    return Attempt(colouring, solver_bound=claimed if is_a_bound else None)
