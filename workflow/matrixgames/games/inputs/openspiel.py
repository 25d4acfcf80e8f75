"""OpenSpiel's games of two players as trees, found by walking their states. OpenSpiel is never imported."""

import math
import random
import sys
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, at
from matrixgames.games.choices import Pair, Strategy, distinct
from matrixgames.games.trees.tree import GameTree, TreeBuilder
from matrixgames.runtime import progress

if TYPE_CHECKING:
    import pyspiel

ROUNDING = 1e-6  # by which chance's probabilities may miss 1
PROBES = 3  # random plays that estimate the size of a game before it is walked
# By Markov's inequality, a probe overestimates the size by this factor at most once in so many times.
OVERESTIMATE = 1000


def is_openspiel_game(thing: object) -> bool:
    """Tell whether this is a game of OpenSpiel."""
    module = sys.modules.get("pyspiel")  # whoever has such a game has imported it
    return module is not None and isinstance(thing, module.Game)


def from_openspiel(game: "pyspiel.Game") -> GameTree:
    """Make a tree of an OpenSpiel game, whose information sets keep their strings.

    Where both move at once, the first player moves first, unseen.
    """
    with at(f"OpenSpiel's {game}"), exact.one_notice():
        _check(game)
        walk = _Walk(game)
        pending = [(-1, iter([_Position(game.new_initial_state())]))]  # a node and its children still to come
        while pending:
            parent, children = pending[-1]
            if (position := next(children, None)) is None:
                pending.pop()
                continue
            node, below = walk.add(position)
            if node:
                walk.tree.attach(parent, node)
            pending.append((node, below))
            if node % 1024 == 0:
                limits.require("nodes in the tree", node, limits.TREE_NODES)
                limits.require("levels in the tree", len(pending) - 2, limits.TREE_DEPTH)
                progress.report(f"{node:,} states of {game} walked")
        return walk.tree.finish(title=game.get_type().long_name)


def _check(game: "pyspiel.Game") -> None:
    kind = game.get_type()
    if game.num_players() != 2 or kind.dynamics.name == "MEAN_FIELD":
        raise InputError(f"a game has two players, but this has {game.num_players()}")
    if kind.chance_mode.name == "SAMPLED_STOCHASTIC":
        raise InputError("it samples its chance moves, and does not list their probabilities")
    if not kind.provides_information_state_string and kind.information.name == "IMPERFECT_INFORMATION":
        raise InputError("it does not say what a player knows: it has no information state strings")
    if all(_seems_huge(game, random.Random(seed)) for seed in range(PROBES)):
        raise InputError(f"too many nodes in the tree: far over the limit of {limits.TREE_NODES:,}")


def _seems_huge(game: "pyspiel.Game", rng: random.Random) -> bool:
    """Judge by Knuth's estimate of the leaves: the product of the branchings along one random play."""
    state, estimate = game.new_initial_state(), 1
    for _ in range(limits.TREE_DEPTH):
        if state.is_terminal() or estimate > OVERESTIMATE * limits.TREE_NODES:
            break
        if state.is_simultaneous_node():  # a game that is written in Python lists no pairs of actions
            choices = [state.legal_actions(player) or [0] for player in (0, 1)]
            state.apply_actions(list(map(rng.choice, choices)))
        else:
            choices = [state.legal_actions()]
            state.apply_action(rng.choice(choices[0]))
        estimate *= math.prod(map(len, choices))
    return estimate > OVERESTIMATE * limits.TREE_NODES


class _Position(NamedTuple):
    state: "pyspiel.State"
    chosen: tuple[int, ...] = ()  # so far, where both move at once


class _Walk:
    def __init__(self, game: "pyspiel.Game") -> None:
        kind = game.get_type()
        self.tree, self._has_strings = TreeBuilder(), kind.provides_information_state_string
        self._sees_history = (
            kind.information.name == "PERFECT_INFORMATION" and kind.dynamics.name == "SEQUENTIAL"
        )
        self._infosets: dict[tuple[int, str, tuple[int, ...]], int] = {}
        self._payoffs, self._probabilities = cache(_payoffs), cache(_probabilities)

    def add(self, position: _Position) -> tuple[int, Iterator[_Position]]:
        """Give the new node, and the positions after each of its actions."""
        state = position.state
        if state.is_terminal():
            return self.tree.leaf(self._payoffs(*state.returns())), iter(())
        if state.is_chance_node():
            actions, probabilities = zip(*state.chance_outcomes())
            node = self.tree.chance(
                _names(state, state.current_player(), actions), self._probabilities(probabilities)
            )
        elif state.is_simultaneous_node():
            return self._add_simultaneous(position)
        else:
            actions = tuple(state.legal_actions())
            node = self._decision(state, state.current_player(), actions)
        return node, (_Position(state.child(action)) for action in actions)

    def _add_simultaneous(self, position: _Position) -> tuple[int, Iterator[_Position]]:
        state, chosen = position
        if len(chosen) == 2:
            state = state.clone()
            state.apply_actions(list(chosen))
            return self.add(_Position(state))
        if not (actions := tuple(state.legal_actions(len(chosen)))):
            # OpenSpiel ignores the action of one who has none.
            return self.add(_Position(state, (*chosen, 0)))
        node = self._decision(state, len(chosen), actions)
        return node, (_Position(state, (*chosen, action)) for action in actions)

    def _decision(self, state: "pyspiel.State", player: int, actions: tuple[int, ...]) -> int:
        name = state.information_state_string(player) if self._has_strings else state.history_str()
        key = player, state.history_str() if self._sees_history else name, actions
        if key not in self._infosets:
            self._infosets[key] = self.tree.infoset(
                player, key, name or "start", _names(state, player, actions)
            )
        return self.tree.decision(player, self._infosets[key])


def _names(state: "pyspiel.State", mover: int, actions: tuple[int, ...]) -> tuple[str, ...]:
    return distinct(state.action_to_string(mover, action) for action in actions)


def _payoffs(first: float, second: float) -> Pair:
    return exact.computed(first), exact.computed(second)


def _probabilities(floats: tuple[float, ...]) -> Strategy:
    """Make chance's floats exact. If they miss 1 by more than rounding, the builder refuses them."""
    probabilities = tuple(map(exact.computed, floats))
    return exact.normalised(probabilities) if abs(sum(floats) - 1) < ROUNDING else probabilities
