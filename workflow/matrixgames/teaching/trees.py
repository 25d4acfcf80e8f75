"""The steps for a game tree, chosen by what its players see and remember."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from matrixgames.checks.nash import certify_equilibrium
from matrixgames.checks.sequential import Belief, check_assessment
from matrixgames.concepts.concept import Request
from matrixgames.core.errors import InputError
from matrixgames.documents.blocks import Block, count, heading, paragraph
from matrixgames.documents.display import first_rows
from matrixgames.documents.lines import Line, Part, line, say
from matrixgames.games.choices import Profile, by_infoset
from matrixgames.games.trees import picture
from matrixgames.games.trees.normal_form import behaviour_of
from matrixgames.games.trees.sequence_form import has_perfect_recall
from matrixgames.games.trees.signalling import signalling_game
from matrixgames.games.trees.structure import LEAF, Decision, unfold, unfolded_size
from matrixgames.games.trees.tree import GameTree
from matrixgames.teaching import bimatrix, matrices, signalling, zero_sum
from matrixgames.teaching.normal_form import NormalForm, shown_form, strategic_form
from matrixgames.teaching.notation import Letters, mixture, value_sentence
from matrixgames.teaching.perfection import backward_induction, beliefs_and_worths, threats
from matrixgames.teaching.sheets import VALUE_QUESTION, Exercise
from matrixgames.teaching.solved import equilibrium, solved
from matrixgames.teaching.zero_sum import minimax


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
    elif picture.payoffs_shown(tree) == 1:
        yield from (
            paragraph("Each end of the tree has the payoff to {}, which {} pays.", *tree.players),
            figure,
        )
    else:
        yield from (
            paragraph("Each end of the tree has the payoff to {}, and then that to {}.", *tree.players),
            figure,
        )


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
        equilibria = bimatrix.extreme_equilibria(form.game)
        yield from bimatrix.steps(form.game, equilibria, letters)
        listed = equilibria[: bimatrix.MOST_LISTED]
        yield from threats(tree, [behaviour_of(tree, form.strategies, nash.profile) for nash in listed])
    elif form:
        yield from minimax(form.game.zero_sum(0), letters)
    origin = line("Backward induction gives a subgame-perfect equilibrium. " if tree.total is None else "")
    yield from _conclusion(tree, profile, letters, origin)


def _with_hidden_information(tree: GameTree, form: NormalForm | None, letters: Letters) -> Iterator[Block]:
    yield from strategic_form(tree, form)
    if tree.total is None:
        if form:
            yield from bimatrix.steps(form.game, bimatrix.extreme_equilibria(form.game), letters)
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
        expectations = say(
            "{first} expects {first_payoff} and {second} expects {second_payoff}",
            first=first,
            first_payoff=payoffs[0],
            second=second,
            second_payoff=payoffs[1],
        )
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
