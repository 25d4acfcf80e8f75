"""Recheck stored results from their games and their evidence. Nothing here reaches HiGHS."""

from collections.abc import Iterator
from contextlib import chdir, nullcontext
from pathlib import Path

from matrixgames.core.errors import InputError
from matrixgames.pipeline.store.folder import Folder
from matrixgames.pipeline.verify import experiment, papers, published
from matrixgames.pipeline.verify.findings import Findings

_SIGNS = (
    "summary.parquet",
    "games.parquet",
    "strategies.parquet",
    "summary.csv",
    "summary.md",
    "summary.tex",
)


def verify(results: Path, run_code: bool) -> Iterator[Findings]:
    """Check each experiment, and the papers. With `run_code`, a user's generators make their games again."""
    folders = [results, *sorted(results.iterdir())] if results.is_dir() else []
    found = [path for path in folders if any((path / name).is_file() for name in _SIGNS)]
    # A clone comes with the papers' .md files, before any run.
    has_papers = any(path.suffix in (".parquet", ".csv", ".tex") for path in (results / "papers").glob("*"))
    if not found and not has_papers:
        raise InputError(f"{results}: there are no stored results here")
    for path in found:
        findings = Findings(path.resolve().name)
        with findings.noting("the stored tables"):
            _check(Folder(path.resolve() if run_code else path), findings, run_code)
        yield findings
    if has_papers:
        yield from papers.check(results)


def _check(folder: Folder, findings: Findings, run_code: bool) -> None:
    # A user's code opens its data files from the folder in which it ran.
    with chdir(folder.workdir) if run_code and folder.workdir.is_dir() else nullcontext():
        experiment.check(folder, findings, run_code)
    if folder.experiment["published"] and not findings.faults:
        published.check(folder, findings)
