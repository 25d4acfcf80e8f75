"""Where the nodes of a tree go, from left to right, so that no label meets another label or a line.

Each subtree has a band of the page to itself. Each column of nodes has a strip for its labels, and then a
strip of lanes without any. The nodes of an information set share a lane, along which a line joins them.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate, pairwise

from matrixgames.documents.pictures.scene import Label, Point
from matrixgames.games.trees.structure import Decision, Node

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
    points: list[Point]
    label_ends: list[float]  # for each node, where its column's strip of labels ends
    bends: list[float]  # for each node, where its branches have parted
    sets: list[list[int]]  # the nodes of each information set that has a lane


def layout(nodes: Sequence[Node], notes: Sequence[Notes]) -> Placement:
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
