"""Seeded games against their trees, against plain value iteration, and against all pure strategies."""

import itertools
import math
import subprocess
import sys
from fractions import Fraction
from random import Random

import numpy as np
import pytest

import matrixgames as mg
from helpers import DATA, ROOT

PLAYERS = ("Player 1", "Player 2")
pytestmark = pytest.mark.filterwarnings("ignore::matrixgames.Notice")


def random_table(random, size, cyclic, shapes, rewards=(-1, 0, 0, 1, 2), ends=0.2):
    """For each state, a matrix of cells. A cell lists (probability, reward, next state or None)."""

    def branch(state):
        later = range(size) if cyclic else range(state + 1, size)
        return random.choice(rewards), random.choice(later) if later and random.random() > ends else None

    def cell(state):
        chances = random.choice([[1], [1], [Fraction(1, 3), Fraction(2, 3)], [0, 1]])
        return [(p, *branch(state)) for p in chances]

    chosen = [random.choice(shapes) for _ in range(size)]
    return [[[cell(state) for _ in range(n)] for _ in range(m)] for state, (m, n) in enumerate(chosen)]


def game_of(table, discount=1):
    def outcome(cell):
        ways = [(p, reward if target is None else mg.goto(target, reward)) for p, reward, target in cell]
        return mg.chance(dict(enumerate(ways))) if ways[1:] else ways[0][1]

    def rule(state):
        rows = {i: dict(enumerate(map(outcome, row))) for i, row in enumerate(table[state])}
        if len(rows) > 1 and len(rows[0]) > 1:
            return mg.simultaneous(rows)
        if len(rows) > 1:
            return mg.move(PLAYERS[0], {i: row[0] for i, row in rows.items()})
        return mg.move(PLAYERS[1], rows[0]) if len(rows[0]) > 1 else rows[0][0]

    return mg.states(0, rule, discount=discount)


def tree_of(table, discount):
    def cell(branches, paid, weight, path):
        def below(k, reward, target):
            total = paid + weight * reward
            return total if target is None else state(target, total, weight * discount, (*path, k))

        return mg.chance({k: (p, below(k, *rest)) for k, (p, *rest) in enumerate(branches)})

    def state(number, paid, weight, path):
        def reply(i, row):
            cells = {j: cell(own, paid, weight, (*path, i, j)) for j, own in enumerate(row)}
            return mg.move(PLAYERS[1], cells, infoset=path)

        return mg.move(PLAYERS[0], {i: reply(i, row) for i, row in enumerate(table[number])})

    return mg.tree(state(0, Fraction(0), Fraction(1), ()))


def value_iteration(table, discount):
    """Shapley's recursion, for matrices of up to 2 x 2, whose value has a closed form."""
    size = len(table)
    rewards, steps = np.zeros((size, 2, 2)), np.zeros((size, 2, 2, size))
    for state, i, j in itertools.product(range(size), (0, -1), (0, -1)):
        for p, reward, target in table[state][i][j]:
            rewards[state, i, j] += p * reward
            if target is not None:
                steps[state, i, j, target] += p * discount
    values = np.zeros(size)
    while True:
        A = rewards + steps @ values
        floor, ceiling = A.min(axis=2).max(axis=1), A.max(axis=1).min(axis=1)
        a, b, c, d = (A.reshape(size, 4) - floor[:, None]).T
        new = floor + np.divide(a * d - b * c, a + d - b - c, out=np.zeros(size), where=floor < ceiling)
        if abs(new - values).max() < 1e-11:
            return new
        values = new


TURNS, ANY = [(1, 1), (2, 1), (1, 2)], [(2, 1), (1, 2), (2, 2), (2, 2)]


