"""What a player believes at each information set, and what each action is then worth."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from matrixgames.checks.nash import node_values
from matrixgames.checks.sequential import Belief
from matrixgames.concepts.sequential import by_path
from matrixgames.core import exact
from matrixgames.documents.blocks import Block, paragraph
from matrixgames.documents.display import first_rows
from matrixgames.documents.lines import Part, marked, numeral, say
from matrixgames.explain.tables import mixture
from matrixgames.games.choices import Profile, by_infoset, in_order, pure
from matrixgames.games.forms import gains_against
from matrixgames.games.trees.picture import node_mixes
from matrixgames.games.trees.sequence_form import sequence_form
from matrixgames.games.trees.structure import Decision
from matrixgames.games.trees.tree import GameTree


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
    return {k: dict(zip(own, exact.normalised(own.values()))) for k, own in reached.items()}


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
