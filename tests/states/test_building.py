"""What a rule or a YAML file may say, and how a mistake in it is refused."""

import itertools
import json
import subprocess
import sys
import time
from collections import namedtuple
from dataclasses import dataclass, field
from fractions import Fraction

import pytest

import matrixgames as mg
from matrixgames.core import limits

SHOP = """\
players: [Ann, Bob]
discount: d
start: open
states:
  open:
    simultaneous:
      Wait: {Left: {goto: open, reward: 1}, Right: {goto: open}}
      Stop: {Left: 0, Right: {chance: {luck: 1/2, none: 1/2}, moves: {luck: 4, none: {goto: shut}}}}
  shut: {player: Bob, moves: {Pay: 1, Reopen: {goto: open, reward: 1/2}}}
"""
BET = """\
start: bet
states:
  bet:
    simultaneous:
      High: {Call: {chance: {win: p, lose: 1 - p}, moves: {win: 3, lose: {goto: lost, reward: -1}}}, Fold: 0}
      Low: {Call: -2, Fold: 1}
  lost: {player: Player 2, moves: {Take: 0, Spare: 1}}
"""
pytestmark = pytest.mark.filterwarnings("ignore::matrixgames.Notice")


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (mg.chance({"a": (0.5, 1), "b": (0.4, 0)}), "the probabilities add up to 0.9, not 1"),
        (mg.move("A", {"x": mg.chance({"a": (2, 1), "b": (-1, 0)})}), "at x: the probability of 'b' is neg"),
        (mg.chance({"a": 1}), "chance's action 'a' needs a pair"),
        (mg.simultaneous({"u": {"l": 1, "r": 0}, "d": {"l": 1}}), "the table is ragged: the row 'd'"),
        (mg.simultaneous({"u": [1, 0]}), "at u: expected a dict"),
        (mg.simultaneous([[1, 0]]), "expected a dict"),
        (mg.simultaneous({"u": {"l": (1, -1)}}), "at u/l: .* pair of payoffs"),
        (mg.goto(2, (1, 2)), ".* pair of payoffs"),
        (mg.goto([2]), "the state .* is not hashable"),
        (mg.move("A", {"x": 1}, infoset="i"), ".*`infoset`"),
        (mg.move("C", {"x": 1}), "'C' is not a player"),
        (mg.move("A", {}), "there are no actions"),
        (mg.move("A", {1: 0, "1": 0}), "two actions have the same name"),
        (mg.move("A", {"x": mg.move("B", {"y": 1})}), "at x: a move cannot follow"),
        (None, "'None' is not a number"),
        (float("nan"), "'nan' is not a number"),
        (lambda: 1 / 0, r".*test_building.py, line \d+: ZeroDivisionError"),
    ],
)
def test_a_mistake_is_refused_with_its_state_and_path(result, message):
    def rule(state):
        if state == "start":
            return mg.move("B", {"stop": 0, "go": mg.chance({"luck": (1, mg.goto((1, "x")))})})
        return result() if callable(result) else result

    with pytest.raises(mg.InputError, match=rf"^state \(1, 'x'\) \(reached by go/luck\): {message}"):
        mg.states("start", rule, players=["A", "B"])


@pytest.mark.parametrize("discount", [-0.1, 1.5, "much", None])
def test_a_discount_lies_between_0_and_1(discount):
    with pytest.raises(mg.InputError, match=r"^discount: "):
        mg.states(0, lambda _: 1, discount=discount)


def test_columns_are_matched_by_name_and_a_reused_dict_is_copied():
    rows = {"u": {"l": 3, "r": 0}, "d": {"r": 1, "l": 0}}
    move = mg.simultaneous(rows)
    rows["u"]["l"] = 100
    assert mg.solve(mg.states(0, lambda _: move)).value == Fraction(3, 4)


@pytest.mark.parametrize(
    ("limit", "size", "grow", "message"),
    [
        ("STATES", 1000, lambda state: state + 1, "too many states: the limit is 1,000"),
        ("STATE_MEGABYTES", 50, lambda state: (state + 1) << 10**4, "too many megabytes"),
    ],
)
def test_a_rule_that_makes_states_for_ever_meets_a_limit(monkeypatch, limit, size, grow, message):
    assert limits.STATES >= 12_000_000
    monkeypatch.setattr(limits, limit, size)
    with pytest.raises(mg.InputError, match=f"{message}.*for ever"):
        mg.states(0, lambda state: mg.goto(grow(state)))


