"""Read an experiment's folder in the present format, whichever release wrote it."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa

from matrixgames.core.errors import CheckError, InputError
from matrixgames.documents.display import Row
from matrixgames.pipeline import targets
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.manifest import FORMAT, Digests
from matrixgames.pipeline.store import games, migrations, parquet
from matrixgames.pipeline.store.games import StoredGame

AT_ONCE = 30  # seconds within which a run writes all formats of one table or figure


@dataclass(frozen=True)
class Folder:
    """The stored tables under `results/EXPERIMENT`."""

    path: Path

    @cached_property
    def stamp(self) -> Row:
        """The record of the run. A program that rewrites a table drops it, so any table's will do."""
        for name in ("summary", "answers", "games", "strategies"):
            if name == "summary" or self.file(name).exists():
                stamp = parquet.stamp_of(self.file(name))
                if "experiment" in stamp:
                    return stamp
        raise CheckError("another program has rewritten the summary, and dropped the record of its config")

    @property
    def version(self) -> int:
        """The format in which the folder was written."""
        return self.stamp["format_version"]

    @property
    def is_older(self) -> bool:
        """Whether an earlier release wrote the folder."""
        return self.version < FORMAT

    @cached_property
    def experiment(self) -> Experiment:
        """The keys with which the experiment was run."""
        stored = self.stamp["experiment"]
        return migrations.experiment(stored, self.version) if self.is_older else stored

    @property
    def workdir(self) -> Path:
        """The folder from which the experiment's paths start."""
        return Path(os.path.normpath(self.path.absolute() / self.stamp.get("workdir", "../..")))

    def predates(self, table: str) -> bool:
        """Tell whether the table is newer than the release that stored this experiment."""
        return self.is_older and not migrations.has_table(table, self.experiment, self.version)

    def file(self, table: str) -> Path:
        """Return the path of a table's parquet file."""
        return self.path / f"{table}.parquet"

    def table(self, name: str) -> pa.Table:
        """Read a table."""
        table = parquet.read(self.file(name))
        return migrations.traces(table, self.experiment) if self.version == 1 and name == "traces" else table

    def games(self) -> Iterator[StoredGame]:
        """Yield each case's game."""
        if self.version == 1:
            return map(migrations.game, parquet.rows(self.file("games")))
        trees = games.by_case(self.table("nodes"))
        return (StoredGame(row, trees.get(row["case"])) for row in parquet.rows(self.file("games")))

    def answers(self) -> list[Row]:
        """Return the answers as rows of `schema.ANSWERS`."""
        if self.version > 1:
            return self.table("answers").to_pylist()
        tables = (parquet.by_case(self.table(name)) for name in ("summary", "strategies", "evidence"))
        return list(migrations.answers(self.experiment, self.games(), *tables))

    def written_files(self) -> Digests:
        """List what a run wrote in a folder that has no manifest, going by the parquet files' stamps.

        A run writes all formats of a table, figure or sheet at once. So a figure in one format is the user's,
        and a file that is much newer than its other formats has been edited: its hash is "edited".
        """
        written: list[str] = []
        pictures: list[str] = []
        requested = [f"tables/{path.stem}" for path in self.path.glob("tables/*.parquet")]
        for name in (*targets.TABLES, *targets.FURTHER, *requested):
            with suppress(InputError):
                if parquet.stamp_of(self.file(name)):
                    is_rendered = name not in targets.TABLES[1:]
                    written += targets.named([name], targets.RENDERINGS if is_rendered else ["parquet"])
                    written += ["formulas.json"] if name == "formulas" else []
        has_one_format = False
        with suppress(CheckError, InputError):
            steps = targets.optional_files(self.experiment)
            pictures = [*steps.get("figures", ()), *steps.get("explain", ())]
            has_one_format = len(self.experiment["figures"]) == 1
            written += targets.fixed_files()  # also those that another program has rewritten
        formats: dict[str, dict[str, float]] = defaultdict(dict)
        for name in (*written, *pictures):
            if (self.path / name).is_file():
                formats[name.rpartition(".")[0]][name] = (self.path / name).stat().st_mtime
        return {
            name: "edited" if seconds > min(times.values()) + AT_ONCE else None
            for times in formats.values()
            for name, seconds in times.items()
            if len(times) > 1 or has_one_format or name in written
        }
