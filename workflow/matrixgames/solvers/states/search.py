"""From a game of states to a proof of its values: exact if that can be had, and else bounds.

Floats come first. Their bounds are the answer if bounds are wanted and they are close enough. Otherwise they
are the start of a search in rationals, which is exact or has ever more digits.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial

import numpy as np
from flint import fmpq

from matrixgames.checks import states as checks
from matrixgames.checks.candidate import Candidate
from matrixgames.checks.states import Proof
from matrixgames.core import exact, limits
from matrixgames.core.errors import CheckError, InputError, notice
from matrixgames.games.states.structure import States, shown
from matrixgames.runtime import progress
from matrixgames.solvers.states.chains import TooLong
from matrixgames.solvers.states.ending import Endless, require_no_free_cycle
from matrixgames.solvers.states.floats import COMPILED_BRANCHES, Floats
from matrixgames.solvers.states.iteration import NoConvergence
from matrixgames.solvers.states.rationals import Rationals

QUICKLY_EXACT = 5_000  # branches; a smaller game is solved exactly too soon to need bounds as a fallback
FEW_STATES = 12  # on cycles; so few are solved exactly sooner than floats can guess their values
PRECISIONS = (80, 320, 1280)  # in bits, of the rounded rationals that are tried in turn


def search(game: States, wants_exact: bool) -> Candidate:
    """Find a proof of every state's value, or refuse a game whose play cannot be shown to end."""
    try:
        return _Search(game).exact_or_bounds() if wants_exact else _Search(game).bounds
    except Endless as endless:
        raise InputError(
            "play may never end, and then has no payoff: no optimal strategies were found that are sure to "
            f"leave the cycle {game.cycle_name(endless.cycle)}",
            hint="give a discount below 1, make staying cost the player who can stay, or write a state that "
            "ends the game as a number and not as a `goto`",
        ) from None


@dataclass(frozen=True)
class _Search:
    game: States

    def exact_or_bounds(self) -> Candidate:
        graph = self.game.graph
        if len(simultaneous := np.flatnonzero(graph.is_on_cycle & graph.is_simultaneous)):
            state = shown(self.game.states[simultaneous[0]])
            reason = f"both players choose in state {state}, which is on a cycle, so values may be irrational"
        else:
            if len(graph.targets) > QUICKLY_EXACT:
                progress.offer(lambda: self.bounds)
            with suppress(TooLong):
                return self._exact()
            reason = f"the exact values would have more than {limits.EXACT_STATE_DIGITS:,} digits"
        bounds = self.bounds  # first, since the game may yet be refused
        notice(f"the answer is checked bounds, and not exact: {reason}")
        return bounds

    def _exact(self) -> Candidate:
        graph, numbers = self.game.graph, Rationals()
        guess = np.zeros(len(graph))
        if np.count_nonzero(graph.is_on_cycle) > FEW_STATES and (rough := self._in_floats):
            # The choices found in floats are nearly always optimal. Fixing them soon shows a value too long.
            guess = numbers.values(self.game.committed(rough.mixes).in_rationals, rough.bounds[0])
        return self._candidate("strategy iteration", numbers.exact_proof(self.game.in_rationals, guess))

    @cached_property
    def bounds(self) -> Candidate:
        graph = self.game.graph
        with suppress(NoConvergence):
            for method, proof in self._attempts():
                candidate = self._candidate(method, proof)
                if proof.is_tight:
                    return candidate
                progress.offer(partial(replace, candidate, complete=False))
        if self._may_not_end:
            raise Endless(graph.cycle(graph.is_on_cycle))
        raise InputError("no bounds could be brought together", hint="try a discount that is further from 1")

    def _attempts(self) -> Iterator[tuple[str, Proof]]:
        """Yield bounds from ever more precise numbers, each with the name of its method."""
        size, proof = len(self.game.graph), self._in_floats
        if proof:
            is_compiled = len(self.game.graph.targets) >= COMPILED_BRANCHES
            yield "value iteration" if is_compiled else "strategy iteration", proof
        unit = min(self._largest_reward, exact.ONE) * (1 - self.game.discount or 1)
        for bits in PRECISIONS:
            numbers = Rationals(fmpq(1, 2 ** (bits + (unit.denominator // unit.numerator).bit_length())))
            proof = numbers.bounds(self.game.in_rationals, proof.bounds if proof else (np.zeros(size),) * 2)
            with suppress(CheckError):
                checks.check(self.game, proof)
                yield "strategy iteration", proof

    @cached_property
    def _in_floats(self) -> Proof | None:
        """The bounds in floats, or None if floats cannot hold the game's numbers or cannot solve it."""
        game, largest = self.game, checks.LARGEST_FLOAT
        is_large = len(game.graph.targets) >= COMPILED_BRANCHES
        if not is_large:
            self._refuse_free_cycles()
        with suppress(ArithmeticError), np.errstate(all="ignore"):
            if 1 / largest < self._largest_reward < largest:
                proof = Floats(unit=float(min(self._largest_reward, exact.ONE))).bounds(game.in_floats)
                if all(abs(bounds).max() <= largest for bounds in proof.bounds):
                    return proof
        if is_large:  # the test is slow here, and needed only if no bounds were found
            self._refuse_free_cycles()
        return None

    def _refuse_free_cycles(self) -> None:
        if self._may_not_end:
            signs = np.array([(reward > 0) - (reward < 0) for reward in self.game.expected_rewards], np.int8)
            require_no_free_cycle(self.game.graph, signs[self.game.cell_lotteries])

    @property
    def _may_not_end(self) -> bool:
        return self.game.discount == 1 and bool(self.game.graph.is_on_cycle.any())

    @cached_property
    def _largest_reward(self) -> Fraction:
        return max(map(abs, self.game.expected_rewards)) or exact.ONE

    def _candidate(self, method_on_cycles: str, proof: Proof) -> Candidate:
        method = method_on_cycles if self.game.graph.is_on_cycle.any() else "backward induction"
        return Candidate(method, (), proof.as_evidence())
