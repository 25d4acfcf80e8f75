"""Make a batch's games."""

from pathlib import Path

from matrixgames.pipeline import generation, grid
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import parts
from matrixgames.pipeline.store.games import StoredGame, stored
from matrixgames.runtime import isolation, progress


def run(config: Experiment, games: Path) -> None:
    make, cases = generation.maker(config), list(grid.cases(config))

    def generate(case: grid.Case) -> StoredGame:
        with progress.limited_to(config["time_limit"]):  # only the listing of a game's states looks at it
            return stored(case.key, make(case))

    outcomes = isolation.each(generate, cases, None)
    made = (outcome.result or stored(case.key, None, outcome.error) for outcome, case in zip(outcomes, cases))
    parts.write_games(games, made)