@pytest.mark.slow
@pytest.mark.parametrize("grown", ["state + 'x' * 1000", "state * 3"])
def test_states_that_grow_meet_the_limit_when_the_address_space_is_limited(grown):
    program = f"""
import resource, psutil, matrixgames as mg
states, goto = mg.states, mg.goto
room = psutil.Process().memory_info().vms + 300 * 10**6
resource.setrlimit(resource.RLIMIT_AS, (room, room))
try:
    states("x", lambda state: goto({grown}))
except mg.InputError as error:
    print(error)
"""
    assert "too many megabytes of states" in subprocess.check_output(
        [sys.executable, "-c", program], text=True
    )


Offer, Reply = namedtuple("Offer", "amount"), namedtuple("Reply", "amount")


@dataclass(frozen=True)
class Position:
    content: object
    history: tuple = field(default=(), compare=False)


EQUAL_STATES = [
    (Offer(1), Reply(1)),
    (1, True),
    ((0, (1,)), (0, (1.0,))),
    (frozenset({1, 2}), frozenset({True, 2})),
    (Position(Offer(1)), Position(Reply(1))),
]


@pytest.mark.parametrize(("first", "second"), EQUAL_STATES)
def test_equal_states_that_the_rule_tells_apart_are_refused(first, second):
    def rule(state):
        if state == "start":
            return mg.move("Player 1", {"a": mg.goto(first), "b": mg.goto(second)})
        return 3 if state is first else 7

    with pytest.raises(mg.InputError, match="are equal in Python, but the rule treats them differently"):
        mg.states("start", rule)


def test_equal_states_are_refused_even_if_they_differ_only_later():
    def rule(state):
        steps, flag = state
        if steps == 0:
            return mg.move("Player 1", {"a": mg.goto((1, 1)), "b": mg.goto((1, True))})
        return mg.goto((steps + 1, flag)) if steps < 4 else int(flag is True)

    with pytest.raises(mg.InputError, match=r"\(4, 1\) and \(4, True\)"):
        mg.states((0, 0), rule)


def test_equal_states_that_the_rule_treats_alike_are_one():
    def rule(state):
        amount, history = state.content, (*state.history, state.content)
        steps = {
            "half": mg.goto(Position(amount + Fraction(1, 2), history)),
            "whole": mg.goto(Position(amount + 1, history)),
        }
        return mg.move("Player 1", steps) if amount < 3 else amount

    solution = mg.solve(mg.states(Position(0), rule))
    assert solution.value == Fraction(7, 2) and len(solution.values) == 8


class Heap:
    def __init__(self):
        self.stones = [3]


class SlottedHeap:
    __slots__ = ("stones",)
    __init__ = Heap.__init__


class HashedHeap(Heap):
    def __hash__(self):
        return self.stones[0]


@pytest.mark.parametrize("kind", [Heap, SlottedHeap, HashedHeap])
@pytest.mark.parametrize("is_put_back", [False, True])
@pytest.mark.parametrize("wrap", [lambda heap: heap, lambda heap: (heap, 0), Position])
def test_a_state_that_the_rule_changes_in_place_is_refused(kind, is_put_back, wrap):
    heap = kind()

    def rule(_):
        if not heap.stones[0]:
            return 0
        heap.stones[0] -= 1
        step = mg.goto(wrap(heap), 1)
        heap.stones[0] += is_put_back
        return step

    with pytest.raises(mg.InputError, match=r"changes a state .* in place"):
        mg.states(wrap(heap), rule, discount=0.5)


def test_objects_that_are_left_as_they_are_may_be_states():
    here, there = Heap(), Heap()
    here.next, there.next = there, here
    game = mg.states(here, lambda room: mg.goto(room.next, int(room is here)), discount=0.5)
    assert mg.solve(game).value == Fraction(4, 3)


def test_the_time_limit_covers_the_listing(cli, saved):
    path = saved(
        "import matrixgames as mg\ndef game(): return mg.states(0, lambda k: mg.goto(k + 1))", "m.py"
    )
    start = time.monotonic()
    status, _, error = cli("solve", f"{path}:game", "--time-limit", 0.1)
    assert status and "time limit of 0.1 s" in error and time.monotonic() - start < 30


