"""Fictitious play on a tree with perfect recall. It plays the normal form without building it."""

from collections.abc import Sequence

import numpy as np

from matrixgames.games.sequence_form import SequenceForm
from matrixgames.learning.fictitious import Rules


def fictitious_play(form: SequenceForm, marks: Sequence[int], rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    """How often each action has been planned. The first play takes the first action everywhere."""
    totals = [[0] * form.size(player) for player in (0, 1)]
    counts = [[0] * form.size(player) for player in (0, 1)]
    kept: tuple[list, list] = ([], [])
    plans = [_best_reply(form, player, totals[player], "lowest") for player in (0, 1)]
    for play in range(1, marks[-1] + 1):
        for player in (0, 1):
            if player and rules.alternating and play > 1:
                plans[1] = _best_reply(form, 1, totals[1], rules.ties)
            counts[player] = [count + new for count, new in zip(counts[player], plans[player])]
            gains = form.gains(1 - player, plans[player])
            totals[1 - player] = [total + gain for total, gain in zip(totals[1 - player], gains)]
        for player in (0,) if rules.alternating else (0, 1):
            plans[player] = _best_reply(form, player, totals[player], rules.ties)
        if play == marks[len(kept[0])]:
            for player in (0, 1):
                kept[player].append(form.action_weights(player, counts[player]))
    return np.array(kept[0], dtype=np.int64), np.array(kept[1], dtype=np.int64)


def _best_reply(form: SequenceForm, player: int, gains: list[int], ties: str) -> list[int]:
    """1 for each sequence that the reply plays, else 0."""
    values = form.rolled_back(player, gains)
    plan = [1] + [0] * (len(values) - 1)
    for fork in form.forks[player]:
        if plan[fork.parent]:
            plan[max(fork.sequences[:: 1 if ties == "lowest" else -1], key=values.__getitem__)] = 1
    return plan
