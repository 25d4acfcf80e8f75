import re

import pytest

from helpers import ROOT
from matrixgames import InputError
from matrixgames.concepts import registry
from matrixgames.papers import catalogue
from matrixgames.pipeline import config, generation, grid
from matrixgames.pipeline.planning import batches


def experiment(saved, text):
    return config.load(saved(f"experiments: {{e: {{{text}}}}}", "c.yaml")).experiments["e"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("game: market.yaml", "e.game: 'market.yaml' is no family; for a file, write `file:`"),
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
            "e.play: unknown key 'iteration'; the nearest is 'iterations'",
        ),
        (
            "game: poker, play: {method: fictious}",
            "e.play: unknown method 'fictious'; the nearest is 'fictitious'",
        ),
        ("game: poker, play: {method: cfr, ties: highest}", "e.play: cfr takes no `ties`"),
        ("game: poker, all: maybe", "e.all: must be true or false"),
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
        ("game: random, parameters: {rows: 6000, columns: 6000}", "too many cells: 36,000,000"),
        ("game: blotto, parameters: {row_troops: [2, 5000]}", "row_troops=5000: too many strategies"),
        ("game: nim, parameters: {piles: 1-2-3-4-5-6-7-8-9-10-11-12-13-14-15}", "too many"),
        ("game: find-the-square, parameters: {n: 5}, form: normal", "too many cells in the normal form"),
        ("game: poker, parameters: {cards: 9}, form: normal", "too many cells in the normal form"),
        ("game: random, play: {start: [6, 1]}", "e.play: the start lies outside the 5 x 5 game"),
        ("file: g.csv, parameters: {cost: 1}, play: {start: [2, 1]}", "outside the 1 x 2 game"),
        ("game: poker, play: {iterations: 1e9, checkpoints: 1e9}", "too many weights"),
        ("game: find-the-square, all: true", "e.all: this key belongs to nash"),
        ("game: poker, search: {seed: 1}", "e.search: this key belongs to find-the-square"),
        ("game: poker, method: integer-program", "e.method: unknown method"),
        ("game: poker, concept: nsh", "e.concept: unknown concept 'nsh'; the nearest is 'nash'"),
        ("game: poker, formulas: bet", "e.formulas: unknown parameter 'bet'"),
        ("game: m.py:gme", "m.py: unknown function 'gme'; the nearest is 'game'"),
        ("game: m.py:game, parameters: {y: 1}", "unexpected keyword argument 'y'"),
        ("game: m.py:game", "missing a required argument: 'x'"),
        ("game: absent.py:game", "absent.py: cannot be read"),
        ("game: broken.py:game", "broken.py, line 2: "),
        ("file: m.py", "name the function"),
        ("file: 'g{n}.csv', parameters: {n: [1, 2]}", "g1.csv: cannot be read"),
        ("game: [", "line 1, column"),
    ],
)
def test_mistakes_name_the_key_and_the_cause(saved, text, message):
    saved("1,2*cost\n", "g.csv")
    saved("def game(x):\n    return [[x]]\n", "m.py")
    saved("x = 1\ndef game(:\n", "broken.py")
    with pytest.raises(InputError, match=re.escape(message)):
        experiment(saved, text)


@pytest.mark.parametrize(
    "name", ["../out", "/tmp/out", "a/b", "..", ".work", "papers", "Report.html", "a b", "{x}"]
)
def test_names_cannot_leave_results(saved, name):
    with pytest.raises(InputError, match="a name becomes a folder"):
        config.load(saved(f"experiments: {{'{name}': {{game: poker}}}}", "c.yaml"))


@pytest.mark.parametrize("text", ["", "\x1a", "\ufeff", "# to do\n"])
def test_an_empty_config_is_refused(saved, text):
    with pytest.raises(InputError, match="expected a config"):
        config.load(saved(text, "c.yaml"))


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
        parts = ({**one, "parameters": batch.parameters} for batch in batches.plan(one).values())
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
    options = [key for name in registry.NAMES for key in registry.concept(name).options]
    keys = [*config.ConfigKeys.model_fields, *config.ExperimentKeys.model_fields, *options]
    assert [key for key in keys if f"`{key}`" not in reference] == []


def test_a_generator_gets_typed_values_and_a_file_name_the_text_as_typed(saved):
    saved("def game(**given):\n    return [[1]]\n", "m.py")
    one = experiment(saved, "game: m.py:game, parameters: {x: [1, 0.5, true, Open, 2.0, 2]}")
    assert [repr(case.parameters["x"]) for case in grid.cases(one)] == [
        "1",
        "Fraction(1, 2)",
        "True",
        "'Open'",
        "2",
    ]
    for name in ("07-0.5-03", "07-1-03"):
        saved("1\n", f"{name}.csv")
    one = experiment(
        saved, "file: '{a}-{b}-{c:02d}.csv', parameters: {a: 07, b: {from: 0.5, to: 1, step: 0.5}, c: 3}"
    )
    assert [path.name for path in generation.source_files(one)] == ["07-0.5-03.csv", "07-1-03.csv"]


def test_a_change_that_the_papers_tables_cannot_follow_is_refused(saved):
    changed = "papers: true\nexperiments: {slides-poker: {game: poker, parameters: {%s}}}"
    with pytest.raises(InputError, match=r"slides-poker.*the paper's tables are built"):
        config.load(saved(changed % "cards: 4", "c.yaml"))
    assert config.load(saved(changed % "bet: 2", "c.yaml")).papers


def test_a_hosts_config_may_have_other_keys_and_typed_values():
    own = {"game": "poker", "parameters": {"bet": [0.1, 2], "cards": range(2, 4)}, "all": False}
    (one,) = config.of_module({"samples": ["a"], "experiments": {"e": own}}).experiments.values()
    assert [case.key for case in grid.cases(one)][:2] == ["bet=1/10, cards=2", "bet=1/10, cards=3"]


def test_a_generators_few_cases_share_a_job_whatever_is_asked_of_them(saved):
    saved("def game(x):\n    return [[x]]\n", "m.py")
    asked = "concept: [nash, ranges], all: true"
    assert (
        len(batches.plan(experiment(saved, f"game: m.py:game, parameters: {{x: [1, 2, 3]}}, {asked}"))) == 1
    )
