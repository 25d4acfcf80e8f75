import pytest

from matrixgames.core.errors import InputError
from matrixgames.papers import catalogue
from matrixgames.papers.catalogue import refuse_change
from matrixgames.pipeline import config

NIM = {"piles": "2-2", "terminals": "8: 1, -3", "a_win": 1, "a_loss": -4, "b_win": 1, "b_loss": -5}
RUN = {"game": "nim", "form": "normal", "zero_sum_on": "first", "play": [{"method": "fictitious"}]}


@pytest.mark.parametrize(
    ("name", "settings", "cases", "key"),
    [
        ("slides-poker", {"game": "poker"}, [{"cards": 4}], "parameters.cards"),
        ("slides-poker", {"game": "nim"}, [NIM], "game"),
        ("slides-poker", {"game": "poker", "all": True}, [{"cards": 3}], "all"),
        ("slides-poker", {"game": "poker", "concept": ["ranges"]}, [{"cards": 3}], "concept"),
        ("slides-poker-matrix", {"game": "poker"}, [{"cards": 3}], "form"),
        ("slides-example-1", {"game": "poker"}, [{"cards": 3}], "game"),
        ("slides-square", {"game": "find-the-square"}, [{"n": 2}, {"n": 4}], "parameters.n"),
        ("nim-paper-tree", {"game": "nim"}, [NIM | {"piles": "1-2-3"}], "parameters.piles"),
        ("nim-paper-primed", RUN, [NIM | {"piles": "1-2"}], "parameters.piles"),
        ("nim-paper-primed", RUN | {"zero_sum_on": None}, [NIM], "zero_sum_on"),
        ("nim-paper-unprimed", RUN | {"play": None}, [NIM], "play"),
        ("nim-paper-unprimed", RUN | {"play": {"method": "regret-matching"}}, [NIM], "play"),
    ],
)
def test_a_change_that_leaves_no_tables_is_refused_by_its_key(name, settings, cases, key):
    with pytest.raises(InputError, match=f"^{key}: .* papers: false"):
        refuse_change(name, settings, cases)


@pytest.mark.parametrize(
    ("name", "settings", "cases"),
    [
        ("my-poker", {"game": "poker"}, [{"cards": 4}]),
        ("slides-poker", {"game": "poker", "concept": ["nash", "ranges"]}, [{"cards": 3}, {"cards": 4}]),
        ("slides-example-2", {"file": "game.csv"}, [{}]),
        ("slides-square", {"game": "find-the-square"}, [{"n": 9}, {"n": 3}]),
        ("nim-paper-tree", {"game": "nim"}, [NIM | {"piles": "2-3"}]),
        ("nim-paper-primed", RUN | {"play": {"iterations": 1000, "ties": "highest"}}, [NIM]),
    ],
)
def test_other_changes_are_allowed(name, settings, cases):
    assert refuse_change(name, settings, cases) is None


@pytest.mark.parametrize("name", catalogue.EXPERIMENTS)
def test_each_experiment_that_a_paper_reads_is_guarded(name):
    with pytest.raises(InputError, match=r"^game: "):
        refuse_change(name, {"game": "leduc"}, [{"ranks": 3}])


def test_the_config_is_refused_when_it_is_read(saved):
    path = saved("papers: true\nexperiments: {slides-poker: {game: poker, parameters: {cards: 4}}}", "c.yaml")
    with pytest.raises(InputError, match=r"experiments\.slides-poker\.parameters\.cards: .* 3 cards, not 4"):
        config.load(path)
    assert "slides-poker" in config.load(path, {"papers": False}).experiments
