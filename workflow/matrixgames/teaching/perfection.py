"""Sequential rationality in a tree: backward induction, beliefs by Bayes' rule, and empty threats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul

from matrixgames.checks.nash import node_values
from matrixgames.checks.sequential import Belief
from matrixgames.concepts.sequential import by_path
from matrixgames.core import exact
from matrixgames.documents.blocks import Block, heading, paragraph, table
from matrixgames.documents.display import first_rows
from matrixgames.documents.lines import Line, Part, joined, line, listed, marked, numeral, say
from matrixgames.games.choices import Profile, by_infoset, in_order, pure
from matrixgames.games.forms import gains_against
from matrixgames.games.trees.picture import avoided_sets, node_mixes
from matrixgames.games.trees.sequence_form import sequence_form
from matrixgames.games.trees.structure import Chance, Decision, Leaf
from matrixgames.games.trees.tree import GameTree
from matrixgames.teaching.normal_form import has_dashes
from matrixgames.teaching.notation import mixture, named, support

MOST_ROWS = 80


def backward_induction(tree: GameTree, profile: Profile) -> Iterator[Block]:
    """Tabulate what each action is worth, from the ends of the tree to its root."""
    yield heading("Backward induction")
    mixes, shown = node_mixes(tree, profile), 1 if tree.total == 0 else 2
    if shown == 1:
        aims = say("payoff to {} of the node that it leads to: ", tree.players[0])
        aims += say("{} takes the greatest, and {} the least", *tree.players)
    else:
        aims = line("two payoffs of the node that it leads to: ")
        aims += say("{} goes by the first, and {} by the second", *tree.players)
    chance = " A chance node is worth the average of its branches, weighted by their probabilities."
    yield paragraph(
        "Both players see every move, so the tree can be solved from its ends. An action is worth the "
        "{aims}. A star marks the choice, which gives the node its worth; of equally good actions it is the "
        "first.{chance}",
        aims=aims,
        chance=chance if tree.lotteries else "",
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


def beliefs_and_worths(
    tree: GameTree, profile: Profile, beliefs: Sequence[Sequence[Belief]]
) -> Iterator[Block]:
    """Check each information set under a sequential equilibrium's `beliefs`, or else the reached ones."""
    elsewhere = " Where play never comes, the belief is its limit as mistakes become rare." if beliefs else ""
    yield paragraph(
        "At an information set that play reaches, Bayes' rule gives the belief in each of its nodes, "
        "which is named by the way to it.{} With that belief, and the player's best choices afterwards, "
        "each action has the worth below. The actions that are played have a star, and none is worth more.",
        elsewhere if any(tree.unreached(profile)) else "",
    )
    for player, name in enumerate(tree.players):
        held = dict(enumerate(beliefs[player])) if beliefs else _by_bayes_rule(tree, profile, player)
        values, _ = node_values(
            tree, profile if beliefs else _best_where_avoided(tree, profile, player), player
        )
        rows: list[list[Part]] = []
        for k, (infoset, mix) in enumerate(by_infoset(tree.infosets[player], profile[player])):
            if k in held:
                nodes = by_path(tree, held[k])
                place: list[Part] = [infoset.name, mixture(nodes, nodes.values())]
                for a, (action, p) in enumerate(zip(infoset.actions, mix)):
                    worth = sum(q * values[tree.nodes[node].children[a]] for node, q in held[k].items())
                    rows.append([*place, action, marked(numeral(worth), p)])
                    place = ["", ""]
        header: list[Part] = [say("{} at", name), "belief", "action", say("worth to {}", name)]
        yield from first_rows(header, rows, "lllr", "row")


def node_probabilities(tree: GameTree, profile: Profile) -> dict[int, Fraction]:
    """Compute the probability that play comes to each node of an unfolded tree."""
    reach = {0: exact.ONE}
    for index, (node, mix) in enumerate(zip(tree.nodes, node_mixes(tree, profile))):
        reach |= {child: reach[index] * p for child, p in zip(node.children, mix)}
    return reach


def _by_bayes_rule(tree: GameTree, profile: Profile, player: int) -> dict[int, Belief]:
    reached: dict[int, Belief] = {}
    for index, p in sorted(node_probabilities(tree, profile).items()):
        if p and isinstance(node := tree.nodes[index], Decision) and node.player == player:
            reached.setdefault(node.infoset, {})[index] = p
    return {k: dict(zip(nodes, exact.normalised(nodes.values()))) for k, nodes in reached.items()}


def _best_where_avoided(tree: GameTree, profile: Profile, player: int) -> Profile:
    """Replace the filler at the sets to which the player's own choices never lead by best choices."""
    form, strategy = sequence_form(tree), list(profile[player])
    values = form.rolled_back(player, gains_against(form, player, profile[1 - player])[0])
    plan = form.realisation(player, profile[player])
    for decision in form.decision_points[player]:
        if not plan[decision.parent]:
            worths = [values[sequence] for sequence in decision.sequences]
            strategy[decision.actions.start : decision.actions.stop] = pure(
                len(worths), worths.index(max(worths))
            )
    return in_order(player, tuple(strategy), profile[1 - player])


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
        yield paragraph(
            "{equilibria} {verb} {verdict}{reason}",
            equilibria=listed(names),
            verb="are" if names[1:] else "is",
            verdict=verdict,
            reason=reason,
        )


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
        "{threat} If no such threat is believed, {player} prefers {better} to {played}.",
        threat=_described(tree, threat),
        player=player,
        better=named(actions[deterred.better]),
        played=named(actions[deterred.action]),
    )


def _described(tree: GameTree, mistake: Mistake) -> Line:
    player, actions = tree.movers[mistake.node], tree.actions(mistake.node)
    return say(
        "At {infoset}, {player} would play {played} and get {worth}, though {better} gives {best_worth}.",
        infoset=named(tree.infosets[player][tree.entries[mistake.node]].name),
        player=tree.players[player],
        played=named(actions[mistake.action]),
        worth=mistake.worths[mistake.action],
        better=named(actions[mistake.better]),
        best_worth=max(mistake.worths),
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
