"""An experiment's folder, whichever release wrote it, as the present format has it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa

from matrixgames.core.errors import CheckError
from matrixgames.documents.display import Row
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import format_1, format_2, parquet, schema
from matrixgames.pipeline.store.games import StoredGame, by_case


@dataclass(frozen=True)
class Folder:
    path: Path

    @cached_property
    def stamp(self) -> Row:
        """This is the record of the run. A program that rewrites a table drops it, so any table's will do."""
        for name in ("summary", "answers", "games", "strategies"):
            if name == "summary" or self.file(name).exists():
                found = parquet.stamp_of(self.file(name))
                if "experiment" in found:
                    return found
        raise CheckError("another program has rewritten the summary, and dropped the record of its config")

    @property
    def version(self) -> int:
        return self.stamp["format_version"]

    @property
    def is_format_1(self) -> bool:
        return self.version == 1

    @property
    def is_older(self) -> bool:
        """An earlier release wrote the folder, so that it lacks the tables and columns that came later."""
        return self.version < schema.FORMAT

    @cached_property
    def experiment(self) -> Experiment:
        stored = self.stamp["experiment"]
        if self.is_format_1:
            stored = format_1.experiment(stored)
        return format_2.experiment(stored) if self.is_older else stored

    @property
    def workdir(self) -> Path:
        """The experiment's paths start from this folder."""
        return self.path / self.stamp.get("workdir", "../..")

    def predates(self, table: str) -> bool:
        """Say whether the table is newer than the release that stored this experiment."""
        return self.is_older and table in format_2.LATER_TABLES

    def file(self, table: str) -> Path:
        return self.path / f"{table}.parquet"

    def table(self, name: str) -> pa.Table:
        table = parquet.read(self.file(name))
        return format_1.traces(table, self.experiment) if self.is_format_1 and name == "traces" else table

    def games(self) -> Iterator[StoredGame]:
        if self.is_format_1:
            return map(format_1.game, parquet.rows(self.file("games")))
        trees = by_case(self.table("nodes"))
        return (StoredGame(row, trees.get(row["case"])) for row in parquet.rows(self.file("games")))

    def answers(self) -> list[Row]:
        """Return the answers as rows of `schema.ANSWERS`."""
        if not self.is_format_1:
            return self.table("answers").to_pylist()
        tables = (parquet.by_case(self.table(name)) for name in ("summary", "strategies", "evidence"))
        return list(format_1.answers(self.experiment, self.games(), *tables))
