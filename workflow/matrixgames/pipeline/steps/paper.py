"""What the steps of both papers share: stored experiments in; tables, pictures and a comparison out."""

from pathlib import Path
from types import ModuleType

import pyarrow as pa

from matrixgames.charts import style
from matrixgames.papers import comparison
from matrixgames.papers.catalogue import Paper
from matrixgames.pipeline.store import papers, parquet


@style.applied()
def build(paper: Paper, module: ModuleType, results: Path, compared: Path) -> None:
    printed = comparison.load(module.PRINTED)
    outputs = module.regenerate(papers.results_of(paper, results), printed)
    for name, title in paper.tables.items():
        papers.write_table(results / "papers" / f"{name}.parquet", outputs.tables[name], title)
    for name in paper.pictures:
        style.save(outputs.pictures[name](), results / "papers" / name)
    parquet.write(compared, pa.Table.from_pylist(comparison.compare(paper.name, printed, outputs.figures)))
