"""The search for enough optimal strategies to show them all."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from matrixgames.checks.nash import certify
from matrixgames.checks.ranges import Dual, End, EndDual, OptimalPlay
from matrixgames.core import exact
from matrixgames.games.choices import Profile, Strategy, strategy_from_weights
from matrixgames.games.forms import ExplicitGame, in_sequences
from matrixgames.games.matrices.matrix import MatrixGame, own_payoffs, without_copies
from matrixgames.runtime import progress
from matrixgames.solvers.optima.face import Face, centre

if TYPE_CHECKING:
    from matrixgames.solvers.optima.programs import MatrixOptima, TreeOptima


class OptimalSet:
    """The search among one player's optimal strategies, with those that it has found."""

    def __init__(self, game: ExplicitGame, player: int, value: Fraction) -> None:
        self.game, self.player, self.value = game, player, value
        self.known = OptimalPlay(game, player)
        self.strategies: list[Strategy] = []
        self._replies: list[Strategy] = []  # the other player's optimal strategies

    def add_own(self, strategy: Strategy) -> None:
        self.strategies.append(strategy)
        self.known.add_own(strategy)

    def add_other(self, reply: Strategy) -> None:
        self._replies.append(reply)
        self.known.add_other(reply)

    def face(self) -> Face:
        assert isinstance(self.game, MatrixGame)
        payoffs = own_payoffs(self.game, self.player)
        return Face(payoffs, self.value, centre(self._replies), *self.known.directions())

    def complete_support(self, other: "OptimalSet") -> None:
        """Find a strategy that plays each action, or an optimal reply that shows why none does."""
        known = self.known
        while unseen := [s for s, (_, most) in known.spans.items() if not most and s not in known.excluded]:
            progress.report(f"looking for optimal play that uses any of {len(unseen):,} actions")
            gain, strategy, dual = self._maximise(dict.fromkeys(unseen, 1))
            finder, told, found = (self, other, strategy) if gain else (other, self, dual.reply)
            finder.add_own(found)
            told.add_other(found)

    def duals(self) -> Iterator[EndDual]:
        """Push each end of a range as far as it goes, and yield a dual for each that needs one."""
        recent: list[Dual] = []
        for end in self.known.open_ends():
            progress.report(f"{self.game.players[self.player]}: {len(self.strategies):,} optimal strategies")
            if dual := self._push(end, recent):
                yield end.sequence, end.sign, *dual

    def _push(self, end: End, recent: list[Dual]) -> Dual | None:
        """Push one end, and return its dual unless it reaches 0 or 1.

        An action's probability is a ratio of two weights, so this is Dinkelbach's method.
        """
        # Of two actions, the greatest probability of one is the least of the other.
        tried = recent[-2:] if len(end.decision.sequences) == 2 else []
        while not self.known.is_extreme(end):
            if proof := next((dual for dual in tried if self.known.bounds(end, dual, self.value)), None):
                return proof
            ratio = self.known.attained(end)
            gain, strategy, dual = self._maximise(
                {end.sequence: end.sign, end.decision.parent: -end.sign * ratio}
            )
            recent.append(dual)
            if gain:
                self.add_own(strategy)
            if not gain or not end.decision.parent:  # at the root the divisor is 1, so one step is enough
                return None if self.known.is_extreme(end) else dual
            tried = [dual]
        return None

    def _maximise(self, objective: Mapping[int, Fraction | int]) -> tuple[Fraction, Strategy, Dual]:
        gain, plan, price, reply = self._program.maximise(objective)
        return gain, self._strategy(self.player, plan), Dual(price, self._strategy(1 - self.player, reply))

    def _strategy(self, player: int, plan: Sequence[Fraction | int]) -> Strategy:
        weights = exact.over_common_denominator(in_sequences(self.game).action_weights(player, plan))[0]
        return strategy_from_weights(self.game.infosets[player], weights)

    @cached_property
    def _program(self) -> "MatrixOptima | TreeOptima":
        """The linear program. It is made on demand: a matrix with one optimum needs neither it nor HiGHS."""
        from matrixgames.solvers.optima.programs import MatrixOptima, TreeOptima

        if isinstance(self.game, MatrixGame):
            return MatrixOptima(self.face())
        return TreeOptima(in_sequences(self.game), self.player, self.value)


def range_evidence(game: ExplicitGame, profile: Profile) -> tuple[list[list[Strategy]], list[list[EndDual]]]:
    """From one equilibrium, find the further strategies and the duals, as `check_ranges` takes them."""
    if isinstance(game, MatrixGame):
        distinct = without_copies(game)
        game, profile = distinct.game, distinct.merged(profile)
    sets = optimal_sets(game, profile)
    duals = [list(own.duals()) for own in sets]
    return [own.strategies[1:] for own in sets], duals


def optimal_sets(game: ExplicitGame, profile: Profile) -> list[OptimalSet]:
    """From one equilibrium, find enough optimal strategies to show which actions each player ever plays."""
    sets = [OptimalSet(game, player, value) for player, value in enumerate(certify(game, profile).payoffs)]
    for player, strategy in enumerate(profile):
        sets[player].add_own(strategy)
        sets[1 - player].add_other(strategy)
    for player in (0, 1):
        sets[player].complete_support(sets[1 - player])
    return sets
