"""The double oracle method, for zero-sum games that are too large to list.

Each round solves the *restricted game* on the strategies found so far, and adds each player's best response
to its solution. Rounds in floats do nearly all of the work. When they find no more, the restricted game is
solved exactly, and the search goes on for as long as an exact best response gains.

The restricted game's solution swings from round to round, so a best response is first sought against a
steadier mix. For a list of moderate length it comes from the level method, and otherwise from smoothing.

References:
    McMahan, Gordon and Blum, "Planning in the Presence of Cost Functions Controlled by an Adversary", 2003.
    Lemaréchal, Nemirovskii and Nesterov, "New Variants of Bundle Methods", 1995, for the level method.
    Wentges, "Weighted Dantzig-Wolfe Decomposition for Linear Mixed-integer Programming", 1997, for smoothing.
"""

import math
import time
from collections.abc import Hashable, Sequence

import numpy as np

from matrixgames.checks import implicit
from matrixgames.checks.candidate import Candidate
from matrixgames.core import exact
from matrixgames.games.choices import Profile, in_order
from matrixgames.games.implicit import SIDES, ImplicitGame, Supports
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.runtime import progress
from matrixgames.solvers.lp import highs
from matrixgames.solvers.lp.programs import Basis
from matrixgames.solvers.zero_sum import matrix_program, recovery

SMOOTHING = 0.8  # the weight of the safest mix so far, beside the restricted game's solution
LEVEL = 0.35  # where the level lies, from the lower bound at 0 to the upper at 1
LEVEL_LISTS = range(40, 301)  # the lengths of a list on which the level method saves more than it costs
UNIFORM_LISTS = range(1, 1_001)  # a list of such a length is first played uniformly, if it faces a function
IDLE_ROUNDS = 20  # a strategy that is unplayed for so long leaves the restricted game
PROBES = 2  # a user's function is first tried on so many pure strategies, and on as many random mixes

HUGE = 1e300  # larger payoffs are cut to this; the exact rounds see them whole
ROUNDING = 1e-6  # a best response in floats may fall short by this share of the largest payoff
GAIN = 1e-9  # a smaller gain, as a share of the spread of the payoffs, is left to the exact rounds
NEGLIGIBLE = 1e-13  # of a probability, or of a payoff's size
OFFER_SHARE = 0.1  # of the time goes into proving bounds, in case a time limit ends the search from outside


def solve(game: ImplicitGame, time_limit: float | None = None) -> Candidate:
    """Return optimal strategies or, past the time limit, the pair with the best bounds so far."""
    deadline = time.monotonic() + (math.inf if time_limit is None else time_limit)
    pool, next_offer = _Pool(game.quotient()), 0.0
    restricted = _RestrictedGame(pool)

    def safest() -> Candidate:
        return _candidate(game, pool.strategies, pool.safest_profile())

    while (now := time.monotonic()) < deadline:
        if now >= next_offer:
            progress.offer(safest)
            next_offer = now + (time.monotonic() - now) / OFFER_SHARE
        if not restricted.round:  # only now, so that a slow function has already given bounds
            pool.probe_functions()
        if not restricted.grow_in_floats() and (optimum := restricted.grow_exactly()):
            pool.recheck_responses()
            return _candidate(game, *optimum)
        lower, upper = pool.secured[0], -pool.secured[1]
        progress.report(f"round {restricted.round:,}: the value lies between {lower:.9g} and {upper:.9g}")
    pool.recheck_responses()
    return safest()


def _candidate(
    game: ImplicitGame, strategies: Supports, profile: Profile, excerpt: implicit.Excerpt | None = None
) -> Candidate:
    """Make the game's candidate from mixes of its quotient. `excerpt` is the quotient's, if it is at hand."""
    lifted = [game.lifted(dict(zip(strategies[player], profile[player]))) for player in (0, 1)]
    supports, profile = implicit.supports_of(game, lifted)
    if excerpt is None or game.quotient() is not game:
        excerpt, _ = implicit.examine(game, supports, profile)
    return implicit.candidate(game, supports, profile, excerpt)


