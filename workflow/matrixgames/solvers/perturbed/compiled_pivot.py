"""The inner loop of a floating-point pivot, compiled."""

import numpy as np

from matrixgames.runtime.compiled import kernel


@kernel
def add_multiples(tableau: np.ndarray, rows: np.ndarray, factors: np.ndarray, line: np.ndarray) -> None:
    for row in rows:
        factor = factors[row]
        for column in range(len(line)):
            tableau[row, column] += factor * line[column]
