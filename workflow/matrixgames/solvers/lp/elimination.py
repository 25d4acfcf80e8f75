"""Exact Gaussian elimination for sparse systems, such as the bases of a sequence-form program."""

import heapq
from collections import defaultdict
from collections.abc import Sequence

from flint import fmpq


def solve(equations: list[dict[int, fmpq | int]], constants: Sequence[fmpq | int]) -> list[fmpq]:
    """Solve a square system, consuming `equations`. Raises ZeroDivisionError if it is singular."""
    right = [fmpq(entry) for entry in constants]
    uses = defaultdict(set)
    for index, equation in enumerate(equations):
        for unknown in equation:
            uses[unknown].add(index)
    # Shortest equation first, on its rarest unknown: that keeps the fill-in small.
    queue = sorted((len(equation), index) for index, equation in enumerate(equations))
    pivots: dict[int, int] = {}
    while queue:
        length, index = heapq.heappop(queue)
        equation = equations[index]
        if index in pivots or length != len(equation):
            continue
        if not equation:
            raise ZeroDivisionError("the system is singular")
        pivot = pivots[index] = min(equation, key=lambda unknown: len(uses[unknown]))
        for unknown in equation:
            uses[unknown].discard(index)
        for target in uses.pop(pivot):
            other = equations[target]
            factor = fmpq(other.pop(pivot)) / equation[pivot]
            right[target] -= factor * right[index]
            for unknown, entry in equation.items():
                if unknown == pivot:
                    continue
                if updated := other.get(unknown, 0) - factor * entry:
                    other[unknown] = updated
                    uses[unknown].add(target)
                else:
                    del other[unknown]
                    uses[unknown].discard(target)
            heapq.heappush(queue, (len(other), target))
    solution = [fmpq(0)] * len(equations)
    for index, pivot in reversed(pivots.items()):
        known = sum(entry * solution[unknown] for unknown, entry in equations[index].items())
        solution[pivot] = (right[index] - known) / equations[index][pivot]
    return solution