class _Pool:
    """The strategies that the search has met, their payoffs in floats, and the best mixes so far.

    A strategy is known by its position in `strategies[player]`, and a mix is an array of weights on those.
    """

    def __init__(self, game: ImplicitGame) -> None:
        self.game = game
        self.strategies: list[list[Hashable]] = [[strategy] for strategy in game.opening()]
        self.A = self._floats(0, *self.strategies)
        self.safest = [np.ones(1), np.ones(1)]  # each player's mix that secures most
        self.secured = [-np.inf, -np.inf]  # what it secures, as that player's payoff
        self._positions = [{strategies[0]: 0} for strategies in self.strategies]
        self._list_payoffs: list[dict[int, np.ndarray]] = [{}, {}]  # of a whole list, by opposing strategy
        self._answers: list[tuple[int, np.ndarray, int]] = []  # player, mix and response of a user's function
        for player in (0, 1):
            if self.faces_function(player, UNIFORM_LISTS):
                self._play_uniformly(player)

    def faces_function(self, player: int, lengths: range) -> bool:
        """Tell whether the player has a list of such a length, and the opponent has none."""
        return len(self.game.listed(player) or ()) in lengths and not self.game.listed(1 - player)

    def payoffs(self, player: int, strategies: Sequence[int], opposing: Sequence[int]) -> np.ndarray:
        """Return what the player receives, with a row for each of these strategies of theirs."""
        block = self.A[np.ix_(*in_order(player, strategies, opposing))]
        return -block.T if player else block

    def position(self, player: int, strategy: Hashable) -> int:
        """Return the position of a strategy, which is added if it is new."""
        if strategy not in self._positions[player]:
            line = self._floats(player, [strategy], self.strategies[1 - player])
            self.A = np.hstack([self.A, -line.T]) if player else np.vstack([self.A, line])
            self._positions[player][strategy] = len(self.strategies[player])
            self.strategies[player].append(strategy)
            self.safest[player] = np.append(self.safest[player], 0)
        return self._positions[player][strategy]

    def best_response(self, player: int, mix: np.ndarray) -> int:
        """Find a best response to the opponent's mix, and keep that mix if it is their safest so far."""
        opponent = 1 - player
        if listed := self.game.listed(player):
            support = np.flatnonzero(mix).tolist()
            totals = sum(mix[k] * self._payoffs_of_list(player, listed, k) for k in support)
            response = self.position(player, listed[int(np.argmax(totals))])
        else:
            response = self.position(player, self.game.best_response(player, self._named(opponent, mix)))
        if SIDES[player] in self.game.trusts:
            self._answers.append((player, mix, response))
        secured = -self._best_payoff(player, mix, response)
        if secured > self.secured[opponent]:
            self.safest[opponent], self.secured[opponent] = mix, secured
        return response

    def probe_functions(self) -> None:
        """Ask a user's functions about mixes that the search may never reach, to bring out a slip in one."""
        random = np.random.default_rng(0)
        for player in [SIDES.index(side) for side in self.game.trusts] * PROBES:
            opponent = 1 - player
            listed = self.game.listed(opponent) or self.strategies[opponent]
            drawn = self.position(opponent, listed[int(random.integers(len(listed)))])
            self.best_response(player, self._pure(opponent, drawn))
            self.best_response(player, random.dirichlet(np.ones(len(self.strategies[opponent]))))

    def recheck_responses(self) -> None:
        """Refuse a user's function if a strategy that was met later beats one of its responses."""
        for answer in self._answers:
            self._best_payoff(*answer)

    def safest_profile(self) -> Profile:
        """Return the safest mixes, rounded to fractions."""
        row, column = (exact.normalised(round(p / NEGLIGIBLE) for p in mix.tolist()) for mix in self.safest)
        return row, column

    def _best_payoff(self, player: int, mix: np.ndarray, response: int) -> float:
        """Return the most that a strategy of the pool receives. Refuse a `response` that gets less."""
        strategies, support = self.strategies[player], np.flatnonzero(mix).tolist()
        payoffs = self.payoffs(player, range(len(strategies)), support)
        totals, largest = payoffs @ mix[support], np.abs(payoffs).max()
        best = int(totals.argmax())
        floats_can_tell = 1 / HUGE < largest < HUGE
        if floats_can_tell and totals[best] - totals[response] > ROUNDING * largest:
            given, better = ((strategies[k], totals[k]) for k in (response, best))
            raise implicit.not_best(self.game, player, self._named(1 - player, mix), given, better)
        return float(totals[best])

    def _play_uniformly(self, player: int) -> None:
        """Take first bounds from uniform play and the response to it. A pure start's are far apart."""
        for strategy in self.game.listed(player) or ():
            self.position(player, strategy)
        count = len(self.strategies[player])
        response = self.best_response(1 - player, np.full(count, 1 / count))
        self.best_response(player, self._pure(1 - player, response))

    def _pure(self, player: int, position: int) -> np.ndarray:
        return np.eye(1, len(self.strategies[player]), position)[0]

    def _named(self, player: int, mix: np.ndarray) -> dict[Hashable, float]:
        return {strategy: p for strategy, p in zip(self.strategies[player], mix.tolist()) if p}

    def _payoffs_of_list(self, player: int, listed: Sequence[Hashable], opposing: int) -> np.ndarray:
        known = self._list_payoffs[player]
        if opposing not in known:
            known[opposing] = self._floats(player, listed, [self.strategies[1 - player][opposing]])[:, 0]
        return known[opposing]

    def _floats(
        self, player: int, strategies: Sequence[Hashable], opposing: Sequence[Hashable]
    ) -> np.ndarray:
        block = np.clip(self.game.entries(*in_order(player, strategies, opposing)), -HUGE, HUGE).astype(float)
        return -block.T if player else block


