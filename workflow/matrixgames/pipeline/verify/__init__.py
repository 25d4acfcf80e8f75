"""Recheck stored results from their games and their evidence. Nothing here calls HiGHS."""

import os
from collections.abc import Iterator
from contextlib import chdir, nullcontext
from pathlib import Path

from matrixgames.core.errors import InputError
from matrixgames.pipeline import generation, targets
from matrixgames.pipeline.store.folder import Folder
from matrixgames.pipeline.verify import experiment, papers, requested
from matrixgames.pipeline.verify.findings import Findings, changed_sources

_SIGNS = ("games.parquet", "strategies.parquet", *targets.named(["summary"]))  # of an experiment's folder


def verify(results: Path, run_code: bool) -> Iterator[Findings]:
    """Check each experiment, and the papers. With `run_code`, a user's generators make their games again."""
    folders = [results, *sorted(results.iterdir())] if results.is_dir() else []
    experiments = [path for path in folders if any((path / name).is_file() for name in _SIGNS)]
    # A clone comes with the papers' .md files, before any run.
    has_papers = any(path.suffix in (".parquet", ".csv", ".tex") for path in (results / "papers").glob("*"))
    if not experiments and not has_papers:
        raise InputError(f"{results}: there are no stored results here")
    for path in experiments:
        folder = Folder(Path(os.path.abspath(path)))
        findings = Findings(folder.path.name)
        with findings.noting("the stored tables"):
            _check(folder, findings, run_code)
        yield findings
    if has_papers:
        yield from papers.check(results)


def _check(folder: Folder, findings: Findings, run_code: bool) -> None:
    changed, gone = changed_sources(folder)
    for path in gone:
        findings.notice(f"{path.name} is gone, so what came from it was taken as stored")
    # A printed table has no part in the games.
    printed = [folder.workdir / path for path in generation.printed_files(folder.experiment)]
    has_source = not set(changed + gone).difference(printed)
    # A user's code opens its data files from the folder in which it ran.
    with chdir(folder.workdir) if run_code and folder.workdir.is_dir() else nullcontext():
        experiment.check(folder, findings, has_source, run_code)
    if not findings.faults and not changed:
        requested.check(folder, findings)
    findings.faults += [
        f"{os.path.relpath(path)} has changed since the run, so these results are out of date"
        for path in changed
    ]
    findings.hold_against_manifest(folder.path)
