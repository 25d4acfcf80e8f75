"""The double oracle method of McMahan, Gordon and Blum, "Planning in the Presence of Cost Functions
Controlled by an Adversary": solve a small game, add each player's best reply to it, and repeat.

Rounds in floats do nearly all of the work. When they find no more, the small game is solved exactly, and
the search goes on for as long as an exact reply gains.
"""

import math
import time
from collections.abc import Hashable, Sequence

import numpy as np

from matrixgames.checks import implicit
from matrixgames.checks.candidate import Candidate
from matrixgames.checks.implicit import examine, not_best, require_best
from matrixgames.core import exact
from matrixgames.games.choices import in_order
from matrixgames.games.implicit import ImplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.runtime import progress
from matrixgames.solvers.lp import highs
from matrixgames.solvers.lp.programs import Basis
from matrixgames.solvers.zero_sum import matrix_program, recovery

# The strategies that a search has met, with their payoffs in floats, and the best mixes so far.

HUGE = 1e300  # larger payoffs are cut to this; the exact rounds of the search see them whole
ROUNDING = 1e-6  # a reply in floats may fall short by this share of the largest payoff
SHORT = 1_000  # a list of up to so many strategies is first played uniformly, if it faces a function


class Pool:
    """A strategy is known by its position in `met`, and a mix is an array of weights on those."""

    def __init__(self, game: ImplicitGame) -> None:
        self.game = game
        self.met: list[list[Hashable]] = [[strategy] for strategy in game.opening()]
        self.A = self._floats(0, *self.met)
        self.safest = [np.ones(1), np.ones(1)]  # each player's mix that secures most
        self.secured = [-np.inf, -np.inf]  # what it secures, as that player's own payoff
        self._positions = [{own[0]: 0} for own in self.met]
        # For a side that is a list: what all of it receives against a strategy of the other.
        self._whole_lists: list[dict[int, np.ndarray]] = [{}, {}]
        for player in (0, 1):
            listed = game.listed(player)
            if listed and len(listed) <= SHORT and not game.listed(1 - player):
                self._try_uniform_play(player, listed)

    def payoffs(self, player: int, own: Sequence[int], others: Sequence[int]) -> np.ndarray:
        """Return what this player receives, with a row for each of their own strategies."""
        block = self.A[np.ix_(*in_order(player, own, others))]
        return -block.T if player else block

    def position(self, player: int, strategy: Hashable) -> int:
        """Return the position of a strategy, which is added if it is new."""
        if strategy not in self._positions[player]:
            line = self._floats(player, [strategy], self.met[1 - player])
            self.A = np.hstack([self.A, -line.T]) if player else np.vstack([self.A, line])
            self._positions[player][strategy] = len(self.met[player])
            self.met[player].append(strategy)
            self.safest[player] = np.append(self.safest[player], 0)
        return self._positions[player][strategy]

    def reply(self, player: int, mix: np.ndarray) -> int:
        """Find a best reply to the other player's mix, and keep that mix if it is the safest so far."""
        other, support = 1 - player, np.flatnonzero(mix).tolist()
        named = {self.met[other][k]: float(mix[k]) for k in support}
        if listed := self.game.listed(player):
            totals = sum(mix[k] * self._whole_list(player, listed, k) for k in support)
            strategy = listed[int(np.argmax(totals))]
        else:
            strategy = self.game.best_reply(player, named.copy())
        reply = self.position(player, strategy)
        payoffs = self.payoffs(player, range(len(self.met[player])), support)
        totals, largest = payoffs @ mix[support], np.abs(payoffs).max()
        best = int(totals.argmax())
        floats_can_tell = 1 / HUGE < largest < HUGE
        if floats_can_tell and totals[best] - totals[reply] > ROUNDING * largest:
            better = self.met[player][best], totals[best]
            raise not_best(self.game, player, named, (strategy, totals[reply]), better)
        if -totals[best] > self.secured[other]:
            self.safest[other], self.secured[other] = mix, -totals[best]
        return reply

    def _try_uniform_play(self, player: int, listed: Sequence[Hashable]) -> None:
        """Take first bounds from uniform play and the reply to it. Those of a pure start are far apart."""
        for strategy in listed:
            self.position(player, strategy)
        reply = self.reply(1 - player, np.full(len(listed), 1 / len(listed)))
        self.reply(player, np.eye(len(self.met[1 - player]))[reply])

    def _whole_list(self, player: int, listed: Sequence[Hashable], opposing: int) -> np.ndarray:
        known = self._whole_lists[player]
        if opposing not in known:
            known[opposing] = self._floats(player, listed, [self.met[1 - player][opposing]])[:, 0]
        return known[opposing]

    def _floats(self, player: int, own: Sequence[Hashable], others: Sequence[Hashable]) -> np.ndarray:
        block = np.clip(self.game.entries(*in_order(player, own, others)), -HUGE, HUGE).astype(float)
        return -block.T if player else block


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
        played, profile = implicit.support(game, strategies, optimum)
        excerpt, replies = examine(game, played, profile)
        value, (lower, upper) = excerpt.payoff(profile), excerpt.bounds(profile)
        for player, gains in enumerate((upper > value, lower < value)):
            mix = dict(zip(played[1 - player], profile[1 - player]))
            require_best(game, player, mix, replies[player], pool.met[player])
            if gains:  # floats saw no use for it, so they must not drop it
                self.members[player][pool.position(player, replies[player])] = math.inf
        return implicit.candidate(game, played, profile, excerpt) if lower == upper else None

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
    played, profile = implicit.support(pool.game, pool.met, (row, column))
    excerpt, _ = examine(pool.game, played, profile)
    return implicit.candidate(pool.game, played, profile, excerpt)
