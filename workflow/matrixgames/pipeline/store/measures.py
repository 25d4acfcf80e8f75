"""What a user's function `measures` gives for each solution, as rows and as the table `measures`."""

import numbers
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path

import numpy as np
import pyarrow as pa

from matrixgames.concepts.concept import Result
from matrixgames.core import exact
from matrixgames.core.blame import blamed_on
from matrixgames.core.errors import InputError, at, quoted
from matrixgames.documents.display import Row
from matrixgames.pipeline import generation
from matrixgames.pipeline.grid import Case, Experiment

MEASURES_ERROR = "measures_error"  # the column for a case whose measures failed
Cell = bool | int | float | Fraction | str | None


def rows(experiment: Experiment, case: Case, result: Result) -> list[Row]:
    """Call the user's function for each solution. In a list of equilibria, each row has its `number`."""
    (path,) = generation.code_files(experiment["measures"])
    measured = []
    for number, solution in enumerate(result.solutions, 1):
        function = generation.measurer(experiment, case)
        with blamed_on(path):
            returned = function(solution)
            returned = list(returned) if isinstance(returned, Iterator) else returned
        place = (
            {"case": case.key, "number": number} if result.request.options.get("all") else {"case": case.key}
        )
        measured += [place | cells for cells in _checked(returned, path, [*place, MEASURES_ERROR])]
    return measured


def _checked(returned: object, path: Path, taken: Sequence[str]) -> Iterator[dict[str, Cell]]:
    with at(f"{path}: what the function returned"):
        for mapping in returned if isinstance(returned, list | tuple) else [returned]:
            if not isinstance(mapping, Mapping):
                raise InputError(
                    f"expected a dict of names and values, or a list of them, not {quoted(mapping)}"
                )
            for name in mapping:
                if str(name) in taken:
                    raise InputError(f"the table has its own column {quoted(name)}, so choose another name")
            yield {str(name): _cell(name, value) for name, value in mapping.items()}


def _cell(name: object, value: object) -> Cell:
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or isinstance(value, bool | str | Fraction):
        return value
    if isinstance(value, numbers.Integral):
        return int(value) if abs(int(value)) < 2**63 else Fraction(int(value))
    if isinstance(value, numbers.Real):
        return float(value)
    raise InputError(f"{quoted(name)} must be a number or text, not {quoted(value)}")


def table(measured: Iterable[Row]) -> pa.Table:
    """Make the table, with its columns in the order in which they first appear."""
    measured = list(measured)
    names = dict.fromkeys(["case", *(name for row in measured for name in row)])
    return pa.table({name: _column([row.get(name) for row in measured]) for name in names})


def _column(cells: list[Cell]) -> pa.Array:
    """Give a column one type: flags, whole numbers, floats, or else text, which holds fractions exactly."""
    kinds = {type(cell) for cell in cells if cell is not None}
    if kinds in ({bool}, {int}):
        return pa.array(cells)
    if float in kinds and str not in kinds:
        floats = [exact.to_float(cell) if isinstance(cell, Fraction) else cell for cell in cells]
        return pa.array([None if cell is None else float(cell) for cell in floats], pa.float64())
    texts = (exact.to_text(cell) if isinstance(cell, Fraction) else cell for cell in cells)
    return pa.array([None if text is None else str(text) for text in texts], pa.string())
