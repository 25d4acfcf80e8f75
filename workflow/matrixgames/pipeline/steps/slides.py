"""The tables of the slides."""

from matrixgames.papers import catalogue, slides
from matrixgames.pipeline.steps import paper
from matrixgames.pipeline.steps.job import Job


def run(job: Job) -> None:
    paper.run(job, catalogue.SLIDES, slides)