class _RestrictedGame:
    """The part of the pool that is solved in each round. Its basis is in the pool's positions."""

    def __init__(self, pool: _Pool) -> None:
        self.pool, self.round, self.basis = pool, 0, Basis([], [])
        # For each player, the strategies in the restricted game, each with the last round that it stays for.
        self.members: list[dict[int, float]] = [{0: IDLE_ROUNDS}, {0: IDLE_ROUNDS}]
        self.dropped: list[set[int]] = [set(), set()]
        self.iterates: dict[int, np.ndarray] = {}  # the level method's last mix, by player
        for player in (0, 1):
            if pool.faces_function(player, LEVEL_LISTS):
                self.members[player] = dict.fromkeys(range(len(pool.strategies[player])), math.inf)
                self.iterates[player] = pool.safest[player]

    def grow_in_floats(self) -> bool:
        """Solve the restricted game in floats, and add the responses that gain. Return whether any does."""
        self.round += 1
        self._drop_idle()
        if not (mixes := self._solve_in_floats()):
            return False
        has_new_row, has_new_column = self._add_response(0, mixes[1]), self._add_response(1, mixes[0])
        return has_new_row or has_new_column

    def grow_exactly(self) -> tuple[Supports, Profile, implicit.Excerpt] | None:
        """Solve the restricted game exactly, and return that optimum. Or add the responses that gain."""
        pool, game = self.pool, self.pool.game
        strategies = [[pool.strategies[player][k] for k in self.members[player]] for player in (0, 1)]
        optimum = recovery.from_basis(MatrixGame(game.payoffs(*strategies)), self._local_basis())
        supports, profile = implicit.supports_of(
            game, [dict(zip(*side)) for side in zip(strategies, optimum)]
        )
        excerpt, responses = implicit.examine(game, supports, profile)
        value, (lower, upper) = excerpt.payoff(profile), excerpt.bounds(profile)
        for player, gains in enumerate((upper > value, lower < value)):
            mix = dict(zip(supports[1 - player], profile[1 - player]))
            implicit.require_best(game, player, mix, responses[player], pool.strategies[player])
            if gains:  # floats saw no use for it, so they must not drop it
                self.members[player][pool.position(player, responses[player])] = math.inf
        return (supports, profile, excerpt) if lower == upper else None

    def _keep(self, player: int, position: int) -> None:
        """Have a strategy stay for a while. One that was dropped stays for good, which rules out cycles."""
        last_round = math.inf if position in self.dropped[player] else self.round + IDLE_ROUNDS
        self.members[player][position] = max(self.members[player].get(position, 0), last_round)

    def _drop_idle(self) -> None:
        for members, dropped, basic in zip(self.members, self.dropped, self.basis):
            idle = {k for k, last_round in members.items() if last_round < self.round} - set(basic)
            dropped |= idle
            for k in idle:
                del members[k]

    def _solve_in_floats(self) -> list[np.ndarray] | None:
        """Return each player's optimal mix over the pool, or None if HiGHS fails."""
        rows, columns = members = [list(side) for side in self.members]
        A = matrix_program.moderate(self.pool.payoffs(0, rows, columns))
        pivots, start = matrix_program.PIVOTS * (sum(A.shape) + 100), self._local_basis()
        point = highs.bulk_maximin(A, pivots, start=start.transposed() if start.rows else None)
        if not (point and point.basis and point.basis.rows):
            return None
        vertex, mixes = point.transposed(), []
        self.basis = Basis([rows[i] for i in point.basis.columns], [columns[j] for j in point.basis.rows])
        for player, weights in enumerate((vertex.row, vertex.column)):
            for k in self.basis[player]:
                self._keep(player, k)
            mixes.append(np.bincount(members[player], weights, len(self.pool.strategies[player])))
        return mixes if all(mix.max() > NEGLIGIBLE for mix in mixes) else None

    def _local_basis(self) -> Basis:
        rows, columns = (
            [list(side).index(k) for k in basic] for side, basic in zip(self.members, self.basis)
        )
        return Basis(rows, columns)

    def _add_response(self, player: int, optimum: np.ndarray) -> bool:
        """Add a best response that gains: to a steadier mix of the opponent's, or else to `optimum`."""
        safest = self.pool.safest[1 - player]
        optimum = _distribution(np.pad(optimum, (0, len(safest) - len(optimum))))
        if (iterate := self._level_step(1 - player, optimum)) is not None:
            is_added = self._add_if_gaining(player, iterate, iterate)
        else:
            smoothed = _distribution(SMOOTHING * safest + (1 - SMOOTHING) * optimum)
            is_added = self._add_if_gaining(player, smoothed, optimum)
        return is_added or self._add_if_gaining(player, optimum, optimum)

    def _add_if_gaining(self, player: int, asked: np.ndarray, mix: np.ndarray) -> bool:
        """Add a best response to the mix `asked`, if against `mix` it beats all of the restricted game."""
        members, support = self.members[player], np.flatnonzero(mix).tolist()
        best_member = (self.pool.payoffs(player, list(members), support) @ mix[support]).max()
        response = self.pool.best_response(player, asked)
        gains = self.pool.payoffs(player, [response], support)[0] - best_member
        noise = GAIN * (np.abs(gains) @ mix[support]) + NEGLIGIBLE * abs(best_member)
        if response in members or gains @ mix[support] <= noise:
            return False
        self._keep(player, response)
        return True

    def _level_step(self, player: int, optimum: np.ndarray) -> np.ndarray | None:
        """Move to the nearest mix that, in the restricted game, secures a level between the two bounds.

        Return None if the method does not suit the player, or if floats cannot tell the bounds apart.
        """
        if player not in self.iterates:
            return None
        opposing = list(self.members[1 - player])
        payoffs = self.pool.payoffs(player, range(len(optimum)), opposing)
        lower, upper, size = self.pool.secured[player], (optimum @ payoffs).min(), np.abs(payoffs).max()
        if not (1 / HUGE < size < HUGE and upper - lower > GAIN * size):
            return None
        level = lower + LEVEL * (upper - lower)
        if not (projection := _nearest_mix(self.iterates[player], (payoffs.T - level) / size)):
            return None
        self.iterates[player], binding = projection
        for k in binding:
            self._keep(1 - player, opposing[k])
        return self.iterates[player]


