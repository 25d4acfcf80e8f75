"""A game tree as a picture or as indented text, with its information sets, probabilities and payoffs.

`_captions` writes the labels for both. `layout` places the nodes of the picture so that no labels overlap.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate, pairwise

from matrixgames.documents.lines import Line, joined, line, numerals_for, say, written
from matrixgames.documents.scene import (
    PLAYER_COLOURS,
    SMALL,
    Colour,
    Dot,
    Label,
    Labeller,
    Point,
    Scene,
    Shape,
    Stroke,
)
from matrixgames.games.choices import Profile, by_infoset
from matrixgames.games.trees.sequence_form import sequence_form
from matrixgames.games.trees.structure import Chance, Decision, Leaf, Node, Tree

MOST_NODES = 1000
Mixes = list[Sequence[Fraction]]  # for each node, the probabilities of its actions where they are known
FAN = 18  # the width in which a node's branches part
LANE = 8
GAP = 4


@dataclass(frozen=True)
class Notes:
    """The labels of a node."""

    action: Label  # above the branch that leads to it
    mover: Label  # below that branch
    payoffs: Label  # right of a leaf


@dataclass(frozen=True)
class Placement:
    """Where the nodes and their labels go."""

    points: list[Point]
    label_ends: list[float]  # for each node, where its column's strip of labels ends
    bends: list[float]  # for each node, where its branches have parted
    sets: list[list[int]]  # the nodes of each information set that has a lane


def picture(tree: Tree, profile: Profile | None = None, mathematics: bool = False) -> Scene:
    """Draw an unfolded tree. The actions that a profile uses are bold, and have their probabilities."""
    label, nodes, mixes = Labeller(mathematics), list(tree.nodes), _shown_mixes(tree, profile)
    colours: list[Colour] = [PLAYER_COLOURS[n.player] if isinstance(n, Decision) else "grey" for n in nodes]
    notes = [
        Notes(label(action), label(mover, colour=colour, size=SMALL), label(payoffs, width=40))
        for (action, mover, payoffs), colour in zip(_captions(tree, mixes), colours)
    ]
    placed = layout(nodes, notes)
    shapes: list[Shape] = [
        Stroke(sorted(placed.points[index] for index in group), colours[group[0]], 0.9, dashed=True)
        for group in placed.sets
    ]
    for index, node in enumerate(nodes):
        played = mixes[index] if isinstance(node, Decision) else ()
        shapes += _branches(placed, index, node.children, played, colours[index])
        shapes += [
            notes[k].action.at(placed.bends[index] + 2, placed.points[k][1] - 1, 0, 1) for k in node.children
        ]
    for node, note, colour, (x, y), end in zip(nodes, notes, colours, placed.points, placed.label_ends):
        if isinstance(node, Leaf):
            shapes += [Dot((x, y), "ink", 1.2), note.payoffs.at(x + 2 * GAP, y, 0)]
        else:
            shapes += [Dot((x, y), colour, hollow=isinstance(node, Chance)), note.mover.at(end, y + 2, 1, 0)]
    return Scene([*shapes, _payoff_heading(tree, shapes, max(placed.points)[0] + 2 * GAP, label)])


def outline(tree: Tree) -> tuple[Line, ...]:
    """Write the tree as indented text."""
    captions, rows = _captions(tree, node_mixes(tree, None)), []
    stack = [(0, 0)]
    while stack:
        index, depth = stack.pop()
        action, mover, payoffs = captions[index]
        way = line("  " * (2 * depth - 1), action, " -> ") if depth else ()
        rows.append(line(way, mover, payoffs))
        stack += [(child, depth + 1) for child in reversed(tree.nodes[index].children)]
    return tuple(rows)


def payoffs_shown(tree: Tree) -> int:
    """Count the payoffs that a leaf shows: one in a zero-sum game. Formulas are compared by their texts."""
    if tree.names:
        return 1 if all(written(-first) == written(second) for first, second in tree.outcomes) else 2
    return 1 if tree.total == 0 else 2


def node_mixes(tree: Tree, profile: Profile | None) -> Mixes:
    """Give the probabilities of each node's actions. Without a profile, only chance's are known."""
    flat = profile or ((), ())
    by_player = [[mix for _, mix in by_infoset(tree.infosets[player], flat[player])] for player in (0, 1)]
    return [
        by_player[node.player][node.infoset]
        if isinstance(node, Decision)
        else getattr(node, "probabilities", ())
        for node in tree.nodes
    ]


def avoided_sets(tree: Tree, profile: Profile) -> set[tuple[int, int]]:
    """Find each (player, set) that the player's own actions rule out. Any move is optimal there."""
    form = sequence_form(tree)
    plans = [form.realisation(player, profile[player]) for player in (0, 1)]
    return {
        (k, decision.infoset)
        for k in (0, 1)
        for decision in form.decision_points[k]
        if not plans[k][decision.parent]
    }


