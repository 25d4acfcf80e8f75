"""Make a batch's games. Each case gets a fresh copy of a user's generator, so no case affects another."""

import os
import random
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from matrixgames.core.errors import InputError
from matrixgames.families.sources import Source
from matrixgames.pipeline import generation, grid, manifest
from matrixgames.pipeline.grid import Case, Experiment
from matrixgames.pipeline.job import Job
from matrixgames.pipeline.store import parts
from matrixgames.pipeline.store.games import StoredGame, stored
from matrixgames.runtime import isolation, progress

SLOW_LOAD = 0.05  # seconds; to copy a process that has loaded the model is then quicker than to load it


def run(job: Job) -> None:
    """Write games.jsonl. A case whose game cannot be made has the cause in its line."""
    experiment, cases = job.experiment, list(grid.cases(job.experiment))
    code = manifest.key_of([job.key, *map(manifest.digest, job.sources)])

    def generate(case: Case, source: Source) -> StoredGame:
        with progress.limited_to(experiment["time_limit"]):  # only the listing of a game's states looks at it
            game = generation.game_of(experiment, case, source)
        made = stored(case.key, game)
        if game.kind == "implicit":  # its functions are not stored, so other code counts as another game
            made.row["code"] = code
        return made

    outcomes = isolation.each(_with_fresh_source(experiment, generate), cases, None)
    made = (outcome.result or stored(case.key, None, outcome.error) for outcome, case in zip(outcomes, cases))
    parts.write_games(job.out / "games.jsonl", made)


def _with_fresh_source(
    experiment: Experiment, generate: Callable[[Case, Source], StoredGame]
) -> Callable[[Case], StoredGame]:
    """Give each case a model that no other case has touched: loaded anew, or a copy of a slow one."""
    source_of = generation.opener(experiment)
    slow_loads = 0
    untouched: Source | None = None
    folder, seeded = Path(), dict[Callable, object]()  # as that load has left them

    def in_copy(case: Case, source: Source) -> StoredGame:
        # A fork reseeds `random` and not NumPy, whether or not the model has seeded them.
        _reseed()
        for restore, state in seeded.items():
            restore(state)
        os.chdir(folder)
        return generate(case, source)

    def of_case(case: Case) -> StoredGame:
        nonlocal slow_loads, untouched, folder, seeded
        if untouched is None:
            unseeded, start = _reseed() if slow_loads else {}, time.process_time()
            source = source_of(case)
            slow_loads += time.process_time() - start > SLOW_LOAD
            if slow_loads < 2 or not source.is_generator:  # the first load also imports the model's libraries
                return generate(case, source)
            untouched, folder = source, Path.cwd()
            seeded = {restore: state for restore, state in _random_states() if state != unseeded[restore]}
        outcome = isolation.once(partial(in_copy, case, untouched), None)
        if outcome.failure:
            raise InputError(str(outcome.failure))
        return outcome.result

    return of_case


def _reseed() -> dict[Callable, object]:
    """Seed the global random generators from the system, and return their states."""
    random.seed()
    np.random.seed()
    return dict(_random_states())


def _random_states() -> list[tuple[Callable, object]]:
    """List the state of each global random generator, after the function that restores it."""
    name, words, *position = np.random.get_state()
    return [(random.setstate, random.getstate()), (np.random.set_state, (name, list(words), *position))]
