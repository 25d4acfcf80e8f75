"""Backward induction, as a table of what each action is worth."""

from collections.abc import Iterator

from matrixgames.checks.nash import node_values
from matrixgames.documents.blocks import Block, heading, paragraph, table
from matrixgames.documents.lines import Part, joined, marked, numeral, say
from matrixgames.games.choices import Profile
from matrixgames.games.trees.picture import node_mixes
from matrixgames.games.trees.structure import Chance, Decision, Leaf
from matrixgames.games.trees.tree import GameTree

MOST_ROWS = 80


def backward_induction(tree: GameTree, profile: Profile) -> Iterator[Block]:
    yield heading("Backward induction")
    mixes, shown = node_mixes(tree, profile), 1 if tree.total == 0 else 2
    aims = (
        "{} takes the greatest, and {} the least"
        if shown == 1
        else "{} goes by the first, and {} by the second"
    )
    yield paragraph(
        "Both players see every move, so the tree can be solved from its ends. An action is worth the {} of "
        f"the node that it leads to: {aims}. A star marks the choice, which gives the node "
        "its worth; of equally good actions it is the first.{}",
        *(say("payoff to {}", tree.players[0]) if shown == 1 else "two payoffs", *tree.players),
        " A chance node is worth the average of its branches, weighted by their probabilities."
        if tree.lotteries
        else "",
    )
    worth = list(zip(*(node_values(tree, profile, player)[0] for player in (0, 1))))
    rows: list[list[Part]] = []
    for index in (index for level in reversed(list(tree.levels())) for index in level.tolist()):
        node = tree.nodes[index]
        place: list[Part] = [
            _name(tree, index),
            tree.players[node.player] if isinstance(node, Decision) else "Chance",
        ]
        for action, child, p in zip(tree.actions(index), node.children, mixes[index]):
            choice: Part = say("{} ({})", action, p) if isinstance(node, Chance) else action
            chosen = isinstance(node, Decision) and p
            numbers = (
                marked(numeral(x), chosen and (shown == 1 or k == tree.movers[index]))
                for k, x in enumerate(worth[child][:shown])
            )
            rows.append([*place, choice, _name(tree, child), joined(numbers)])
            place = ["", ""]
    if rows:
        yield table(["node", "mover", "action", "leads to", "worth"], rows[-MOST_ROWS:], "llllr")
    if len(rows) > MOST_ROWS:
        yield paragraph(
            "The first {} rows, for the nodes furthest from the root, are left out.", len(rows) - MOST_ROWS
        )


def _name(tree: GameTree, index: int) -> str:
    node = tree.nodes[index]
    if isinstance(node, Decision):
        return tree.infosets[node.player][node.infoset].name
    return "an end" if isinstance(node, Leaf) else "/".join(tree.path(index)) or "start"
