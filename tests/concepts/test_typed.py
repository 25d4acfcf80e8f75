"""Answers are classes with declared attributes, and an option is declared once."""

import json
import os
import pickle
import pkgutil
import subprocess
import sys

import pytest

import matrixgames as mg
from helpers import ROOT
from matrixgames.cli import main
from matrixgames.concepts import registry

PROGRAM = """\
import matrixgames as mg

A = [[3, -1], [-2, 1]]
s = mg.solve(A)
print(s.value.numerator + s.row[0] + s.security[0])
print(mg.solve(A, concept="ranges").ranges, mg.solve(A, concept="bootstrap", draws=9).value_interval)
print(mg.solve(A, exact=False).row.sum(), mg.equilibria(A)[0].component, mg.solve_many([A])[0].value)
print(s.valeu)
print(s.ranges)
print(s.value.numerater)
print(mg.undominated(A).value)
print(mg.equilibria(mg.read("poker"))[0].payofs)
"""
MATRIX = [[3, -1], [-2, 1]]


@pytest.mark.slow
def test_mypy_accepts_the_right_attributes_and_catches_the_others(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "program.py"]
    environment = os.environ | {"MYPYPATH": str(ROOT / "workflow")}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    errors = [line for line in done.stdout.splitlines() if ": error:" in line]
    assert [int(line.split(":")[1]) for line in errors] == [8, 9, 10, 11, 12], done.stdout
    assert all("has no attribute" in line for line in errors)


@pytest.mark.parametrize(
    "concept", ["nash", "ranges", "max-entropy", "correlated", "stackelberg", "undominated"]
)
def test_an_answer_prints_as_the_command_does_and_survives_pickling(concept, cli, saved):
    path = saved(",L,R\nUp,3,-1\nDown,-2,1\n")
    solution = pickle.loads(pickle.dumps(mg.solve(path, concept=concept)))
    assert f"{solution}\n" == cli("solve", path, "--concept", concept)[1]
    assert solution.status == "exact" and set(solution.details) <= set(dir(solution))


def test_a_list_of_equilibria_prints_as_the_command_does(cli, saved):
    path = saved(',L,R\nUp,"2, 1","0, 0"\nDown,"0, 0","1, 2"\n')
    assert f"{mg.equilibria(path)}\n" == cli("solve", path, "--all")[1]


def test_an_answer_that_is_no_equilibrium_has_no_value():
    assert not any(hasattr(mg.undominated(MATRIX), name) for name in ("value", "lower", "payoffs", "row"))


def test_an_option_is_a_flag_and_a_keyword(cli, saved):
    path = saved(",a,b\nx,6-4,3-7\ny,2-8,5-5\n")
    by_keyword = mg.solve(path, records=True, concept="bootstrap", draws=20, seed=3)
    by_mapping = mg.solve(mg.read(path, records=True), concept="bootstrap", options={"draws": 20, "seed": 3})
    words = ["--records", "--concept=bootstrap", "--draws=20", "--seed=3", "--json"]
    printed = cli("solve", path, *words)[1]
    assert by_keyword.value_interval == by_mapping.value_interval
    assert by_keyword.value_interval == json.loads(printed)["equilibria"][0]["value_interval"]
    flags = json.loads(
        cli("solve", saved("3,-1\n-2,1\n"), "--concept", "evaluate", "--evaluate", "{row: [1, 0]}", "--json")[
            1
        ]
    )
    assert flags["secured"] == ["-1", None]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"draws": 5}, "draws is an option of the concept bootstrap, and not of nash"),
        ({"metod": "lp"}, "unknown keyword 'metod'; the nearest is 'method'"),
        ({"record": True}, "the nearest is 'records'"),
        ({"options": [1]}, "options must map names to values"),
        ({"records": True}, "records is for a file or a family"),
        ({"parameters": {"x": 1}}, "parameters is for a file or a family"),
    ],
)
def test_a_keyword_that_does_not_apply_is_refused(keywords, message):
    with pytest.raises(mg.InputError, match=message):
        mg.solve(MATRIX, **keywords)


@pytest.mark.parametrize(
    ("function", "keyword"),
    [
        (mg.solve, "time_limit"),
        (mg.equilibria, "progress"),
        (mg.play, "iterations"),
        (mg.evaluate, "column"),
        (mg.undominated, "weak"),
        (mg.explain, "title"),
        (mg.draw, "equilibrium"),
        (mg.read, "parameters"),
    ],
)
def test_a_misspelt_keyword_gets_the_functions_own_as_a_suggestion(function, keyword):
    with pytest.raises(mg.InputError, match=f"the nearest is '{keyword}'"):
        function("poker", **{keyword[:-1]: 1})


def test_write_takes_what_solve_takes_and_spares_its_input(saved, tmp_path):
    mg.write("poker", tmp_path / "poker.efg", parameters={"cards": 3})
    assert mg.solve(tmp_path / "poker.efg").value * 18 == -1
    with pytest.raises(mg.InputError, match="would overwrite the input"):
        mg.write(path := saved("3,-1\n-2,1\n"), path)


@pytest.mark.parametrize("text", ["soon", "0", "nan"])
def test_a_time_limit_must_be_positive_seconds(text, capsys):
    with pytest.raises(SystemExit):
        main(["solve", "poker", "--time-limit", text])
    assert f"must be a positive number of seconds, not '{text}'" in capsys.readouterr().err


def test_every_chart_names_a_function():
    charts = [records.chart for _, records in registry.TABLES.values() if records.chart]
    names = [name for chart in charts for name in (chart.of_game, chart.of_sweep) if name]
    assert names and all(callable(pkgutil.resolve_name(name)) for name in names)
