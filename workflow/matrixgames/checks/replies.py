"""What one player can earn against a given strategy of the other, and by which moves."""

from fractions import Fraction

from matrixgames import exact
from matrixgames.games.choices import Strategy, by_infoset
from matrixgames.games.forms import Game
from matrixgames.games.plans import in_sequences, inferior
from matrixgames.games.reach import reached
from matrixgames.games.tree import Chance, GameTree, Leaf


def best_actions(game: Game, player: int, other: Strategy) -> dict[str, tuple[str, ...]]:
    """By information set, for the sets that a best reply may come to. A matrix has one, with no name."""
    if isinstance(game, GameTree) and game.shares_nodes:
        best = _best_in_nodes(game, player, other)
    else:
        form = in_sequences(game)
        worse = inferior(form, player, other)
        best = form.action_weights(player, [sequence not in worse for sequence in range(form.size(player))])
    met = (
        reached(game, (other, best) if player else (best, other))[player]
        if isinstance(game, GameTree)
        else [True]
    )
    return {
        infoset.name: tuple(action for action, flag in zip(infoset.actions, flags) if flag)
        for (infoset, flags), is_met in zip(by_infoset(game.infosets[player], best), met)
        if is_met
    }


def _best_in_nodes(tree: GameTree, player: int, other: Strategy) -> list[bool]:
    mixes = [mix for _, mix in by_infoset(tree.infosets[1 - player], other)]
    values: dict[int, Fraction] = {}
    best: dict[int, list[bool]] = {}
    for index in reversed(range(len(tree.nodes))):
        node = tree.nodes[index]
        below = [values[child] for child in node.children]
        if isinstance(node, Leaf):
            values[index] = node.payoffs[player]
        elif isinstance(node, Chance) or node.player != player:
            mix = node.probabilities if isinstance(node, Chance) else mixes[node.infoset]
            values[index] = sum((p * value for p, value in zip(mix, below) if p), exact.ZERO)
        else:
            values[index] = max(below)
            best[node.infoset] = [value == values[index] for value in below]
    return [flag for infoset in sorted(best) for flag in best[infoset]]
