"""Hold the printed figures against the summary again."""

import warnings
from collections import Counter

from matrixgames.core.errors import CheckError
from matrixgames.pipeline import manifest
from matrixgames.pipeline.store import parquet, published
from matrixgames.pipeline.store.folder import Folder
from matrixgames.pipeline.verify.findings import Findings, has_table, same_table


def check(folder: Folder, findings: Findings) -> None:
    """Compare the table `published` with what its figures give. The summary has been checked."""
    if not has_table(findings, folder, "published"):
        return
    with findings.noting("published"), warnings.catch_warnings(action="ignore"):  # the run gave the notices
        experiment, stored = folder.experiment, folder.table("published")
        stamp, figures = parquet.stamp(stored), published.figures(stored)
        source = folder.workdir / (experiment["published"] or "")
        if not (manifest.digest(source) or "").startswith(stamp.get("source", "none")):
            findings.notice(f"{source.name} is gone or has changed, so its figures were taken as stored")
        elif published.read(source, experiment) != figures:
            raise CheckError(f"its figures are not those of {source.name}")
        derived, _ = published.table(experiment, figures, folder.table("summary"))
        same_table(findings, "published", stored, derived)
        if count := Counter(row["status"] for row in published.rows(derived))["mismatch"]:
            findings.notice(
                f"printed figures that differ from the computed ones, as they did in the run: {count}"
            )
