"""The tables of the Nim paper."""

from matrixgames.papers import catalogue, nim
from matrixgames.pipeline.steps import paper
from matrixgames.pipeline.steps.job import Job


def run(job: Job) -> None:
    paper.run(job, catalogue.NIM, nim)
