"""`manifest.json`: which files a run wrote in a folder, and what it built them from.

Each job has a record there, with the key of its settings and the SHA-256 of every file that it read or wrote.
So the manifest tells a run which jobs are out of date and which files are its own to replace, and it tells
`verify` whether a table or a source has been edited since. Paths in it start from its own folder.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Self

from matrixgames.core.errors import InputError
from matrixgames.pipeline.paths import WORK
from matrixgames.runtime import files

FORMAT = 4  # of all that a run stores; docs/results.md describes it
NAME = "manifest.json"

Digests = dict[str, str | None]  # by path; None for a file that was missing, or is still to be written


def digest(path: Path) -> str | None:
    """Return the SHA-256 of a file, or None if there is no such file."""
    if not os.path.isfile(path):
        return None
    status = path.stat()
    return _file_digest(path.absolute(), (status.st_ino, status.st_size, status.st_ctime_ns))


@lru_cache(maxsize=2**16)
def _file_digest(path: Path, version: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def key_of(settings: object) -> str:
    """Return a short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(settings).encode()).hexdigest()[:16]


def in_the_way(path: Path) -> InputError:
    """Make the error for a user's file that has the name of a result."""
    return InputError(
        "a run would replace this file, but no run wrote it",
        place=[path],
        hint="move it, or give the experiment another name",
    )


@dataclass
class Record:
    """What one job did. `key` is None until the job has put all of its files in place."""

    key: str | None = None
    sources: Digests = field(default_factory=dict)
    files: Digests = field(default_factory=dict)


@dataclass
class Manifest:
    """A folder's records, by the name of their job, such as `collect` or `solve/1a2b3c`."""

    folder: Path
    records: dict[str, Record] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Read the folder's manifest, which is empty if no run has written one."""
        path = folder / NAME
        if not path.exists():
            return cls(folder)
        try:
            document = json.loads(path.read_bytes())
            version = int(document["format_version"])
            if version <= FORMAT:
                return cls(folder, {name: Record(**record) for name, record in document["jobs"].items()})
        except (AttributeError, KeyError, TypeError, ValueError):
            raise InputError("this is damaged, or is not a run's", place=[path], hint="move it") from None
        raise InputError(f"format {version} is newer than this matrixgames", place=[path], hint="upgrade it")

    def save(self) -> None:
        """Write the manifest, whole or not at all."""
        jobs = {name: asdict(record) for name, record in sorted(self.records.items())}
        self.folder.mkdir(parents=True, exist_ok=True)
        files.write_text(self.folder / NAME, json.dumps({"format_version": FORMAT, "jobs": jobs}, indent=1))

    def path(self, name: str) -> Path:
        """Return the path that a name in the manifest stands for."""
        return Path(os.path.normpath(self.folder / name))

    def name(self, path: Path) -> str:
        """Return the name under which the manifest lists a path."""
        return os.path.relpath(path, self.folder)

    @property
    def files(self) -> Digests:
        """Every file that a run has written."""
        return {name: sha for record in self.records.values() for name, sha in record.files.items()}

    def is_current(self, job: str, key: str) -> bool:
        """Tell whether the job ran with this key, and all that it read and wrote is as it was then."""
        record = self.records.get(job)
        if record is None or record.key != key:
            return False
        return all(digest(self.path(name)) == sha for name, sha in (record.sources | record.files).items())

    def edited(self) -> Iterator[Path]:
        """Yield each file that a run wrote, and that now has other content."""
        for name, sha in self.files.items():
            if sha and digest(self.path(name)) not in (sha, None):
                yield self.path(name)

    def foreign(self, paths: Iterable[Path]) -> Iterator[Path]:
        """Yield those of the paths that exist, though no run wrote them."""
        written = self.files
        return (path for path in paths if os.path.lexists(path) and self.name(path) not in written)

    def publish(
        self, job: str, key: str, sources: Mapping[Path, str | None], moves: Mapping[Path, Path]
    ) -> None:
        """Move a job's finished files to their places, and remove its earlier files that none replaces.

        Each name is recorded before its file appears, so after a kill no result is taken for a user's file.
        """
        written = {self.name(target): digest(scratch) for scratch, target in moves.items()}
        for record in self.records.values():
            record.files = {name: sha for name, sha in record.files.items() if name not in written}
        outdated = self.records.get(job, Record()).files
        self.records[job] = Record(files=outdated | dict.fromkeys(written))
        self.save()
        self._remove(outdated)
        for scratch, target in moves.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(scratch, target)
        self.records[job] = Record(key, {self.name(path): sha for path, sha in sources.items()}, written)
        self.save()

    def keep_only(self, jobs: Iterable[str]) -> None:
        """Remove the files of all other jobs, which the config no longer has."""
        for job in self.records.keys() - set(jobs):
            self._remove(self.records.pop(job).files)
        self.save()

    def _remove(self, names: Iterable[str]) -> None:
        # A manifest may have come from anywhere, so files outside the run's folders are never removed.
        homes = self.folder, self.folder.parent / WORK
        for path in map(self.path, names):
            if any(map(path.is_relative_to, homes)) and path.is_file():
                path.unlink()
                if not any(path.parent.iterdir()):
                    path.parent.rmdir()
