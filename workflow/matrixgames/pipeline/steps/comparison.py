"""Both papers' comparisons as one table, with the differences first."""

from pathlib import Path

import pyarrow as pa

from matrixgames.papers.comparison import in_order
from matrixgames.pipeline.store import parquet, render


def run(parts: list[Path], table: Path) -> None:
    rows = in_order(list(parquet.rows_of_all(parts)))
    witnesses = {name: text for part in parts for name, text in parquet.stamp_of(part)["witnesses"].items()}
    about = {"title": "Each printed figure beside the computed one", "witnesses": witnesses}
    render.write_all(table, pa.Table.from_pylist(rows), about)
