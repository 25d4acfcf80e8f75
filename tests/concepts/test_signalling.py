"""Signalling games, against the textbook and against a plain enumeration."""

import json
import random
from fractions import Fraction as F
from itertools import combinations, product

import numpy as np
import pandas
import pytest
from scipy.optimize import linprog

import matrixgames as mg
from helpers import DATA, random_signalling, run
from matrixgames.games.trees.normal_form import behaviour_of, pure_strategies
from matrixgames.solvers import signalling

BEER = DATA / "sheets" / "beer_quiche.yaml"
LAST_REPLY = "{player: Receiver, infoset: saw quiche, moves: {Duel: [1, 1], Not: [3, 0]}}"


def beer(p):
    return mg.read(BEER, parameters={"p": p})


def outcomes(game):
    return mg.equilibria(game, concept="signalling")


def test_a_likely_strong_type_pools_and_only_beer_is_intuitive():
    first, second = outcomes(beer("9/10"))
    assert (first.kind, first.intuitive, first.behaviour[0]["weak"]["Beer"]) == ("pooling", True, 1)
    assert (second.kind, second.intuitive, second.behaviour[0]["strong"]["Quiche"]) == ("pooling", False, 1)
    assert first.beliefs[1]["saw quiche"] == {"strong/Quiche": 0, "weak/Quiche": 1}
    assert second.deviation == {"type": "strong", "message": "Beer"}
    assert not first.continuum and not second.continuum
    assert mg.solve(beer("9/10"), concept="signalling").payoffs == (F(29, 10), F(9, 10))


def test_an_unlikely_strong_type_gives_one_hybrid_which_sequential_finds_too():
    (only,), sequential = outcomes(beer("1/10")), mg.solve(beer("1/10"), concept="sequential")
    assert (only.kind, only.behaviour[0]["weak"]["Beer"]) == ("hybrid", F(1, 9))
    assert (only.behaviour, only.beliefs) == (sequential.behaviour, sequential.beliefs)


def test_every_output_names_the_kinds(cli):
    words = "solve", BEER, "--set", "p=9/10", "--concept", "signalling"
    status, text, _ = cli(*words)
    assert status == 0 and text == cli(*words, "--all")[1] and "continuum" not in text
    assert "Outcome 1: pooling, intuitive" in text and "Outcome 2: pooling, not intuitive" in text
    listed = json.loads(cli(*words, "--json")[1])["equilibria"]
    assert [(one["kind"], one["intuitive"]) for one in listed] == [("pooling", True), ("pooling", False)]
    found = outcomes(beer("9/10"))
    assert "not intuitive" in found._repr_html_() and set(found.to_frame()["kind"]) == {"pooling"}
    assert "one of 2" in mg.solve(beer("9/10"), concept="signalling", exact=False)._repr_html_()
    assert "continuum" in cli("solve", BEER, "--set", "p=1/2", "--concept", "signalling")[1]


def is_feasible(support, rows, bounds):
    """Whether some distribution on the support keeps each row's mean within its bound."""
    table, ones = np.array(rows, dtype=float)[:, list(support)], [[1] * len(support)]
    return linprog(np.zeros(len(support)), table, np.array(bounds, dtype=float), ones, [1]).success


def are_best(V, actions, types):
    gains = [V[:, other] - V[:, own] for own in actions for other in range(V.shape[1])]
    return bool(types) and is_feasible(types, gains, [0] * len(gains))


def unsent(ends, prior, U):
    """Each message that is not sent, with what the types get."""
    return [(m, (ends * U).sum(axis=(1, 2)) / prior) for m in range(U.shape[1]) if not ends[:, m].any()]


def is_sequential(ends, prior, U, V):
    types, _, actions = map(range, U.shape)
    subsets = [subset for size in actions for subset in combinations(actions, size + 1)]
    return all(
        any(are_best(V[:, m], own, types) and is_feasible(own, U[:, m], payoffs) for own in subsets)
        for m, payoffs in unsent(ends, prior, U)
    )


def is_intuitive(ends, prior, U, V):
    types, _, actions = map(range, U.shape)
    for m, payoffs in unsent(ends, prior, U):
        credible = [a for a in actions if are_best(V[:, m], [a], types)]
        others = [t for t in types if U[t, m, credible].max() >= payoffs[t]]
        replies = [a for a in actions if are_best(V[:, m], [a], others)]
        if any(U[t, m, replies].min() > payoffs[t] for t in others):
            return False
    return True


def distribution(behaviour, prior, shape):
    mixes = behaviour[0] | behaviour[1]
    cells = product(*map(range, shape))
    return tuple(prior[t] * mixes[f"t{t}"][f"m{m}"] * mixes[f"m{m}"][f"a{a}"] for t, m, a in cells)


def plain_enumeration(tree, prior, U, V):
    strategies = [pure_strategies(tree, player) for player in (0, 1)]
    profiles = (behaviour_of(tree, strategies, (one.row, one.column)) for one in mg.equilibria(tree))
    nash = {distribution(tree.strategies_of(profile)["behaviour"], prior, U.shape) for profile in profiles}
    return {one for one in nash if is_sequential(np.reshape(one, U.shape), prior, U, V)}


