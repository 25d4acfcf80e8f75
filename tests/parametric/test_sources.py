"""Every source of a game gives its formulas, or says why it has none."""

import itertools
import json
import math
from fractions import Fraction

import numpy as np
import pytest

import matrixgames as mg
from matrixgames.families.poker import poker

ENTRY = """
players: [Entrant, Incumbent]
tree:
  chance: {tough: p, soft: 1 - p}
  moves:
    tough: {player: Entrant, infoset: unsure, moves: {Out: [0, 2], In: [-1, 1]}}
    soft:
      player: Entrant
      infoset: unsure
      moves:
        Out: [0, 2]
        In: {player: Incumbent, moves: {Fight: [-1, -cost], Share: [1, 1]}}
"""
COUNTER = itertools.count()


def catches(x):
    try:
        return [[1 if x > 1 else x]]
    except ValueError:
        return [[x]]


def floor(x):
    return max(x, 1) if isinstance(x, int | Fraction) else x


REFUSED = [
    (lambda x: [[1 if x > 1 else 0]], "compares x"),
    (lambda x: [[max(x, 1)]], "compares x"),
    (lambda x: [[x or 1]], "compares x"),
    (lambda x: np.maximum(np.array([[x, 1]]), 1), "compares x"),
    (lambda x: [[round(x)]], "rounds x"),
    (lambda x: [[x // 2]], "rounds x"),
    (lambda x: [[math.sqrt(x)]], "rounds x"),
    (lambda x: np.array([[x]], dtype=float), "rounds x"),
    (lambda x: [[k for k in range(x)]], "sets a size"),  # noqa: C416
    (lambda x: [[Fraction(x)]], "allows only"),
    (lambda x: [[x.numerator]], "allows only"),
    (lambda x: np.exp(np.array([[x]])), "allows only"),
    (lambda x: [[2**x]], "parameter in an exponent"),
    (lambda x: [[x**0.5]], "not a whole number"),
    (lambda x: [[x**1000]], "too many powers"),
    (lambda x: [[1]], "no payoff or probability is arithmetic in x"),
    (lambda x: [[1 / (x - abs(x))]], "divides by zero"),
    (lambda x: [[x + isinstance(x, int)]], "treat numbers and formulas alike"),
    (lambda x: [[x + next(COUNTER)]], "the same game each time"),
    (lambda x: [[-(10**12), -(10**12)], [5 + x, floor(x)]], "treat numbers and formulas alike"),
    (lambda x: [[-1e30 * x, 0], [0.1 * x, floor(x)]], "treat numbers and formulas alike"),
    (lambda x: [[10**12 + floor(x)]], "treat numbers and formulas alike"),
    (lambda x: [[10**30 + floor(x)]], "treat numbers and formulas alike"),
    (lambda x: mg.move("Player 1", {"a": -(10**12), "b": floor(x)}), "treat numbers and formulas alike"),
    (lambda x: mg.game([[x], [1]], rows=[f"bid {x + 1}", f"bid {2 * x}"]), "label 'bid 1' at x = 0 is made"),
    (lambda x: mg.move("Player 1", {f"bid {x}": x, "pass": 1}), "label 'bid 0' at x = 0 is made"),
    (lambda x: mg.move("Player 1", {"a": x, "b": 1}, infoset=f"saw {x}"), "label 'saw 0' at x = 0 is made"),
    (lambda x: [[math.prod([9**80000] * 30, start=x)]], "too many digits in a product"),
    (catches, "catches this error: this compares x"),
    (lambda x: mg.chance({"a": (x, 1), "b": (1 - x, 0)}), "probability of 'b' is negative"),
    (lambda x: mg.chance({"a": (x, 1), "b": (x, 0)}), r"add up to 2\*x, not 1"),
    (lambda x: mg.game(np.eye(12, dtype=int) * x, np.eye(12)), "too many pairs of supports"),
]


@pytest.mark.parametrize(("generator", "message"), REFUSED)
def test_a_generator_that_has_no_formulas_is_refused(generator, message):
    with pytest.raises(mg.InputError, match=message):
        mg.formulas(generator, {"x": (0, 2)})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("poker --over cards=2:5", "sets a size"),
        ("poker --over bet=-1:1", "must not be negative"),
        ("poker --over bet=1:1", "must rise"),
        ("poker --over bet=0:1e400", "must lie between"),
        ("poker --over bet=1", "NAME=FROM:TO"),
        ("poker --over bet=0:much", "not a number"),
        ("poker --over stake=0:1", "unknown parameter"),
        ("poker --over bet=0:1 --over bet=1:2", "two ranges"),
        ("poker --over bet=0:1 --set bet=1", "both a range and a value"),
        ("poker --over bet=0:1 --concept ranges", "Nash equilibria"),
        ("find-the-square --over win=-3:1", "must be positive"),
    ],
)
def test_a_bad_command_is_refused(arguments, message, cli):
    status, output, error = cli("solve", *arguments.split())
    assert status and not output and message in error


SIX = [word for name in "abcdef" for word in ("--over", f"{name}=1:2")]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("(a+b+c+d+e+f+1)^100", "too many terms that a formula might have: 1,705,904,746"),
        ("*".join(["(a+b+c+d+e+f+1)^9"] * 11), "too many terms"),
        ("+".join(f"1/(a+b+c+d+e+f+{k})^9" for k in range(9)), "too many terms"),
        ("\n".join(f"1/(a+b+c+d+e+f+{k})^9" for k in range(9)), "too many terms"),
        ("a+b+c+d+e+f" + "*9^80000" * 30, "too many digits"),
    ],
)
def test_a_payoff_that_would_fill_the_memory_is_refused(table, message, cli, saved):
    status, _, error = cli("solve", saved(table), *SIX)
    assert status and message in error and "where the limit is" in error


