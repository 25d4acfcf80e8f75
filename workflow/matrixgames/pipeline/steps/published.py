"""Set each figure of a printed table beside the computed one."""

from pathlib import Path

from matrixgames.pipeline import fingerprint
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import parquet, published, render


def run(config: Experiment, summary: Path, table: Path) -> None:
    source = Path(config["published"] or "")
    about = {"experiment": config, "source": fingerprint.of_file(source)}
    found, shown = published.table(config, published.read(source, config), parquet.read(summary))
    title = f"{table.parent.name}: each printed figure beside the computed one"
    render.write_all(table, found, about | {"title": title, "shown": shown})
