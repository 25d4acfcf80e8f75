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

from matrixgames.errors import at
from matrixgames.families import family
from matrixgames.pipeline import grid
from matrixgames.pipeline.settings import Experiment

# In estimated seconds.
EXPENSIVE = 1.0
BATCH = 5.0
OVERHEAD = 0.004  # of any case


@dataclass(frozen=True)
class Batch:
    parameters: dict[str, list[str]]
    cases: int
    seconds: float


def plan(experiment: Experiment) -> dict[str, Batch]:
    axes = grid.axes(experiment)
    shape = [len(values) for values in axes.values()]
    costs = np.array(list(_costs(experiment))).reshape(shape)
    recipe = experiment.model_dump_json(exclude={"parameters", "play", "time_limit", "optional"})
    batches = {}
    for box in _boxes(costs, [np.arange(size) for size in shape]):
        parameters = {
            name: [family.text_of(values[k]) for k in kept] for (name, values), kept in zip(axes.items(), box)
        }
        name = hashlib.sha256(json.dumps([recipe, parameters]).encode()).hexdigest()[:12]
        batches[name] = Batch(parameters, math.prod(map(len, box)), float(costs[np.ix_(*box)].sum()))
    return batches


def _costs(experiment: Experiment) -> Iterator[float]:
    path = Path(experiment.file or "")
    size = path.stat().st_size if path.is_file() else 0
    estimate = family.load(experiment.game).seconds if experiment.game else lambda **_: 3e-6 * size
    for case in grid.cases(experiment):
        with at(f"parameters: {case.key}"):
            seconds = OVERHEAD + estimate(**case.parameters)
        if experiment.method == "integer-program":
            seconds += EXPENSIVE
        yield seconds * (10 if experiment.all else 1)


def _boxes(costs: np.ndarray, box: list[np.ndarray]) -> Iterator[list[np.ndarray]]:
    inside = costs[np.ix_(*box)]
    if inside.size == 1 or (inside.max() < EXPENSIVE and inside.sum() <= BATCH):
        yield box
        return
    axis = int(np.argmax(inside.shape))
    parts = np.array_split(box[axis], min(len(box[axis]), max(2, math.ceil(inside.sum() / BATCH))))
    # Where some values of a parameter are cheap throughout, they stay together.
    for candidate, kept in enumerate(box):
        heavy = np.moveaxis(inside, candidate, 0).reshape(len(kept), -1).max(axis=1) >= EXPENSIVE
        if heavy.any() and not heavy.all():
            axis, parts = candidate, [kept[heavy], kept[~heavy]]
            break
    for part in parts:
        yield from _boxes(costs, [*box[:axis], part, *box[axis + 1 :]])