@pytest.mark.parametrize("seed", range(20))
def test_a_game_without_cycles_has_the_value_of_its_tree(seed):
    discount = [1, Fraction(2, 3)][seed % 2]
    table = random_table(Random(seed), 4, False, [*ANY, (1, 1), (3, 2)])
    game, value = game_of(table, discount), mg.solve(tree_of(table, discount)).value
    solution, bounded = mg.solve(game), mg.solve(game, exact=False)
    assert solution.exact and solution.value == solution.lower == solution.upper == value
    assert mg.solve(game.explicit()).value == value
    assert not bounded.exact and bounded.lower <= value <= bounded.upper


@pytest.mark.usefixtures("each_arithmetic")
@pytest.mark.parametrize("shapes", [TURNS, ANY], ids=["turns", "both"])
@pytest.mark.parametrize(
    ("discount", "seeds"), [(0, 1), (0.5, 4), (0.9, 6), pytest.param(0.999, 2, marks=pytest.mark.slow)]
)
def test_a_game_with_cycles_has_the_values_of_value_iteration(shapes, discount, seeds):
    for seed in range(seeds):
        table = random_table(Random(seed), 6, True, shapes, ends=0.02)
        game, expected = game_of(table, discount), value_iteration(table, discount)
        for solution in (mg.solve(game), mg.solve(game, exact=False)):
            assert dict(solution.values) == pytest.approx({k: expected[k] for k in solution.values}, abs=1e-7)
            assert solution.upper - solution.lower <= 1e-9 * max(1, abs(solution.value))
        assert mg.solve(game).exact or shapes is ANY


def values_of_safe_strategies(table, states):
    """Try every pair of pure strategies. Return None unless both players have an optimal one that is safe.

    Against a safe strategy, any play that goes on for ever costs the opponent without limit.
    """

    def values(rows, columns):
        steps, rewards = np.zeros((len(states),) * 2), np.zeros(len(states))
        for k, (state, i, j) in enumerate(zip(states, rows, columns)):
            for p, reward, target in table[state][i][j]:
                rewards[k] += p * reward
                if target is not None:
                    steps[k, states.index(target)] += p
        in_the_long_run = np.linalg.matrix_power((np.eye(len(states)) + steps) / 2, 2**14)
        gains = (in_the_long_run @ rewards)[in_the_long_run.diagonal() > 1e-9]
        if not len(gains):
            return np.linalg.solve(np.eye(len(states)) - steps, rewards)
        return np.full(
            len(states), np.inf if gains.min() > 1e-9 else -np.inf if gains.max() < -1e-9 else np.nan
        )

    rows = list(itertools.product(*(range(len(table[state])) for state in states)))
    columns = list(itertools.product(*(range(len(table[state][0])) for state in states)))
    outcomes = np.array([[values(row, column) for column in columns] for row in rows])
    pairs = itertools.product(outcomes.min(axis=1), outcomes.max(axis=0))
    return next((low for low, high in pairs if np.isfinite(low).all() and np.allclose(low, high)), None)


@pytest.mark.usefixtures("each_arithmetic")
@pytest.mark.parametrize(
    ("rewards", "seeds"),
    [
        ((0, 0, 0, 0, 0, 1, -1), 30),
        ((-2, -1, 0, 1, 2), 30),
        pytest.param((-1, 0, 1), 250, marks=pytest.mark.slow),
    ],
)
def test_without_a_discount_a_game_is_solved_just_if_endless_play_would_cost(rewards, seeds):
    solved = 0
    for seed in range(seeds):
        table = random_table(Random(seed), 4, True, TURNS, rewards, ends=0.3)
        game = game_of(table)
        expected = values_of_safe_strategies(table, list(game.states))
        for exact in (True, False):
            if expected is None:
                with pytest.raises(mg.InputError, match=r"cycle.* -> .*discount"):
                    mg.solve(game, exact=exact)
            else:
                assert list(mg.solve(game, exact=exact).values.values()) == pytest.approx(expected, abs=1e-9)
                solved += exact
    assert seeds / 4 < solved < seeds


