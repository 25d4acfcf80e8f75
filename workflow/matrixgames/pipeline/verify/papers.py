"""Check the papers' tables."""

from collections.abc import Iterator
from pathlib import Path

from matrixgames.concepts.find_the_square import proof
from matrixgames.errors import CheckError
from matrixgames.games.square import score
from matrixgames.pipeline.store import parquet
from matrixgames.pipeline.verify.findings import Findings, same_renderings, same_row


def check(results: Path) -> Iterator[Findings]:
    findings = Findings("papers")
    for path in sorted((results / "papers").glob("*.parquet")):
        with findings.noting(path.name):
            same_renderings(findings, path, parquet.read(path))
            findings.checked += 1
    yield findings
    if (path := results / "papers" / "find_the_square.parquet").is_file():
        yield _colourings(path)


def _colourings(path: Path) -> Findings:
    findings = Findings("papers/find_the_square")
    with findings.noting(path.name):
        for row in parquet.rows(path):
            with findings.noting(f"n={row['n']}"):
                if (found := score(row["colouring"], row["n"])) != row["best_found"]:
                    raise CheckError(f"the colouring scores {found}, but best_found is {row['best_found']}")
                most = proof(row["n"], found)["upper_bound"]
                same_row(row, {"upper_bound": most, "proved": most == found})
                findings.checked += 1
    return findings