@pytest.mark.parametrize(
    "seed", [*range(24), *(pytest.param(k, marks=pytest.mark.slow) for k in range(24, 120))]
)
def test_the_outcomes_are_those_of_a_plain_enumeration(seed, monkeypatch):
    shape = [(2, 2, 2), (2, 2, 3), (3, 2, 2), (2, 3, 2)][seed % 4]
    tree, prior, U, V = random_signalling(random.Random(seed), *shape, (2, 3, 30)[seed % 3], seed % 5 % 2)
    found = outcomes(tree)
    listed = [distribution(one.behaviour, prior, shape) for one in found]
    assert sorted(listed) == sorted(plain_enumeration(tree, prior, U, V))
    for one, flat in zip(found, listed):
        ends = np.reshape(flat, shape)
        senders = (ends.sum(axis=2) > 0).sum(axis=0)
        kind = "pooling" if (senders > 0).sum() == 1 else "separating" if senders.max() == 1 else "hybrid"
        assert (one.kind, one.intuitive) == (kind, is_intuitive(ends, prior, U, V))
    # Without the normal form, as in a large game, only inner points of a continuum may be missing.
    monkeypatch.setattr(signalling, "SMALL_NORMAL_FORM", 0)
    corners = {distribution(one.behaviour, prior, shape): one.continuum for one in outcomes(tree)}
    assert corners.keys() <= set(listed)
    assert all(one.continuum == corners.get(flat, True) for one, flat in zip(found, listed))


def test_a_continuum_of_nash_outcomes_that_are_not_sequential_is_not_reported():
    def reply(message, first, second):
        return mg.move("R", {"x": first, "y": second}, infoset=message)

    # After Stay the receiver is indifferent, but it takes an empty threat to keep anyone from Go.
    send = {"Stay": reply("Stay", (1, 0), (2, 0)), "Go": reply("Go", (0, 0), (3, 1))}
    tree = mg.tree(mg.chance({name: ("1/2", mg.move("S", send)) for name in "ab"}), players=("S", "R"))
    assert [(one.payoffs, one.continuum) for one in outcomes(tree)] == [((3, 1), False)]


def test_a_game_whose_normal_form_is_too_large_to_list_has_the_outcome_that_sequential_finds():
    tree, prior, U, _ = random_signalling(random.Random(1), 3, 4, 3, largest=99)
    listed = {distribution(one.behaviour, prior, U.shape) for one in outcomes(tree)}
    assert distribution(mg.solve(tree, concept="sequential").behaviour, prior, U.shape) in listed


def test_tampered_answers_are_rejected(answer, rejects):
    result = answer(beer("9/10"), "signalling")
    (on_path, off_path), other = result.candidate.evidence["beliefs"]
    half, (first, second) = (F(1, 2), F(1, 2)), result.candidate.profiles
    rejects(result, "does better by Not after Quiche", beliefs=[(on_path, (F(3, 5), F(2, 5))), other])
    rejects(result, "does not follow Bayes' rule", beliefs=[(half, off_path), other])
    rejects(result, "not a probability distribution", beliefs=[(on_path, (-1, 2)), other])
    rejects(result, "each message needs a belief", beliefs=[(on_path,), other])
    rejects(result, "each needs its beliefs", beliefs=[other])
    rejects(result, "listed twice", (first, first), beliefs=[(on_path, off_path)] * 2)
    rejects(result, "not an equilibrium", ((first[0], second[1]), second))
    pooled = (
        [((1, 0), (1, 0)), ((0, 1), (1, 0)), (on_path, off_path)],
        [((0, 1), (0, 1)), ((1, 0), (0, 1)), other],
    )
    rejects(result, "share neither", segments=[pooled])
    rejects(result, "the same outcome", segments=[[pooled[0]] * 2])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("infoset: weak", "infoset: strong", "does not see the type"),
        ("saw beer, moves: {Duel: [0", "other, moves: {Duel: [0", "Receiver sees the type"),
        ("saw quiche", "saw beer", "cannot tell the message"),
        (f"Quiche: {LAST_REPLY}", f"Tea: {LAST_REPLY}", "different messages"),
        (LAST_REPLY, "[1, 1]", "does not move at weak/Quiche"),
        ("Not: [3, 0]", "Not: {player: Sender, moves: {x: [0, 0]}}", "play goes on"),
        ("{strong: p, weak: 1 - p}", "{strong: 2*p, weak: 0}", "'weak' has probability 0"),
    ],
)
def test_another_tree_is_refused_with_the_reason(cli, saved, old, new, message):
    path = saved(BEER.read_text().replace(old, new), "game.yaml")
    status, _, errors = cli("solve", path, "--set", "p=1/2", "--concept", "signalling")
    assert status == 2 and message in errors


def test_what_cannot_be_listed_is_refused_with_what_there_is(cli):
    status, _, errors = cli("solve", "poker", "--concept", "sequential", "--all")
    assert status == 2 and "--concept signalling" in errors and "extreme Nash equilibria" in errors
    assert "does not begin with chance" in cli("solve", "nim", "--concept", "signalling")[2]
    with pytest.raises(mg.InputError, match="where the limit is 16"):
        outcomes(random_signalling(random.Random(0), 3, 6)[0])


@pytest.mark.slow
def test_a_sweep_shows_which_kinds_exist_where_and_verifies(tmp_path, cli):
    market = DATA / "sheets" / "job_market.yaml"
    sweep = {
        "file": str(market),
        "parameters": {"p": ["1/4", "3/4"], "c": ["3/2", 3]},
        "concept": "signalling",
    }
    run(tmp_path, config=json.dumps({"experiments": {"market": sweep}}))
    folder = tmp_path / "results" / "market"
    summary = pandas.read_parquet(folder / "summary.parquet")
    assert summary[["pooling", "separating", "hybrid", "intuitive"]].values.tolist() == [
        [1, 1, 0, "separating"],
        [1, 0, 0, "pooling"],
        [1, 1, 1, "pooling, separating, hybrid"],
        [1, 0, 0, "pooling"],
    ]
    assert "exists, not intuitive" in (folder / "figures" / "kinds.svg").read_text()
    assert set(pandas.read_parquet(folder / "signalling.parquet")["node"]) >= {"high/Study", "low/Skip"}
    assert cli("verify", tmp_path / "results")[0] == 0
