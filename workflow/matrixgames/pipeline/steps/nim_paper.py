"""The tables of the Nim paper."""

from pathlib import Path

from matrixgames.papers import catalogue, nim
from matrixgames.pipeline.steps import paper


def run(results: Path, comparison: Path) -> None:
    paper.build(catalogue.NIM, nim, results, comparison)
