"""CFR beside OpenSpiel's own solvers. A game here is the name of one of OpenSpiel's."""

from dataclasses import replace
from functools import partial

from row import Row

import matrixgames as mg

TARGET, ITERATIONS = 1e-6, 1000


def loaded(name):
    import pyspiel

    return pyspiel.load_game(name)


def named(name):
    return lambda _: name


def our_target(name):
    tree = mg.game(loaded(name))
    return lambda: float(mg.play(tree, method="predictive-cfr", until=TARGET).exploitability)


def our_run(name):
    """The time includes the exact check of every checkpoint."""
    tree = mg.game(loaded(name))

    def call():
        last = mg.play(tree, method="cfr", iterations=ITERATIONS).records()[-1]
        return last["row_regret"] + last["column_regret"]

    return call


def our_checkpoint(name):
    trace = mg.play(mg.game(loaded(name)), method="cfr", iterations=3)
    # A copy of a trace has checked nothing yet.
    return lambda: float(replace(trace).exploitability)


def their_solver(name, iterations):
    import pyspiel

    game = loaded(name)
    solver = pyspiel.CFRPlusSolver(game)

    def advance():
        for _ in range(iterations):
            solver.evaluate_and_update_policy()

    return advance, lambda: pyspiel.nash_conv(game, solver.average_policy())


def their_run(name, iterations, target):
    """Compiled CFR+, checked in floats after each so many iterations."""
    advance, exploitability = their_solver(name, iterations)

    def call():
        advance()
        while (reached := exploitability()) > target:
            advance()
        return reached

    return call


def their_checkpoint(name):
    advance, exploitability = their_solver(name, 3)
    advance()
    return exploitability


def within(target):
    def check(_, exploitability):
        assert 0 <= exploitability <= target

    return check


def to_target(label, name, **options):
    peers = {"OpenSpiel CFR+": partial(their_run, iterations=100, target=TARGET)}
    title = f"{label} to an exploitability of 1e-6"
    return Row(title, named(name), SMALL, our_target, within(TARGET), peers, seeds=(0,), **options)


SMALL, DICE = named("liars_dice(dice_sides=2)"), named("liars_dice")
ROWS = [
    to_target("Leduc poker", "leduc_poker", time_out=10),
    to_target("Leduc poker without suits", "leduc_poker(suit_isomorphism=True)", time_out=10, quick=True),
    Row(
        "liar's dice, one checkpoint",
        DICE,
        SMALL,
        our_checkpoint,
        lambda _, exploitability: exploitability,
        {"OpenSpiel, in floats": their_checkpoint},
        seeds=(0,),
    ),
    Row(
        "liar's dice, 1,000 iterations of CFR+",
        DICE,
        SMALL,
        our_run,
        within(1e-3),
        {"OpenSpiel CFR+, checked once": partial(their_run, iterations=ITERATIONS, target=1e-3)},
        seeds=(0,),
        time_out=20,
    ),
]
