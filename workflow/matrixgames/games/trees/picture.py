"""A game tree with its information sets, chance probabilities and payoffs."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from matrixgames.documents.lines import Line, joined, line, numerals_for, say, written
from matrixgames.documents.pictures.scene import (
    PLAYER_COLOURS,
    SMALL,
    Colour,
    Dot,
    Label,
    Labeller,
    Scene,
    Shape,
    Stroke,
)
from matrixgames.games.choices import Profile, by_infoset
from matrixgames.games.trees.layout import GAP, Notes, Placement, layout
from matrixgames.games.trees.sequence_form import sequence_form
from matrixgames.games.trees.structure import Chance, Decision, Leaf, Tree

MOST_NODES = 1000
Mixes = list[Sequence[Fraction]]  # for each node, the probabilities of its actions where they are known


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
    own = [[mix for _, mix in by_infoset(tree.infosets[player], flat[player])] for player in (0, 1)]
    return [
        own[node.player][node.infoset] if isinstance(node, Decision) else getattr(node, "probabilities", ())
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
    # Backward induction chooses with care everywhere.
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
