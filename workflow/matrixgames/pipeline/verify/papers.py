"""Check the papers' tables, by building them again from the stored experiments."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from matrixgames.concepts.find_the_square import proof
from matrixgames.core.errors import CheckError
from matrixgames.documents.display import Row
from matrixgames.games.square import score
from matrixgames.papers import catalogue, comparison
from matrixgames.pipeline.manifest import FORMAT
from matrixgames.pipeline.store import answers, papers, parquet
from matrixgames.pipeline.verify.findings import Findings, same_row
from matrixgames.pipeline.verify.requested import same_rows
from matrixgames.tables.equivalence import Witnesses


def check(results: Path) -> Iterator[Findings]:
    """Check the folder `papers`. An earlier format had other tables, so only its colourings are checked."""
    findings, folder = Findings("papers"), results / "papers"
    with findings.noting("comparison.parquet"):
        for paper in catalogue.PAPERS:
            if _can_be_rebuilt(findings, folder / "comparison.parquet", paper.experiments):
                _check_tables(findings, paper, results)
    with findings.noting("formulations.parquet"):
        if _can_be_rebuilt(findings, folder / "formulations.parquet", catalogue.FORMULATIONS):
            _same_rows(list(parquet.rows(folder / "formulations.parquet")), papers.formulations(results))
            findings.checked += 1
    with findings.noting("the manifest"):
        findings.hold_against_manifest(folder)
    colourings = _colourings(folder / "find_the_square.parquet")
    if colourings.checked and not (findings.checked or findings.faults):
        colourings.notices += findings.notices
    else:
        yield findings
    if colourings.checked or colourings.faults:
        yield colourings


def _can_be_rebuilt(findings: Findings, path: Path, experiments: Sequence[str]) -> bool:
    if not path.exists():
        return False
    if parquet.stamp_of(path).get("format_version", FORMAT) < FORMAT:
        findings.notice(f"{path.name} and its tables are of an earlier format, and were not built again")
        return False
    if missing := [name for name in experiments if not (path.parents[1] / name).is_dir()]:
        findings.notice(f"the tables that need {', '.join(missing)} were not built again: those are not here")
    return not missing


def _check_tables(findings: Findings, paper: catalogue.Paper, results: Path) -> None:
    path = results / "papers" / "comparison.parquet"
    texts = parquet.stamp_of(path).get("witnesses", {})
    witnesses = Witnesses({name: answers.from_text(text) for name, text in texts.items()})
    outputs, compared = papers.regenerate(paper, results, witnesses)
    for name in paper.tables:
        with findings.noting(f"{name}.parquet"):
            _same_rows(list(parquet.rows(path.with_stem(name))), outputs.tables[name])
            findings.checked += 1
    other_papers = {each.name for each in catalogue.PAPERS} - {paper.name}
    _same_rows(
        [row for row in parquet.rows(path) if row["paper"] not in other_papers], comparison.in_order(compared)
    )
    findings.checked += 1


def _same_rows(stored: list[Row], derived: list[Row]) -> None:
    same_rows(stored, papers.table_of(derived).to_pylist())


def _colourings(path: Path) -> Findings:
    findings = Findings("papers/find_the_square")
    with findings.noting(path.name):
        for row in parquet.rows(path) if path.exists() else ():
            with findings.noting(f"n={row['n']}"):
                if (scored := score(row["colouring"], row["n"])) != row["best_found"]:
                    raise CheckError(f"the colouring scores {scored}, but best_found is {row['best_found']}")
                most = proof(row["n"], scored)["upper_bound"]
                same_row(row, {"upper_bound": most, "proved": most == scored})
                findings.checked += 1
    return findings
