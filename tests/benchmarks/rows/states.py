"""Games of states, from the Python model to the checked answer."""

import inspect
import runpy
import warnings
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
from row import Row

import matrixgames as mg

MODELS = Path(__file__).parents[3] / "config" / "models"
SETTLED = 1e-10  # the change in a sweep at which a peer stops


@cache
def size(number):
    """Rows that share this maker share their peers' measurements."""
    return lambda random: number


def ruin(goal):
    """Gambler's ruin on a fair coin, with an option to quit for a quarter of the prize."""

    def rule(purse):
        ways = {"win": (Fraction(1, 2), mg.goto(purse + 1)), "lose": (Fraction(1, 2), mg.goto(purse - 1))}
        choice = mg.move("Player 1", {"quit": Fraction(1, 4), "bet": mg.chance(ways)})
        return choice if purse % goal else purse // goal

    return mg.states(goal // 2, rule)


def ours(name, exact, **options):
    def prepare(number):
        if "vectorized" not in inspect.signature(states := mg.states).parameters:  # in an earlier commit
            mg.states = lambda *arguments, vectorized=False, **keywords: states(*arguments, **keywords)
        model = ruin if name == "ruin" else runpy.run_path(str(MODELS / f"{name}.py"))[name]
        warnings.simplefilter("ignore", mg.Notice)
        return lambda: float(mg.solve(model(number, **options), exact=exact).value)

    return prepare


def openspiel(name, parameters, cyclic):
    import pyspiel
    from open_spiel.python.algorithms.value_iteration import value_iteration

    game = pyspiel.load_game(name, parameters)
    return lambda: value_iteration(game, -1, SETTLED, cyclic)[str(game.new_initial_state())]


def openspiel_pig(goal):
    solve = openspiel("pig", {"winscore": goal, "horizon": 10**6}, cyclic=True)
    return lambda: (solve() + 1) / 2  # its loser pays 1


def openspiel_goofspiel(cards):
    import pyspiel
    from open_spiel.python.algorithms.value_iteration import value_iteration

    game = pyspiel.load_game("goofspiel", {"num_cards": cards, "returns_type": "point_difference"})
    start = game.new_initial_state()
    prizes = [(str(start.child(prize)), p) for prize, p in start.chance_outcomes()]

    def solve():
        values = value_iteration(game, -1, SETTLED, cyclic_game=True)  # or it would visit equal states again
        return sum(p * values[state] for state, p in prizes)

    return solve


def pig_by_scores(goal):
    """Neller and Presser's value iteration, one pair of scores at a time. It checks nothing."""
    wins = np.zeros((goal, goal, goal))
    for both in range(2 * goal - 2, -1, -1):
        for high in range((both + 1) // 2, min(both, goal - 1) + 1):
            change = 1.0
            while change > SETTLED:
                change = 0.0
                for own, other in ((high, both - high), (both - high, high)):
                    for total in range(goal - own - 1, -1, -1):
                        roll = 1 - wins[other, own, 0]
                        for face in range(2, 7):
                            roll += 1 if own + total + face >= goal else wins[own, other, total + face]
                        best = max(roll / 6, 1 - wins[other, own + total, 0])
                        change = max(change, abs(best - wins[own, other, total]))
                        wins[own, other, total] = best
    return wins[0, 0, 0]


@cache
def compiled_pig():
    import numba

    return numba.njit(pig_by_scores)


def loop_for_pig(goal):
    loop = compiled_pig()
    return lambda: loop(goal)


def row(name, model, number, exact, peers, quick=False, **options):
    # A large game warms up on one that is just large enough to load the compiled code.
    small, large = {"pig": (10, 40), "goofspiel": (3, 6), "ruin": (20, 20)}[model]
    warm_up = size(large if number > large else small)
    return Row(
        name,
        size(number),
        warm_up,
        ours(model, exact, **options),
        lambda _, value: float(value),
        peers,
        quick=quick,
        seeds=(0,),
        time_out=400,
    )


LOOP = {"a compiled loop for Pig alone": loop_for_pig}
ROWS = [
    row(
        "Pig to 20, bounds",
        "pig",
        20,
        False,
        {"OpenSpiel": openspiel_pig} | LOOP,
        quick=True,
        vectorized=False,
    ),
    row("Pig to 100, bounds", "pig", 100, False, LOOP, vectorized=False),
    row("Pig to 100, bounds, vectorized", "pig", 100, False, LOOP),
    row("Pig to 100, bounds after an exact try, vectorized", "pig", 100, True, {}),
    row("Pig to 216, bounds, vectorized", "pig", 216, False, LOOP),
    row("gambler's ruin with an option to quit, 1,000 states, exact", "ruin", 1000, True, {}),
    row("Goofspiel with 4 cards, bounds", "goofspiel", 4, False, {"OpenSpiel": openspiel_goofspiel}),
    row("Goofspiel with 5 cards, exact", "goofspiel", 5, True, {}, quick=True),
    row("Goofspiel with 7 cards, bounds", "goofspiel", 7, False, {}),
    row("Goofspiel with 7 cards, bounds after an exact try", "goofspiel", 7, True, {}),
]
