"""Make a batch's games."""

from pathlib import Path

import pandas  # noqa: F401  (pyarrow loads it anyway, and would do so once more in each child process)

from matrixgames.pipeline import generation, grid
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import parquet, schema
from matrixgames.pipeline.store.games import StoredGame, stored
from matrixgames.runtime import isolation, progress


def run(config: Experiment, games: Path, nodes: Path) -> None:
    make, cases = generation.maker(config), list(grid.cases(config))

    def generate(case: grid.Case) -> StoredGame:
        with progress.limited_to(config["time_limit"]):  # only the listing of a game's states looks at it
            return stored(case.key, make(case))

    outcomes = isolation.each(generate, cases, None)
    made = [outcome.result or stored(case.key, None, outcome.error) for outcome, case in zip(outcomes, cases)]
    parquet.write_rows(games, (one.row for one in made), schema.GAMES)
    parquet.concatenate(nodes, (one.nodes for one in made if one.nodes), schema.NODES)
