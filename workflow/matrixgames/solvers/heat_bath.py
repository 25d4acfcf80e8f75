"""The annealer's compiled loop. Its counters fill all 64 bits and its generator wraps, so both are uint64."""

import numpy as np

from matrixgames.runtime.compiled import kernel

_ONE, _COUNTER = np.uint64(1), np.uint64(15)
_LOWEST_BITS = np.uint64(0x1111111111111111)  # of each counter
# Knuth's congruential generator.
_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)


@kernel
def anneal(
    generators: np.ndarray,
    colours: np.ndarray,
    seen: np.ndarray,
    odds: np.ndarray,
    sweeps: int,
    state: np.uint64,
) -> None:
    """Heat-bath steps: a vertex takes a colour with `odds[stage, neighbours that would otherwise lack it]`.

    `seen[v]` counts each colour around v in four bits, so one pass over the neighbours weighs all colours.
    That holds up to n = 15; at n = 16 the construction is perfect and nothing is annealed.
    """
    n = len(generators)
    for stage in range(len(odds)):
        for step in range(sweeps * len(colours)):
            vertex = step & len(colours) - 1
            old = _ONE << 4 * colours[vertex]
            lacking = np.uint64(0)
            for index in range(n):
                others = seen[vertex ^ generators[index]] - old
                others |= others >> 2
                lacking += ~(others | others >> 1) & _LOWEST_BITS
            total = 0.0
            for colour in range(n):
                total += odds[stage, lacking >> 4 * colour & _COUNTER]
            state = state * _MULTIPLIER + _INCREMENT
            staying = odds[stage, lacking >> 4 * colours[vertex] & _COUNTER]
            draw = (state >> 11) / 2**53 * total - staying
            if draw < 0:
                continue
            for colour in range(n):
                if colour != colours[vertex]:
                    draw -= odds[stage, lacking >> 4 * colour & _COUNTER]
                    if draw < 0:
                        colours[vertex] = colour
                        break
            change = (_ONE << 4 * colours[vertex]) - old
            for index in range(n):
                seen[vertex ^ generators[index]] += change
