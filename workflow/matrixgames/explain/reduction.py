"""Iterated dominance as one would do it by hand: pure before mixed, strict before weak, in round numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import permutations

from matrixgames.checks.dominance import Remainder, Removal, Verdict, check_rounds
from matrixgames.core import exact
from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.solvers.dominance import rounds

ROUND_WEIGHTS = [Fraction(1, 2), Fraction(1, 3), Fraction(1, 4), Fraction(2, 5), Fraction(1, 5)]


@dataclass(frozen=True)
class Reduction:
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
        x, y = (tuple(own.get(k, exact.ZERO) for k in range(n)) for own, n in zip(given, self.original.shape))
        return x, y


def removed(game: MatrixGame, weak: bool) -> Reduction:
    """Remove dominated strategies, in each round all that can go."""
    return Reduction(game, check_rounds(game, list(rounds(game, weak)), weak)[0])


def by_hand(game: MatrixGame, weak: bool) -> Reduction:
    """Make each round of the first kind that removes anything. Without `weak`, try only strict kinds."""
    done = Reduction(game)
    while True:
        mixed = [list(_round(done, weakly)) for weakly in ([False, True] if weak else [False])]
        pure = [[removal for removal in found if len(removal.mixture) == 1] for found in mixed]
        if not (found := next(filter(None, pure + mixed), [])):
            return done
        done = Reduction(game, [*done.removals, *found])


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
    proofs = (one for one in simple if remainder.proves(removal.strategy, Verdict(True, one), weak))
    return next(proofs, removal.mixture)
