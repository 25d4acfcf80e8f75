"""The reduced normal form of a tree, cut down by dominance if it is too large for a page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import prod

from matrixgames.documents.blocks import Block, Table, count, heading, paragraph, table
from matrixgames.documents.lines import joined, line, say
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.normal_form import PureStrategy, normal_form, pure_strategies, strategy_count
from matrixgames.games.trees.sequence_form import sequence_form
from matrixgames.games.trees.tree import GameTree
from matrixgames.teaching.dominance import Reduction, removed
from matrixgames.teaching.notation import LONGEST_SIDE, fits, names, size

LONGEST_LABEL, LONGEST_HEADER = 16, 80  # characters of a strategy's own label, and of all of a player's
MOST_CELLS = 2500  # in a normal form that is searched for dominated strategies


@dataclass(frozen=True)
class NormalForm:
    """A tree's table as a sheet shows it, with what each of its strategies does."""

    game: MatrixGame
    strategies: Sequence[Sequence[PureStrategy]]
    rounds: int  # of removing dominated strategies, which it took to fit a page


def shown_form(tree: GameTree) -> NormalForm | None:
    """Make the normal form that a sheet shows, or return None if it cannot be made to fit a page."""
    if prod(_shape(tree)) > MOST_CELLS:
        return None
    original = normal_form(tree)
    full = Reduction(original) if fits(original.shape) else removed(original, weak=True)
    for rounds in range(full.rounds + 1):
        reduction = full.before(rounds + 1)
        if fits((game := reduction.game).shape):
            rows, columns = (_labels(tree, player, names(game, player)) for player in (0, 1))
            everything = [pure_strategies(tree, player) for player in (0, 1)]
            kept = [[everything[player][k] for k in reduction.kept(player)] for player in (0, 1)]
            return NormalForm(replace(game, row_labels=rows, column_labels=columns), kept, rounds)
    return None


def _labels(tree: GameTree, player: int, labels: tuple[str, ...]) -> tuple[str, ...]:
    """Keep short labels that are words and say what they do. Others become P1, P2 or Q1, Q2."""
    are_short = max(map(len, labels)) <= LONGEST_LABEL and sum(map(len, labels)) <= LONGEST_HEADER
    are_words = all(any(map(str.isalpha, label)) and "#" not in label for label in labels)
    actions = [action for infoset in tree.infosets[player] for action in infoset.actions]
    are_clear = len(set(actions)) == len(actions) or not has_dashes(tree)
    return (
        labels
        if are_short and are_words and are_clear
        else tuple(f"{'PQ'[player]}{k + 1}" for k in range(len(labels)))
    )


def _shape(tree: GameTree) -> list[int]:
    if (form := sequence_form(tree)).perfect_recall:
        return [strategy_count(form, player) for player in (0, 1)]
    return [len(pure_strategies(tree, player)) for player in (0, 1)]


def has_dashes(tree: GameTree) -> bool:
    """Tell whether a player moves twice in a play, so that a reduced strategy may leave a choice open."""
    return any(
        decision.parent
        for decision_points in sequence_form(tree).decision_points
        for decision in decision_points
    )


def strategic_form(tree: GameTree, form: NormalForm | None) -> Iterator[Block]:
    """Show the reduced normal form with a key to its strategies, or say why it is left out."""
    yield heading("The reduced normal form")
    opening = say(
        "A pure strategy picks an action at each information set{}. The table of these strategies is {}",
        " that the player's own earlier actions allow, and has a dash at the others"
        if has_dashes(tree)
        else "",
        size(_shape(tree)),
    )
    if form is None:
        yield paragraph("{}, which is too large to show, so it is left out.", opening)
        return
    if form.rounds:
        yield paragraph(
            "{opening}, which is too large to show. A strategy can be dropped if another, or a mixture of "
            "others, is never worse and sometimes better: {consequence}. After {rounds} of that, which is "
            "left out here, these remain. The steps below are about this smaller game.",
            opening=opening,
            consequence="an equilibrium of the rest is one of the whole game"
            + (", though others may be lost" if tree.total is None else ""),
            rounds=count(form.rounds, "round"),
        )
    else:
        yield paragraph("{}.", opening)
    for player, infosets in enumerate(tree.infosets):
        are_actions = len(infosets) == 1 and set(names(form.game, player)) <= set(infosets[0].actions)
        if not are_actions:
            yield _key(tree, form, player)
    payoffs = (
        say("payoff to {}", tree.players[0])
        if form.game.B is None
        else say("payoffs to {} and to {}", *tree.players)
    )
    yield paragraph("Each cell has the {}{}:", "expected " if tree.lotteries else "", payoffs)
    yield form.game.table()


def _key(tree: GameTree, form: NormalForm, player: int) -> Table:
    """Say what each strategy does, with a row for each information set if they are few enough."""
    infosets, labels = tree.infosets[player], names(form.game, player)
    moves = [
        {k: infosets[k].actions[action] for k, action in strategy} for strategy in form.strategies[player]
    ]
    if not 0 < len(infosets) <= 2 * LONGEST_SIDE:
        plans = (joined(choices.values()) or line("has no move") for choices in moves)
        return table(["strategy", tree.players[player]], zip(labels, plans), "l")
    rows = [
        [infoset.name, *(choices.get(k, "\N{EN DASH}") for choices in moves)]
        for k, infoset in enumerate(infosets)
    ]
    return table([say("{} at", tree.players[player]), *labels], rows, "lc")
