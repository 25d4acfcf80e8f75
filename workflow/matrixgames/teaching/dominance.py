"""Iterated dominance as one would do it by hand, and a tree's normal form cut down by it to fit a page.

Pure dominance comes before mixed and strict before weak, and a mixture is in round numbers if it can be.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import permutations
from math import prod

from matrixgames.checks.dominance import Remainder, Removal, Verdict, check_rounds
from matrixgames.documents.blocks import Block, Table, count, heading, paragraph, table
from matrixgames.documents.lines import Line, joined, line, listed, math, say
from matrixgames.games.choices import Profile, widened
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.normal_form import PureStrategy, normal_form, pure_strategies, strategy_count
from matrixgames.games.trees.sequence_form import sequence_form
from matrixgames.games.trees.tree import GameTree
from matrixgames.solvers.dominance import rounds
from matrixgames.teaching.notation import (
    LONGEST_SIDE,
    SIDES,
    fits,
    named,
    names,
    payoff_numerals,
    shown_payoffs,
    size,
)

ROUND_WEIGHTS = [Fraction(1, 2), Fraction(1, 3), Fraction(1, 4), Fraction(2, 5), Fraction(1, 5)]


@dataclass(frozen=True)
class Reduction:
    """A game, and the dominated strategies that have been removed from it."""

    original: MatrixGame
    removals: Sequence[Removal] = ()

    @property
    def rounds(self) -> int:
        return self.removals[-1].round if self.removals else 0

    def before(self, number: int) -> "Reduction":
        """Return the reduction as it stands when this round begins."""
        return replace(self, removals=[removal for removal in self.removals if removal.round < number])

    def kept(self, player: int) -> list[int]:
        gone = {removal.strategy for removal in self.removals if removal.player == player}
        return [strategy for strategy in range(self.original.shape[player]) if strategy not in gone]

    @property
    def game(self) -> MatrixGame:
        return self.original.restricted(self.kept(0), self.kept(1))

    def lifted(self, profile: Profile) -> Profile:
        """Turn strategies of what is left into strategies of the whole game."""
        x, y = (widened(profile[k], self.kept(k), self.original.shape[k]) for k in (0, 1))
        return x, y


def removed(game: MatrixGame, weak: bool) -> Reduction:
    """Remove dominated strategies, in each round all that can go."""
    return Reduction(game, check_rounds(game, list(rounds(game, weak)), weak)[0])


def by_hand(game: MatrixGame, weak: bool) -> Reduction:
    """Make each round of the first kind that removes anything. Without `weak`, try only strict kinds."""
    done = Reduction(game)
    while True:
        mixed = [list(_round(done, weakly)) for weakly in ([False, True] if weak else [False])]
        pure = [[removal for removal in removals if len(removal.mixture) == 1] for removals in mixed]
        if not (removals := next(filter(None, pure + mixed), [])):
            return done
        done = Reduction(game, [*done.removals, *removals])


def _round(done: Reduction, weak: bool) -> Iterator[Removal]:
    """Find the next round's removals from what is left, under the whole game's numbers."""
    first = removed(done.game, weak).before(2)
    for removal in first.removals:
        index = done.kept(removal.player)
        mixture = sorted((index[strategy], p) for strategy, p in _simplest(first, removal, weak))
        yield Removal(done.rounds + 1, removal.player, index[removal.strategy], mixture)


def _simplest(reduction: Reduction, removal: Removal, weak: bool) -> Sequence[tuple[int, Fraction]]:
    """Prefer a dominating mixture of two strategies in round numbers, if there is one."""
    if len(removal.mixture) == 1:
        return removal.mixture
    rows, columns = (list(range(count)) for count in reduction.original.shape)
    remainder = Remainder.of(reduction.original, (rows, columns), removal.player)
    pairs = list(permutations(reduction.kept(removal.player), 2))
    simple = ([(a, p), (b, 1 - p)] for p in ROUND_WEIGHTS for a, b in pairs)
    proofs = (
        mixture for mixture in simple if remainder.proves(removal.strategy, Verdict(True, mixture), weak)
    )
    return next(proofs, removal.mixture)


def dominance(reduction: Reduction, weak: bool) -> Iterator[Block]:
    """Show each removal with its comparison, and then the game that is left."""
    yield heading("Dominance")
    kind = "dominated" if weak else "strictly dominated"
    if not reduction.removals:
        yield paragraph("No row or column is {}, either by another or by a mixture of others.", kind)
        return
    if weak:
        yield paragraph(
            "A strategy is dominated if another, or a mixture of others, is never worse and sometimes "
            "better; strictly so if that is always better. Removing it leaves the value as it is. {} prefers "
            "greater entries, and {} smaller ones.",
            *reduction.original.players,
        )
    else:
        yield paragraph(
            "A strategy is strictly dominated if another, or a mixture of others, always pays its player "
            "more. No equilibrium uses it, so it can be removed."
        )
    for removal in reduction.removals:
        yield from _removal(reduction, removal)
    yield paragraph("Nothing more is {}. This {} game is left:", kind, size(reduction.game.shape))
    yield reduction.game.table()


def _removal(reduction: Reduction, removal: Removal) -> Iterator[Block]:
    game, player = reduction.original, removal.player
    responses = reduction.before(removal.round).kept(1 - player)
    payoffs, labels, write = shown_payoffs(game, player), names(game, player), payoff_numerals(game)
    worse = [payoffs[removal.strategy][k] for k in responses]
    better = [
        sum((p * payoffs[strategy][k] for strategy, p in removal.mixture), Fraction()) for k in responses
    ]
    how = "weakly" if any(a == b for a, b in zip(worse, better)) else "strictly"
    opening = SIDES[player].title() if removal.round == 1 else f"In what is left, {SIDES[player]}"
    subject = say(
        "{opening} {strategy} is {how} dominated by",
        opening=opening,
        strategy=named(labels[removal.strategy]),
        how=how,
    )
    rival: Line
    if len(removal.mixture) == 1:
        rival = line(labels[removal.mixture[0][0]])
        yield paragraph("{} {}:", subject, named(labels[removal.mixture[0][0]]))
    else:
        rival = joined((line(p, " ", labels[strategy]) for strategy, p in removal.mixture), " + ")
        parts = (say("{} with probability {}", named(labels[strategy]), p) for strategy, p in removal.mixture)
        yield paragraph("{} the mixture of {}:", subject, listed(parts))
    yield table(
        ["against", *(names(game, 1 - player)[k] for k in responses)],
        [
            [name, *(math(write(payoff)) for payoff in row)]
            for name, row in ((line(labels[removal.strategy]), worse), (rival, better))
        ],
    )


# The reduced normal form of a tree, cut down by dominance if it is too large for a page.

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
    for number in range(full.rounds + 1):
        reduction = full.before(number + 1)
        if fits((game := reduction.game).shape):
            rows, columns = (_labels(tree, player, names(game, player)) for player in (0, 1))
            everything = [pure_strategies(tree, player) for player in (0, 1)]
            kept = [[everything[player][k] for k in reduction.kept(player)] for player in (0, 1)]
            return NormalForm(replace(game, row_labels=rows, column_labels=columns), kept, number)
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
