"""Backward induction, and the worth of each action at each information set."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from matrixgames.checks.nash import node_values
from matrixgames.core import exact
from matrixgames.documents.blocks import Block, heading, paragraph, table
from matrixgames.documents.lines import Part, joined, numeral, say
from matrixgames.explain.tables import marked
from matrixgames.games.choices import Profile
from matrixgames.games.trees.picture import node_mixes
from matrixgames.games.trees.plans import gains_against
from matrixgames.games.trees.sequence_form import sequence_form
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
        * bool(tree.lotteries),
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


def action_values(tree: GameTree, profile: Profile, player: int) -> list[list[Part]]:
    """A row for each action of the sets that play reaches, with what it is worth to the player."""
    form = sequence_form(tree)
    gains, scale = gains_against(form, player, profile[1 - player])
    values = form.rolled_back(player, gains)
    own, chances = form.realisation(player, profile[player]), _chances_of_reaching(tree, profile, player)
    rows: list[list[Part]] = []
    for fork in sorted(form.forks[player]):
        infoset, chance = tree.infosets[player][fork.infoset], chances[fork.infoset]
        if chance and own[fork.parent]:
            worths = (Fraction(values[k], scale) / chance for k in fork.sequences)
            place: list[Part] = [infoset.name, chance * own[fork.parent]]
            for action, worth, sequence in zip(infoset.actions, worths, fork.sequences):
                rows.append([*place, action, marked(numeral(worth), own[sequence])])
                place = ["", ""]
    return rows


def _chances_of_reaching(tree: GameTree, profile: Profile, player: int) -> dict[int, Fraction]:
    """For each of the player's information sets, if the player did everything to get there."""
    reach, chances = {0: exact.ONE}, defaultdict[int, Fraction](Fraction)
    for index, (node, mix) in enumerate(zip(tree.nodes, node_mixes(tree, profile))):
        if isinstance(node, Decision) and node.player == player:
            chances[node.infoset] += reach[index]
            mix = [exact.ONE] * len(mix)
        reach |= {child: reach[index] * p for child, p in zip(node.children, mix)}
    return chances
