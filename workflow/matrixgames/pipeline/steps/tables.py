"""Write an experiment's tables on request, and set each printed figure beside the computed one."""

from matrixgames.pipeline.job import Job
from matrixgames.pipeline.store import answers, render, requested
from matrixgames.pipeline.store.folder import Folder
from matrixgames.tables import witnesses
from matrixgames.tables.equivalence import Witnesses


def run(job: Job) -> None:
    """Write tables/NAME.* and published.*, whose stamp keeps the equilibria that `verify` will need."""
    equilibria = Witnesses(search=witnesses.search)
    for name, (table, about) in requested.build(requested.Records(Folder(job.folder)), equilibria).items():
        if name == "published":
            texts = {key: answers.to_text(witness) for key, witness in equilibria.known.items()}
            about |= {"experiment": job.experiment, "witnesses": texts}
        render.write_all(job.out / f"{name}.parquet", table, about)
