import re

import pytest
import yaml

from helpers import ROOT
from matrixgames import InputError
from matrixgames.concepts import registry
from matrixgames.formats.options import READING_OPTIONS
from matrixgames.papers import catalogue
from matrixgames.pipeline import config, generation, grid, targets
from matrixgames.pipeline.planning import batches
from matrixgames.pipeline.store import schema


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
        ("game: poker, cases: [{card: 3}]", "e.cases.card: unknown parameter 'card'"),
        ("game: poker, cases: [{cards: x}]", "e.cases.cards: 'x' is not a number"),
        ("game: poker, cases: [{cards: 3}, {bet: 1}]", "e.cases: case 1 needs one value for bet"),
        ("game: poker, cases: [{cards: [3, 4]}]", "lists and ranges go under `parameters`"),
        ("game: poker, cases: []", "e.cases: expected a list"),
        ("game: poker, cases: absent.csv", "absent.csv: cannot be read"),
        ("game: poker, cases: [{bet: 1}], parameters: {bet: 2}", "`cases` has this parameter too"),
        ("game: poker, parameters: {all: [true, maybe]}", "all: must be true or false"),
        ("game: poker, parameters: {all: [true, false]}, all: true", "e.all: this is also swept"),
        ("game: poker, measures: m.py", "e.measures: name a function as model.py:function"),
        ("game: poker, measures: m.py:gme", "the nearest is 'game'"),
        ("game: poker, figures: [jpg]", "e.figures.0: unknown value 'jpg'"),
        ("game: m.py:game, parameters: {x: 1}, inputs: [data/*.csv]", "e.inputs: no file matches"),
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
    with pytest.raises(InputError, match=r"a name becomes a folder|a run uses this name"):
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
        parts = ({**one, "cases": batch["cases"], "parameters": {}} for batch in batches(one).values())
        assert sorted(case.key for part in parts for case in grid.cases(part)) == sorted(
            c.key for c in grid.cases(one)
        )


def test_cheap_cases_share_jobs_and_expensive_ones_keep_their_own(saved):
    assert len(batches(experiment(saved, "game: random, parameters: {seed: {from: 1, to: 10000}}"))) < 12
    before = batches(experiment(saved, "game: poker, parameters: {cards: [2, 50, 3, 60]}"))
    after = batches(experiment(saved, "game: poker, parameters: {cards: [4, 2, 50, 3, 60, 70]}"))
    kept = [batch["cases"] for name, batch in before.items() if name in after]
    assert kept == [[{"cards": "50"}], [{"cards": "60"}]]
    assert (len(before), len(after)) == (3, 4)


def test_the_reference_names_every_key():
    reference = (ROOT / "config" / "README.md").read_text()
    options = [key for name in registry.NAMES for key in registry.concept(name).options]
    keys = [*config.ConfigKeys.model_fields, *config.ExperimentKeys.model_fields, *options, *READING_OPTIONS]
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
    assert [path.name for path in generation.game_files(one)] == ["07-0.5-03.csv", "07-1-03.csv"]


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
    assert len(batches(experiment(saved, f"game: m.py:game, parameters: {{x: [1, 2, 3]}}, {asked}"))) == 1


def keys(experiment):
    return [case.key for case in grid.cases(experiment)]


def test_each_listed_case_is_combined_with_the_grid(saved):
    cases = "cases: [{cards: 3, ante: 1}, {ante: 0.5, cards: 5}, {cards: 3, ante: 1.0}]"
    assert keys(experiment(saved, f"game: poker, {cases}, parameters: {{bet: [1, 2]}}")) == [
        "cards=3, ante=1, bet=1",
        "cards=3, ante=1, bet=2",
        "cards=5, ante=1/2, bet=1",
        "cards=5, ante=1/2, bet=2",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "cards,bet\n3,0.5\n4,2\n",
        "\ufeffcards;bet\r\n3;0,5\r\n\r\n4;2\r\n",
        "My cases\n\ncards\tbet\n3\t1/2\n4\t2\n",
        ",cards,bet\n0,3,0.5\n1,4,2.0\n",
    ],
)
def test_a_table_of_cases_as_people_save_it(saved, text):
    saved(text, "cases.csv")
    assert keys(experiment(saved, "game: poker, cases: cases.csv")) == ["cards=3, bet=1/2", "cards=4, bet=2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cards,bet\n3,0,5\n", "line 2, column 3 .* has no heading"),
        ("cards,bet\n3,1\n4,\n", "line 3, column 2 .* bet has no value"),
        ('cards,bet\n3,"1,500"\n', "'1,500' is ambiguous"),
        ("3,1\n4,2\n", "'3' cannot be the name of a parameter"),
        ("bet,bet\n3,1\n", "is repeated"),
        ("cards,bet\n", "a line for each case"),
    ],
)
def test_a_faulty_table_of_cases_names_its_cell(saved, text, message):
    saved(text, "cases.csv")
    with pytest.raises(InputError, match=message):
        experiment(saved, "game: poker, cases: cases.csv")


@pytest.mark.parametrize(
    ("source", "swept"),
    [
        ("game: m.py:plain", ["all"]),
        ("game: m.py:uses", []),
        ("file: g.csv", ["all"]),
        ("game: nim", ["all"]),
    ],
)
def test_a_parameter_is_an_option_of_a_concept_unless_the_game_uses_it(saved, source, swept):
    saved("def plain(**keywords):\n    return [[1]]\ndef uses(all):\n    return [[1]]\n", "m.py")
    saved("1,2\n", "g.csv")
    one = experiment(saved, f"{source}, parameters: {{all: [false, true]}}")
    assert one["swept_options"] == swept
    asked = [generation.requests(one, case)[0].options["all"] for case in grid.cases(one)]
    assert asked == [False, bool(swept)]


def test_a_nested_override_is_merged_into_the_config(saved):
    path = saved("experiments: {a: {game: poker, parameters: {cards: 4, bet: 1}}, b: {game: nim}}", "c.yaml")
    loaded = config.load(path, {"experiments": {"a": {"parameters": {"bet": ["2", "3"]}}}}).experiments
    assert list(loaded) == ["a", "b"] and keys(loaded["a"]) == ["cards=4, bet=2", "cards=4, bet=3"]


def test_a_module_gets_the_values_as_they_were_typed(saved):
    text = """
    sweeps:
      a: {file: "deck{deck}.csv", parameters: {deck: 010}}
      b: {file: "deck{deck}.csv", parameters: {deck: 8}}
      c: {file: "{x}-{at}.csv", parameters: {x: [0.1, 0.10], at: 1:30}}
    """
    parsed = yaml.safe_load(text)["sweeps"]
    for section in parsed.values():  # as a host's own code may
        section["parameters"]["run"] = 1
    loaded = config.of_module({"experiments": parsed}, [saved(text, "host.yaml")]).experiments
    names = [path.name for one in loaded.values() for path in generation.game_files(one)]
    assert names == ["deck010.csv", "deck8.csv", "0.1-1:30.csv", "0.10-1:30.csv"]


def test_the_names_that_no_parameter_may_have_are_the_summarys():
    assert set(targets.SUMMARY_COLUMNS) == {*schema.ALWAYS.names, *schema.PLAYED.names}
