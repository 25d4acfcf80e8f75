"""The slides' integer program beside the proof."""

from pathlib import Path

from matrixgames.papers import catalogue, slides
from matrixgames.pipeline import places, store
from matrixgames.pipeline.steps import paper
from matrixgames.pipeline.steps.job import Job


def run(job: Job) -> None:
    program, proof = (
        store.read(places.RESULTS / name / "summary.parquet") for name in catalogue.FORMULATIONS
    )
    seconds = store.stamp(program)["experiment"]["search"]["seconds"]
    rows = slides.formulations(program.to_pylist(), proof.to_pylist(), seconds)
    path = Path(job.output("table"))
    paper.write_table(path, rows, "Find-the-square: the slides' integer program on HiGHS, and the proof")
    print(path.with_suffix(".md").read_text(encoding="utf-8"))
