"""Strategy iteration on one component of a game of states, in any arithmetic."""

from collections.abc import Sequence

import numpy as np

from matrixgames.games.states.graph import Graph
from matrixgames.games.states.transitions import Transitions
from matrixgames.runtime import progress
from matrixgames.solvers.states import ending
from matrixgames.solvers.states.arithmetic import Arithmetic

ROUNDS = 100  # of improvement, beside one for each state
PATIENCE = 8  # steps in which improving both players at once must halve the error


def iterate(game: Transitions, guess: np.ndarray, numbers: Arithmetic) -> np.ndarray:
    """Return the states' values, or the nearest that was found.

    Improving both players at once is quick (Pollatschek and Avi-Itzhak, 1969), but may go round in circles.
    Then the first player is improved against the other's best reply (Hoffman and Karp, 1966), which is sure.
    """
    values, is_settled = _improve_both(game, guess, numbers)
    if is_settled or _has_one_player(game.graph):
        return values
    mix, values = _uniform(game.graph, 0, numbers), guess
    for _ in range(ROUNDS + len(game.graph)):
        values = _improve_both(game.against(0, mix), values, numbers)[0]
        found, is_settled = _improve_both(game, values, numbers)
        if is_settled:
            return found
        play = numbers.best_play(game, values)
        gains = play.lower > values + numbers.tolerance(values)
        if not gains.any():
            break
        mix = np.where(np.repeat(gains, game.graph.shapes[:, 0]), play.mixes[0], mix)
    return values


def _improve_both(game: Transitions, values: np.ndarray, numbers: Arithmetic) -> tuple[np.ndarray, bool]:
    """Return the last values, and whether they are settled. With one player, this is policy iteration."""
    graph = game.graph
    mixes: Sequence[np.ndarray] = numbers.best_play(game, values).mixes
    if (chain := _chain(game, mixes)) is None:
        mixes = [_uniform(graph, player, numbers) for player in (0, 1)]
        chain = _chain(game, mixes)
    patience = ROUNDS + len(graph) if _has_one_player(graph) else PATIENCE
    least_error, idle_steps = None, 0
    while chain is not None and idle_steps < patience:
        progress.report(f"improving the strategies on a cycle of {len(graph):,} states")
        values = numbers.evaluate(chain, values)
        play = numbers.best_play(game, values)
        errors = np.maximum(play.lower - values, values - play.upper)
        is_off = errors > numbers.tolerance(values)
        if not is_off.any():
            return values, True
        idle_steps += 1
        if least_error is None or 2 * errors.max() < least_error:
            least_error, idle_steps = errors.max(), 0
        # A mix is kept where it is as good as any, since a change among equals might make play endless.
        changed = [np.where(np.repeat(is_off, graph.shapes[:, k]), play.mixes[k], mixes[k]) for k in (0, 1)]
        if all(map(np.array_equal, changed, mixes)):
            break
        mixes, chain = changed, _chain(game, changed)
    return values, False


def _chain(game: Transitions, mixes: Sequence[np.ndarray]) -> Transitions | None:
    """Return the game with both mixes fixed, or None if it then has no values because it may never end."""
    chain = game.against(0, mixes[0]).against(1, mixes[1])
    return chain if game.is_discounted or ending.always_ends(chain.graph) else None


def _has_one_player(graph: Graph) -> bool:
    return bool(graph.shapes.max(axis=0).min() == 1)


def _uniform(graph: Graph, player: int, numbers: Arithmetic) -> np.ndarray:
    counts = np.repeat(graph.shapes[:, player], graph.shapes[:, player])
    return numbers.ratio(np.ones_like(counts), counts)
