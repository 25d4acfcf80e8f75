"""Compare two ways to solve find-the-square: the slides' integer program, and the proof."""

from matrixgames.pipeline.job import Job
from matrixgames.pipeline.store import papers


def run(job: Job) -> None:
    """Write papers/formulations.*, and print it."""
    rows, table = papers.formulations(job.results), job.out / "formulations.parquet"
    papers.write_table(table, rows, "Find-the-square: the slides' integer program on HiGHS, and the proof")
    print(table.with_suffix(".md").read_text(encoding="utf-8"))
