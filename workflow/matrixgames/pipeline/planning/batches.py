"""Cut a grid of cases into jobs: cheap cases together, and each expensive one alone.

A batch is a smaller grid, named by a hash of its values and of how it is made and solved. So an
expensive case keeps its name, and its results, when the sweep around it changes.
"""

import hashlib
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from matrixgames.concepts import registry
from matrixgames.families import family
from matrixgames.families import registry as families
from matrixgames.pipeline import generation, grid
from matrixgames.pipeline.grid import Case, Experiment

# In estimated seconds.
EXPENSIVE = 1.0
BATCH, LONG_BATCH = 5.0, 15.0  # a long sweep has long batches, which repay loading the compiled solver
OVERHEAD = 0.001  # of any case
FILE_BYTE = 3e-6
# What a user's generator costs is not known, so its cases are spread over a few jobs.
GENERATED, GENERATED_IN_ALL = 0.2, 16 * BATCH


@dataclass(frozen=True)
class Batch:
    parameters: dict[str, grid.Text]
    cases: int
    seconds: float


def plan(experiment: Experiment, files_exist: bool = True) -> dict[str, Batch]:
    """Return the experiment's batches by name.

    Files that another workflow has yet to make are not weighed, or the plan would change once it has.
    """
    axes = grid.axes(experiment)
    shape = [len(values) for values in axes.values()]
    costs = np.array(list(_costs(experiment, files_exist))).reshape(shape)
    recipe = grid.picked(experiment, (key for key in generation.KEYS if key != "parameters"))
    batches = {}
    most = LONG_BATCH if costs[costs < EXPENSIVE].sum() > 4 * LONG_BATCH else BATCH
    for box in _boxes(costs, [np.arange(size) for size in shape], most):
        parameters: dict[str, grid.Text] = {
            name: [family.text_of(values[k]) for k in kept] for (name, values), kept in zip(axes.items(), box)
        }
        name = hashlib.sha256(json.dumps([recipe, parameters]).encode()).hexdigest()[:12]
        batches[name] = Batch(parameters, math.prod(map(len, box)), float(costs[np.ix_(*box)].sum()))
    return batches


def _costs(experiment: Experiment, files_exist: bool) -> Iterator[float]:
    cases, name = list(grid.cases(experiment)), grid.family_name(experiment)
    asked = [(registry.concept(request.concept), request) for request in generation.requests(experiment)]

    def usual(case: Case) -> float:
        if name:
            return families.family(name).seconds(**case.parameters)
        is_weighed = experiment["file"] and files_exist
        return FILE_BYTE * Path(generation.source_name(experiment, case)).stat().st_size if is_weighed else 0

    generating = 0 if name or experiment["file"] else min(GENERATED, GENERATED_IN_ALL / len(cases))
    for case in cases:
        yield generating + sum(concept.seconds(OVERHEAD + usual(case), request) for concept, request in asked)


def _boxes(costs: np.ndarray, box: list[np.ndarray], most: float) -> Iterator[list[np.ndarray]]:
    inside = costs[np.ix_(*box)]
    if inside.size == 1 or (inside.max() < EXPENSIVE and inside.sum() <= most):
        yield box
        return
    axis = int(np.argmax(inside.shape))
    parts = np.array_split(box[axis], min(len(box[axis]), max(2, math.ceil(inside.sum() / most))))
    # Where some values of a parameter are cheap throughout, they stay together.
    for candidate, kept in enumerate(box):
        heavy = np.moveaxis(inside, candidate, 0).reshape(len(kept), -1).max(axis=1) >= EXPENSIVE
        if heavy.any() and not heavy.all():
            axis, parts = candidate, [kept[heavy], kept[~heavy]]
            break
    for part in parts:
        yield from _boxes(costs, [*box[:axis], part, *box[axis + 1 :]], most)