def _shown_mixes(tree: Tree, profile: Profile | None) -> Mixes:
    # With perfect information, backward induction gives an optimal move at every node, so all are shown.
    avoided = avoided_sets(tree, profile) if profile and not tree.perfect_information else set()
    choices = zip(tree.movers.tolist(), tree.entries.tolist())
    return [() if choice in avoided else mix for choice, mix in zip(choices, node_mixes(tree, profile))]


def _captions(tree: Tree, mixes: Mixes) -> list[tuple[Line, Line, Line]]:
    """For each node, give the action that leads to it, who moves there, and the payoffs if the game ends."""
    write = numerals_for(payoff for pair in tree.outcomes for payoff in pair)
    receivers = payoffs_shown(tree)
    actions: list[Line] = [()] * len(mixes)
    captions: list[tuple[Line, Line, Line]] = []
    for index, (node, mix) in enumerate(zip(tree.nodes, mixes)):
        for position, (child, action) in enumerate(zip(node.children, tree.actions(index))):
            shown = mix and (isinstance(node, Chance) or 0 < mix[position] < 1)
            actions[child] = say("{} ({})", action, written(mix[position])) if shown else line(action)
        path = tree.path(index)
        if isinstance(node, Leaf):
            payoffs = joined(written(payoff, write) for payoff in node.payoffs[:receivers])
            named = _says_more(node.label, path)
            captions.append((actions[index], (), say("{} ({})", payoffs, node.label) if named else payoffs))
        elif isinstance(node, Chance):
            captions.append((actions[index], line("Chance"), ()))
        else:
            player, name = tree.players[node.player], tree.infosets[node.player][node.infoset].name
            mover = say("{} [{}]", player, name) if _says_more(name, path) else line(player)
            captions.append((actions[index], mover, ()))
    return captions


def _says_more(name: str, path: Sequence[str]) -> bool:
    """Tell whether a name does more than repeat the way to its node."""
    return name not in ("", " ".join(path), "/".join(path) or "start")


def _branches(
    placed: Placement, parent: int, children: Sequence[int], played: Sequence[Fraction], colour: Colour
) -> Iterator[Stroke]:
    for position, child in enumerate(children):
        end = placed.points[child]
        points = [placed.points[parent], (placed.bends[parent], end[1]), end]
        if not played:
            yield Stroke(points, "grey")
        else:
            yield Stroke(points, colour, 1.8) if played[position] else Stroke(points, "faint", 0.5)


def _payoff_heading(tree: Tree, shapes: Sequence[Shape], x: float, label: Labeller) -> Label:
    receivers = joined(tree.players[: payoffs_shown(tree)])
    top = min(shape.box[1] for shape in shapes if isinstance(shape, Label) and shape.box[0] >= x - 1)
    return label("to ", receivers, colour="grey", size=SMALL, width=20).at(x, top - 2, 0, 1)


# Where the nodes of a tree go, from left to right, so that no label meets another label or a line.
#
# Each subtree has a band of the page to itself. Each column of nodes has a strip for its labels, and then a
# strip of lanes without any. The nodes of an information set share a lane, along which a line joins them.


