"""The steps for a game tree: backward induction, beliefs, empty threats, and the solution with its check.

`worked` chooses among them, by what the players see and remember.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from operator import mul

from matrixgames.checks.nash import certify_equilibrium, node_values
from matrixgames.checks.sequential import Belief, check_assessment
from matrixgames.concepts.concept import Request
from matrixgames.concepts.sequential import by_path
from matrixgames.core import exact
from matrixgames.core.errors import InputError
from matrixgames.documents.blocks import Block, count, heading, paragraph, table
from matrixgames.documents.display import first_rows
from matrixgames.documents.lines import Line, Part, joined, line, listed, marked, numeral, say
from matrixgames.games.choices import Profile, by_infoset, in_order, pure
from matrixgames.games.forms import gains_against
from matrixgames.games.trees import picture
from matrixgames.games.trees.normal_form import behaviour_of
from matrixgames.games.trees.picture import avoided_sets, node_mixes
from matrixgames.games.trees.sequence_form import has_perfect_recall, sequence_form
from matrixgames.games.trees.signalling import signalling_game
from matrixgames.games.trees.structure import LEAF, Chance, Decision, Leaf, unfold, unfolded_size
from matrixgames.games.trees.tree import GameTree
from matrixgames.teaching import matrices, signalling, zero_sum
from matrixgames.teaching.dominance import NormalForm, has_dashes, shown_form, strategic_form
from matrixgames.teaching.notation import Letters, mixture, named, support, value_sentence
from matrixgames.teaching.sheets import VALUE_QUESTION, Exercise, equilibrium, solved
from matrixgames.teaching.zero_sum import minimax

# Sequential rationality in a tree: backward induction, beliefs by Bayes' rule, and empty threats.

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


# The exercise, whose steps suit what the players see and remember.


def worked(game: GameTree, letters: Letters) -> matrices.Worked | None:
    """Pose a tree and work it through, or return None if it is too large."""
    if unfolded_size(game) > picture.MOST_NODES:
        return None
    tree = unfold(game)
    form = shown_form(tree)
    table = form.game if form else None
    if exercise := _as_signalling(tree, letters):
        return exercise, table
    if has_perfect_recall(tree):
        method = _with_perfect_information if tree.perfect_information else _with_hidden_information
        steps = method(tree, form, letters)
    elif form:
        steps = _with_imperfect_recall(tree, form, letters)
    else:
        return None
    return Exercise(list(statement(tree)), _question(tree, form), list(steps)), table


def _as_signalling(tree: GameTree, letters: Letters) -> Exercise | None:
    """Work the tree as a signalling game, unless it is constant-sum or has nothing to signal."""
    with suppress(InputError):  # it is none, or is past the limits of that concept
        game = signalling_game(tree)
        if tree.total is None and min(len(game.types), len(game.messages)) > 1:
            posed = [signalling.statement(game), *statement(tree)]
            return Exercise(posed, signalling.QUESTION, signalling.steps(game, letters))
    return None


def statement(tree: GameTree) -> Iterator[Block]:
    """Show the tree, and say whose payoffs its ends have."""
    if not (figure := tree.figure()):
        ends = count(int((tree.movers == LEAF).sum()), "end")
        yield paragraph("The tree has {}. It is too large for a page, so its picture is left out.", ends)
        return
    rest = "which {} pays" if picture.payoffs_shown(tree) == 1 else "and then that to {}"
    yield paragraph(
        "Each end of the tree has the payoff to {}, {}.", tree.players[0], say(rest, tree.players[1])
    )
    yield figure


def _question(tree: GameTree, form: NormalForm | None) -> Line:
    if tree.total is not None:
        return VALUE_QUESTION
    if not has_perfect_recall(tree):
        return line("Write down the reduced normal form, and find its Nash equilibria.")
    is_whole = form and not form.rounds
    nash = "Write down the reduced normal form, and find all its Nash equilibria. " if is_whole else ""
    if not tree.perfect_information:
        return line(nash, "Find a sequential equilibrium, with its beliefs.")
    perfection = "Which of them are subgame perfect?" if is_whole else ""
    return line("Solve the game by backward induction. ", nash, perfection)


def _with_perfect_information(tree: GameTree, form: NormalForm | None, letters: Letters) -> Iterator[Block]:
    profile = equilibrium(tree)
    yield from backward_induction(tree, profile)
    yield from strategic_form(tree, form)
    if form and tree.total is None:
        equilibria = matrices.extreme_equilibria(form.game)
        yield from matrices.general_sum_steps(form.game, equilibria, letters)
        listed = equilibria[: matrices.MOST_LISTED]
        yield from threats(tree, [behaviour_of(tree, form.strategies, nash.profile) for nash in listed])
    elif form:
        yield from minimax(form.game.zero_sum(0), letters)
    origin = line("Backward induction gives a subgame-perfect equilibrium. " if tree.total is None else "")
    yield from _conclusion(tree, profile, letters, origin)


def _with_hidden_information(tree: GameTree, form: NormalForm | None, letters: Letters) -> Iterator[Block]:
    yield from strategic_form(tree, form)
    if tree.total is None:
        if form:
            yield from matrices.general_sum_steps(form.game, matrices.extreme_equilibria(form.game), letters)
        candidate = solved(tree, Request("sequential")).candidate
        beliefs = check_assessment(tree, candidate.profiles[0], candidate.evidence["trembles"])
        origin = line(
            "A Nash equilibrium may rest on a threat that its player would not carry out. ",
            "This one does not: it is sequential, so each choice is best for the belief given below. ",
        )
        yield from _conclusion(tree, candidate.profiles[0], letters, origin, beliefs)
    elif form:
        blocks, mixed = zero_sum.steps(form.game, letters)
        yield from blocks
        yield from _conclusion(
            tree, behaviour_of(tree, form.strategies, mixed), letters, _from_mixtures(form, mixed)
        )
    else:
        yield from _conclusion(tree, equilibrium(tree), letters)


def _with_imperfect_recall(tree: GameTree, form: NormalForm, letters: Letters) -> Iterator[Block]:
    yield from strategic_form(tree, form)
    yield from matrices.steps(form.game, letters)
    yield paragraph(
        "A player of this game forgets something, so a mixture of strategies may not be playable by "
        "separate choices at the information sets. No behaviour is given."
    )
    if _is_absent_minded(tree):
        yield paragraph(
            "Play can even come to one information set twice. A pure strategy takes the same action both "
            "times, so a player who draws afresh at each visit may get more than any mixture above gives."
        )


def _is_absent_minded(tree: GameTree) -> bool:
    passed: dict[int, frozenset[tuple[int, int]]] = {0: frozenset()}  # the sets on the way to each node
    for index, node in enumerate(tree.nodes):
        here = {(node.player, node.infoset)} if isinstance(node, Decision) else set()
        if here & passed[index]:
            return True
        passed |= dict.fromkeys(node.children, passed[index] | here)
    return False


def _from_mixtures(form: NormalForm, mixed: Profile) -> Line:
    game = form.game
    return say(
        "In the table's solution, {first} plays {row} and {second} plays {column}. An action's probability "
        "at an information set is that of the strategies that take it, divided by that of the strategies "
        "that can come there. ",
        first=game.players[0],
        row=mixture(game.rows, mixed[0]),
        second=game.players[1],
        column=mixture(game.columns, mixed[1]),
    )


def _conclusion(
    tree: GameTree,
    profile: Profile,
    letters: Letters,
    origin: Line = (),
    beliefs: Sequence[Sequence[Belief]] = (),
) -> Iterator[Block]:
    """Give an equilibrium in behaviour, and its check. With `beliefs` it is a sequential one."""
    certificate = certify_equilibrium(tree, profile)
    (first, second), payoffs = tree.players, certificate.payoffs
    yield heading("The solution")
    if tree.total is None:
        expectations = listed(say("{} expects {}", *pair) for pair in zip(tree.players, payoffs))
        yield paragraph("{}With these choices {}:", origin, expectations)
    else:
        choices = " These choices are optimal:" if any(tree.infosets) else ""
        yield paragraph("{}", line(origin, value_sentence(tree, payoffs, letters), choices))
    yield from _behaviour(tree, profile, is_sequential=tree.perfect_information or bool(beliefs))
    if figure := tree.figure(profile):
        yield figure
    yield heading("The check")
    if not tree.perfect_information:
        yield from beliefs_and_worths(tree, profile, beliefs)
    yield paragraph(
        "Against these choices of {second}, the best of all strategies of {first} gives {first_best}. "
        "Against those of {first}, the best of {second} gives {second_best}. That is what each already "
        "gets, so neither gains by a change.",
        second=second,
        first=first,
        first_best=certificate.best[0],
        second_best=certificate.best[1],
    )


def _behaviour(tree: GameTree, profile: Profile, is_sequential: bool) -> Iterator[Block]:
    """List each player's choices. Where their own moves never lead, give only sequential ones."""
    filler = set() if is_sequential else picture.avoided_sets(tree, profile)
    for player, unreached in enumerate(tree.unreached(profile)):
        rows: list[list[Part]] = []
        for k, (infoset, mix) in enumerate(by_infoset(tree.infosets[player], profile[player])):
            played = () if (player, k) in filler else mixture(infoset.actions, mix)
            mark = "(not reached)" if infoset.name in unreached else ""
            rows.append([infoset.name, line(played, " " if played and mark else "", mark)])
        yield from first_rows([say("{} at", tree.players[player]), "plays"], rows, "l", "information set")
