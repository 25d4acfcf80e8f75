"""Whether play ends in a game without a discount, and optimal strategies that make it end.

Endless play has no payoff, unless it costs one player without limit. So against each action that costs the
opponent nothing, a mix must have a chance to end the game or to step to a state of lower rank. The ranks are
the order in which states join the attractor of the end: the set from which the player can force that chance.
"""

from typing import NamedTuple

import numpy as np

from matrixgames.games.states.graph import END, Graph, Transitions, owners, spans
from matrixgames.games.trees.structure import offsets
from matrixgames.runtime.compiled import compiled, is_worth_loading

NONE = -1  # as a rank or an exit


class Endless(ArithmeticError):
    """Play can stay on this cycle of states for ever."""

    def __init__(self, cycle: list[int]) -> None:
        self.cycle = cycle


class _Attractor(NamedTuple):
    ranks: np.ndarray  # for each state, its place in the order in which the attractor grew
    exits: np.ndarray  # for each action of the opponent, a played cell that may step down or that costs


def require_absorbing(chain: Graph) -> None:
    """Raise Endless unless a game in which nobody chooses ends with probability 1."""
    if not (can_end := chain.can_end()).all():
        raise Endless(chain.cycle(~can_end))


def require_no_free_cycle(graph: Graph, reward_signs: np.ndarray) -> None:
    """Raise Endless if a player can keep play going for ever without paying, whatever the opponent does."""
    for player, sign in enumerate((1, -1)):
        _attractor(graph, player, np.ones(len(reward_signs), bool), reward_signs == sign)


def ending_mix(
    game: Transitions, values: np.ndarray, player: int, mix: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Break an optimal mix's ties so that play ends, and return it with its ranks. The values are exact."""
    graph, actions = game.graph, game.graph.cell_actions
    gains = game.cell_values(values) - values[graph.cell_states]
    is_costly = graph.against_each_action(player, mix, gains) != 0
    chooses_alone = graph.is_on_cycle & (graph.shapes[:, 1 - player] == 1)
    is_optimal = np.where(chooses_alone[graph.cell_states], gains == 0, (mix > 0)[actions[player]])
    ranks, exits = _attractor(graph, player, is_optimal, is_costly[actions[1 - player]])
    states, mix = np.flatnonzero(chooses_alone), mix.copy()
    mix[spans(graph.action_starts[player], states)[0]] *= 0
    mix[actions[player][exits[graph.action_starts[1 - player][states]]]] += 1
    return mix, ranks


def _attractor(graph: Graph, player: int, is_played: np.ndarray, is_costly: np.ndarray) -> _Attractor:
    """Rank all the states, by the cells that the player may play, or raise Endless.

    A cell that is costly to the opponent counts like one that ends the game.
    """
    costly, responses = np.flatnonzero(is_costly).astype(np.int32), graph.cell_actions[1 - player]
    cells = np.concatenate([costly, owners(graph.branch_starts)])
    targets = np.concatenate([np.full_like(costly, END), graph.targets])
    arrivals = cells[np.argsort(targets, kind="stable")]
    arrival_starts = offsets(np.bincount(targets - END, minlength=len(graph) + 1))
    ranks, exits = np.full(len(graph), NONE), np.full(graph.action_starts[1 - player][-1], NONE)
    unanswered = graph.shapes[:, 1 - player].copy()
    rank = compiled(_rank) if is_worth_loading("ranking states", len(targets) * 5e-7) else _rank
    rank(arrivals, arrival_starts, is_played, responses, graph.cell_states, unanswered, ranks, exits)
    if NONE in ranks:
        raise Endless(graph.cycle(ranks == NONE, is_played & (exits[responses] == NONE)))
    return _Attractor(ranks, exits)


def _rank(
    arrivals: np.ndarray,  # the cells that lead to END, then those that lead to state 0, and so on
    arrival_starts: np.ndarray,
    is_played: np.ndarray,
    responses: np.ndarray,
    states: np.ndarray,
    unanswered: np.ndarray,
    ranks: np.ndarray,
    exits: np.ndarray,
) -> None:
    """Give a state the next rank once each response in it has a played cell that leads to a ranked state."""
    queue = np.full(len(ranks) + 1, END)
    done, ranked = 0, 0
    while done <= ranked:
        target = queue[done] - END
        done += 1
        for cell in arrivals[arrival_starts[target] : arrival_starts[target + 1]]:
            if is_played[cell] and exits[responses[cell]] == NONE:
                exits[responses[cell]] = cell
                unanswered[states[cell]] -= 1
                if unanswered[states[cell]] == 0:
                    ranks[states[cell]] = ranked
                    ranked += 1
                    queue[ranked] = states[cell]
