"""Search for a best colouring of the n-cube in find-the-square. How good it is, the check decides.

`prove` uses simulated annealing on quotients of the half cube of `checks.find_the_square`. A linear map from
the half cube onto k bits sends its n generators to n words. A colouring of the 2^k words, in which v sees
v XOR g for each of those words g, lifts to a colouring of the half cube with the same average score. The
search tries many small quotients briefly. It then lifts the best, one bit at a time, and anneals them again.

`integer_program` gives the slides' own model, `lp.models.find_the_square`, to HiGHS.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from matrixgames.checks import find_the_square
from matrixgames.games.square import score
from matrixgames.runtime.compiled import compiled

POOL = 16  # the number of colourings that are kept for refinement
# Shares of a run's first temperature. Order sets in while it is still warm, so most stages are spent there.
COOLING = np.r_[np.linspace(1, 0.68, 26), np.linspace(0.6, 0.15, 6)]

# The compiled loop packs 16 counters of four bits into a word, and its generator wraps, so both are uint64.
_ONE, _COUNTER = np.uint64(1), np.uint64(0b1111)
_LOWEST_BITS = np.uint64(0x1111111111111111)  # of each counter
_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)  # Knuth's, for MMIX


@dataclass(frozen=True)
class Attempt:
    """A colour for each vertex of the n-cube."""

    colouring: tuple[int, ...]
    solver_bound: float | None = None  # the bound on the score that HiGHS claims, which proves nothing


@dataclass(frozen=True)
class Quotient:
    """A colouring of the words of k bits."""

    generators: np.ndarray  # the images of the half cube's: the first is 0, and the next k the unit vectors
    colours: np.ndarray
    score: int  # of the lift to the half cube

    @property
    def bits(self) -> int:
        return len(self.colours).bit_length() - 1

    def lifted(self) -> np.ndarray:
        """Give each vertex of the half cube the colour of its image, the XOR of its bits' generators."""
        images = np.zeros(1, dtype=np.int64)
        for generator in self.generators[1:]:
            images = np.concatenate([images, images ^ generator])
        return self.colours[images]


def prove(n: int, steps: int, seed: int, progress: Callable[[str], None]) -> Attempt:
    """Anneal towards the bound from class sizes. If a gap remains, take what the check's search finds."""
    colours = anneal_quotients(n, find_the_square.by_class_sizes(n), steps, seed, progress).lifted()
    while True:
        colouring = find_the_square.doubled(colours)
        _, better = find_the_square.examine(n, score(colouring, n))
        if better is None:
            return Attempt(colouring)
        colours = better


def integer_program(n: int, seconds: float) -> Attempt:
    """Return the best colouring that HiGHS finds in time. If it finds none, vertex v gets colour v mod n."""
    from matrixgames.solvers.lp import highs, models

    model = models.find_the_square(n)
    has_solution, claimed_bound = highs.solve_integer(model, seconds)
    if not has_solution:
        return Attempt(tuple(i % n for i in model.vertices), claimed_bound)
    colouring = tuple(max(model.colours, key=lambda j: model.p[i, j].value) for i in model.vertices)
    return Attempt(colouring, claimed_bound)


