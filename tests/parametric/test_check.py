"""Each way of spoiling stored formulas fails their check."""

import copy
from fractions import Fraction
from functools import cache

import pytest

import matrixgames as mg
from matrixgames.checks.candidate import Candidate
from matrixgames.parametric import search
from matrixgames.parametric.result import rechecked

GAMES = {
    "pieces": (
        lambda x: [[2 - x, x - 4, 4 - x], [x + 2, x + 3, 2 * x - 1], [x - 2, -2, 2 * x]],
        {"x": (0, 4)},
    ),
    "pole": (lambda x: [[1 / (x - 1)]], {"x": (0, 2)}),
    "dent": (lambda x: [[0], [Fraction(1, 10**30) - (3 * x - 1) ** 2]], {"x": (0, 1)}),
    "tree": ("poker", {"bet": (0, 3)}),
    "branches": (lambda x: mg.game([[x, 0], [0, 1]], [[1, 0], [0, 2 - x]]), {"x": (-1, 4)}),
    "regions": (lambda a, b: [[0, -a, -b], [-1, 0, -b], [-1, -a, 0]], {"a": (1, 5), "b": (1, 5)}),
    "several": (lambda x, y: mg.game([[x, 0], [0, 1]], [[y, 0], [0, 1]]), {"x": (-1, 1), "y": (-1, 1)}),
    "point": (lambda x, y: [[x, 0], [0, y]], {"x": (0, 1), "y": (0, 1)}),
}


@cache
def found(name):
    return mg.formulas(*GAMES[name])


def put(index, **fields):
    return lambda parts, _: parts[index].update(fields)


def ends(side, exact):
    return {side: float(Fraction(exact)), f"{side}_exact": exact}


def move_threshold(index, exact):
    return lambda parts, _: (
        parts[index].update(ends("to", exact)),
        parts[index + 1].update(ends("from", exact)),
    )


def keep_first(end):
    def spoil(parts, _):
        del parts[1:]
        parts[0].update(ends("to", end))

    return spoil


def reweigh(parts, _):
    parts[0]["evidence"]["implied"][0]["sum"][0][0] = "1000"


SPOILERS = [
    ("pieces", put(2, value="(9*x - 1)/5"), "do not pay"),
    ("pieces", put(2, payoffs=["(9*x - 2)/5", "0"]), "do not pay"),
    ("pieces", put(2, payoffs=["(9*x - 2)/5", "(2 - 9*x)/5", "(9*x - 2)/5"], value="7"), "one payoff"),
    ("pieces", put(2, payoffs=[]), "one payoff"),
    ("pieces", put(2, payoffs=[None, None]), "not a formula"),
    ("tree", put(0, behaviour=[{}]), "not of this kind"),
    ("pieces", put(2, value=None), "has a value if"),
    ("pieces", put(2, column=["2/5", "0", "3/5"]), "not an equilibrium"),
    ("pieces", put(3, row=["0", "2", "0"]), "not an equilibrium"),
    ("pieces", put(3, row=["0", "1"]), "not an equilibrium"),
    ("pieces", put(3, value="y"), "not a formula"),
    ("pieces", put(3, to=4.5), "not the exact ends"),
    ("pieces", move_threshold(2, "3.000000000001"), "not an equilibrium"),
    ("pieces", move_threshold(2, "2.999999999999"), "not an equilibrium"),
    ("pieces", move_threshold(0, "1.296064805771863"), "not an equilibrium"),
    ("pieces", lambda parts, _: parts.pop(1), "do not meet"),
    ("pieces", lambda parts, _: parts.pop(), "do not cover"),
    ("pieces", lambda parts, _: parts.clear(), "do not cover"),
    ("pole", keep_first("2"), "undefined at a point inside"),
    ("pole", lambda _, document: document["undefined_at"].clear(), "not those listed"),
    ("dent", keep_first("1"), "not an equilibrium at x = 0.3333"),
    ("tree", move_threshold(0, "1.001"), "not an equilibrium"),
    (
        "tree",
        lambda parts, _: parts[2]["behaviour"][1]["card 2, bet"].update({"pass": "1", "bet": "0"}),
        "not an",
    ),
    ("tree", lambda parts, _: parts[2]["behaviour"][0].pop("card 2"), "do not fit"),
    ("branches", put(1, **ends("to", "2.1")), "not an equilibrium"),
    ("branches", put(1, **ends("to", "1.9")), "from end to end"),
    ("branches", lambda parts, _: parts.pop(1), "not all of the game's"),
    ("regions", put(0, conditions=[]), "not known|do not ensure"),
    ("regions", put(0, conditions=["a*b <= a + b + 1"]), "not known|do not ensure"),
    ("regions", put(0, conditions=["a*b >= a + b"]), "does not meet"),
    ("regions", put(0, value="a"), "do not pay"),
    ("regions", reweigh, "does not add up"),
    ("regions", lambda _, document: document["over"].update(a=["0", "5"]), "not known|do not ensure"),
    ("pieces", put(3, **ends("to", "5")), "not in order inside the range"),
    ("regions", lambda parts, _: parts.clear(), "no regions"),
    ("regions", lambda parts, _: parts.pop(), "one may be missing"),
    ("regions", put(0, row=["1", "0", "0"]), "not an equilibrium at its point"),
    ("regions", lambda parts, _: parts[0]["evidence"]["implied"][0]["sum"][0].append("a >= 4"), "not known"),
    ("several", put(0, value="x"), "not constant-sum"),
    ("several", lambda parts, _: parts.pop(), "one may be missing"),
    ("several", lambda parts, _: parts[1]["conditions"].append("x + y <= 199/100"), "one may be missing"),
    ("point", put(0, conditions=["x + y >= 0"]), "not known|do not ensure"),
    ("point", put(1, conditions=["x <= 0"]), "do not ensure"),
]


@pytest.mark.parametrize(("name", "spoil", "message"), SPOILERS)
def test_spoilt_formulas_fail(name, spoil, message):
    document = copy.deepcopy(found(name).to_json())
    spoil(document.get("pieces") or document["regions"], document)
    with pytest.raises(mg.CheckError, match=message):
        rechecked(found(name).form, document)


@pytest.mark.parametrize("name", GAMES)
def test_stored_formulas_pass(name):
    assert rechecked(found(name).form, found(name).to_json()).parts == found(name).parts


def test_regions_that_do_not_say_that_they_are_complete_may_lack_one():
    document = found("several").to_json()
    del document["complete"], document["regions"][-1]
    assert not rechecked(found("several").form, document).complete


def test_a_solver_that_answers_wrongly_gives_no_formula(monkeypatch):
    wrong = Candidate("wrong", (((Fraction(1), Fraction(0)), (Fraction(1),)),))
    monkeypatch.setattr(search.optimum, "solve", lambda game: wrong)
    with pytest.raises(mg.CheckError, match="no formula was found around x"):
        mg.formulas(lambda x: [[x], [2]], {"x": (0, 1)})
