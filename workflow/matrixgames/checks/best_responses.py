"""Name the actions that a best response to a given strategy may take, in exact arithmetic."""

from matrixgames.checks.nash import node_values
from matrixgames.games.choices import Strategy, by_infoset, in_order, pure
from matrixgames.games.forms import ExplicitGame, in_sequences, inferior
from matrixgames.games.trees.normal_form import reached
from matrixgames.games.trees.structure import Decision
from matrixgames.games.trees.tree import GameTree


def best_actions(game: ExplicitGame, player: int, opponent: Strategy) -> dict[str, tuple[str, ...]]:
    """Map each information set that a best response may reach to its best actions.

    A matrix game has one information set, whose name is empty.
    """
    if isinstance(game, GameTree) and game.shares_nodes:
        best = _best_in_nodes(game, player, opponent)
    else:
        form = in_sequences(game)
        worse = inferior(form, player, opponent)
        best = form.action_weights(player, [sequence not in worse for sequence in range(form.size(player))])
    played = in_order(player, best, opponent)
    reachable = reached(game, played)[player] if isinstance(game, GameTree) else [True]
    return {
        infoset.name: tuple(action for action, flag in zip(infoset.actions, flags) if flag)
        for (infoset, flags), is_reached in zip(by_infoset(game.infosets[player], best), reachable)
        if is_reached
    }


def _best_in_nodes(tree: GameTree, player: int, opponent: Strategy) -> list[bool]:
    """Flag the best actions in a tree of perfect information."""
    # The best values do not depend on the player's own strategy, so any will do.
    arbitrary = tuple(p for infoset in tree.infosets[player] for p in pure(len(infoset.actions), 0))
    _, values = node_values(tree, in_order(player, arbitrary, opponent), player)
    best = {
        node.infoset: [values[child] == values[index] for child in node.children]
        for index, node in enumerate(tree.nodes)
        if isinstance(node, Decision) and node.player == player
    }
    return [flag for infoset in sorted(best) for flag in best[infoset]]
