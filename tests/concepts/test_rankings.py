"""The Bradley-Terry prior, the columns beside a rating, and the figures of a ranking."""

import json
import math
from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, log_expit

import matrixgames as mg
from matrixgames.charts import rankings
from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request
from matrixgames.games.matrices.records import RecordedGame, fitted_strengths

CHART = """\
,Aggro,Control,Midrange,Mill,New
Aggro,,26-14,15-25,28-12,0-0
Control,14-26,,24-16,23-17,0-0
Midrange,25-15,16-24,,25-15,0-0
Mill,12-28,17-23,15-25,,1-0
New,0-0,0-0,0-0,0-1,
"""


@pytest.fixture
def decks(saved):
    return mg.read(saved(CHART), records=True, prior=1)


def by_scipy(wins, losses, rows, columns):
    """Maximise the likelihood directly. `rows` and `columns` number each side's strengths."""

    def loss(strengths):
        gaps = strengths[rows, None] - strengths[columns]
        ties = (log_expit(strengths) + log_expit(-strengths)).sum() / 2
        return -(wins * log_expit(gaps) + losses * log_expit(-gaps)).sum() - ties

    return minimize(loss, np.zeros(max(columns) + 1), method="BFGS", jac="3-point", tol=1e-10).x


def test_a_deck_that_lost_its_only_match_ranks_last(decks):
    solution = mg.solve(decks, concept="max-entropy")
    assert solution.row[-1] == 0 and min(solution.ratings[0], key=solution.ratings[0].get) == "New"


def test_the_deck_with_one_play_has_the_least_certain_rating(decks):
    intervals = mg.solve(decks, concept="bootstrap", draws=200).rating_intervals[0]
    assert intervals["New"] == pytest.approx([0, 0.5], abs=0.02)
    assert max(intervals, key=lambda name: intervals[name][1] - intervals[name][0]) == "New"


def test_a_deck_that_won_its_only_match_is_not_sure_to_be_best(saved):
    chart = ",Best,Weak,New\nBest,,30-10,0-1\nWeak,10-30,,0-0\nNew,1-0,0-0,\n"
    spread = mg.solve(saved(chart), records=True, prior=1, concept="bootstrap")
    win = float(spread.game.A[2, 0])  # the chance that a draw has the play won again
    assert spread.played[0]["New"] == pytest.approx(win, abs=0.04) and win < 0.9
    assert spread.intervals[0]["New"] == [0, 1] and spread.rating_intervals[0]["Best"][1] == 0.5


@pytest.mark.parametrize("concept", ["max-entropy", "bootstrap"])
def test_a_figure_shows_payments_where_the_text_does(concept, saved):
    log = saved("row,column,payoff\n" + "a,x,1\na,x,3\nb,x,7\nb,x,9\n")
    result = solving.solve(mg.read(log, records=True, row_pays=True), Request(concept))
    axes = next(axes for axes in replace(result, sign=-1).figure().axes if "rating" in axes.get_xlabel())
    assert "payment" in axes.get_xlabel() and axes.collections[-1].get_offsets()[:, 0].tolist() == [2, 8]
    if concept == "bootstrap":
        assert np.allclose([line[:, 0] for line in axes.collections[0].get_segments()], [[1, 3], [7, 9]])


def test_the_prior_and_elo_are_those_of_the_fit(decks):
    wins = np.triu(decks.plays.wins(decks.shape))
    strengths = by_scipy(wins, np.triu(decks.plays.per_pair(decks.shape)) - wins, range(5), range(5))
    predicted = [[F(round(10**4 * expit(a - b)), 10**4) for b in strengths] for a in strengths]
    assert decks.A[0, 4] == predicted[0][4] and decks.A[1, 0] == (14 + predicted[1][0]) / 41
    frame = mg.solve(decks, concept="max-entropy").to_frame()[:5]
    assert list(frame.elo) == pytest.approx(1500 + 400 / math.log(10) * strengths, abs=0.06)
    assert list(frame.plays) == [120, 120, 120, 121, 1]
    assert list(frame.share_won) == pytest.approx([69 / 120, 61 / 120, 66 / 120, 45 / 121, 0])


