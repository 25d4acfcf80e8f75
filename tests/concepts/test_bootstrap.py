import json
import pickle
from dataclasses import replace

import numpy as np
import pandas
import pytest
from scipy.optimize import linprog
from scipy.stats import binom

import matrixgames as mg
from helpers import run, table
from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request
from matrixgames.solvers import bootstrap as drawing

# The chance that the row wins. The game has one optimum, in which both mix.
RATES = np.array([[0.6, 0.95, 0.5], [0.9, 0.7, 0.85]])


def game_of(lines, **options):
    return mg.game(pandas.DataFrame(lines, columns=["first", "second", "result"]), records=True, **options)


def simulated(rates, plays, rng):
    return [
        (f"r{i}", f"c{j}", int(won))
        for (i, j), rate in np.ndenumerate(rates)
        for won in rng.random(plays) < rate
    ]


def bootstrap(game, **options):
    return mg.solve(game, concept="bootstrap", options=options)


def plain_bootstrap(lines, draws, rng):
    """Each draw's value and the first player's mix, by a loop over SciPy."""
    frame = pandas.DataFrame(lines, columns=["first", "second", "result"])
    pairs = [own.to_numpy() for _, own in frame.groupby(["first", "second"]).result]
    m, found = frame["first"].nunique(), []
    for _ in range(draws):
        A = np.array([rng.choice(own, len(own)).mean() for own in pairs]).reshape(m, -1)
        n = A.shape[1]
        program = linprog(
            [0] * m + [-1],
            np.c_[-A.T, np.ones(n)],
            np.zeros(n),
            [[1] * m + [0]],
            [1],
            [(0, 1)] * m + [(None, None)],
        )
        found.append(program.x)
    return np.array(found)[:, -1], np.array(found)[:, :-1]


@pytest.mark.parametrize("results", ["wins", "scores"])
def test_the_intervals_are_those_of_a_plain_bootstrap(results):
    rng = np.random.default_rng(1)
    lines = simulated(RATES, 150, rng)
    if results == "scores":
        lines = [(row, column, round(won + rng.normal(0, 0.1), 4)) for row, column, won in lines]
    values, mixes = plain_bootstrap(lines, 600, rng)
    found = bootstrap(game_of(lines), draws=4000)
    assert found.value == mg.solve(game_of(lines)).value
    assert found.value_interval == pytest.approx(np.percentile(values, [2.5, 97.5]), abs=0.012)
    assert found.intervals[0]["r0"] == pytest.approx(np.percentile(mixes[:, 0], [2.5, 97.5]), abs=0.03)
    assert found.played[0]["r0"] == pytest.approx((mixes[:, 0] > 0).mean(), abs=0.03)


@pytest.mark.parametrize("trials", [60, pytest.param(1000, marks=pytest.mark.slow)])
def test_the_values_interval_covers_the_true_value_about_as_often_as_it_should(trials):
    """docs/records.md gives the share of the longer run."""
    rng, truth = np.random.default_rng(0), float(mg.solve(RATES).value)
    intervals = [bootstrap(game_of(simulated(RATES, 100, rng)), seed=k).value_interval for k in range(trials)]
    share = np.mean([low <= truth <= high for low, high in intervals])
    print(f"covered: {share:.1%}")
    assert abs(share - 0.95) <= 3 * (0.95 * 0.05 / trials) ** 0.5


def test_a_seed_gives_one_result_whatever_the_order_of_the_log():
    lines = simulated(RATES, 20, np.random.default_rng(2))
    first_seen = lines[::20]  # these keep the order of the strategies
    others = [line for k, line in enumerate(lines) if k % 20]
    once, again = (bootstrap(game_of(first_seen + own), seed=5).details for own in (others, others[::-1]))
    assert once == again != bootstrap(game_of(lines), seed=6).details


def test_copies_of_a_strategy_are_played_equally_often():
    found = bootstrap(game_of([(row, "c", won) for row, won in (("a", 1), ("b", 1), ("worse", 0))]))
    assert found.played[0] == pytest.approx({"a": 0.5, "b": 0.5, "worse": 0}, abs=0.05)
    assert found.intervals[0] == {"a": [0, 1], "b": [0, 1], "worse": [0, 0]}


def test_a_symmetric_chart_has_one_ranking_and_a_sure_value(saved):
    chart = saved(",R,P,S\nR,,3-9,8-4\nP,9-3,,5-7\nS,4-8,7-5,\n")
    found = bootstrap(mg.read(chart, records=True))
    assert found.value_interval == [0.5, 0.5] and found.intervals[0] == found.intervals[1]
    assert list(found.to_frame().quantity) == ["value"] + ["weight"] * 3 + ["rating"] * 3
    assert pickle.loads(pickle.dumps(found)).played == found.played


def test_a_prior_is_fitted_again_to_each_draw(saved):
    unsure = bootstrap(mg.read(saved(",L,R\nUp,30-10,0-0\nDown,0-20,0-20\n"), records=True, prior=1))
    low, high = unsure.rating_intervals[1]["R"]  # which nobody has played against
    assert low < 1 - unsure.game.A[0, 1] < high and high - low > 0.05


def test_a_ratings_interval_is_that_of_its_payoff_against_the_optimum():
    """L is always the optimum, so each row's rating is its share against L: a binomial's mean."""
    lines = [("a", "L", int(k < 60)) for k in range(100)] + [("b", "L", int(k < 20)) for k in range(100)]
    lines += [(row, "R", 1) for row in "ab"]
    rows, columns = bootstrap(game_of(lines), draws=4000).rating_intervals
    assert rows["a"] == pytest.approx(binom.ppf([0.025, 0.975], 100, 0.6) / 100, abs=0.011)
    assert rows["b"] == pytest.approx(binom.ppf([0.025, 0.975], 100, 0.2) / 100, abs=0.011)
    assert columns["L"] == pytest.approx([-end for end in rows["a"][::-1]]) and columns["R"] == [-1, -1]


