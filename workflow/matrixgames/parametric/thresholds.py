"""Where the pieces in one parameter begin and end: joining equal neighbours, and saying what changes."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from matrixgames.checks.claims import Piece, Writer
from matrixgames.checks.formulas import Payoffs, realisation_plans, slacks
from matrixgames.core.polynomials import univariate
from matrixgames.core.roots import Interval, Real, between, is_root, union
from matrixgames.games.matrices.matrix import PLAYERS
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mix, Mixes, PiecewiseGame, SymbolicGame


@dataclass(frozen=True, eq=False)
class PieceDraft:
    """An equilibrium in rational functions on an interval, before it is written as a `Piece`."""

    interval: Interval
    game: SymbolicGame  # as it is at the start
    mixes: Mixes
    payoffs: Payoffs
    is_unique: bool = False  # whether it is known to be the only equilibrium
    changes: str = ""

    def written(self, writer: Writer) -> Piece:
        profile = writer.profile(self.mixes, self.payoffs, (between(*self.interval),))
        return Piece(start=self.interval.start, end=self.interval.end, changes=self.changes, **vars(profile))


def merged(drafts: Iterable[PieceDraft], poles: Collection[Real]) -> list[PieceDraft]:
    """Join the drafts with the same formulas where they meet or overlap, unless at a pole."""
    by_formulas: dict[tuple[Mixes, Payoffs], list[PieceDraft]] = defaultdict(list)
    for draft in drafts:
        by_formulas[draft.mixes, draft.payoffs].append(draft)
    joined = (
        replace(next(draft for draft in alike if draft.interval.start == interval.start), interval=interval)
        for alike in by_formulas.values()
        for interval in union((draft.interval for draft in alike), apart_at=poles)
    )
    return sorted(joined, key=lambda draft: draft.interval.start)


def why_piece_starts(game: PiecewiseGame, before: PieceDraft, after: PieceDraft) -> str:
    """Say what changes between two pieces of a constant-sum game."""
    form, phrases = after.game.form, _changes_of_game(game, after.interval.start)
    for player in (0, 1):
        phrases += _changes_of_support(form, player, before.mixes[player], after.mixes[player])
    movers = (name for name, old, new in zip(form.players, before.mixes, after.mixes) if old != new)
    return "; ".join(phrases or [f"{name}'s probabilities change" for name in movers])


def why_branch_starts(game: PiecewiseGame, branch: PieceDraft) -> str:
    """Say which probability or slack leaves zero where a branch of a matrix game begins."""
    start, point = branch.interval.start, (between(*branch.interval),)
    if start == game.span.start:
        return ""
    phrases, plans = _changes_of_game(game, start), realisation_plans(branch.game, branch.mixes, point)
    for player, mix in enumerate(branch.mixes):
        shortfalls = (slacks(branch.game, player, plans, point) or [])[1:]
        for sequence, (probability, slack) in enumerate(zip(mix, shortfalls), 1):
            if is_root(univariate(probability.top), start):
                phrases.append(f"{_action(branch.game.form, player, sequence)} enters")
            elif is_root(univariate(slack), start):
                phrases.append(f"{_action(branch.game.form, player, sequence)} stops being a better response")
    return "; ".join(phrases)


def _changes_of_game(game: PiecewiseGame, threshold: Real) -> list[str]:
    if threshold in game.poles:
        return ["the game is undefined"]
    meeting = [
        local_game for interval, local_game in game.parts if threshold in (interval.start, interval.end)
    ]
    differ = len(meeting) == 2 and meeting[0].payoffs != meeting[1].payoffs
    return ["a payoff changes its formula"] if differ else []


def _changes_of_support(form: ParametricForm, player: int, before: Mix, after: Mix) -> Iterator[str]:
    """Name the actions that enter or leave, at the information sets to which both strategies lead."""
    old, new = (form.reached(player, list(map(bool, mix))) for mix in (before, after))
    met = {
        k for _, parent, actions, _ in form.decision_points[player] if parent in old & new for k in actions
    }
    for sequences, verb in (new - old, "enters"), (old - new, "leaves"):
        yield from (f"{_action(form, player, sequence)} {verb}" for sequence in sorted(sequences & met))


def _action(form: ParametricForm, player: int, sequence: int) -> str:
    """Name an action, with its player unless its own name says enough."""
    actions = [(infoset, action) for infoset in form.infosets[player] for action in infoset.actions]
    infoset, action = actions[sequence - 1]
    if not form.is_matrix:
        return f"{form.players[player]}'s {action} at {infoset.name}"
    if action.isdigit() and form.players == PLAYERS:
        return f"{form.players[player].lower()} {action}"
    is_unclear = action in form.infosets[1 - player][0].actions or action.isdigit()
    return f"{form.players[player]}'s {action}" if is_unclear else action
