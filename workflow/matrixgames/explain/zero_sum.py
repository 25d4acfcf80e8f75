"""The steps for a zero-sum matrix, in the order in which one would try them."""

from collections.abc import Iterator

from matrixgames.checks.nash import certify_equilibrium
from matrixgames.documents.blocks import Block, heading, paragraph, table
from matrixgames.documents.lines import math, say
from matrixgames.explain.dominance import dominance
from matrixgames.explain.graphical import graphical
from matrixgames.explain.minimax import minimax, saddle_points
from matrixgames.explain.programs import programs
from matrixgames.explain.reduction import by_hand
from matrixgames.explain.solved import equilibrium
from matrixgames.explain.tables import SIDES, expected, marked, names, payoff_numerals, value_sentence
from matrixgames.games.choices import Profile, pure
from matrixgames.games.matrices.matrix import MatrixGame


def steps(game: MatrixGame) -> tuple[list[Block], Profile]:
    """Of a constant-sum game, with the optimal strategies that they lead to."""
    game = game.zero_sum(0)
    blocks = [*minimax(game)]
    if saddles := saddle_points(game):
        return blocks, (pure(game.shape[0], saddles[0][0]), pure(game.shape[1], saddles[0][1]))
    reduction = by_hand(game, weak=True)
    core = reduction.game
    found = equilibrium(core)
    profile = reduction.lifted(found)
    blocks += dominance(reduction, weak=True)
    if 2 in game.shape:
        blocks += graphical(game, profile, with_dominated=bool(reduction.removals))
    elif 2 in core.shape:
        blocks += graphical(core, found, with_dominated=False)
    else:
        blocks += programs(core, found)
    return blocks, profile


def conclusion(game: MatrixGame, profile: Profile) -> Iterator[Block]:
    payoffs, write = certify_equilibrium(game, profile).payoffs, payoff_numerals(game)
    (first, second), value = game.players, math(write(payoffs[0]))
    yield heading("The solution")
    yield paragraph("{} These strategies are optimal:", value_sentence(game.players, payoffs, write))
    for player in (0, 1):
        yield table([game.players[player], *names(game, player)], [["probability", *profile[player]]])
    yield heading("The check")
    yield paragraph("Each strategy is tried against every reply. A star marks the best replies.")
    for player in (0, 1):
        results = expected(game.zero_sum(0), 1 - player, profile[player])
        what = say("{} {}", game.players[player], "concedes" if player else "gets")
        cells = [marked(write(result), result == payoffs[0]) for result in results]
        yield table([f"against the {SIDES[1 - player]}", *names(game, 1 - player)], [[what, *cells]])
    yield paragraph(
        "{} gets at least {} whatever {} does, and {} concedes at most {} whatever {} does. "
        "So neither can do better.",
        *(first, value, second, second, value, first),
    )