def _nearest_mix(start: np.ndarray, C: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Return the mix x nearest to `start` with C x >= 0, and the rows of C that bind. Or None, on failure.

    The step d = x - start has the least norm with G d >= h, where G also holds x >= 0, and its rows are
    centred so that d adds up to 0. Lawson and Hanson ("Solving Least Squares Problems", chapter 23) find it
    by non-negative least squares: if u >= 0 makes r = [G'; h'] u - [0; 1] least, d = -r[:-1] / r[-1].
    """
    from scipy.optimize import nnls

    G = np.vstack([C, np.eye(len(start))])
    h = -G @ start
    if (scale := h.max()) <= 0:
        return None
    E = np.vstack([(G - G.mean(axis=1, keepdims=True)).T, h / scale])
    target = np.append(np.zeros(len(start)), 1)
    try:
        u, _ = nnls(E, target)
    except (RuntimeError, np.linalg.LinAlgError):  # it did not converge
        return None
    r = E @ u - target
    if not r[-1] < -NEGLIGIBLE:
        return None
    return _distribution(start - scale * r[:-1] / r[-1]), np.flatnonzero(u[: len(C)])


def _distribution(weights: np.ndarray) -> np.ndarray:
    kept = np.where(weights > NEGLIGIBLE * weights.max(), weights, 0)
    return kept / kept.sum()
