"""Where an experiment's games come from: a family, or the user's file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from matrixgames.families import family
from matrixgames.formats import game_files
from matrixgames.pipeline.settings import Experiment


def maker(experiment: Experiment) -> Callable[[dict[str, Any]], Any]:
    """A function from a case's parameters to its game."""
    if experiment.file is None:
        make = family.load(str(experiment.game)).make
        return lambda parameters: make(**parameters)
    options = game_files.ReadOptions(
        experiment.comma, experiment.labels, experiment.sheet, experiment.row_pays
    )
    return game_files.open_game(Path(experiment.file), options, list(experiment.parameters))
