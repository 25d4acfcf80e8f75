"""Check the papers' tables, by building them again from the stored experiments."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType

from matrixgames.concepts.find_the_square import proof
from matrixgames.core.errors import CheckError
from matrixgames.documents.display import Row
from matrixgames.games.square import score
from matrixgames.papers import catalogue, comparison
from matrixgames.pipeline import targets
from matrixgames.pipeline.store import papers, parquet
from matrixgames.pipeline.verify.findings import Findings, have_records, same_renderings, same_row


def check(results: Path) -> Iterator[Findings]:
    # Not at the top: they load matplotlib, which a folder without papers does not need.
    from matrixgames.papers import nim, slides

    findings, folder = Findings("papers"), results / "papers"
    for path in sorted(folder.glob("*.parquet")):
        with findings.noting(path.name):
            same_renderings(findings, path, parquet.read(path))
    for paper, module in ((catalogue.SLIDES, slides), (catalogue.NIM, nim)):
        built = any((folder / f"{name}.parquet").exists() for name in (*paper.tables, "comparison"))
        # A clone comes with the .md files, before any run.
        rendered = targets.renderings(folder, paper.tables)
        have_records(findings, (path for path in rendered if built or path.suffix != ".md"))
        if built and _are_stored(findings, results, paper.experiments):
            with findings.noting(paper.name):
                _check_paper(findings, paper, module, results)
    have_records(findings, targets.renderings(folder, ["comparison", "formulations"]))
    path = folder / "formulations.parquet"
    if path.exists() and _are_stored(findings, results, catalogue.FORMULATIONS):
        with findings.noting(path.name):
            _same_rows(list(parquet.rows(path)), slides.formulations(*papers.formulations(results)))
            findings.checked += 1
    yield findings
    if (path := folder / "find_the_square.parquet").is_file():
        yield _colourings(path)


def _are_stored(findings: Findings, results: Path, experiments: Sequence[str]) -> bool:
    if missing := [name for name in experiments if not (results / name).is_dir()]:
        findings.notice(f"the tables that need {', '.join(missing)} were not built again: those are not here")
    return not missing


def _check_paper(findings: Findings, paper: catalogue.Paper, module: ModuleType, results: Path) -> None:
    printed = comparison.load(module.PRINTED)
    outputs = module.regenerate(papers.results_of(paper, results), printed)
    for name in paper.tables:
        with findings.noting(f"{name}.parquet"):
            _same_rows(list(parquet.rows(results / "papers" / f"{name}.parquet")), outputs.tables[name])
            findings.checked += 1
    if (path := results / "papers" / "comparison.parquet").exists():
        with findings.noting(path.name):
            _check_comparison(path, paper.name, comparison.compare(paper.name, printed, outputs.figures))
            findings.checked += 1


def _check_comparison(path: Path, paper: str, derived: list[Row]) -> None:
    """Compare a paper's rows of the comparison in any order, which says nothing about a figure."""
    table = parquet.read(path)
    if parquet.stamp(table).get("format_version") == 1:
        derived = [{name: cell for name, cell in row.items() if name != "origin"} for row in derived]
    others = [one.name for one in catalogue.PAPERS if one.name != paper]
    stored = [row for row in table.to_pylist() if row["paper"] not in others]
    stored, derived = (sorted(rows, key=lambda row: row["item"]) for rows in (stored, derived))
    _same_rows(stored, derived, [row["item"] for row in derived])


def _same_rows(stored: list[Row], derived: list[Row], names: Sequence[str] = ()) -> None:
    if len(stored) != len(derived):
        raise CheckError(f"it has {len(stored)} rows, and the stored experiments give {len(derived)}")
    for k, (row, right) in enumerate(zip(stored, papers.table_of(derived).to_pylist())):
        same_row(row, dict.fromkeys(row) | right, f"{names[k] if names else f'row {k + 1}'}: ")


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
