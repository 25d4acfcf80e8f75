"""The double oracle method of McMahan, Gordon and Blum, "Planning in the Presence of Cost Functions
Controlled by an Adversary": solve a small game, add each player's best reply to it, and repeat.

Rounds in floats do nearly all of the work. When they find no more, the small game is solved exactly, and
the search goes on for as long as an exact reply gains.
"""

import math
import time

import numpy as np

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.implicit import proof
from matrixgames.checks.implicit.excerpt import examine
from matrixgames.checks.implicit.replies import require_best
from matrixgames.core import exact
from matrixgames.games.implicit.game import ImplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.runtime import progress
from matrixgames.solvers.double_oracle.pool import Pool
from matrixgames.solvers.lp import highs
from matrixgames.solvers.lp.programs import Basis
from matrixgames.solvers.zero_sum import matrix_program, recovery

SMOOTHING = 0.8  # the weight of the safest mix so far, in the mix that a reply is first asked for
IDLE = 20  # after so many rounds unplayed, a strategy leaves the small game
GAIN = 1e-9  # a smaller gain, as a share of the spread of the payoffs, is left to the exact rounds
NEGLIGIBLE = 1e-13  # of a probability, or of a payoff's size
OFFER_SHARE = 0.1  # of the time goes into proving bounds, in case a time limit ends the search from outside


def solve(game: ImplicitGame, time_limit: float | None = None) -> Candidate:
    """Return optimal strategies or, past the time limit, the pair with the best bounds so far."""
    deadline = time.monotonic() + (math.inf if time_limit is None else time_limit)
    pool, next_offer = Pool(game), 0.0
    small = _SmallGame(pool)
    while (now := time.monotonic()) < deadline:
        if now >= next_offer:
            progress.offer(lambda: _safest(pool))
            next_offer = now + (time.monotonic() - now) / OFFER_SHARE
        if not small.grow_in_floats() and (optimum := small.grow_exactly()):
            return optimum
        lower, upper = pool.secured[0], -pool.secured[1]
        progress.report(f"round {small.round:,}: the value lies between {lower:.9g} and {upper:.9g}")
    return _safest(pool)


class _SmallGame:
    """The part of the pool that is solved in each round. Its basis is in the pool's positions."""

    def __init__(self, pool: Pool) -> None:
        self.pool, self.round, self.basis = pool, 0, Basis([], [])
        # For each player, the strategies in the small game, each with the last round that it stays for.
        self.members: list[dict[int, float]] = [{0: IDLE}, {0: IDLE}]
        self.dropped: list[set[int]] = [set(), set()]

    def grow_in_floats(self) -> bool:
        """Solve the small game in floats, and add the replies that gain. Return whether any does."""
        self.round += 1
        self._drop_idle()
        if not (mixes := self._solve_in_floats()):
            return False
        has_new_row, has_new_column = self._add_reply(0, mixes[1]), self._add_reply(1, mixes[0])
        return has_new_row or has_new_column

    def grow_exactly(self) -> Candidate | None:
        """Solve the small game exactly, and return that optimum. Or add the replies that gain against it."""
        pool, game = self.pool, self.pool.game
        strategies = [[met[k] for k in own] for met, own in zip(pool.met, self.members)]
        optimum = recovery.from_basis(MatrixGame(game.payoffs(*strategies)), self._local_basis())
        played, profile = proof.support(game, strategies, optimum)
        excerpt, replies = examine(game, played, profile)
        value, (lower, upper) = excerpt.payoff(profile), excerpt.bounds(profile)
        for player, gains in enumerate((upper > value, lower < value)):
            mix = dict(zip(played[1 - player], profile[1 - player]))
            require_best(game, player, mix, replies[player], pool.met[player])
            if gains:  # floats saw no use for it, so they must not drop it
                self.members[player][pool.position(player, replies[player])] = math.inf
        return proof.candidate(game, played, profile, excerpt) if lower == upper else None

    def _drop_idle(self) -> None:
        for members, dropped, basic in zip(self.members, self.dropped, self.basis):
            idle = {k for k, last_round in members.items() if last_round < self.round} - set(basic)
            dropped |= idle
            for k in idle:
                del members[k]

    def _solve_in_floats(self) -> list[np.ndarray] | None:
        """Return each player's mix over the pool, or None if HiGHS fails."""
        rows, columns = members = [list(own) for own in self.members]
        A = matrix_program.moderate(self.pool.payoffs(0, rows, columns))
        pivots, start = matrix_program.PIVOTS * (sum(A.shape) + 100), self._local_basis()
        found = highs.bulk_maximin(A, pivots, start=start.transposed() if start.rows else None)
        if not (found and found.basis and found.basis.rows):
            return None
        vertex, mixes = found.transposed(), []
        self.basis = Basis([rows[i] for i in found.basis.columns], [columns[j] for j in found.basis.rows])
        for player, weights in enumerate((vertex.row, vertex.column)):
            for k in self.basis[player]:
                self.members[player][k] = max(self.members[player][k], self.round + IDLE)
            mixes.append(np.bincount(members[player], weights, len(self.pool.met[player])))
        return mixes if all(mix.max() > NEGLIGIBLE for mix in mixes) else None

    def _local_basis(self) -> Basis:
        rows, columns = ([list(own).index(k) for k in basic] for own, basic in zip(self.members, self.basis))
        return Basis(rows, columns)

    def _add_reply(self, player: int, mix: np.ndarray) -> bool:
        """Add a reply that gains against the other's mix, if there is one.

        The small game's optimum swings from round to round. A reply to a point between it and the safest
        mix so far is of more lasting use. Column generation knows this as Wentges' smoothing.
        """
        pool, members, safest = self.pool, self.members[player], self.pool.safest[1 - player]
        mix = _distribution(np.pad(mix, (0, len(safest) - len(mix))))
        support = np.flatnonzero(mix).tolist()
        best_member = (pool.payoffs(player, list(members), support) @ mix[support]).max()
        for asked in (_distribution(SMOOTHING * safest + (1 - SMOOTHING) * mix), mix):
            reply = pool.reply(player, asked)
            gains = pool.payoffs(player, [reply], support)[0] - best_member
            noise = GAIN * (np.abs(gains) @ mix[support]) + NEGLIGIBLE * abs(best_member)
            if reply not in members and gains @ mix[support] > noise:
                # One that comes back stays for good, so that the search cannot go round in circles.
                members[reply] = math.inf if reply in self.dropped[player] else self.round + IDLE
                return True
        return False


def _distribution(weights: np.ndarray) -> np.ndarray:
    kept = np.where(weights > NEGLIGIBLE * weights.max(), weights, 0)
    return kept / kept.sum()


def _safest(pool: Pool) -> Candidate:
    row, column = (exact.normalised(round(p / NEGLIGIBLE) for p in mix.tolist()) for mix in pool.safest)
    played, profile = proof.support(pool.game, pool.met, (row, column))
    excerpt, _ = examine(pool.game, played, profile)
    return proof.candidate(pool.game, played, profile, excerpt)