def test_the_size_is_refused_before_any_game_is_made_from_numbers():
    calls = []

    def game(bet):
        calls.append(bet)
        return poker(150, Fraction(1), bet)

    with pytest.raises(mg.InputError, match="too many nodes in the tree for formulas: 201,151"):
        mg.formulas(game, {"bet": (0, 1)})
    assert len(calls) == 1


def test_what_floats_lose_in_a_difference_is_no_contradiction():
    found = mg.formulas(lambda x: [[(1e6 + 0.37 * x) - 1e6, (0.3 * x) ** 3 / 0.7 + 1]], {"x": (0, 1)})
    assert [piece.value for piece in found.pieces] == ["37*x/100"]


def test_floats_and_arrays_in_a_generator():
    found = mg.formulas(lambda x, k: np.eye(2) * x * 0.1 + k / 3, {"x": (1, 2)}, {"k": 1})
    assert [piece.value for piece in found.pieces] == ["(3*x + 20)/60"]


def test_a_function_in_a_file(cli, saved):
    model = saved("def game(x):\n    return [[x, 0], [0, 1]]\n", "model.py")
    output = cli("solve", f"{model}:game", "--over", "x=1:2", "--json", "--time-limit", "60")[1]
    assert json.loads(output)["pieces"][0]["value"] == "x/(x + 1)"


def test_a_yaml_tree(saved):
    found = mg.formulas(saved(ENTRY, "entry.yaml"), {"p": (0, 1)}, {"cost": 1})
    entering = [piece for piece in found.pieces if piece.behaviour[0]["unsure"]["In"] == "1"]
    assert [(piece.start, piece.end, piece.payoffs) for piece in entering] == [(0, 0.5, ("1 - 2*p", "1"))]


def test_payments_are_reported_as_payments(cli, saved):
    output = cli("solve", saved("x\n1"), "--row-pays", "--over", "x=0:2", "--json")[1]
    assert [piece["value"] for piece in json.loads(output)["pieces"]] == ["x", "1"]


@pytest.mark.parametrize(("family", "name"), [("rock-paper-scissors", "paper_rock"), ("nim", "a_win")])
def test_families(family, name, cli):
    status, output, _ = cli("solve", family, "--set", f"{name}=3/7", "--all", "--json")
    found = mg.formulas(family, {name: (0, 3)}).at(**{name: "3/7"})
    payoffs = {tuple(map(str, one.payoffs)) for one in (found if family == "nim" else [found])}
    assert status == 0 and payoffs == {tuple(one["payoffs"]) for one in json.loads(output)["equilibria"]}
