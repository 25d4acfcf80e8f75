"""What the steps of both papers share: stored experiments in; tables, pictures and a comparison out."""

from pathlib import Path

import pyarrow as pa

from matrixgames.charts import style
from matrixgames.papers.catalogue import Paper
from matrixgames.pipeline.store import answers, papers, parquet
from matrixgames.tables import witnesses
from matrixgames.tables.equivalence import Witnesses


@style.applied()
def build(paper: Paper, results: Path, compared: Path) -> None:
    found = Witnesses(search=witnesses.search)
    outputs, rows = papers.regenerate(paper, results, found)
    for name, title in paper.tables.items():
        papers.write_table(results / "papers" / f"{name}.parquet", outputs.tables[name], title)
    for name in paper.pictures:
        style.save(outputs.pictures[name](), results / "papers" / name)
    texts = {name: answers.to_text(witness) for name, witness in found.known.items()}
    parquet.write(compared, pa.Table.from_pylist(rows), witnesses=texts)
