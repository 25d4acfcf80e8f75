import re

import pytest

from helpers import ROOT
from matrixgames import InputError
from matrixgames.papers import catalogue
from matrixgames.pipeline import batches, config, grid, settings


def experiment(saved, text):
    return config.load(saved(f"experiments: {{e: {{{text}}}}}", "c.yaml")).experiments["e"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("game: pokr", "e.game: unknown game 'pokr'; the nearest is 'poker'"),
        ("game: poker, parameter: {}", "e.parameter: unknown key 'parameter'; the nearest is 'parameters'"),
        (
            "game: poker, parameters: {card: 3}",
            "e.parameters.card: unknown parameter 'card'; the nearest is 'cards'",
        ),
        ("game: poker, parameters: {cards: three}", "e.parameters.cards: 'three' is not a number"),
        ("game: poker, parameters: {cards: 2.5}", "e.parameters.cards: must be a whole number"),
        ("game: poker, parameters: {cards: []}", "e.parameters.cards: the list is empty"),
        ("game: poker, parameters: {cards: }", "e.parameters.cards: expected a value"),
        ("game: poker, parameters: {cards: {from: 2, too: 3}}", "the nearest is 'to'"),
        ("game: poker, parameters: {cards: {from: 5, to: 3}}", "never lead"),
        ("game: poker, parameters: [3]", "e.parameters: expected keys with values"),
        (
            "game: poker, play: {iteration: 5}",
            "e.play.iteration: unknown key 'iteration'; the nearest is 'iterations'",
        ),
        (
            "game: poker, play: {method: fictious}",
            "e.play.method: unknown value 'fictious'; the nearest is 'fictitious'",
        ),
        ("game: poker, play: {method: cfr, ties: highest}", "e.play: start, ties and alternating belong"),
        ("game: poker, all: maybe", "e.all: expected true or false"),
        ("game: poker, time_limit: 0", "e.time_limit: must be a positive"),
        ("game: poker, comma: pair", "e.comma: this key is for reading a file"),
        ("game: poker, game: nim", "the key 'game' is repeated"),
        ("game: poker, file: x.csv", "e: give either game or file"),
        ("game: find-the-square, parameters: {n: 1}", "e.parameters.n: must be a whole number from 2 up"),
        ("game: find-the-square, parameters: {n: 17}", "e.parameters.n: '17' is past the limit of 16"),
        ("game: find-the-square, parameters: {win: -2}", "win + lose must be positive"),
        ("game: find-the-square, play: {}", "e.play: for find-the-square this needs form: normal"),
        (
            "game: random, parameters: {seed: {from: 1, to: 1e9}, rows: [1, 2]}",
            "grid: 2,000,000,000, where the limit",
        ),
        ("file: absent.csv", "absent.csv: cannot be read"),
        ("file: g.csv, parameters: {cst: 1}", "the nearest is 'cst'"),
        ("file: g.csv, parameters: {cost: 1, value: 1}", "e.parameters.value: the summary has a column"),
        ("game: [", "line 1, column"),
    ],
)
def test_mistakes_name_the_key_and_the_cause(saved, text, message):
    saved("1,2*cost\n", "g.csv")
    with pytest.raises(InputError, match=re.escape(message)):
        experiment(saved, text)


@pytest.mark.parametrize(
    "name", ["../out", "/tmp/out", "a/b", "..", ".work", "papers", "Report.html", "a b", "{x}"]
)
def test_names_cannot_leave_results(saved, name):
    with pytest.raises(InputError, match="a name becomes a folder"):
        config.load(saved(f"experiments: {{'{name}': {{game: poker}}}}", "c.yaml"))


def test_ranges_are_exact_and_include_their_ends(saved):
    one = experiment(saved, "game: poker, parameters: {bet: [{from: 0, to: 0.3, step: 0.1}, 1/10, 2]}")
    assert [case.key for case in grid.cases(one)] == ["bet=0", "bet=1/10", "bet=1/5", "bet=3/10", "bet=2"]


def test_a_users_config_replaces_the_default_and_may_ask_for_the_papers(saved):
    own = "experiments: {e: {game: nim}}\n"
    assert list(config.load(saved(own.encode("utf-16"), "c.yaml")).experiments) == ["e"]
    assert set(config.load(saved(own + "papers: yes", "c.yaml")).experiments) == {"e", *catalogue.EXPERIMENTS}


@pytest.mark.parametrize("path", sorted((ROOT / "config").glob("*.yaml")), ids=lambda path: path.name)
def test_shipped_configs_load_and_their_batches_hold_each_case_once(path):
    for one in config.load(path).experiments.values():
        parts = (
            one.model_copy(update={"parameters": batch.parameters}) for batch in batches.plan(one).values()
        )
        assert sorted(case.key for part in parts for case in grid.cases(part)) == sorted(
            c.key for c in grid.cases(one)
        )


def test_cheap_cases_share_jobs_and_expensive_ones_keep_their_own(saved):
    assert len(batches.plan(experiment(saved, "game: random, parameters: {seed: {from: 1, to: 10000}}"))) < 12
    before = batches.plan(experiment(saved, "game: poker, parameters: {cards: [2, 50, 3, 60]}"))
    after = batches.plan(experiment(saved, "game: poker, parameters: {cards: [4, 2, 50, 3, 60, 70]}"))
    assert sorted(before[name].parameters["cards"] for name in before.keys() & after.keys()) == [
        ["50"],
        ["60"],
    ]
    assert (len(before), len(after)) == (3, 4)


def test_the_reference_names_every_key():
    reference = (ROOT / "config" / "README.md").read_text()
    for section in (settings.Config, settings.Experiment, settings.Play, settings.Search):
        assert [key for key in section.model_fields if f"`{key}`" not in reference] == []
