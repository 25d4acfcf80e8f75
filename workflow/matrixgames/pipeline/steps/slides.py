"""The tables of the slides."""

from pathlib import Path

from matrixgames.papers import catalogue
from matrixgames.pipeline.steps import paper


def run(results: Path, comparison: Path) -> None:
    paper.build(catalogue.SLIDES, results, comparison)
