"""Make a batch's games."""

from pathlib import Path

import pandas  # noqa: F401  (pyarrow loads it anyway, and would do so once more in each child process)

from matrixgames.pipeline import generation
from matrixgames.pipeline.config import grid
from matrixgames.pipeline.config.grid import Experiment
from matrixgames.pipeline.store import parquet, schema
from matrixgames.pipeline.store.games import stored
from matrixgames.runtime import isolation


def run(config: Experiment, games: Path, nodes: Path) -> None:
    make, cases = generation.maker(config), list(grid.cases(config))
    outcomes = isolation.each(lambda case: stored(case.key, make(case)), cases, None)
    made = [outcome.result or stored(case.key, None, outcome.error) for outcome, case in zip(outcomes, cases)]
    parquet.write_rows(games, (one.row for one in made), schema.GAMES)
    parquet.concatenate(nodes, (one.nodes for one in made if one.nodes), schema.NODES)
