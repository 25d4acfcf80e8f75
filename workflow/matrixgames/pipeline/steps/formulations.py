"""The slides' integer program beside the proof."""

from pathlib import Path

from matrixgames.pipeline.store import papers


def run(results: Path, table: Path) -> None:
    rows = papers.formulations(results)
    papers.write_table(table, rows, "Find-the-square: the slides' integer program on HiGHS, and the proof")
    print(table.with_suffix(".md").read_text(encoding="utf-8"))
