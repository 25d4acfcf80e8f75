"""Fictitious play on a tree with perfect recall. It plays the normal form without building it."""

from operator import add

import numpy as np

from matrixgames.games.trees.sequence_form import SequenceForm
from matrixgames.learning.run import RANDOM, Run
from matrixgames.learning.trace import Weights


class TreeReplies:
    """A run of fictitious play on a tree. A pure plan has 1 for each sequence that it plays."""

    def __init__(self, form: SequenceForm, run: Run) -> None:
        self.iteration, self._form, self._run, self._rng = 0, form, run, np.random.default_rng(run.seed)
        self._counts = [np.zeros(form.size(player), dtype=np.int64) for player in (0, 1)]
        self._totals = [[0] * form.size(player) for player in (0, 1)]
        self._plans: list[list[int]] = [[], []]

    def advance(self, stop: int) -> None:
        self._plans[0] = self._best_reply(0)
        if self._run.alternating:
            self._record(0)
        self._plans[1] = self._best_reply(1)
        if not self._run.alternating:
            self._record(0)
        self._record(1)
        self.iteration += 1

    def plans(self) -> list[np.ndarray]:
        return [counts / self.iteration for counts in self._counts]

    def average(self) -> Weights:
        return self._on_actions([counts.tolist() for counts in self._counts])

    def last(self) -> Weights:
        return self._on_actions(self._plans)

    def _on_actions(self, plans: list[list[int]]) -> Weights:
        row, column = (np.array(self._form.action_weights(k, plans[k]), dtype=np.int64) for k in (0, 1))
        return row, column

    def _record(self, player: int) -> None:
        other, plan = 1 - player, self._plans[player]
        self._counts[player] += plan
        self._totals[other] = list(map(add, self._totals[other], self._form.gains(other, plan)))

    def _best_reply(self, player: int) -> list[int]:
        form = self._form
        values = form.rolled_back(player, self._totals[player])
        plan = [1] + [0] * (len(values) - 1)
        for decision in form.decision_points[player]:
            if plan[decision.parent]:
                plan[self._choice(decision.sequences, values)] = 1
        return plan

    def _choice(self, sequences: range, values: list[int]) -> int:
        if not self.iteration:
            return sequences[self._rng.integers(len(sequences)) if self._run.start == RANDOM else 0]
        top = max(values[sequences.start : sequences.stop])
        best = [sequence for sequence in sequences if values[sequence] == top]
        if self._run.ties == "random" and len(best) > 1:
            return best[int(self._rng.random() * len(best))]
        return best[-1 if self._run.ties == "highest" else 0]