def test_rows_and_columns_have_their_own_strengths(saved):
    game = mg.read(saved(",L,M,R\nUp,9-1,4-2,0-0\nDown,3-3,0-0,0-5\n"), records=True, prior=2)
    wins, losses = np.array([[9, 4, 0], [3, 0, 0]]), np.array([[1, 2, 0], [3, 0, 5]])
    strengths = by_scipy(wins, losses, [0, 1], [2, 3, 4])
    shares = expit(strengths[:2, None] - strengths[2:]).round(4)
    assert np.array(game.A.tolist(), float) == pytest.approx((wins + 2 * shares) / (wins + losses + 2))
    frame = mg.solve(game, concept="max-entropy").to_frame()
    assert list(frame.share_won) == pytest.approx([13 / 16, 3 / 11, 4 / 16, 2 / 6, 1])
    assert frame.elo.isna().all()


def test_the_fit_converges_for_a_chain_of_one_sided_records():
    wins = np.diag(np.full(29, 1e8), 1)
    strengths, _ = fitted_strengths(wins, wins + wins.T, True)
    expected = ((wins + wins.T) * expit(strengths[:, None] - strengths)).sum(axis=1) + expit(strengths)
    assert expected == pytest.approx(wins.sum(axis=1) + 0.5, abs=1e-4)


def test_a_stored_game_keeps_the_prior_that_it_was_made_with(decks):
    with_ties = RecordedGame.of_plays(replace(decks.plays, prior_is_ties=True), decks.rows, decks.columns)
    assert json.loads(with_ties.stored()["rules"]) == {"shares": True, "symmetric": True, "prior": "1"}
    names = {"players": decks.players, "title": ""}
    assert RecordedGame.restored(with_ties.stored() | names).A[0, 4] == F(1, 2)
    assert RecordedGame.restored(decks.stored() | names).A[0, 4] == decks.A[0, 4] > F(3, 4)
    with pytest.raises(mg.CheckError, match="not the means of its plays"):
        RecordedGame.restored(decks.stored() | names | {"rules": with_ties.stored()["rules"]})


def test_the_ratings_figure_has_one_panel_with_the_intervals(decks):
    results = [solving.solve(decks, Request(name)) for name in ("max-entropy", "bootstrap")]
    tables = results[0].presentation.further[0].rows(results[0]), results[1].records()
    ratings, draws = ([row | {"case": ""} for row in rows] for rows in tables)
    (axes,) = rankings.ratings_figure(rankings.ONE_CASE, ratings, draws).axes
    labels, plays = zip(*(label.get_text().split() for label in axes.get_yticklabels()))
    assert (labels[-1], plays[-1]) == ("New", "(1)")
    ends = [segment[:, 0].tolist() for segment in axes.collections[0].get_segments()]
    assert dict(zip(labels, ends)) == results[1].solution.rating_intervals[0]


def test_the_matchups_show_each_pairs_share_and_plays(saved):
    game = mg.read(saved(",L,R\nUp,1-3,6-4\nDown,9-1,7-0\n"), records=True)
    axes = rankings.matchups_figure(rankings.ONE_CASE, {"": game}).axes[0]
    assert [label.get_text() for label in axes.get_yticklabels()] == ["Down", "Up"]
    assert [text.get_text() for text in axes.texts] == ["90%\n(10)", "100%\n(7)", "25%\n(4)", "60%\n(10)"]


def test_a_concepts_figure_at_the_prompt_and_in_a_notebook(cli, saved, decks, tmp_path):
    words = ("solve", saved(CHART), "--records", "--prior", 1, "--figure", tmp_path / "f.svg")
    assert "nash has no figure" in cli(*words)[2] and not (tmp_path / "f.svg").exists()
    status, text, _ = cli(*words, "--concept", "max-entropy")
    assert status == 0 and "share won" in text and (tmp_path / "f.svg").read_text().count("<svg") == 1
    assert "<img" in mg.solve(decks, concept="max-entropy")._repr_html_()
