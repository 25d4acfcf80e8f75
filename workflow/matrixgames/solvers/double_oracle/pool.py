"""The strategies that a search has met, with their payoffs in floats, and the best mixes so far."""

from collections.abc import Hashable, Sequence

import numpy as np

from matrixgames.checks.implicit.replies import not_best
from matrixgames.games.choices import in_order
from matrixgames.games.implicit.game import ImplicitGame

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
