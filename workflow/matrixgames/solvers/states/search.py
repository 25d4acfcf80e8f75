"""From a game of states to a proof of its values: exact if that can be had, and else bounds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from flint import fmpq

from matrixgames.checks import states as checks
from matrixgames.checks.candidate import Candidate
from matrixgames.checks.states import Proof
from matrixgames.core import exact, limits
from matrixgames.core.errors import CheckError, InputError, notice
from matrixgames.games.states.graph import Transitions
from matrixgames.games.states.structure import States, shown
from matrixgames.runtime import progress
from matrixgames.runtime.compiled import is_worth_loading
from matrixgames.solvers.states import ending
from matrixgames.solvers.states.arithmetic import Arithmetic, Mixes
from matrixgames.solvers.states.chains import TooLong
from matrixgames.solvers.states.rationals import Rationals

if TYPE_CHECKING:
    from matrixgames.solvers.states.floats import Floats

FEW_BRANCHES = 200  # with no more than these, rationals give bounds before the compiled code has loaded
QUICKLY_EXACT = 5_000  # with no more branches, an exact try ends sooner than the floats' code is compiled
PRECISIONS = (80, 320, 1280)  # in bits, of the rounded rationals that are tried in turn


def search(game: States, wants_exact: bool) -> Candidate:
    """Find a proof of every state's value, or refuse a game whose play cannot be shown to end."""
    try:
        if game.discount == 1 and game.graph.is_on_cycle.any():
            ending.require_some_ending(game.graph)
        return _Search(game).best(wants_exact)
    except ending.Endless as endless:
        player, cycle = game.players[endless.player], game.cycle_name(endless.cycle)
        raise _refusal(
            f"no optimal strategy of {player} was found that is sure to leave the cycle {cycle}, "
            "whatever the other player does"
        ) from None


class _Solved(NamedTuple):
    values: np.ndarray
    mixes: Mixes
    ranks: Mixes | None  # without a discount, they show that each mix ends the game


@dataclass(frozen=True)
class _Search:
    game: States

    def best(self, wants_exact: bool) -> Candidate:
        graph = self.game.graph
        if not wants_exact:
            return self._bounds
        contested = np.flatnonzero(graph.is_on_cycle & (graph.shapes.min(axis=1) > 1))
        if len(contested):
            state = shown(self.game.states[contested[0]])
            reason = f"both players choose in state {state}, which is on a cycle, so values may be irrational"
        else:
            if len(graph.targets) > QUICKLY_EXACT:
                progress.offer(lambda: self._bounds)
            try:
                return self._exact()
            except TooLong:
                reason = f"the exact values would have more than {limits.EXACT_STATE_DIGITS:,} digits"
        found = self._bounds  # first, since the game may yet be refused
        notice(f"the answer is checked bounds, and not exact: {reason}")
        return found

    def _exact(self) -> Candidate:
        graph, game, numbers = self.game.graph, self.game.in_rationals, Rationals()
        on_cycles = np.count_nonzero(graph.is_on_cycle)
        is_guided = on_cycles and is_worth_loading("guessing the states' values", on_cycles * 1e-4)
        guess = np.zeros(len(graph))
        if is_guided and (rough := self._in_floats):
            # The floats' choices are nearly always right, and alone they soon show values to be too long.
            guess = numbers.solve(game.committed(rough.mixes), rough.values)
        values = numbers.solve(game, guess)
        proof = Proof((values, values), *_solved(game, values, numbers)[1:])
        return Candidate("strategy iteration" if on_cycles else "backward induction", (), proof.as_evidence())

    @cached_property
    def _bounds(self) -> Candidate:
        graph = self.game.graph
        for method, proof in self._attempts():
            with suppress(CheckError):
                checks.check(self.game, proof)
                method = method if graph.is_on_cycle.any() else "backward induction"
                found = Candidate(method, (), proof.as_evidence())
                if proof.is_tight:
                    return found
                progress.offer(partial(replace, found, complete=False))
        if self.game.discount == 1 and graph.is_on_cycle.any():
            cycle = self.game.cycle_name(graph.cycle(graph.is_on_cycle))
            raise _refusal(f"no optimal strategies were found that leave such cycles as {cycle}")
        raise InputError("no bounds could be brought together", hint="try a discount that is further from 1")

    def _attempts(self) -> Iterator[tuple[str, Proof]]:
        """Yield bounds from ever more precise numbers, each with the name of its method."""
        values = np.zeros(len(self.game.graph))
        if len(self.game.graph.targets) > FEW_BRANCHES and (rough := self._in_floats):
            values = rough.values
            with suppress(ArithmeticError):
                yield "value iteration", _secured(self.game.in_floats, rough, self._floats)
        game = self.game.in_rationals
        unit = min(self._largest_reward, exact.ONE) * (1 - self.game.discount or 1)
        for bits in PRECISIONS:
            numbers = Rationals(fmpq(1, 2 ** (bits + (unit.denominator // unit.numerator).bit_length())))
            values = numbers.solve(game, values)
            yield "strategy iteration", _secured(game, _solved(game, values, numbers), numbers)
            if abs(numbers.best_play(game, values).lower - values).max() > 2 * numbers.precision:
                break  # the iteration has not settled, and more digits would not make it

    @cached_property
    def _largest_reward(self) -> Fraction:
        return max(map(abs, self.game.expected_rewards)) or exact.ONE

    @cached_property
    def _floats(self) -> "Floats":
        from matrixgames.solvers.states.floats import Floats

        return Floats(unit=float(min(self._largest_reward, exact.ONE)))

    @cached_property
    def _in_floats(self) -> _Solved | None:
        """None if floats cannot hold the game's numbers, or cannot solve it."""
        if not 1 / checks.LARGEST_FLOAT < self._largest_reward < checks.LARGEST_FLOAT:
            return None
        game, numbers = self.game.in_floats, self._floats
        try:
            return _solved(game, numbers.solve(game, np.zeros(len(game.graph))), numbers)
        except (ArithmeticError, ending.Endless):  # rounding may hide a tie that ends the game
            return None


def _solved(game: Transitions, values: np.ndarray, numbers: Arithmetic) -> _Solved:
    """Find the mixes that go with the game's values."""
    mixes = numbers.best_play(game, values).mixes
    if game.is_discounted:
        return _Solved(values, mixes, None)
    first, second = (ending.ending_mix(game, values, player, mixes[player], numbers) for player in (0, 1))
    return _Solved(values, (first[0], second[0]), (first[1], second[1]))


def _secured(game: Transitions, solved: _Solved, numbers: Arithmetic) -> Proof:
    """Find what each player's mix secures, when each step costs that player enough to cover all rounding."""
    values, mixes, ranks = solved
    bounds = []
    for player, mix in enumerate(mixes):
        replies = game.against(player, mix)
        cost = 2 * checks.rounding_error(game, player, mix, values) + 4 * numbers.tolerance(values)
        rewards = replies.rewards + cost if player else replies.rewards - cost
        bounds.append(numbers.solve(replace(replies, rewards=rewards), values))
    return Proof((bounds[0], bounds[1]), mixes, ranks)


def _refusal(cause: str) -> InputError:
    return InputError(
        f"play may never end, and then has no payoff: {cause}",
        hint="give a discount below 1, or write a state that ends the game as a number and not as a `goto`",
    )
