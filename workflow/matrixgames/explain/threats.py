"""Which Nash equilibria of a tree of perfect information are subgame perfect, and what the others rest on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul

from matrixgames.documents.blocks import Block, heading, paragraph
from matrixgames.documents.lines import Line, listed, say
from matrixgames.explain.beliefs import node_probabilities
from matrixgames.explain.strategic import has_dashes
from matrixgames.explain.tables import named, support
from matrixgames.games.choices import Profile, pure
from matrixgames.games.trees.picture import avoided_sets, node_mixes
from matrixgames.games.trees.structure import Decision, Leaf
from matrixgames.games.trees.tree import GameTree


@dataclass(frozen=True)
class Mistake:
    """An action that is played though another is worth more, once all that follows is rational."""

    node: int
    action: int
    worths: Sequence[Fraction]  # of the node's actions, to its player

    @property
    def better(self) -> int:
        return self.worths.index(max(self.worths))


def threats(tree: GameTree, equilibria: Sequence[Profile]) -> Iterator[Block]:
    """Judge the equilibria E1, E2 and so on, which are given as behaviour."""
    verdicts: dict[tuple[str, Line], list[str]] = {}
    for number, profile in enumerate(equilibria, 1):
        verdicts.setdefault(_verdict(tree, profile), []).append(f"E{number}")
    yield heading("Subgame perfection")
    yield paragraph(
        "A Nash equilibrium may have a player act badly at a node that play never reaches. A subgame-perfect "
        "one has a best action at every node.{}",
        " Where a strategy has a dash, the first best action is taken." if has_dashes(tree) else "",
    )
    for (verdict, reason), names in verdicts.items():
        yield paragraph("{} {} {}{}", listed(names), "are" if names[1:] else "is", verdict, reason)


def _verdict(tree: GameTree, profile: Profile) -> tuple[str, Line]:
    mistakes, reach = _mistakes(tree, profile), node_probabilities(tree, profile)
    if not mistakes:
        return "subgame perfect.", ()
    deterred = next((mistake for mistake in mistakes if reach[mistake.node]), None)
    if deterred is None:
        return "not subgame perfect, though play would be the same. ", _described(tree, mistakes[0])
    way = tree.path(tree.nodes[deterred.node].children[deterred.better])
    threat = next(mistake for mistake in mistakes if tree.path(mistake.node)[: len(way)] == way)
    player, actions = tree.players[tree.movers[deterred.node]], tree.actions(deterred.node)
    return "not subgame perfect, because of an empty threat. ", say(
        "{} If no such threat is believed, {} prefers {} to {}.",
        *(_described(tree, threat), player, named(actions[deterred.better]), named(actions[deterred.action])),
    )


def _described(tree: GameTree, mistake: Mistake) -> Line:
    player, actions = tree.movers[mistake.node], tree.actions(mistake.node)
    return say(
        "At {}, {} would play {} and get {}, though {} gives {}.",
        *(named(tree.infosets[player][tree.entries[mistake.node]].name), tree.players[player]),
        *(
            named(actions[mistake.action]),
            mistake.worths[mistake.action],
            named(actions[mistake.better]),
            max(mistake.worths),
        ),
    )


def _mistakes(tree: GameTree, profile: Profile) -> list[Mistake]:
    """Work back from the ends, and put the first best action in the place of each mistake or dash."""
    mixes, dashes = node_mixes(tree, profile), avoided_sets(tree, profile)
    values: dict[int, Sequence[Fraction]] = {}
    mistakes = []
    for index, node in reversed(list(enumerate(tree.nodes))):
        if isinstance(node, Leaf):
            values[index] = node.payoffs
            continue
        mix, by_player = mixes[index], list(zip(*(values[child] for child in node.children)))
        if isinstance(node, Decision):
            worths, is_dash = by_player[node.player], (node.player, node.infoset) in dashes
            worst = min(support(mix), key=worths.__getitem__)
            if is_dash or worths[worst] < max(worths):
                mix = pure(len(worths), worths.index(max(worths)))
                mistakes += [] if is_dash else [Mistake(index, worst, worths)]
        values[index] = [sum(map(mul, mix, worths), Fraction()) for worths in by_player]
    return mistakes
