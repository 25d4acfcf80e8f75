"""An answer to an implicit game as a candidate, and its check.

The candidate carries its excerpt of the payoffs, so that all arithmetic can be redone without a user's code.
Where the game's functions are at hand, the check asks them afresh.
"""

import reprlib
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul

from matrixgames.checks.candidate import Candidate
from matrixgames.core import exact
from matrixgames.core.errors import CheckError, InputError, notice
from matrixgames.games.choices import Pair, Profile, Strategy, distinct
from matrixgames.games.implicit import SIDES, ImplicitGame, Mix
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs, product

# Exact bounds on the value of an implicit game, from the few payoffs that bear on a pair of mixes.

Played = Sequence[Sequence[Hashable]]  # each player's strategies that have a probability


@dataclass(frozen=True)
class Excerpt:
    """Each matrix has one player's own payoffs, with a column for each strategy that the other plays."""

    played: Payoffs  # of the strategies that the first player plays
    rivals: tuple[Payoffs, Payoffs]  # for each player: of the whole list, or else of one best reply

    def payoff(self, profile: Profile) -> Fraction:
        """Return what the first player expects."""
        return sum(map(mul, profile[0], expected(self.played, profile[1])), exact.ZERO)

    def bounds(self, profile: Profile) -> Pair:
        """Return what the first player's mix secures, and what the second's concedes."""
        row, column = profile
        upper = max(best_row(own, column)[1] for own in (self.played, self.rivals[0]))
        lower = -max(best_row(own, row)[1] for own in (-self.played.T, self.rivals[1]))
        return lower, upper


def examine(game: ImplicitGame, played: Played, profile: Profile) -> tuple[Excerpt, list[Hashable]]:
    """Return the excerpt for a pair of mixes, and each player's exact best reply."""
    rivals, replies = [], []
    for player in (0, 1):
        others, mix = played[1 - player], profile[1 - player]
        strategies = game.listed(player) or [game.best_reply(player, dict(zip(others, mix)))]
        rivals.append(game.against(player, strategies, others))
        replies.append(strategies[best_row(rivals[-1], mix)[0]])
    return Excerpt(game.payoffs(*played), (rivals[0], rivals[1])), replies


def expected(payoffs: Payoffs, mix: Strategy) -> list[Fraction]:
    """Return what each row gives against a mix of the columns."""
    totals, denominator = _totals(payoffs, mix)
    return [Fraction(total, denominator) for total in totals]


def best_row(payoffs: Payoffs, mix: Strategy) -> tuple[int, Fraction]:
    """Return the first row that gives most against a mix of the columns, and what it gives."""
    totals, denominator = _totals(payoffs, mix)
    return totals.index(most := max(totals)), Fraction(most, denominator)


def _totals(payoffs: Payoffs, mix: Strategy) -> tuple[list[int], int]:
    weights, denominator = exact.over_common_denominator(mix)
    return product(payoffs.numerators, weights), denominator * payoffs.denominator


# A user's best-reply function is trusted only for as long as no known strategy beats its reply.

MOST_SHOWN = 30  # of the strategies in a mix, and of the parts of one strategy
Scored = tuple[Hashable, Fraction | float]  # a strategy, and what its player receives with it


def require_best(
    game: ImplicitGame,
    player: int,
    mix: Mapping[Hashable, Fraction],
    reply: Hashable,
    known: Sequence[Hashable],
) -> None:
    """Refuse a user's reply to an exact mix if one of the known strategies is better."""
    if SIDES[player] not in game.trusts:
        return
    others, chances = list(mix), tuple(mix.values())
    _, own = best_row(game.against(player, [reply], others), chances)
    position, best = best_row(game.against(player, known, others), chances)
    if best > own:
        raise not_best(game, player, mix, (reply, own), (known[position], best))


def not_best(game: ImplicitGame, player: int, mix: Mix, reply: Scored, better: Scored) -> InputError:
    """Word the refusal of a reply, with the mix and the strategy that beats it."""
    sign, aim = (-1, "minimise") if player else (1, "maximise")
    entries = [f"{_brief(strategy)}: {_number(p)}" for strategy, p in mix.items()]
    if len(entries) > MOST_SHOWN:
        entries[MOST_SHOWN:] = [f"and {len(entries) - MOST_SHOWN:,} more"]
    hint = f"it must {aim} the payoff to {game.players[0]}, and do so exactly when it is given Fractions"
    if (gap := better[1] - reply[1]) * 10**12 < max(better[1], -better[1]):
        hint += f". It falls short by only {_number(gap)}; if that is rounding, turn the model's floats into"
        hint += " Fractions before you compute with them"
    return InputError(
        f"the function did not give a best reply to the mix {{{', '.join(entries)}}}. It returned "
        f"{_brief(reply[0])}, with the payoff {_number(sign * reply[1])}, "
        f"but {_brief(better[0])} has the payoff {_number(sign * better[1])}",
        place=[SIDES[player]],
        hint=hint,
    )


def _brief(strategy: Hashable) -> str:
    writer = reprlib.Repr()
    writer.maxtuple = writer.maxfrozenset = MOST_SHOWN
    writer.maxstring = writer.maxother = 4 * MOST_SHOWN
    return writer.repr(strategy)


def _number(value: Fraction | float) -> str:
    if isinstance(value, Fraction):
        return exact.shortened(value) if value.denominator < 10**12 else exact.to_decimal(value)
    return f"{value + 0:.9g}"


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