def anneal_quotients(n: int, target: int, steps: int, seed: int, progress: Callable[[str], None]) -> Quotient:
    """Return the best colouring found in about so many steps, or the first to reach `target`."""
    random = np.random.default_rng([seed, n])
    fewest_bits = (n - 1).bit_length()
    # The n words with fewest bits set. If n is a power of two that is all, and each sees every colour.
    lightest = np.array(sorted(range(1 << fewest_bits), key=int.bit_count)[:n])
    pool = [_scored(lightest, np.arange(1 << fewest_bits) % n)]
    spent = tenths_reported = 0
    while spent < steps and pool[0].score < target:
        if random.random() < (0.9 if 2 * spent < steps else 0.4):  # explore first, and refine later
            bits = min(fewest_bits + int(random.integers(2, 6)), n - 1)
            generators, colours = _random_generators(n, bits, random), random.integers(n, size=1 << bits)
            temperature = random.uniform(0.42, 0.6)
        else:
            generators, colours = _refinement(pool[random.integers(len(pool))], random)
            temperature = random.uniform(0.2, 0.55)
        sweeps = min(int(10 ** random.uniform(2, 3.3)), steps // (50 * len(colours))) + len(COOLING)
        _anneal(generators, colours, sweeps, temperature, random)
        spent += sweeps * len(colours)
        # The newest entry for each score and size keeps the pool varied, and lets it drift along ties.
        newest = {(-entry.score, entry.bits): entry for entry in [*pool, _scored(generators, colours)]}
        pool = [newest[key] for key in sorted(newest)[:POOL]]
        if 10 * spent // steps > tenths_reported:
            tenths_reported = 10 * spent // steps
            progress(f"n = {n}: {min(tenths_reported, 10)}0% of the steps, best {2 * pool[0].score:,}")
    return pool[0]


def _random_generators(n: int, bits: int, random: np.random.Generator) -> np.ndarray:
    basis = find_the_square.generators(bits + 1)
    return np.r_[basis, random.permutation(np.setdiff1d(np.arange(1 << bits), basis))[: n - 1 - bits]]


def _refinement(parent: Quotient, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The parent's generators and colours, or the same colouring on a quotient with one more bit."""
    generators, bits = parent.generators.copy(), parent.bits
    dependent = len(generators) - 1 - bits  # the generators that are neither 0 nor a unit vector
    if not dependent or random.random() < 0.3:
        return generators, parent.colours.copy()
    generators[bits + 1 :] = random.permutation(generators[bits + 1 :])
    # The new unit vector e stands for the first dependent generator g. That one becomes e, and each of the
    # others may also add g XOR e, which the coarser quotient takes for 0. So v XOR e gets v XOR g's colour.
    g, e = generators[bits + 1], 1 << bits
    generators[bits + 1 :] ^= np.r_[1, random.integers(2, size=dependent - 1)] * (g ^ e)
    return generators, np.r_[parent.colours, parent.colours[np.arange(e) ^ g]]


def _colours_around(generators: np.ndarray, colours: np.ndarray) -> np.ndarray:
    """The array whose entry [k, v] is the colour of v XOR generators[k]."""
    return colours[np.arange(len(colours)) ^ generators[:, None]]


def _scored(generators: np.ndarray, colours: np.ndarray) -> Quotient:
    seen = np.bitwise_or.reduce(1 << _colours_around(generators, colours))  # a bit for each colour
    total = int(np.bitwise_count(seen).sum())
    return Quotient(
        generators, colours, total * find_the_square.vertex_count(len(generators)) // len(colours)
    )


def _anneal(
    generators: np.ndarray, colours: np.ndarray, sweeps: int, temperature: float, random: np.random.Generator
) -> None:
    """Anneal the colours in place, from this temperature down, with about so many sweeps of all vertices."""
    odds = np.exp(np.arange(len(generators) + 1) / (temperature * COOLING[:, None]))
    counts = (1 << 4 * _colours_around(generators, colours).astype(np.uint64)).sum(axis=0)
    state = np.uint64(random.integers(2**62))
    compiled(heat_bath)(generators, colours, counts, odds, sweeps // len(COOLING) + 1, state)


def heat_bath(
    generators: np.ndarray,
    colours: np.ndarray,
    counts: np.ndarray,
    odds: np.ndarray,
    sweeps: int,
    state: np.uint64,
) -> None:
    """Recolour each vertex in turn by Gibbs sampling, with so many sweeps at each stage of cooling.

    A colour has the weight `odds[stage, k]`, where k neighbours would see it only at this vertex. Bits 4c to
    4c + 3 of `counts[v]` count the colour c around v, so one pass over the neighbours finds k for every
    colour. That holds up to n = 15. At n = 16 the first colouring is perfect, and nothing is annealed.
    `state` seeds a linear congruential generator.
    """
    n = len(generators)
    for stage in range(len(odds)):
        for step in range(sweeps * len(colours)):
            vertex = step & (len(colours) - 1)  # modulo a power of two
            old = _ONE << (4 * colours[vertex])
            lacking = np.uint64(0)  # k for each colour, packed like the counts
            for index in range(n):
                others = counts[vertex ^ generators[index]] - old
                # OR each counter's four bits into its lowest, and add 1 where that is 0.
                others |= others >> 2
                lacking += ~(others | (others >> 1)) & _LOWEST_BITS
            total = 0.0
            for colour in range(n):
                total += odds[stage, (lacking >> (4 * colour)) & _COUNTER]
            state = state * _MULTIPLIER + _INCREMENT
            # The top 53 bits give a uniform draw. The present colour is tried first, since it usually stays.
            staying = odds[stage, (lacking >> (4 * colours[vertex])) & _COUNTER]
            draw = (state >> 11) / 2**53 * total - staying
            if draw < 0:
                continue
            for colour in range(n):
                if colour != colours[vertex]:
                    draw -= odds[stage, (lacking >> (4 * colour)) & _COUNTER]
                    if draw < 0:
                        colours[vertex] = colour
                        break
            change = (_ONE << (4 * colours[vertex])) - old
            for index in range(n):
                counts[vertex ^ generators[index]] += change
