"""Words for what happens at a threshold."""

from collections.abc import Sequence

from matrixgames.core.algebra.polynomials import Polynomial, univariate
from matrixgames.core.algebra.roots import Real, is_root
from matrixgames.games.matrices.matrix import PLAYERS
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mix, Mixes, Stretches


def at_threshold(form: ParametricForm, games: Stretches, threshold: Real, before: Mixes, after: Mixes) -> str:
    """Say what changes between two pieces of a constant-sum game."""
    words = _in_the_game(games, threshold)
    for player, (old, new) in enumerate(zip(before, after)):
        words += _entries_and_exits(form, player, old, new)
    if not words:
        words = [f"{form.players[k]}'s probabilities change" for k in (0, 1) if before[k] != after[k]]
    return "; ".join(words)


def at_branch(
    form: ParametricForm, games: Stretches, start: Real, mixes: Mixes, slacks: Sequence[Sequence[Polynomial]]
) -> str:
    """Say what lets a branch of equilibria begin. `slacks` are the players' for each action."""
    words = _in_the_game(games, start)
    for player in (0, 1):
        for sequence, (probability, slack) in enumerate(zip(mixes[player], slacks[player]), 1):
            if is_root(univariate(probability.top), start):
                words.append(f"{_action(form, player, sequence)} enters")
            elif is_root(univariate(slack), start):
                words.append(f"{_action(form, player, sequence)} stops being a better reply")
    return "; ".join(words)


def _in_the_game(games: Stretches, threshold: Real) -> list[str]:
    if threshold in games.poles:
        return ["the game is undefined"]
    meeting = [game for part, game in games.parts if threshold in (part.start, part.end)]
    differ = len(meeting) == 2 and meeting[0].payoffs != meeting[1].payoffs
    return ["a payoff changes its formula"] if differ else []


def _entries_and_exits(form: ParametricForm, player: int, before: Mix, after: Mix) -> list[str]:
    old, new = (form.reached(player, list(map(bool, mix))) for mix in (before, after))
    met = sorted(
        k
        for _, parent, sequences, _ in form.decision_points[player]
        if parent in old & new
        for k in sequences
    )
    entering = [f"{_action(form, player, k)} enters" for k in met if k in new and k not in old]
    return entering + [f"{_action(form, player, k)} leaves" for k in met if k in old and k not in new]


def _action(form: ParametricForm, player: int, sequence: int) -> str:
    """Name an action, with its player unless its own name says enough."""
    infoset, action = [(one, action) for one in form.infosets[player] for action in one.actions][sequence - 1]
    if not form.is_matrix:
        return f"{form.players[player]}'s {action} at {infoset.name}"
    if action.isdigit() and form.players == PLAYERS:
        return f"{form.players[player].lower()} {action}"
    is_unclear = action in form.infosets[1 - player][0].actions or action.isdigit()
    return f"{form.players[player]}'s {action}" if is_unclear else action
