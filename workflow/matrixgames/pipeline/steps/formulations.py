"""The slides' integer program beside the proof."""

from pathlib import Path

from matrixgames.papers import catalogue, slides
from matrixgames.pipeline.store import papers
from matrixgames.pipeline.store.folder import Folder


def run(results: Path, table: Path) -> None:
    program, proof = (Folder(results / name) for name in catalogue.FORMULATIONS)
    seconds = program.experiment["concept"]["find-the-square"]["search"]["seconds"]
    rows = slides.formulations(
        program.table("summary").to_pylist(), proof.table("summary").to_pylist(), seconds
    )
    papers.write_table(table, rows, "Find-the-square: the slides' integer program on HiGHS, and the proof")
    print(table.with_suffix(".md").read_text(encoding="utf-8"))
