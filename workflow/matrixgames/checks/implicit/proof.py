"""An answer to an implicit game as a candidate, and its check.

The candidate carries its excerpt of the payoffs, so that all arithmetic can be redone without a user's code.
Where the game's functions are at hand, the check asks them afresh.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.implicit.excerpt import Excerpt, Played, examine
from matrixgames.checks.implicit.replies import require_best
from matrixgames.core import exact
from matrixgames.core.errors import CheckError, notice
from matrixgames.games.choices import Pair, Profile, distinct
from matrixgames.games.implicit.game import SIDES, ImplicitGame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs


@dataclass(frozen=True)
class Proof:
    played: Played  # the names, if the strategies themselves cannot be had
    matrix: MatrixGame  # of those strategies, with their names as its labels
    payoff: Fraction
    bounds: Pair


def support(game: ImplicitGame, strategies: Played, profile: Profile) -> tuple[Played, Profile]:
    """Leave out the strategies that are not played, and order the rest as their list does, or by weight."""
    played, mixes = [], []
    for player in (0, 1):
        mix = {strategy: p for strategy, p in zip(strategies[player], profile[player]) if p}
        order = game.listed(player) or sorted(mix, key=mix.__getitem__, reverse=True)
        played.append([strategy for strategy in order if strategy in mix])
        mixes.append(tuple(mix[strategy] for strategy in played[-1]))
    return played, (mixes[0], mixes[1])


def candidate(game: ImplicitGame, played: Played, profile: Profile, excerpt: Excerpt) -> Candidate:
    """Make the candidate, which is complete if its bounds meet."""
    evidence = {
        "names": [distinct(map(str, own)) for own in played],
        "strategies": [game.encoded(player, own) for player, own in enumerate(played)],
        "played": excerpt.played.texts(),
        "rivals": [own.texts() for own in excerpt.rivals],
    }
    lower, upper = excerpt.bounds(profile)
    return Candidate("double oracle", (profile,), evidence, complete=lower == upper)


def check(game: ImplicitGame, found: Candidate, profile: Profile) -> Proof:
    """Return what the candidate proves, or raise CheckError."""
    evidence = found.evidence
    names = [tuple(own) for own in evidence["names"]]
    row_rivals, column_rivals = map(Payoffs.of_texts, evidence["rivals"])
    excerpt = Excerpt(Payoffs.of_texts(evidence["played"]), (row_rivals, column_rivals))
    _require_fit(game, names, profile, excerpt)
    played = [game.decoded(player, names[player], evidence["strategies"][player]) for player in (0, 1)]
    rows, columns = played
    if rows and columns:
        _require_true(game, [rows, columns], profile, excerpt)
    elif game.is_whole:
        notice(
            "these strategies cannot be pickled, so they are known here by their names alone and the check "
            "takes their payoffs from the search; use tuples, or a dataclass at the top level of a file"
        )
    lower, upper = excerpt.bounds(profile)
    if found.complete and lower < upper:
        raise CheckError(f"not optimal: the bounds lie {exact.to_decimal(upper - lower)} apart")
    strategies = [own or fallback for own, fallback in zip(played, names)]
    matrix = MatrixGame(excerpt.played, None, names[0], names[1], game.players, game.title)
    return Proof(strategies, matrix, excerpt.payoff(profile), (lower, upper))


def _require_fit(game: ImplicitGame, names: Played, profile: Profile, excerpt: Excerpt) -> None:
    sizes = len(profile[0]), len(profile[1])
    for player, (side, mix) in enumerate(zip(SIDES, profile)):
        if sum(mix) != 1 or min(mix) < 0:
            raise CheckError(f"the probabilities of the {side} are not a distribution")
        if not len(set(names[player])) == len(names[player]) == len(mix):
            raise CheckError(f"the {side} that are played do not have one probability each")
        rivals = game.sizes[player] or 1, sizes[1 - player]
        if excerpt.rivals[player].shape != rivals or excerpt.played.shape != sizes:
            raise CheckError(f"the stored payoffs of the {side} do not fit the game")


def _require_true(
    game: ImplicitGame, played: list[list[Hashable]], profile: Profile, stored: Excerpt
) -> None:
    """Hold the stored excerpt against the game. Of two best replies that tie, it may have either."""
    for side, own, mix in zip(SIDES, played, profile):
        if not len(set(own)) == len(own) == len(mix):
            raise CheckError(f"the {side} that are played do not have one probability each")
    fresh, replies = examine(game, played, profile)
    for player in (0, 1):
        opposing = dict(zip(played[1 - player], profile[1 - player]))
        require_best(game, player, opposing, replies[player], played[player])
    if fresh.played.texts() != stored.played.texts():
        raise CheckError("the stored payoffs are not those of the strategies that are played")
    if fresh.bounds(profile) != stored.bounds(profile):
        raise CheckError("the game's best replies give other bounds than the stored ones")
