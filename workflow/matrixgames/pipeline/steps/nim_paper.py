"""The tables of the Nim paper."""

from pathlib import Path

from matrixgames.papers import catalogue
from matrixgames.pipeline.steps import paper


def run(results: Path, comparison: Path) -> None:
    paper.build(catalogue.NIM, results, comparison)
