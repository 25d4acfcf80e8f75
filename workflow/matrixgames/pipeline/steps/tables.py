"""Set each figure of a printed table beside the computed one."""

from pathlib import Path

from matrixgames.pipeline import manifest
from matrixgames.pipeline.job import Job
from matrixgames.pipeline.store import parquet, published, render


def run(job: Job) -> None:
    config, source = job.experiment, Path(job.experiment["published"] or "")
    about = {"experiment": config, "source": manifest.digest(source)}
    summary = parquet.read(job.folder / "summary.parquet")
    found, shown = published.table(config, published.read(source, config), summary)
    title = f"{job.name}: each printed figure beside the computed one"
    render.write_all(job.out / "published.parquet", found, about | {"title": title, "shown": shown})
