"""Passes over one player's sequences of moves, which may be compiled.

`decision_points` has a row for each information set: the sequence that leads to it, and the first and the
stop of its own sequences. The deepest sets come first. Sequence 0 is the empty one. A matrix game has one
decision point.
"""

import numpy as np


def sparse_product(
    starts: np.ndarray, columns: np.ndarray, entries: np.ndarray, plan: np.ndarray
) -> np.ndarray:
    """Multiply a matrix in compressed rows by a plan."""
    gains = np.empty(len(starts) - 1)
    for row in range(len(gains)):
        gain = 0.0
        for cell in range(starts[row], starts[row + 1]):
            gain += entries[cell] * plan[columns[cell]]
        gains[row] = gain
    return gains


def roll_back(decision_points: np.ndarray, mix: np.ndarray, values: np.ndarray, regrets: np.ndarray) -> None:
    """Add to each sequence's value what `mix` expects after it, and note each action's regret."""
    for decision in range(len(decision_points)):
        parent, first, stop = (
            decision_points[decision, 0],
            decision_points[decision, 1],
            decision_points[decision, 2],
        )
        expected = 0.0
        for sequence in range(first, stop):
            expected += values[sequence] * mix[sequence]
        for sequence in range(first, stop):
            regrets[sequence - 1] = values[sequence] - expected
        values[parent] += expected


def follow(decision_points: np.ndarray, weights: np.ndarray, mix: np.ndarray, plan: np.ndarray) -> None:
    """Mix each decision point's actions in proportion to their weights, and find each sequence's chance."""
    for decision in range(len(decision_points) - 1, -1, -1):
        parent, first, stop = (
            decision_points[decision, 0],
            decision_points[decision, 1],
            decision_points[decision, 2],
        )
        total = 0.0
        for sequence in range(first, stop):
            total += weights[sequence - 1]
        for sequence in range(first, stop):
            mix[sequence] = weights[sequence - 1] / total if total > 0 else 1 / (stop - first)
            plan[sequence] = mix[sequence] * plan[parent]


def best_value(decision_points: np.ndarray, values: np.ndarray) -> float:
    """Return what a best reply gains. This overwrites `values`."""
    for decision in range(len(decision_points)):
        parent, first, stop = (
            decision_points[decision, 0],
            decision_points[decision, 1],
            decision_points[decision, 2],
        )
        best = values[first]
        for sequence in range(first + 1, stop):
            best = max(best, values[sequence])
        values[parent] += best
    return values[0]


def apportion(decision_points: np.ndarray, plan: np.ndarray, shares: np.ndarray) -> None:
    """Split shares[0] along the plan into whole numbers that add up to their parent's."""
    for decision in range(len(decision_points) - 1, -1, -1):
        parent, first, stop = (
            decision_points[decision, 0],
            decision_points[decision, 1],
            decision_points[decision, 2],
        )
        total = 0.0
        for sequence in range(first, stop):
            total += plan[sequence]
        so_far, given = 0.0, 0
        for sequence in range(first, stop):
            so_far += plan[sequence]
            shares[sequence] = (round(so_far / total * shares[parent]) if shares[parent] else 0) - given
            given += shares[sequence]
