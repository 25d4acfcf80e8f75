"""Words for what happens at a threshold."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from matrixgames.checks.claims import Piece
from matrixgames.core.polynomials import Polynomial, Quotient, univariate
from matrixgames.core.roots import Interval, Real, between, is_root
from matrixgames.games.matrices.matrix import PLAYERS
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mix, Mixes, Stretches, SymbolicGame
from matrixgames.parametric.writing import Writer

# An equilibrium in formulas on an interval, before it is written out.


@dataclass(frozen=True, eq=False)
class Tile:
    interval: Interval
    game: SymbolicGame  # as it is at the start
    mixes: Mixes
    payoffs: tuple[Quotient, Quotient]
    is_unique: bool = False  # whether it is known to be the only equilibrium

    def piece(self, writer: Writer, changes: str) -> Piece:
        fields = writer.profile(self.mixes, self.payoffs, (between(*self.interval),))
        return Piece(start=self.interval.start, end=self.interval.end, changes=changes, **fields)


def merged(tiles: Iterable[Tile], poles: Sequence[Real]) -> list[Tile]:
    """Tiles with the same formulas become one where they meet or overlap, unless at a pole."""
    found: list[Tile] = []
    latest: dict[tuple, int] = {}
    for tile in sorted(tiles, key=lambda tile: tile.interval.start):
        key, (start, end) = (tile.mixes, tile.payoffs), tile.interval
        earlier = found[latest[key]] if key in latest else None
        if earlier and runs_on(earlier.interval.end, start, poles):
            joined = Interval(earlier.interval.start, max(end, earlier.interval.end))
            found[latest[key]] = replace(earlier, interval=joined)
        else:
            latest[key] = len(found)
            found.append(tile)
    return found


def runs_on(end: Real, start: Real, poles: Collection[object]) -> bool:
    """Say whether an interval that ends here and one that starts here make one."""
    return start < end or (start == end and start not in poles)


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
