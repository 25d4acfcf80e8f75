"""Both papers' tables and pictures, and each printed figure beside the computed one."""

import pyarrow as pa

from matrixgames.charts import style
from matrixgames.papers import catalogue
from matrixgames.papers.comparison import in_order
from matrixgames.pipeline.job import Job
from matrixgames.pipeline.store import answers, papers, render
from matrixgames.tables import witnesses
from matrixgames.tables.equivalence import Witnesses


@style.applied()
def run(job: Job) -> None:
    """Write the folder `papers`. The comparison's stamp keeps the equilibria that `verify` will need."""
    equilibria, compared = Witnesses(search=witnesses.search), []
    for paper in catalogue.PAPERS:
        outputs, rows = papers.regenerate(paper, job.results, equilibria)
        for name, title in paper.tables.items():
            papers.write_table(job.out / f"{name}.parquet", outputs.tables[name], title)
        for name in paper.pictures:
            style.save(outputs.pictures[name](), job.out / name)
        compared += rows
    texts = {name: answers.to_text(witness) for name, witness in equilibria.known.items()}
    about = {"title": "Each printed figure beside the computed one", "witnesses": texts}
    render.write_all(job.out / "comparison.parquet", pa.Table.from_pylist(in_order(compared)), about)