WAITING = {
    "one player": ({0: mg.move(PLAYERS[0], {"wait": mg.goto(0, -1), "go": 5})}, 5),
    "the second player": ({0: mg.move(PLAYERS[1], {"wait": mg.goto(0, 1), "go": 5})}, 5),
    "a gain on the way": ({0: mg.move(PLAYERS[0], {"on": mg.goto(1, 3), "go": -9}), 1: mg.goto(0, -4)}, -9),
    "both in turn": (
        {
            0: mg.move(PLAYERS[0], {"wait": mg.goto(0, -1), "pass": mg.goto(1, -20)}),
            1: mg.move(PLAYERS[1], {"wait": mg.goto(1, 1), "back": mg.goto(0, 30), "go": 7}),
        },
        -13,
    ),
    "both at once": (
        {
            0: mg.simultaneous(
                {"wait": dict.fromkeys("ab", mg.goto(0, -1)), "a": {"a": 1, "b": 0}, "b": {"a": 0, "b": 1}}
            )
        },
        Fraction(1, 2),
    ),
}


@pytest.mark.usefixtures("each_arithmetic")
@pytest.mark.parametrize("name", WAITING)
def test_a_cycle_that_costs_the_player_who_can_stay_needs_no_discount(name):
    rule, value = WAITING[name]
    for exact in (True, False):
        solution = mg.solve(mg.states(0, rule.get), exact=exact)
        assert solution.lower <= value <= solution.upper <= solution.lower + 1e-9
        assert solution.exact == (exact and name != "both at once")


@pytest.mark.usefixtures("each_arithmetic")
@pytest.mark.parametrize("cost", [10**12, 10**40])
def test_a_costly_action_that_is_never_played_leaves_the_other_bounds_close(cost):
    def rule(state):
        if state == "ruin":
            return -cost
        again = mg.goto(state % 50 + 1, 1)
        rows = {"a": {"a": again, "b": again}, "b": {"a": 0, "b": 1}}
        return mg.simultaneous(rows | {"c": {"a": mg.goto("ruin"), "b": -cost}})

    solution = mg.solve(mg.states(1, rule, discount=0.4), exact=False)
    assert solution.lower <= Fraction(5, 3) <= solution.upper <= solution.lower + 1e-9


@pytest.mark.parametrize(
    ("up", "prize_for_quitting", "value"),
    [
        (Fraction(1, 2), 0, Fraction(1, 2)),
        (Fraction(1, 2), Fraction(1, 4), Fraction(1, 4) + Fraction(3, 4) * Fraction(499, 999)),
        (Fraction(2, 5), 0, 1 / (1 + Fraction(3, 2) ** 500)),
    ],
)
def test_gamblers_ruin_with_an_option_to_quit(up, prize_for_quitting, value):
    def rule(purse):
        bet = mg.chance({"win": (up, mg.goto(purse + 1)), "lose": (1 - up, mg.goto(purse - 1))})
        return (
            mg.move(PLAYERS[0], {"quit": prize_for_quitting, "bet": bet}) if purse % 1000 else purse // 1000
        )

    assert mg.solve(mg.states(500, rule)).value == value


@pytest.mark.usefixtures("each_arithmetic")
@pytest.mark.parametrize("exact", [True, False])
def test_in_a_tie_nobody_stalls(exact):
    game = mg.states(0, lambda state: mg.move(PLAYERS[state], {"pass": mg.goto(1 - state), "stop": 3}))
    solution = mg.solve(game, exact=exact)
    assert [solution.behaviour[k][k] for k in (0, 1)] == [{"pass": 0, "stop": 1}] * 2
    assert solution.lower <= 3 <= solution.upper


@pytest.mark.usefixtures("each_arithmetic")
def test_a_tie_in_a_simultaneous_move_is_mixed_so_that_play_ends():
    again = mg.goto("")
    game = mg.states("", lambda _: mg.simultaneous({"a": {"a": again, "b": 1}, "b": {"a": 1, "b": again}}))
    solution = mg.solve(game)
    assert solution.lower <= 1 <= solution.upper
    assert all(p > 0.01 for own in solution.behaviour for p in own[""].values())


