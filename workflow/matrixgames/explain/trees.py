"""The steps for a tree."""

from collections.abc import Iterator

from matrixgames.checks.nash import certify_equilibrium
from matrixgames.documents.answers import count
from matrixgames.documents.blocks import Block, heading, paragraph
from matrixgames.documents.display import first_rows
from matrixgames.documents.lines import Line, Part, line, say
from matrixgames.explain import bimatrix, zero_sum
from matrixgames.explain.induction import action_values, backward_induction
from matrixgames.explain.matrices import matrix_steps
from matrixgames.explain.minimax import minimax
from matrixgames.explain.solved import as_behaviour, equilibrium
from matrixgames.explain.strategic import NormalForm, strategic_form
from matrixgames.explain.tables import mixture, value_sentence
from matrixgames.games.choices import Profile, by_infoset
from matrixgames.games.trees import picture as drawn
from matrixgames.games.trees.sequence_form import has_perfect_recall
from matrixgames.games.trees.structure import LEAF, Decision
from matrixgames.games.trees.tree import GameTree

THREATS = "An equilibrium of the table may rest on a threat that its player would not carry out. "


def statement(tree: GameTree) -> Iterator[Block]:
    yield heading("The game")
    leaves = count(int((tree.movers == LEAF).sum()), "end")
    if drawn.payoffs_shown(tree) == 1:
        payoffs = say("Each has the payoff to {}, which {} pays.", *tree.players)
    else:
        payoffs = say("Each has the payoff to {}, and then that to {}.", *tree.players)
    if figure := tree.figure():
        yield paragraph("The tree has {}. {}", leaves, payoffs)
        yield figure
    else:
        yield paragraph("The tree has {}. It is too large for a page, so its picture is left out.", leaves)


def steps(tree: GameTree, form: NormalForm | None) -> Iterator[Block]:
    """Of an unfolded tree. Without perfect recall there must be a `form`."""
    if tree.perfect_information:
        yield from _with_perfect_information(tree, form)
        return
    yield from strategic_form(tree, form)
    if form is None:
        yield from _conclusion(tree, equilibrium(tree), ())
    elif not has_perfect_recall(tree):
        yield from matrix_steps(form.game)
        yield paragraph(
            "A player of this game forgets something, so a mixture of strategies may not be playable by "
            "separate choices at the information sets. No behaviour is given."
        )
        if _is_absent_minded(tree):
            yield paragraph(
                "Play can even come to one information set twice. A pure strategy takes the same action both "
                "times, so a player who draws afresh at each visit may get more than any mixture above gives."
            )
    elif form.game.total is None:
        yield from bimatrix.steps(form.game, bimatrix.extreme_equilibria(form.game))
        origin = line(
            THREATS, "This one does not: it is sequential, so each choice is best for some belief. "
        )
        yield from _conclusion(tree, equilibrium(tree, "sequential"), origin)
    else:
        blocks, mixed = zero_sum.steps(form.game)
        yield from blocks
        yield from _conclusion(tree, as_behaviour(tree, form.strategies, mixed), _from_mixtures(form, mixed))


def _is_absent_minded(tree: GameTree) -> bool:
    passed: dict[int, frozenset[tuple[int, int]]] = {0: frozenset()}  # the sets on the way to each node
    for index, node in enumerate(tree.nodes):
        own = {(node.player, node.infoset)} if isinstance(node, Decision) else set()
        if own & passed[index]:
            return True
        passed |= dict.fromkeys(node.children, passed[index] | own)
    return False


def _with_perfect_information(tree: GameTree, form: NormalForm | None) -> Iterator[Block]:
    profile = equilibrium(tree)
    yield from backward_induction(tree, profile)
    yield from strategic_form(tree, form)
    if form and tree.total is None:
        yield from bimatrix.best_replies(form.game)
        yield paragraph("{}That of backward induction does not: it is subgame perfect.", THREATS)
    elif form:
        yield from minimax(form.game.zero_sum(0))
    yield from _conclusion(tree, profile, ())


def _from_mixtures(form: NormalForm, mixed: Profile) -> Line:
    game = form.game
    return say(
        "In the table's solution, {} plays {} and {} plays {}. An action's probability at an information set "
        "is that of the strategies that take it, divided by that of the strategies that have no dash there. ",
        *(game.players[0], mixture(game.rows, mixed[0]), game.players[1], mixture(game.columns, mixed[1])),
    )


def _conclusion(tree: GameTree, profile: Profile, origin: Line) -> Iterator[Block]:
    certificate = certify_equilibrium(tree, profile)
    (first, second), payoffs = tree.players, certificate.payoffs
    yield heading("The behaviour")
    if tree.total is None:
        expectations = say("{} expects {} and {} expects {}", first, payoffs[0], second, payoffs[1])
        yield paragraph("{}With these choices {}.", origin, expectations)
    else:
        choices = " These choices are optimal:" if any(tree.infosets) else ""
        yield paragraph("{}{}{}", origin, value_sentence(tree.players, payoffs), choices)
    for player in (0, 1):
        yield from _behaviour(tree, profile, player)
    if figure := tree.figure(profile):
        yield figure
    yield heading("The check")
    if not tree.perfect_information:
        yield from _action_values(tree, profile)
    yield paragraph(
        "Against these choices of {}, the best of all strategies of {} gives {}. Against those of {}, the "
        "best of {} gives {}. That is what each already gets, so neither gains by a change.",
        *(second, first, certificate.best[0], first, second, certificate.best[1]),
    )


def _behaviour(tree: GameTree, profile: Profile, player: int) -> Iterator[Block]:
    avoided = drawn.avoided_sets(tree, profile)
    rows = [
        [infoset.name, "(never gets here)" if (player, k) in avoided else mixture(infoset.actions, mix)]
        for k, (infoset, mix) in enumerate(by_infoset(tree.infosets[player], profile[player]))
    ]
    yield from first_rows([say("{} at", tree.players[player]), "plays"], rows, "l", "information set")


def _action_values(tree: GameTree, profile: Profile) -> Iterator[Block]:
    yield paragraph(
        "Play reaches these information sets, and at each Bayes' rule gives the chance of its nodes. With "
        "those chances, and the player's best choices afterwards, each action has the worth below. The "
        "actions that are played have a star, and none is worth more than they are."
    )
    for player, name in enumerate(tree.players):
        header: list[Part] = [say("{} at", name), "probability", "action", say("worth to {}", name)]
        yield from first_rows(header, action_values(tree, profile, player), "lclr", "row")