def test_two_states_with_one_name_are_solved_but_not_named(cli, saved):
    source = """
import matrixgames as mg
def game():
    return mg.states(0, {0: mg.move("Player 1", {"a": mg.goto(1), "b": mg.goto("1")}), 1: 5, "1": 7}.get)
"""
    path = f"{saved(source, 'm.py')}:game"
    solution = mg.solve(mg.read(path))
    assert solution.values == {0: 7, 1: 5, "1": 7}
    with pytest.raises(mg.InputError, match="two states have the name '1'"):
        solution.to_frame()
    status, _, error = cli("solve", path, "--json")
    assert status == 2 and "two states have the name '1'" in error


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "goto: shut",
            "goto: shot",
            "line 8: state 'open': at Stop/Right/none: unknown state 'shot'.*'shut'",
        ),
        ("start: open", "start: OPEN", "line 3: start: unknown state 'OPEN'; the nearest is 'open'"),
        ("start: open\n", "", "the key start is missing"),
        ("Pay: 1", "Pay: [1, -1]", "line 9: state 'shut': at Pay: .*pair of payoffs"),
        ("Pay: 1", "Pay: (1, -1)", "line 9: state 'shut': at Pay: .*pair of payoffs"),
        ("Pay: 1", "Pay: open", r"at Pay: .*write \{goto: open\}"),
        ("player: Bob", "player: Bob, infoset: x", "line 9: state 'shut': .*`infoset`"),
        ("player: Bob", "player: Rob", "line 9: state 'shut' .reached by Stop, Right/none.: 'Rob' is not a"),
        ("none: 1/2", "none: 1/3", "line 5: state 'open': at Stop/Right: the probabilities add up to 5/6"),
        ("Stop: {Left: 0, ", "Stop: {", "line 5: state 'open': the table is ragged"),
        ("reward: 1/2", "rewards: 1/2", "line 9: .*the nearest is 'reward'"),
        ("discount: d", "discount: 3*d", "discount: must lie between 0 and 1, not 1.5"),
    ],
)
def test_a_mistake_in_yaml_is_refused_with_its_line(saved, old, new, message):
    with pytest.raises(mg.InputError, match=message):
        mg.read(saved(SHOP.replace(old, new), "shop.yaml"), {"d": "1/2"})


def test_a_state_that_nothing_leads_to_gets_a_notice(saved):
    with pytest.warns(mg.Notice, match="line 10: nothing leads to the state 'sold'"):
        mg.read(saved(f"{SHOP}  sold: 0\n", "shop.txt"), {"d": "1/2"})


def test_a_file_with_a_tree_is_a_tree(saved):
    text = "states: &pay {player: Player 1, moves: {a: 1, b: 2}}\ntree: *pay\n"
    assert mg.read(saved(text, "game.yaml")).kind == "tree"


def test_bounds_at_the_prompt_are_no_fault(cli, saved):
    status, output, error = cli("solve", saved(SHOP, "shop.yaml"), "--set", "d=0.9", "--json")
    answer = json.loads(output)
    assert status == 0 and "checked bounds" in error
    assert answer["value"] is None and not answer["exact"] and 0 < answer["upper"] - answer["lower"] < 1e-9
    assert answer["equilibria"][0]["behaviour"][1]["shut"] == {"Pay": 1, "Reopen": 0}
    assert list(answer["equilibria"][0]["behaviour"][0]) == ["open"]


def test_the_text_says_what_it_leaves_out(model):
    solution = mg.solve(model("inspection", periods=10, checks=3))
    page = solution._repr_html_()
    assert "(10, 3)" in page and f"leaves out {len(solution.values) - 12} more states" in page
    assert solution.to_frame().set_index("state").loc["(10, 3)", "value_exact"] == str(solution.value)


def test_without_cycles_it_has_formulas_and_the_other_questions(saved):
    path = saved(BET, "bet.yaml")
    formulas = mg.formulas(path, {"p": (0, 1)})
    for p in map(Fraction, ("0", "1/5", "1/2", "1")):
        game = mg.read(path, {"p": p})
        assert formulas.at(p=p).value == mg.solve(game).value == mg.solve(game, concept="sequential").value


def test_a_question_for_trees_names_a_cycle_or_the_size(saved, model):
    with pytest.raises(mg.InputError, match="has the cycle 'open' -> 'open'"):
        mg.equilibria(mg.read(saved(SHOP, "shop.yaml"), {"d": 0.5}))
    with pytest.raises(mg.InputError, match="over 2,000,000 nodes"):
        mg.solve(model("inspection", periods=60, checks=30), concept="sequential")


def test_no_two_labels_of_the_picture_overlap(saved, model, cli, tmp_path):
    from matrixgames.documents.scene import Label

    for game in (mg.read(saved(SHOP, "shop.yaml"), {"d": 0.5}), model("pig", goal=3)):
        scene = game.picture(mg.solve(game).profile)
        boxes = [shape.box for shape in scene.shapes if isinstance(shape, Label) and shape.rows]
        for a, b in itertools.combinations(boxes, 2):
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    assert (
        cli("draw", tmp_path / "shop.yaml", tmp_path / "shop.svg", "--set", "d=0.5", "--equilibrium")[0] == 0
    )
    assert "Reopen" in (tmp_path / "shop.svg").read_text()
