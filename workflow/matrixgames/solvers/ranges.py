"""The optimal strategies of a constant-sum game as a polytope, searched in one direction after another."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from matrixgames import progress
from matrixgames.checks.nash import certify
from matrixgames.checks.ranges import Dual, End, OptimalPlay
from matrixgames.games.choices import Profile, Strategy, strategy_from_weights
from matrixgames.games.forms import Game
from matrixgames.games.plans import in_sequences

if TYPE_CHECKING:
    from matrixgames.solvers.lp.polyhedron import Polyhedron


class OptimalSet:
    """One player's optimal strategies."""

    def __init__(self, game: Game, player: int, value: Fraction) -> None:
        self.game, self.player, self.value = game, player, value
        self.form = in_sequences(game)
        self.known = OptimalPlay(game, player)
        self.strategies: list[Strategy] = []

    def add(self, strategy: Strategy) -> None:
        self.strategies.append(strategy)
        self.known.add_own(strategy)

    def complete_support(self, other: "OptimalSet") -> None:
        """Find a strategy that plays each action, or an optimal reply that shows why none does."""
        known = self.known
        while unseen := [s for s, (_, most) in known.spans.items() if not most and s not in known.excluded]:
            progress.report(f"looking for optimal play that uses any of {len(unseen):,} actions")
            gain, strategy, dual = self._maximise(dict.fromkeys(unseen, 1))
            finder, told, found = (self, other, strategy) if gain else (other, self, dual.reply)
            finder.add(found)
            told.known.add_other(found)

    def duals(self) -> Iterator[tuple[int, int, Fraction, Strategy]]:
        """Push each end as far as it goes. A probability is a ratio, so this is Dinkelbach's method."""
        recent: list[Dual] = []
        for end in self.known.open_ends():
            progress.report(f"{self.game.players[self.player]}: {len(self.strategies):,} optimal strategies")
            while not (self.known.is_extreme(end) or (dual := self._bounding(end, recent))):
                ratio = self.known.attained(end)
                gain, strategy, dual = self._maximise(
                    {end.sequence: end.sign, end.fork.parent: -end.sign * ratio}
                )
                recent = [dual, *recent[:1]]
                if gain:
                    self.add(strategy)
            if dual and not self.known.is_extreme(end):
                yield end.sequence, end.sign, *dual

    def _bounding(self, end: End, duals: list[Dual]) -> Dual | None:
        return next((dual for dual in duals if self.known.bounds(end, dual, self.value)), None)

    def _maximise(self, objective: Mapping[int, Any]) -> tuple[Fraction, Strategy, Dual]:
        best = self._polytope.maximise(objective)
        price = best.duals[0] * self.form.denominator
        return (
            best.value,
            self._strategy(self.player, best.point),
            Dual(price, self._strategy(1 - self.player, best.duals)),
        )

    def _strategy(self, player: int, plan: tuple[Fraction, ...]) -> Strategy:
        return strategy_from_weights(self.game.infosets[player], self.form.action_weights(player, plan))

    @cached_property
    def _polytope(self) -> "Polyhedron":
        """A plan, and what it secures from each of the other's information sets on; a limit a reply."""
        from matrixgames.solvers.lp.polyhedron import Polyhedron

        form, player, size = self.form, self.player, self.form.size(self.player)
        columns = (form.cells[player], form.cells[1 - player], form.payoffs[player], form.reach)
        cells = list(zip(*(column.tolist() for column in columns)))
        # Payoffs are taken from near the value, so that a large offset does not hide their differences.
        offset = round(self.value) if abs(self.value) > 1000 else 0
        replies: list[dict[int, int]] = [{} for _ in range(form.size(1 - player))]
        for sequence, reply, payoff, reach in cells:
            replies[reply][sequence] = offset * reach - payoff
        unit = max(abs(entry) for reply in replies for entry in reply.values()) or 1
        for variable, fork in enumerate(form.forks[1 - player], size):
            replies[fork.parent][variable] = -unit
            for reply in fork.sequences:
                replies[reply][variable] = unit
        flows = [({fork.parent: -1} | dict.fromkeys(fork.sequences, 1), 0) for fork in form.forks[player]]
        secured = range(size, size + len(form.forks[1 - player]))
        bounds = [(offset - self.value) * form.denominator] + [0] * (len(replies) - 1)
        return Polyhedron(secured.stop, zip(replies, bounds), [({0: 1}, 1), *flows], free=secured)


def optimal_sets(game: Game, profile: Profile) -> list[OptimalSet]:
    """Both players', from one equilibrium, with strategies enough to show which actions are ever played."""
    sets = [OptimalSet(game, player, value) for player, value in enumerate(certify(game, profile).payoffs)]
    for player, strategy in enumerate(profile):
        sets[player].add(strategy)
        sets[1 - player].known.add_other(strategy)
    for player in (0, 1):
        sets[player].complete_support(sets[1 - player])
    return sets
