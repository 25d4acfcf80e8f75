"""What makes a job run again: the package's source, and the files that a user's code has read."""

import subprocess
import sys
from pathlib import Path

import pytest

from matrixgames.concepts import registry
from matrixgames.pipeline import fingerprint, watching
from matrixgames.pipeline.paths import PACKAGE


@pytest.mark.parametrize("step", ["explain", "solve", "tabulate"])
def test_a_steps_hash_covers_the_concepts_that_it_calls(step):
    sources = fingerprint.sources(f"matrixgames.pipeline.steps.{step}")
    for name in registry.NAMES:
        assert Path(registry.concept(name).search.__code__.co_filename).resolve() in sources
    assert PACKAGE / "solvers/lp/highs.py" in sources


def test_a_steps_hash_has_the_experiments_own_family_alone():
    sources = fingerprint.sources("matrixgames.pipeline.steps.generate", "matrixgames.families.random")
    assert PACKAGE / "families/random.py" in sources and PACKAGE / "families/nim.py" not in sources


READS = """
import importlib, os, py_compile, sqlite3, sys, tempfile
from pathlib import Path
import numpy, pandas, pyarrow.csv, pyarrow.parquet
from matrixgames.pipeline import watching

py_compile.compile("far/cached.py")
for name in ("arrow", "pandas", "listed"):
    pandas.DataFrame({"a": [1]}).to_parquet(f"{name}.parquet")
watching.watch(Path("results/.work/e/generate.read"))

sys.path.insert(0, "far")
importlib.import_module("helper"), importlib.import_module("cached"), importlib.import_module("scipy")
pandas.read_csv("pandas.csv"), pandas.read_parquet("pandas.parquet"), numpy.loadtxt("numpy.txt")
pyarrow.csv.read_csv("arrow.csv"), pyarrow.parquet.read_table(Path("arrow.parquet"))
sqlite3.connect("base.db"), list(Path("seasons").glob("*.csv"))
sqlite3.connect("file:read%20only.db?mode=ro", uri=True), pyarrow.parquet.ParquetDataset(["listed.parquet"])
Path("own.log").write_text("x"), Path("own.log").read_text()
with tempfile.TemporaryDirectory() as folder:
    os.listdir(folder)
importlib.util.find_spec("later")
open("missing.txt")
"""


def test_what_code_reads_is_recorded_and_a_change_gives_its_job_a_new_revision(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    work = Path("results/.work")
    texts = [
        "far/helper.py",
        "far/cached.py",
        "pandas.csv",
        "numpy.txt",
        "arrow.csv",
        "base.db",
        "read only.db",
    ]
    for folder in (work / "e", "far", "seasons"):
        Path(folder).mkdir(parents=True)
    for name in texts:
        Path(name).write_text("1\n2\n")
    done = subprocess.run([sys.executable, "-P", "-c", READS], capture_output=True, text=True)
    assert "FileNotFoundError" in done.stderr
    record = work / "e/generate.read"
    others = ["pandas.parquet", "arrow.parquet", "listed.parquet", "seasons", "missing.txt", "far/later.py"]
    inside = {name for name in watching.recorded([record]) if not name.startswith("..")}
    assert {name for name in inside if not name.startswith("far/") or name in texts + others} == {
        *texts,
        *others,
    }

    def revision(save):
        fingerprint.of_file.cache_clear()
        return watching.revisions(work, save).get(str(record))

    assert revision(save=True) is None
    Path("seasons/2020.csv").touch()
    assert revision(save=False) and record.exists()
    assert revision(save=True) == revision(save=True) is not None
