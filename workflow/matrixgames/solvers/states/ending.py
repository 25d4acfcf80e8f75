"""Strategies that are sure to end a game without a discount, whatever the other player does."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from matrixgames.games.states.graph import END, Graph, Transitions, spans
from matrixgames.runtime.compiled import compiled, is_worth_loading
from matrixgames.solvers.states.arithmetic import Arithmetic

NONE = -1  # as a rank or an exit
TIE = 2**10  # times the tolerance of the values: an action that loses less is optimal too
BONUS = 2**20  # times a tie: enough for an action to be preferred among equals


class Endless(Exception):
    """Against the player's mix, the other can keep play on a cycle of states for ever."""

    def __init__(self, player: int, cycle: list[int]) -> None:
        self.player, self.cycle = player, cycle


class Descent(NamedTuple):
    ranks: np.ndarray  # for each state, its place in an order in which play may always move down
    exits: np.ndarray  # for each action of the other player, a cell of the mix that may move down


def is_sure_to_end(graph: Graph, player: int, mix: np.ndarray) -> bool:
    return NONE not in _descent(graph, player, mix > 0).ranks


def require_some_ending(graph: Graph) -> None:
    """Raise Endless if a player cannot be sure to end the game, even by playing every action."""
    for player in (0, 1):
        is_played = np.ones(graph.action_starts[player][-1], bool)
        if NONE in (descent := _descent(graph, player, is_played)).ranks:
            raise Endless(player, _cycle(graph, player, is_played, descent))


def ending_mix(
    game: Transitions, values: np.ndarray, player: int, mix: np.ndarray, numbers: Arithmetic
) -> tuple[np.ndarray, np.ndarray]:
    """Return an optimal mix that ends the game, and its ranks. `mix` is optimal, but may stall in a tie."""
    graph = game.graph
    if NONE not in (descent := _descent(graph, player, mix > 0)).ranks:
        return mix, descent.ranks
    stalling = np.flatnonzero((descent.ranks == NONE) & graph.is_on_cycle)
    mix = mix.copy()
    actions = spans(graph.action_starts[player], stalling)[0]
    mix[actions] = _widest(game.within(stalling, values), values[stalling], player, mix[actions], numbers)
    if NONE in (descent := _descent(graph, player, mix > 0)).ranks:
        raise Endless(player, _cycle(graph, player, mix > 0, descent))
    # Where the player chooses alone, one action is enough: the one that moves down.
    alone = stalling[graph.shapes[stalling, 1 - player] == 1]
    exits = descent.exits[graph.action_starts[1 - player][alone]]
    mix[spans(graph.action_starts[player], alone)[0]] *= 0
    mix[graph.cell_actions[player][exits]] += 1
    return mix, descent.ranks


def _widest(
    game: Transitions, values: np.ndarray, player: int, mix: np.ndarray, numbers: Arithmetic
) -> np.ndarray:
    """Return an optimal mix that plays every action which some optimal mix plays.

    A small bonus on each action in turn gives a mix, and those that are optimal without it are averaged.
    """
    graph, sign = game.graph, -1 if player else 1
    counts, starts = graph.shapes[:, player], graph.action_starts[player][:-1]
    positions = graph.cell_actions[player] - starts[graph.cell_states]
    tie = TIE * numbers.tolerance(values)
    bonus = sign * (BONUS * tie or 1)
    for position in range(counts.max()):
        favouring = replace(game, rewards=np.where(positions == position, game.rewards + bonus, game.rewards))
        other = numbers.best_play(favouring, values).mixes[player]
        secured = numbers.best_play(game.against(player, other), values).lower
        mix = np.where(np.repeat(sign * (values - secured) <= tie, counts), mix + other, mix)
    return numbers.ratio(mix, np.repeat(np.add.reduceat(mix, starts), counts))


def _descent(graph: Graph, player: int, is_played: np.ndarray) -> Descent:
    """Rank the states from which play ends whatever the other player does, backwards from the end."""
    ranks = np.full(len(graph), NONE)
    exits = np.full(graph.action_starts[1 - player][-1], NONE)
    is_long = is_worth_loading("ranking states", len(graph.targets) * 5e-7)
    (compiled(_rank) if is_long else _rank)(
        *graph.arrivals,
        is_played[graph.cell_actions[player]],
        graph.cell_actions[1 - player],
        graph.cell_states,
        graph.shapes[:, 1 - player].copy(),
        ranks,
        exits,
    )
    return Descent(ranks, exits)


def _rank(
    arrivals: np.ndarray,
    arrival_starts: np.ndarray,
    is_played: np.ndarray,
    replies: np.ndarray,
    states: np.ndarray,
    open_replies: np.ndarray,
    ranks: np.ndarray,
    exits: np.ndarray,
) -> None:
    """Give a state the next rank as soon as each reply in it has a played cell that leads to a ranked one."""
    queue = np.full(len(ranks) + 1, END)
    done, ranked = 0, 0
    while done <= ranked:
        target = queue[done] - END
        done += 1
        for cell in arrivals[arrival_starts[target] : arrival_starts[target + 1]]:
            if is_played[cell] and exits[replies[cell]] == NONE:
                exits[replies[cell]] = cell
                open_replies[states[cell]] -= 1
                if open_replies[states[cell]] == 0:
                    ranks[states[cell]] = ranked
                    ranked += 1
                    queue[ranked] = states[cell]


def _cycle(graph: Graph, player: int, is_played: np.ndarray, descent: Descent) -> list[int]:
    """Return a cycle along replies that have no exit."""
    stalls = is_played[graph.cell_actions[player]] & (descent.exits[graph.cell_actions[1 - player]] == NONE)
    return graph.cycle(descent.ranks == NONE, stalls)
