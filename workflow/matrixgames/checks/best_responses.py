"""What one player can earn against a given strategy of the other, and by which moves."""

from matrixgames.checks.nash import node_values
from matrixgames.games.choices import Strategy, by_infoset, in_order, pure
from matrixgames.games.forms import ExplicitGame, in_sequences, inferior
from matrixgames.games.trees.normal_form import reached
from matrixgames.games.trees.structure import Decision
from matrixgames.games.trees.tree import GameTree


def best_actions(game: ExplicitGame, player: int, other: Strategy) -> dict[str, tuple[str, ...]]:
    """List the best actions at each information set that a best reply may reach. A matrix's has no name."""
    if isinstance(game, GameTree) and game.shares_nodes:
        best = _best_in_nodes(game, player, other)
    else:
        form = in_sequences(game)
        worse = inferior(form, player, other)
        best = form.action_weights(player, [sequence not in worse for sequence in range(form.size(player))])
    met = reached(game, in_order(player, best, other))[player] if isinstance(game, GameTree) else [True]
    return {
        infoset.name: tuple(action for action, flag in zip(infoset.actions, flags) if flag)
        for (infoset, flags), is_met in zip(by_infoset(game.infosets[player], best), met)
        if is_met
    }


def _best_in_nodes(tree: GameTree, player: int, other: Strategy) -> list[bool]:
    # The best values do not depend on the player's own strategy, so any will do.
    own = tuple(p for infoset in tree.infosets[player] for p in pure(len(infoset.actions), 0))
    _, values = node_values(tree, in_order(player, own, other), player)
    best = {
        node.infoset: [values[child] == values[index] for child in node.children]
        for index, node in enumerate(tree.nodes)
        if isinstance(node, Decision) and node.player == player
    }
    return [flag for infoset in sorted(best) for flag in best[infoset]]
