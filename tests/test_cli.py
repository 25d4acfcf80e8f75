import json

import pytest

from helpers import DATA

GAME = ",Left,Right\nUp,3,-1\nDown,-2,1\nNever,-9,-9\n"


def test_json_has_the_documented_shape(cli, saved):
    answer = json.loads(cli("solve", saved(GAME), "--json")[1])
    assert (answer["value"], answer["rows"], answer["columns"]) == (
        "1/7",
        ["Up", "Down", "Never"],
        ["Left", "Right"],
    )
    assert answer["equilibria"] == [
        {"row": ["3/7", "4/7", "0"], "column": ["2/7", "5/7"], "payoffs": ["1/7", "-1/7"]}
    ]


def test_plain_output_leaves_out_unused_strategies(cli, saved):
    status, output, errors = cli("solve", saved(GAME))
    assert (status, errors) == (0, "")
    assert "1/7 (0.142857) to Row. The game favours Row." in output and "Never" not in output


def test_row_pays_reads_and_reports_the_slides_way(cli, saved):
    path = saved("0,1,-2\n-3,0,4\n5,-6,0\n")
    answer = json.loads(cli("solve", path, "--row-pays", "--json")[1])
    assert (answer["value"], answer["equilibria"][0]["column"]) == ("-8/51", ["20/51", "6/17", "13/51"])
    assert "-8/51 (-0.156863) paid by Row. The game favours Row." in cli("solve", path, "--row-pays")[1]


def test_a_tree_gives_behaviour_strategies_and_notices_go_to_standard_error(cli):
    _, output, errors = cli("solve", DATA / "cases/files/openspiel_kuhn.efg", "--json")
    (found,) = json.loads(output)["equilibria"]
    assert "row" not in found and len(found["behaviour"][0]) == 6
    assert errors.startswith("notice: ") and "rounded" in errors


def test_an_incomplete_list_says_so(cli, saved):
    rows = [",".join(f'"({int(i == j)}, {int(i == j)})"' for j in range(20)) for i in range(20)]
    status, output, errors = cli("solve", saved("\n".join(rows)), "--all", "--time-limit", 0.05)
    assert status == 1 and "INCOMPLETE" in output and "incomplete" in errors


def test_set_gives_parameters(cli, saved):
    path = saved("2*cost - 1,lambda\n")
    assert (
        json.loads(cli("solve", path, "--set", "cost=0.1", "--set", "lambda=5", "--json")[1])["value"]
        == "-4/5"
    )
    assert "--set cost=VALUE" in cli("solve", path)[2]


@pytest.mark.parametrize("target", ["game.csv", "game.docx", "missing/game.nfg"])
def test_a_refused_conversion_loses_nothing(cli, saved, target):
    path = saved(GAME)
    assert cli("convert", path, path.parent / target)[0] == 2
    assert [file.read_text() for file in path.parent.iterdir()] == [GAME]


def test_play_prints_regrets_for_a_bimatrix(cli, saved):
    status, output, _ = cli(
        "play", saved('"2, 1","0, 0"\n"0, 0","1, 2"\n'), "--iterations", "1e3", "--start", 1, 2
    )
    assert status == 0 and "regret of Column" in output and "1,000" in output


def test_concepts_that_only_answer_for_a_kind_are_not_offered(cli, capsys):
    with pytest.raises(SystemExit):
        cli("solve", "--help")
    offers = capsys.readouterr().out, cli("solve", "poker", "--concept", "state")[2]
    for text in offers:
        assert "stackelberg" in text and not {"states", "implicit"} & set(text.replace(",", " ").split())
    assert cli("solve", "find-the-square", "--set", "n=2", "--concept", "find-the-square")[0] == 0
