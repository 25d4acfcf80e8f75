"""A folder of format 2 with every concept, formulas and learning, whose tables the old writers rendered."""

import shutil

import pytest

from helpers import DATA
from matrixgames.core.errors import CheckError
from matrixgames.pipeline import config
from matrixgames.pipeline.store import format_2
from matrixgames.pipeline.store.folder import Folder


@pytest.fixture
def results(tmp_path):
    return shutil.copytree(DATA / "format-2-questions", tmp_path / "sample") / "results"


def test_it_holds_and_has_every_key_of_today(cli, results):
    assert cli("verify", results)[:2] == (0, "many: 3 checked, all hold\ntree: 4 checked, all hold\n")
    assert Folder(results / "many").experiment.keys() == config.ExperimentKeys.model_fields.keys() - {
        "optional"
    }


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("ranges.md", "| 3/4 | 3/4 |", "| 1/4 | 3/4 |"),
        ("ranges.tex", "1.5 & Row", "1.5 & Column"),
        ("ranges.csv", "4/9", "5/9"),
        ("evaluate.tex", "$-$1/4", "1/4"),
        ("learning.md", "fictitious", "replicator"),
        ("formulas.md", "{x + 3}", "{x + 73}"),
        ("formulas.tex", "{2x}", "{29x}"),
    ],
)
def test_an_edited_rendering_is_named(cli, results, name, old, new):
    path = results / "many" / name
    path.write_text(path.read_text().replace(old, new, 1))
    status, output, _ = cli("verify", results / "many")
    assert status == 1 and f"1 FAILED\n  {name}: line" in output


@pytest.mark.parametrize("pattern", ["ranges.parquet", "learning.parquet", "*.parquet"])
def test_a_rendered_table_without_its_record_is_a_fault(cli, results, pattern):
    shutil.rmtree(results / "tree")
    for path in (results / "many").glob(pattern):
        path.unlink()
    status, output, _ = cli("verify", results)
    assert status == 1 and "missing" in output


def test_latex_that_is_split_into_pages_and_groups_must_have_every_cell():
    header, rows = ["n", "a", "b"], [["1", "2", "3"], ["4", "5", "6"]]
    parts = [
        f"\\toprule\nn & {header[j]} \\\\\n{row[0]} & {row[j]} \\\\\n\\bottomrule\n"
        for j in (1, 2)
        for row in rows
    ]
    format_2.check_table("".join(parts), ".tex", header, rows)
    for k in range(len(parts)):
        with pytest.raises(CheckError):
            format_2.check_table("".join(parts[:k] + parts[k + 1 :]), ".tex", header, rows)


def test_the_names_of_long_polynomials_are_no_numbers_of_the_formulas():
    format_2.check_numbers(r"$\mathcal{P}_{193} = 7x$ \[1,234 characters; see the JSON\]", "7*x")
    with pytest.raises(CheckError, match="the number 8"):
        format_2.check_numbers(r"$\mathcal{P}_{193} = 8x$", "7*x")
