"""Record the files that a user's code really reads, and rerun its job when one of them changes.

A job's record has a line of JSON for each file, written as the file is opened, so that a case which fails or
is killed leaves its lines too. The next run gives a job with an outdated record a new revision. That is one
of the job's `params`, so Snakemake reruns it.
"""

import functools
import importlib
import json
import os
import site
import sys
import sysconfig
import uuid
import zoneinfo
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from matrixgames.pipeline import fingerprint
from matrixgames.pipeline.paths import PACKAGE
from matrixgames.runtime import files

ENDING = ".read"  # of a record
START = ""  # in `revisions`, the key for the jobs that have no revision of their own
_NUMBA_CACHE = (".nbi", ".nbc")
# They open a file in compiled code, where Python does not see it.
_PYARROW_READERS = {
    "pyarrow": ("memory_map", "input_stream"),
    "pyarrow.csv": ("read_csv", "open_csv"),
    "pyarrow.feather": ("read_table", "read_feather"),
    "pyarrow.ipc": ("open_file", "open_stream"),
    "pyarrow.json": ("read_json",),
    "pyarrow.parquet": ("read_table", "read_pandas"),
}


def watch(record: Path) -> None:
    """From now on, add to the record each file that this process or its forks read."""
    recorder = _Recorder(record)
    for module, names in _PYARROW_READERS.items():
        for name in names:
            owner = importlib.import_module(module)
            setattr(owner, name, recorder.around(getattr(owner, name)))
    parquet = importlib.import_module("pyarrow.parquet")
    for reader in (parquet.ParquetFile, parquet.ParquetDataset):
        reader.__init__ = recorder.around(reader.__init__)
    sys.meta_path.append(recorder)
    sys.addaudithook(recorder.hear)


def recorded(records: Iterable[Path]) -> dict[str, str]:
    """Return the hash of each file that was read, as it then was. What the code wrote itself is left out."""
    read, written = dict[str, str](), set[str]()
    for record in filter(Path.exists, records):
        for line in record.read_text(encoding="utf-8").splitlines():
            with suppress(ValueError):  # a killed job may leave half a line
                path, content = json.loads(line)
                if content is None:
                    written.add(path)
                else:
                    read.setdefault(path, content)
    return {path: content for path, content in read.items() if path not in written}


def revisions(work: Path, save: bool) -> dict[str, str]:
    """Return the jobs' revisions by their records' paths, with a new one for each record that is outdated."""
    file = work / "revisions.json"
    # If the file is lost, so are the records, and every watched job must run again.
    found = json.loads(file.read_bytes()) if file.exists() else {START: uuid.uuid4().hex}
    outdated = [record for record in work.rglob(f"*{ENDING}") if _is_outdated(record)]
    found |= {str(record): uuid.uuid4().hex for record in outdated}
    if save:
        work.mkdir(parents=True, exist_ok=True)
        files.write_text(file, json.dumps(found))
        for record in outdated:
            record.unlink()
    return found


def _is_outdated(record: Path) -> bool:
    return any(fingerprint.of_file(Path(path)) != content for path, content in recorded([record]).items())


def _installation() -> list[str]:
    """List the places of Python's library, its time zones and the installed packages."""
    library = map(sysconfig.get_path, ("stdlib", "platstdlib"))
    zipped = (entry for entry in sys.path if entry.endswith(".zip"))
    return [
        *library,
        *zipped,
        *zoneinfo.TZPATH,
        *site.getsitepackages(),
        site.getusersitepackages(),
        str(PACKAGE),
    ]


class _Recorder:
    """Hears of files from Python's audit events, from imports that fail, and from pyarrow's readers."""

    def __init__(self, record: Path) -> None:
        self.record = os.open(record, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND, 0o666)
        self.start, self.usual_path = os.getcwd(), set(sys.path)
        self.seen: set[tuple[str, bool]] = set()
        work = next(folder for folder in record.absolute().parents if folder.name == ".work")
        folders = [*_installation(), str(work), "/dev", "/proc", "/sys"]
        self.unwatched = tuple(
            os.path.join(form(folder), "")
            for folder in folders
            for form in (os.path.abspath, os.path.realpath)
        )

    def hear(self, event: str, arguments: tuple) -> None:
        """Take one of Python's audit events."""
        if event == "open":
            self.note(arguments[0], is_written=bool(arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)))
        elif event == "import":  # it names a file only for a compiled module
            self.note(arguments[1])
        elif event == "sqlite3.connect" and str(arguments[0]).startswith("file:"):
            self.note(unquote(urlsplit(str(arguments[0])).path))
        elif event in ("sqlite3.connect", "ctypes.dlopen"):
            self.note(arguments[0])
        elif event == "tempfile.mkdtemp":
            self.unwatched += (os.path.join(os.fsdecode(arguments[0]), ""),)
        elif event in ("os.listdir", "os.scandir"):
            is_search_for_modules = "importlib" in sys._getframe(1).f_code.co_filename
            if not is_search_for_modules:
                self.note(arguments[0] or ".")

    def find_spec(self, name: str, folders: Sequence[str] | None, target: object = None) -> None:
        """Note where a module that no other finder has found would be, in case the user adds it."""
        stem = name.rpartition(".")[2]
        for folder in folders or set(sys.path) - self.usual_path:
            self.note(Path(folder, f"{stem}.py"))
            self.note(Path(folder, stem, "__init__.py"))

    def around(self, reader: Callable[..., object]) -> Callable[..., object]:
        """Return the reader, changed to note the files and folders among its arguments."""

        @functools.wraps(reader)
        def noting(*arguments: object, **keywords: object) -> object:
            for given in (*arguments[:2], *map(keywords.get, ("source", "input_file", "path_or_paths"))):
                for name in given if isinstance(given, list) else [given]:
                    if isinstance(name, str | os.PathLike):
                        for path in (name, *Path(name).rglob("*")):
                            self.note(path)
            return reader(*arguments, **keywords)

        return noting

    def note(self, name: object, is_written: bool = False) -> None:
        if not isinstance(name, str | bytes | os.PathLike):  # it is a file that is open already
            return
        path = os.path.abspath(os.fsdecode(name))
        if os.path.join(path, "").startswith(self.unwatched) or path.endswith(_NUMBA_CACHE):
            return
        if path.endswith(".pyc") and "__pycache__" in path and not is_written:  # the source is not opened
            path = str(Path(path).parents[1] / f"{Path(path).name.partition('.')[0]}.py")
        if (path, is_written) not in self.seen:
            self.seen.add((path, is_written))  # first, because hashing the file opens it again
            content = None if is_written else fingerprint.of_file(Path(path))
            os.write(self.record, f"{json.dumps([os.path.relpath(path, self.start), content])}\n".encode())
