"""Draw several experiments in one process: starting matplotlib costs more than a small figure does."""

from pathlib import Path

from matrixgames.pipeline.steps import figures


def run(folders: list[Path]) -> None:
    for folder in folders:
        figures.run(folder.with_name("summary.parquet"), folder)
