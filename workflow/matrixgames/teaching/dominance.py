"""Iterated dominance as one would do it by hand: pure before mixed, strict before weak, in round numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import permutations

from matrixgames.checks.dominance import Remainder, Removal, Verdict, check_rounds
from matrixgames.core import exact
from matrixgames.documents.blocks import Block, heading, paragraph, table
from matrixgames.documents.lines import Line, joined, line, listed, math, say
from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.solvers.dominance import rounds
from matrixgames.teaching.notation import SIDES, named, names, payoff_numerals, shown_payoffs, size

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
        given = [dict(zip(self.kept(player), profile[player])) for player in (0, 1)]
        x, y = (tuple(mix.get(k, exact.ZERO) for k in range(n)) for mix, n in zip(given, self.original.shape))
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