@pytest.mark.parametrize(
    "rule",
    [
        lambda _: mg.goto("here"),
        lambda _: mg.move(PLAYERS[0], {"stay": mg.goto("here"), "stop": -1}),
        lambda _: mg.move(PLAYERS[0], {"stay": mg.goto("here", 1), "stop": 0}),
        lambda _: mg.goto("here", -1),
        lambda _: mg.chance({"stay": (1, mg.goto("here")), "stop": (0, 1)}),
    ],
)
def test_play_that_a_player_cannot_end_is_refused(rule):
    with pytest.raises(mg.InputError, match=r"'here' -> 'here'.*discount"):
        mg.solve(mg.states("here", rule))


@pytest.mark.usefixtures("each_arithmetic")
@pytest.mark.parametrize("scale", [1, Fraction(1, 10**30), 10**30, Fraction(1, 10**400), 10**400])
def test_an_irrational_value_gets_bounds_at_any_scale(scale):
    table = {"a": {"a": mg.goto(0, scale), "b": 0}, "b": {"a": 0, "b": scale}}
    with pytest.warns(mg.Notice, match="both players choose in state 0"):
        solution = mg.solve(mg.states(0, lambda _: mg.simultaneous(table), discount=0.5))
    lower, upper = Fraction(solution.lower) / scale, Fraction(solution.upper) / scale
    assert not solution.exact and solution.lower <= solution.value <= solution.upper
    assert lower**2 + 3 * lower < 2 < upper**2 + 3 * upper  # v = (1 + v/2) / (2 + v/2)
    assert upper - lower < 1e-12 or solution.upper - solution.lower < 1e-300


@pytest.mark.usefixtures("each_arithmetic")
@pytest.mark.parametrize("digits", [3, 7, 30])
def test_the_big_match_with_a_discount_near_1(digits):
    def rule(state):
        if state != "open":
            return mg.goto(state, state)
        top, bottom = {0: mg.goto(1, 1), 1: mg.goto(0)}, {0: mg.goto("open"), 1: mg.goto("open", 1)}
        return mg.simultaneous({"top": top, "bottom": bottom})

    solution = mg.solve(mg.states("open", rule, discount=1 - Fraction(1, 10**digits)))
    assert solution.lower <= 10**digits // 2 <= solution.upper <= solution.lower + 10 ** (digits - 9)


@pytest.mark.usefixtures("each_arithmetic")
def test_huge_payoffs_that_cancel_leave_close_bounds():
    pennies = {"a": {"a": 10**15 + 1, "b": -(10**15)}, "b": {"a": -(10**15), "b": 10**15}}
    game = mg.states(0, lambda _: mg.simultaneous(pennies))
    bounded = mg.solve(game, exact=False)
    assert bounded.lower <= mg.solve(game).value <= bounded.upper <= bounded.lower + 1e-9


@pytest.mark.slow
def test_a_long_cycle_is_exact_while_its_numbers_are_short():
    def walk(up):
        def rule(k):
            ways = {"up": (up, mg.goto(k + 1)), "down": (1 - up, mg.goto(k - 1))}
            return k // 1200 if k in (0, 1200) else mg.chance(ways)

        return mg.states(400, rule)

    assert mg.solve(walk(Fraction(1, 2))).value == Fraction(1, 3)
    assert mg.solve(walk(Fraction(2, 3))).value == (1 - Fraction(1, 2**400)) / (1 - Fraction(1, 2**1200))
    with pytest.warns(mg.Notice, match="more than 1,000 digits"):
        assert mg.solve(walk(Fraction(50, 99))).value == pytest.approx(1 - 0.98**400)


@pytest.mark.parametrize(("steps", "is_exact"), [(999, True), (1001, False)])
def test_the_length_past_which_numbers_are_not_exact(steps, is_exact):
    solution = mg.solve(mg.states(steps, lambda k: mg.goto(k - 1) if k else 1, discount=0.1))
    assert solution.exact == is_exact
    assert solution.lower <= Fraction(1, 10**steps) <= solution.upper


