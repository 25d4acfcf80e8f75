"""What a rule hands to its step."""

import logging
from dataclasses import dataclass
from typing import Any

from matrixgames.pipeline.settings import Experiment

log = logging.getLogger("matrixgames")


@dataclass(frozen=True)
class Job:
    name: str  # of the experiment or paper
    settings: dict[str, Any]
    inputs: dict[str, list[str]]
    outputs: dict[str, list[str]]

    @property
    def experiment(self) -> Experiment:
        """The keys of the experiment that this step depends on; the others have their defaults."""
        return Experiment.model_validate(self.settings)

    def input(self, name: str) -> str:
        return self.inputs[name][0]

    def output(self, name: str) -> str:
        return self.outputs[name][0]