def layout(nodes: Sequence[Node], notes: Sequence[Notes]) -> Placement:
    """Place the nodes, given the size of their labels."""
    ys = _heights(nodes, notes)
    try:
        groups = _information_sets(nodes)
        columns = _columns(nodes, groups)
    except CycleError:
        # The sets cannot be put in an order of time. Their names still tell which nodes look alike.
        groups = [[index] for index in range(len(nodes))]
        columns = _columns(nodes, groups)
    sets = [group for group in groups if len(group) > 1]
    lanes = _lanes(sets, columns, ys)
    label_widths, lane_widths = [0.0] * (max(columns) + 1), [0.0] * (max(columns) + 1)
    for index, (node, column) in enumerate(zip(nodes, columns)):
        label_widths[column] = max(label_widths[column], notes[index].mover.width + GAP)
        lane_widths[column] = max(lane_widths[column], LANE * lanes[index] + 2 * GAP)
        for child in node.children:
            label_widths[column + 1] = max(label_widths[column + 1], notes[child].action.width + GAP)
    starts = list(accumulate((a + b + FAN for a, b in zip(label_widths, lane_widths)), initial=0.0))
    ends = [starts[column] + label_widths[column] for column in columns]
    points = [(end + GAP + LANE * lanes[index], y) for index, (end, y) in enumerate(zip(ends, ys))]
    return Placement(points, ends, [starts[column + 1] for column in columns], sets)


def _heights(nodes: Sequence[Node], notes: Sequence[Notes]) -> list[float]:
    # How far each node's band reaches above and below it, and how far the node is below its parent.
    above, below, ys = ([0.0] * len(nodes) for _ in range(3))
    for index in reversed(range(len(nodes))):
        note, children = notes[index], nodes[index].children
        above[index] = max(note.action.height + 1, note.payoffs.height / 2, GAP)
        below[index] = max(note.mover.height + 2, note.payoffs.height / 2, GAP)
        if children:
            steps = (below[upper] + above[lower] for upper, lower in pairwise(children))
            offsets = list(accumulate(steps, initial=0.0))
            middle = offsets[-1] / 2
            for child, offset in zip(children, offsets):
                ys[child] = offset - middle
            above[index] = max(above[index], middle + above[children[0]])
            below[index] = max(below[index], middle + below[children[-1]])
    for index, node in enumerate(nodes):
        for child in node.children:
            ys[child] += ys[index]
    return ys


def _information_sets(nodes: Sequence[Node]) -> list[list[int]]:
    """Group the nodes by information set. A node where no player moves is a set of its own."""
    groups = defaultdict(list)
    for index, node in enumerate(nodes):
        groups[(node.player, node.infoset) if isinstance(node, Decision) else index].append(index)
    return list(groups.values())


def _columns(nodes: Sequence[Node], groups: Sequence[Sequence[int]]) -> list[int]:
    """Give each node a column, so that each group is right of all that lead to it and the leaves are last."""
    group_of = {index: number for number, group in enumerate(groups) for index in group}
    earlier: dict[int, set[int]] = {number: set() for number in range(len(groups))}
    for index, node in enumerate(nodes):
        for child in node.children:
            earlier[group_of[child]].add(group_of[index])
    ranks: dict[int, int] = {}
    for number in TopologicalSorter(earlier).static_order():
        ranks[number] = max((ranks[before] + 1 for before in earlier[number]), default=0)
    last = max(ranks.values())
    return [ranks[group_of[index]] if node.children else last for index, node in enumerate(nodes)]


def _lanes(sets: Sequence[Sequence[int]], columns: Sequence[int], ys: Sequence[float]) -> list[int]:
    """Give each set the first lane in which its line passes through no other node and meets no other line."""
    lanes = [0] * len(columns)
    in_sets = {index for group in sets for index in group}
    taken = defaultdict(list)
    for index in set(range(len(columns))) - in_sets:
        taken[columns[index], 0].append((ys[index], ys[index]))
    for top, bottom, group in sorted((min(ys[k] for k in g), max(ys[k] for k in g), g) for g in sets):
        column, lane = columns[group[0]], 0
        while any(start <= bottom and top <= end for start, end in taken[column, lane]):
            lane += 1
        taken[column, lane].append((top, bottom))
        for index in group:
            lanes[index] = lane
    return lanes