def test_the_inspection_game_has_dreshers_value(model):
    solution = mg.solve(model("inspection", periods=30, checks=10))
    for (n, m), value in solution.values.items():
        assert value == Fraction(-math.comb(n - 1, m), sum(math.comb(n, k) for k in range(m + 1)))


def test_pig_to_20(model):
    game = model("pig", goal=20)
    assert len(game.states) == 6574
    assert mg.solve(game, exact=False).value == pytest.approx(0.6155585498, abs=1e-10)
    assert mg.solve(game).exact


def test_goofspiel_has_the_first_bids_of_rhoads_and_bartholdi(model):
    printed = {
        1: [0.0470, 0.8327, 0.1203, 0, 0],
        2: [0.1855, 0, 0.7375, 0.0770, 0],
        3: [0.1182, 0.1188, 0, 0.7630, 0],
        4: [0.1226, 0.0735, 0.1915, 0.2043, 0.4081],
        5: [0.1123, 0.0241, 0, 0, 0.8636],
    }
    solution, suit = mg.solve(model("goofspiel", cards=5)), tuple(printed)
    assert solution.exact and solution.value == 0
    for prize, bids in printed.items():
        state = prize, tuple(card for card in suit if card != prize), suit, suit
        assert [round(float(p), 4) for p in solution.behaviour[0][state].values()] == bids


def test_the_bounds_of_soccer_meet_and_mirror_each_other(model):
    solution = mg.solve(model("soccer"))
    assert not solution.exact and 0 < solution.lower < solution.upper < solution.lower + 1e-9
    for (places, ball), value in solution.values.items():
        mirrored = tuple((4 - x, y) for x, y in reversed(places))
        assert solution.values[mirrored, 1 - ball] == pytest.approx(-value, abs=1e-9)


@pytest.mark.slow
def test_a_discount_near_1_where_newtons_method_crawls_from_one_side():
    for seed in range(100):
        rewards, shapes = (0,) * 9 + (1, -1), [(2, 2), (3, 2), (2, 1)]
        table = random_table(Random(seed), [5, 12][seed % 2], True, shapes, rewards, [0, 0.3, 0.05][seed % 3])
        solution = mg.solve(game_of(table, "0.999999"), exact=False)
        assert solution.upper - solution.lower <= 1e-9 * max(1, abs(solution.value))


@pytest.mark.usefixtures("each_arithmetic")
def test_near_ties_between_huge_payoffs_leave_close_bounds():
    random = np.random.default_rng(0)
    matrices = random.integers(0, 3, (40, 6, 6)) * 10**9 + random.integers(0, 10, (40, 6, 6))

    def rule(state):
        if state is None:
            return mg.chance({k: (Fraction(1, 40), mg.goto(k)) for k in range(40)})
        return mg.simultaneous({i: dict(enumerate(row)) for i, row in enumerate(matrices[state].tolist())})

    game = mg.states(None, rule)
    exact_values = dict(mg.solve(game).values)
    assert dict(mg.solve(game, exact=False).values) == pytest.approx(exact_values, rel=1e-9, abs=1e-9)


@pytest.mark.slow
def test_a_small_game_does_not_load_the_compiler():
    program = f"""
import sys, matrixgames as mg
for name, parameters in ("pig", {{"goal": 20}}), ("soccer", {{}}), ("goofspiel", {{"cards": 4}}):
    for exact in True, False:
        mg.solve(mg.read(f"{ROOT}/config/models/{{name}}.py:{{name}}", parameters), exact=exact)
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-W", "ignore", "-c", program], check=True)


@pytest.mark.slow
def test_a_game_that_newtons_method_cannot_solve_in_one_go():
    solution = mg.solve(mg.read(DATA / "slow_states.yaml"))
    assert -1e-9 < solution.lower <= 0 <= solution.upper < 1e-9