def test_draws_that_were_stored_without_ratings_still_hold():
    result = solving.solve(game_of(simulated(RATES, 10, np.random.default_rng(5))), Request("bootstrap"))
    evidence = {name: result.candidate.evidence[name] for name in ("values", "rows", "columns")}
    older = solving.check(result.game, result.request, replace(result.candidate, evidence=evidence))
    assert older.solution.intervals == result.solution.intervals
    assert {row["quantity"] for row in older.records()} == {"value", "weight"}


def test_a_draw_that_is_not_solved_fails_the_check(monkeypatch):
    monkeypatch.setattr(drawing, "are_optimal", lambda matrices, *_: np.zeros(len(matrices), dtype=bool))
    with pytest.raises(mg.CheckError, match="a draw is not optimal"):
        bootstrap(game_of([("a", "x", 1), ("a", "y", 0)]), draws=2)


def test_large_payoffs_that_differ_little_keep_their_intervals():
    lines = simulated(RATES, 30, np.random.default_rng(3))
    small, large = (
        bootstrap(game_of([(*pair, won + shift) for *pair, won in lines])) for shift in (0, 10**18)
    )
    assert large.intervals == small.intervals


def test_a_draw_that_floats_get_wrong_is_solved_exactly(monkeypatch):
    game = game_of(simulated(RATES, 200, np.random.default_rng(4)))
    right = bootstrap(game, draws=20).value_interval
    monkeypatch.setattr(
        drawing, "_simplex_each", lambda A, rows, columns: (rows * 0 + 1 / 2, columns * 0 + 1 / 3)
    )
    assert bootstrap(game, draws=20).value_interval == pytest.approx(right, abs=1e-9)


@pytest.mark.parametrize(
    ("key", "change", "message"),
    [
        ("values", lambda values: values[1:], "for each of 50 draws"),
        ("values", lambda values: [2.0, *values[1:]], "outside the payoffs"),
        ("rows", lambda rows: [[0.7, 0.7], *rows[1:]], "not a probability distribution"),
        ("by_row", lambda ratings: ratings[:, :1], "a rating for each strategy"),
        ("by_column", lambda ratings: ratings + 1, "within the payoffs"),
        ("by_row", lambda ratings: ratings / 2, "do not agree with its value"),
    ],
)
def test_tampered_draws_fail_the_check(key, change, message):
    game = game_of(simulated(RATES, 10, np.random.default_rng(5)))
    result = solving.solve(game, Request("bootstrap", {"draws": 50}))
    evidence = result.candidate.evidence
    tampered = replace(result.candidate, evidence={**evidence, key: change(evidence[key])})
    with pytest.raises(mg.CheckError, match=message):
        solving.check(game, result.request, tampered)


def test_what_is_refused(saved):
    with pytest.raises(mg.InputError, match="--records"):
        bootstrap([[1, 2]])
    with pytest.raises(mg.InputError, match="constant-sum"):
        bootstrap(
            mg.read(
                saved("row,column,mine,yours\na,x,1,1\na,y,0,3\n"),
                records=True,
                usecols=["row", "column", "mine", "yours"],
            )
        )
    with pytest.raises(mg.InputError, match="the limit is 10,000,000"):
        bootstrap(game_of([("a", "x", 1), ("a", "y", 0)]), draws=10**7)


def test_every_output_says_that_it_is_a_statistic(cli, saved):
    chart = saved(",L,R\nUp,13-7,2-9\nDown,4-6,8-3\n")
    words = ("solve", chart, "--records", "--concept", "bootstrap", "--draws", 200, "--seed", 3)
    answer = json.loads(cli(*words, "--json")[1])
    found = bootstrap(mg.read(chart, records=True), draws=200, seed=3)
    assert answer["equilibria"][0]["value_interval"] == found.value_interval
    assert answer["equilibria"][0]["played"] == list(found.played)
    for text in (answer["note"], cli(*words)[1], found._repr_html_(), found.to_frame().to_csv()):
        assert "statistic" in text


@pytest.mark.slow
def test_a_sweep_stores_the_plays_and_the_draws(cli, tmp_path):
    (tmp_path / "chart.csv").write_text(",L,R\nUp,13-7,2-9\nDown,4-6,8-3\n")
    keys = "file: chart.csv, records: true, concept: [max-entropy, bootstrap], draws: 300, seed: 2"
    run(tmp_path, config=f"experiments: {{e: {{{keys}}}}}")
    found = bootstrap(mg.read(tmp_path / "chart.csv", records=True), draws=300, seed=2)
    value = table(tmp_path, "e/bootstrap").iloc[0]
    assert [value.estimate, value.low, value.high] == [float(found.value), *found.value_interval]
    assert list(table(tmp_path, "e/ratings").rating_exact[:2]) == [str(found.value)] * 2
    assert {"ratings", "bootstrap"} <= {path.stem for path in (tmp_path / "results/e/figures").glob("*.pdf")}
    assert (tmp_path / "results/e/ratings.md").read_text().startswith("**e: Each strategy's rating against")
    status, _, notices = cli("verify", tmp_path / "results")
    assert status == 0 and "does not draw again" in notices

    games = table(tmp_path, "e/games")
    games.plays[0]["counts"] = games.plays[0]["counts"] + 1
    games.to_parquet(tmp_path / "results/e/games.parquet")
    status, output, _ = cli("verify", tmp_path / "results")
    assert status == 1 and "not the means of its plays" in output
