"""Tables on request, and printed ones, through whole runs."""

import re
import shutil
from fractions import Fraction

import pyarrow as pa
import pytest

from helpers import ROOT, compiles, run, stamps, table
from matrixgames.pipeline.store import parquet

pytestmark = pytest.mark.slow

FILES = {
    "g.csv": "item,0\n0,1\n",
    "t.csv": "item,value,value_corrected,status\n1,50%,,exact\n2,0.8,0.67,\n3,4/5,,\n",
    "sexes.csv": ',opera,match\nopera,"2, 1","0, 0"\nmatch,"0, 0","1, 2"\n',
    "mixed.csv": "player,opera,match\n1,0.67,0.33\n2,0.33,0.67\n",
    "neither.csv": "player,opera,boxing\n1,0.5,0\n",
    "paid.csv": "row_payoff,column_payoff\n2/3,2/3\n",
    "morra.csv": 'strategy,probability\n"show 1, guess 3",0.430\n"show 2, guess 2",0.320\n'
    '"show 1, guess 1",0\n',
    "m.py": "def m(solution, item):\n    return [{'k': k, 'v': solution.value * k} for k in (1, 2)]\n"
    "def stag(prize):\n    return [[prize, 0], [2, 2]], [[prize, 2], [0, 2]]\n"
    "def cycle(stake):\n    return [[0, stake, -1], [-stake, 0, 1], [1, -1, 0]]\n",
}
CONFIG = r"""
experiments:
  e:
    file: g.csv
    parameters: {item: [1, 2, 3]}
    published: t.csv
    measures: m.py:m
    inputs: []
    figures: [svg]
    headings: {item: '=1+1 <b>&50% $x_$ \input', k: '#k'}
    tables:
      cross: {from: measures, columns: k, values: v, digits: 2, figure: map, caption: "A\n\\bye <i>}"}
      mixed: {from: measures, where: {k: 2, value: 2/3}, rows: value, values: [v, status]}
      named: {from: strategies, where: {player: Row, probability: 1/3}, rows: [item, strategy], values: value}
      numbered: {from: nash, where: {player: 2, item: 2}, rows: strategy}
      wrong: {from: measures, values: w, figure: lines}
  sexes:
    file: sexes.csv
    published: paid.csv
    figures: []
    tables:
      mixed: {from: strategies, rows: player, columns: strategy, published: mixed.csv}
      neither: {from: strategies, rows: player, columns: strategy, published: neither.csv}
  morra:
    game: models/morra.py:morra
    inputs: []
    figures: []
    tables:
      optimum: {from: strategies, where: {player: 1}, rows: strategy, published: morra.csv}
  seeds:
    game: random
    parameters: {rows: 3, columns: 3, seed: {from: 1, to: 48}}
    figures: []
    tables:
      mean: {from: strategies, rows: strategy, columns: player, aggregate: mean}
  listed:
    game: m.py:stag
    inputs: []
    parameters: {prize: [3, 4]}
    all: true
    figures: [svg]
  pieces:
    file: g.csv
    parameters: {item: [1, 2]}
    formulas: item
    figures: []
    tables:
      formula: {from: formulas, values: value}
  symmetric:
    game: m.py:cycle
    inputs: []
    parameters: {stake: [1, 2]}
    figures: [svg]
  open:
    game: find-the-square
    parameters: {n: 3}
    method: integer-program
    figures: []
    published: open.csv
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    shutil.copytree(ROOT / "config/models", folder / "models")
    for name, text in (FILES | {"open.csv": "value\n-1/2\n"}).items():
        (folder / name).write_text(text)
    (folder / "output.txt").write_text(run(folder, config=CONFIG, status=1))
    return folder


@pytest.fixture
def clone(built, tmp_path):
    return shutil.copytree(built, tmp_path / "clone", symlinks=True)


def test_the_summary_is_compared(built):
    compared = table(built, "e/published")
    assert list(compared.status) == ["match", "match", "erratum", "mismatch"]
    assert list(compared.result_item) == ["value", "status", "value", "value"]
    assert list(compared.computed) == ["50%", "exact", "0.67", "3/4"] and set(compared.table) == {"summary"}
    assert "mismatch: e, item=3, value: printed 4/5, computed 3/4" in (built / "output.txt").read_text()


def test_another_equilibrium_is_equivalent_and_nothing_else_is(built):
    statuses = table(built, "sexes/published").groupby("table").status.agg(set).to_dict()
    assert statuses == {"summary": {"equivalent"}, "mixed": {"equivalent"}, "neither": {"mismatch"}}
    assert "there is no column with strategy=boxing" in (built / "output.txt").read_text()
    assert list(table(built, "morra/published").status) == ["mismatch", "mismatch", "match"]


def test_any_table_has_the_summarys_columns_exact_labels_and_players_by_name_or_number(built):
    def rows(name):
        return (built / f"results/e/tables/{name}.csv").read_text().splitlines()[1:]

    assert rows("mixed") == ["2/3,4/3,exact"]
    assert rows("named") == ["2,1,2/3"]
    assert rows("numbered") == ["1,1/3", "2,2/3"]
    assert list(table(built, "pieces/tables/formula").value) == ["item/(item + 1)"]


def test_wide_bounds_leave_a_figure_undecided(built):
    assert table(built, "open/published").loc[0, ["computed", "status"]].tolist() == [
        "-1 to -0.5",
        "undecided",
    ]


def test_a_mean_counts_the_cases_that_do_not_play_a_strategy(built):
    assert sum(map(Fraction, table(built, "seeds/tables/mean")["1"])) == 1


def test_a_mistake_that_only_the_run_shows_is_a_fault_with_the_columns(built):
    assert re.search(r"e: tables.wrong: values: unknown column .*k, v", (built / "output.txt").read_text())


def test_headings_and_captions_stay_text(built):
    results = built / "results"
    assert (results / "e/tables/cross.csv").read_text().splitlines()[:2] == [
        r"'=1+1 <b>&50% $x_$ \input,1,2",
        "1,0.50,1.00",
    ]
    for file in ("e/tables/cross.md", "e/summary.md", "report.html"):
        text = (results / file).read_text()
        assert "=1+1 &lt;b" in text and "<b>&" not in text and "<i>" not in text
    for figure in ("cross", "value"):
        assert r"$x_$ \input" in (results / f"e/figures/{figure}.svg").read_text()


def test_the_figures_of_listed_equilibria_and_of_a_symmetric_game(built):
    assert "an extreme equilibrium" in (built / "results/listed/figures/row_payoff.svg").read_text()
    (figure,) = (built / "results/symmetric/figures").iterdir()
    assert figure.name == "strategies.svg" and "either player" in figure.read_text()


def test_every_table_compiles_within_the_page(built, tmp_path, latex):
    assert compiles(sorted(built.glob("results/**/*.tex")), tmp_path)
    assert "Overfull" not in (tmp_path / "document.log").read_text(errors="replace")


def test_the_reports_index_links_to_every_file(built):
    page = (built / "results/report.html").read_text()
    links = set(re.findall(r'href="([^#"][^"]*)"', page[page.index("<nav>") : page.index("</nav>")]))
    assert {"e/tables/cross.tex", "e/figures/cross.svg", "seeds/summary.csv"} <= links
    assert all((built / "results" / link).is_file() for link in links)
    assert '<td class="l">exact</td>' not in page[page.index('id="experiment-seeds"') :]


def test_verify_rebuilds_them_even_without_the_printed_files(clone, cli):
    (clone / "mixed.csv").unlink()
    status, _, notices = cli("verify", clone / "results")
    assert status == 0 and "differ from the computed ones" in notices


def test_an_edited_printed_file_is_one_fault(clone, cli):
    (clone / "morra.csv").write_text(FILES["morra.csv"].replace("0.430", "0.431"))
    status, output, _ = cli("verify", clone / "results/morra")
    assert status == 1 and "1 FAILED" in output and "morra.csv has changed since the run" in output


@pytest.mark.parametrize(
    ("name", "change", "fault"),
    [
        ("e/tables/cross", lambda rows: [rows[0] | {"1": "1/3"}, *rows[1:]], "1 is stored as '1/3'"),
        ("e/tables/cross", lambda rows: rows[1:], "it has 2 rows"),
        ("morra/published", lambda rows: [rows[0] | {"status": "equivalent"}, *rows[1:]], "stored as 'equiv"),
    ],
)
def test_verify_finds_a_table_that_the_records_do_not_give(clone, cli, name, change, fault):
    path = clone / f"results/{name}.parquet"
    stored = parquet.read(path)
    parquet.write(
        path, pa.Table.from_pylist(change(stored.to_pylist()), stored.schema), **parquet.stamp(stored)
    )
    status, output, _ = cli("verify", clone / "results")
    assert status == 1 and fault in output


def test_editing_a_table_solves_nothing_again(clone):
    before = stamps(clone, ".work/**/answers.jsonl")
    (clone / "t.csv").write_text("item,value\n3,0.750\n")
    run(clone, config=CONFIG.replace("digits: 2", "digits: 3"), status=1)
    assert before and stamps(clone, ".work/**/answers.jsonl") == before
    assert list(table(clone, "e/published").status) == ["match"]
    assert "0.500" in (clone / "results/e/tables/cross.md").read_text()


@pytest.mark.parametrize(
    ("name", "output", "statuses"),
    [("goofspiel", "goofspiel", {"match"}), ("morra", "morra", {"equivalent"})],
)
def test_the_examples_agree_with_their_sources(tmp_path, name, output, statuses):
    run(tmp_path, ROOT / f"config/{name}.yaml")
    assert set(table(tmp_path, f"{output}/published").status) == statuses


def test_ratings_by_month_come_from_one_log(tmp_path):
    run(tmp_path, ROOT / "config/ratings-by-month.yaml")
    ratings = table(tmp_path, "season/tables/ratings-by-month").set_index("month")
    assert ratings.shape == (4, 5) and Fraction(ratings.Ramp[1]) < Fraction(1, 2) == Fraction(ratings.Ramp[4])
