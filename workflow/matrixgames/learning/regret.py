"""CFR+ (Tammelin): regret matching+ at every information set, with alternating updates and linear averaging.

A matrix game is the case of one set for each player. The iterations run in floating point; the averages
are then rounded to integer weights, which the trace checks exactly.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from matrixgames.games.forms import Game
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.sequence_form import Fork, SequenceForm, sequence_form

GRID = 2.0**48


@dataclass(frozen=True)
class _Level:
    """The forks that lie equally deep in a player's own moves."""

    sequences: np.ndarray
    fork: np.ndarray  # of each sequence, counted within the level
    parents: np.ndarray  # of each fork
    uniform: np.ndarray


class _Learner:
    def __init__(self, forks: Sequence[Fork], gains: Callable[[np.ndarray], np.ndarray]) -> None:
        self.gains, self.levels = gains, _levels(forks)
        self.actions = np.array(
            [sequence for fork in sorted(forks) for sequence in fork.sequences], dtype=int
        )
        size = len(self.actions) + 1
        self.regrets, self.average = np.zeros(size), np.zeros(size)
        self.mix, self.plan = np.ones(size), np.ones(size)
        self._match()

    def update(self, other_plan: np.ndarray, weight: int) -> None:
        self.average += weight * self.plan
        values = self.gains(other_plan)
        for level in reversed(self.levels):
            own = values[level.sequences]
            expected = np.bincount(level.fork, own * self.mix[level.sequences])
            self.regrets[level.sequences] += own - expected[level.fork]
            np.add.at(values, level.parents, expected)
        np.maximum(self.regrets, 0, out=self.regrets)
        self._match()

    def weights(self) -> np.ndarray:
        return np.rint(self.average[self.actions] / self.average[0] * GRID).astype(np.int64)

    def _match(self) -> None:
        for level in self.levels:
            regrets = self.regrets[level.sequences]
            totals = np.bincount(level.fork, regrets)[level.fork]
            mix = np.divide(regrets, totals, out=level.uniform.copy(), where=totals > 0)
            self.mix[level.sequences] = mix
            self.plan[level.sequences] = mix * self.plan[level.parents][level.fork]


def regret_matching(game: Game, marks: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    if isinstance(game, MatrixGame):
        first, second = _in_matrix(game.A.floats()), _in_matrix(game.payoffs[1].T.floats())
    else:
        first, second = (_in_tree(sequence_form(game), player) for player in (0, 1))
    kept: tuple[list, list] = ([], [])
    for iteration in range(1, marks[-1] + 1):
        first.update(second.plan, iteration)
        second.update(first.plan, iteration)
        if iteration == marks[len(kept[0])]:
            kept[0].append(first.weights())
            kept[1].append(second.weights())
    return np.array(kept[0]), np.array(kept[1])


def _in_matrix(payoffs: np.ndarray) -> _Learner:
    padded, count = np.pad(payoffs, (1, 0)), len(payoffs)
    return _Learner([Fork(0, 0, range(1, count + 1), range(count))], lambda plan: padded @ plan)


def _in_tree(form: SequenceForm, player: int) -> _Learner:
    own, other, amounts = form.cells[player], form.cells[1 - player], form.payoffs[player].astype(object)
    payoffs = (amounts / (abs(amounts).max() or 1)).astype(float)
    own, other, size = own.astype(int), other.astype(int), form.size(player)
    return _Learner(form.forks[player], lambda plan: np.bincount(own, payoffs * plan[other], size))


def _levels(forks: Sequence[Fork]) -> list[_Level]:
    depths = {0: 0}
    groups: dict[int, list[Fork]] = {}
    for fork in forks:
        groups.setdefault(depths[fork.parent], []).append(fork)
        depths.update(dict.fromkeys(fork.sequences, depths[fork.parent] + 1))
    levels = []
    for group in groups.values():
        sizes = np.array([len(fork.sequences) for fork in group])
        owner = np.repeat(np.arange(len(group)), sizes)
        sequences = np.array([sequence for fork in group for sequence in fork.sequences])
        levels.append(_Level(sequences, owner, np.array([fork.parent for fork in group]), 1 / sizes[owner]))
    return levels
