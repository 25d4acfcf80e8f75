"""A vectorized listing gives the very game that a plain one does, or refuses."""

import math  # noqa: F401 (the random rules use it)
import runpy
from collections import namedtuple
from fractions import Fraction
from functools import partial
from random import Random

import numpy as np  # noqa: F401
import pytest

import matrixgames as mg
from helpers import ROOT

Place = namedtuple("Place", "x y")
TABLE = [3, 1, 4, 1, 5, 9, 2]
UNARY = ["-{}", "+{}", "~{}", "abs({})", "int(not {})", "TABLE[{} % 7]", "round({} / 3)", "math.gcd({}, 6)"]
UNARY += [
    "len(str({}))",
    "int(Fraction({}, 3))",
    "isinstance({}, int)",
    "({} in {{1, 5}})",
    "({}).bit_length()",
]
UNARY += ["int(np.int64(2) * ({} % 9))", "({} * 10**18)", "({} ** 9)", "(3 ** ({} % 50))", "(5 << {} % 70)"]
UNARY += ["({} >> 2)", "(100 // ({} or 7))", "divmod({}, -3)[1]"]
BINARY = [
    f"({{}} {sign} {{}})" for sign in ("+", "-", "*", "&", "|", "^", "<", "<=", "==", "!=", "and", "or")
]
BINARY += ["min({}, {})", "max({}, {})", "({} if x > y else {})", "({} // (abs({}) + 1))"]


def expression(random, depth):
    if not depth:
        return random.choice(["x", "y", "x", "y", str(random.randint(0, 4))])
    form = random.choice(random.choice([UNARY, BINARY, BINARY]))
    return "(" + form.format(expression(random, depth - 1), expression(random, depth - 1)) + ")"


def spread(rule):
    """Start from a chance move to 144 states, so that the rule meets large batches."""
    places = [(x, y) for x in range(-4, 8) for y in range(12)]
    opening = mg.chance({k: (Fraction(1, 144), mg.goto(Place(*place))) for k, place in enumerate(places)})
    return partial(
        mg.states, Place(99, 0), lambda state: opening if state.x == 99 else rule(*state), discount=0.5
    )


def assert_same(plain, vectorized):
    assert list(vectorized.states) == plain.states and vectorized.state_names == plain.state_names
    assert list(vectorized.records()) == list(plain.records())


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # of ~True
@pytest.mark.parametrize(
    "seed", [*range(15), *(pytest.param(k, marks=pytest.mark.slow) for k in range(15, 80))]
)
def test_a_random_rule_gives_the_same_game(seed):
    random = Random(seed)
    a, b, c, d = (eval(f"lambda x, y: {expression(random, 3)}") for _ in range(4))

    def rule(x, y):
        step = mg.goto(Place(a(x, y) % 17 - 5, b(x, y) % 13), reward=c(x, y) % 3)
        draw = mg.chance({"stay": (Fraction(1, 3), mg.goto(Place(y, x))), "end": (Fraction(2, 3), x > 2)})
        if d(x, y):
            return mg.move("Player 2", {"step": step, "draw": draw})
        return mg.simultaneous({"u": {"l": step, "r": 1}, "d": {"l": 0, "r": draw}})

    assert_same(spread(rule)(), spread(rule)(vectorized=True))


def test_pig_is_the_same_game_and_has_the_same_values(monkeypatch):
    pig = runpy.run_path(f"{ROOT}/config/models/pig.py")["pig"]
    plain = pig(12, vectorized=False)
    monkeypatch.setattr("matrixgames.games.states.vectorized.BRANCHES_AT_ONCE", 700)
    assert_same(plain, vectorized := pig(12))
    monkeypatch.setattr("matrixgames.games.states.structure.MOST_IN_A_DICT", 0)
    solution = mg.solve(vectorized)
    assert dict(solution.values) == dict(mg.solve(plain).values)
    assert (0, 1, 0, 0) not in solution.values and "start" not in solution.values


@pytest.mark.parametrize("part", [127, 128, -129, 2**15, 2**40, 1 - 2**62])
def test_a_large_part_is_kept_whole(part):
    assert list(mg.states((part, 0), lambda _: 1, vectorized=True).states) == [(part, 0)]


def test_a_rule_that_catches_everything_gives_the_same_game():
    def rule(x, y):
        try:
            return TABLE[x + y]
        except BaseException:
            return -1

    assert_same(spread(rule)(), spread(rule)(vectorized=True))


def test_a_parameter_may_stay_open(saved):
    source = """
import matrixgames as mg
def game(p):
    def rule(state):
        steps, wins = state
        ways = {"win": (p, mg.goto((steps + 1, wins + 1))), "lose": (1 - p, mg.goto((steps + 1, wins)))}
        return mg.chance(ways) if steps < 11 else wins
    return mg.states((0, 0), rule, vectorized=True)
"""
    formulas = mg.formulas(f"{saved(source, 'm.py')}:game", {"p": (0, 1)})
    assert formulas.at(p=Fraction(1, 3)).value == Fraction(11, 3)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda x, y: 1 if type(x) is int else 2, "another result for this state alone"),
        (lambda x, y: 1 if (x > y) is True else 2, "another result for this state alone"),
        (lambda x, y: 6 // (x - y), "ZeroDivisionError"),
        (lambda x, y: mg.goto(Place(x > y, 0)), "not True or False"),
        (lambda x, y: mg.goto(Place(x / 2, 0)), "whole numbers"),
        (lambda x, y: mg.goto(Place(x * 2**61, 0)), r"under 2\^62"),
        (lambda x, y: mg.goto((x, y)), "of one type and length"),
        (lambda x, y: mg.goto("end"), "must be tuples"),
    ],
)
def test_a_rule_that_cannot_be_vectorized_is_refused_with_its_state_and_line(rule, message):
    with pytest.raises(mg.InputError, match=rf"^state Place.*test_vectorized.py, line \d+: .*{message}"):
        spread(rule)(vectorized=True)


def test_the_start_must_be_a_tuple():
    with pytest.raises(mg.InputError, match=r"^start: .*must be tuples"):
        mg.states(0, lambda _: 1, vectorized=True)
