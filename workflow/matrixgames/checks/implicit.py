"""The check of a zero-sum game that is too large to list.

Mixes x and y bound the value: min_j (x A)_j <= v <= max_i (A y)_i. Each extremum is taken over a player's
whole list, or at one best response. So the proof needs only an *excerpt* of the payoffs A. The candidate
carries it, and all arithmetic can be redone without a user's code. Where the game's functions are at hand,
the check asks them afresh.

A user's best-response function cannot be checked. It is trusted for as long as no known strategy beats it.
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
from matrixgames.games.implicit import SIDES, ImplicitGame, Mix, Supports
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs, product

MOST_SHOWN = 30  # in a message: of the strategies in a mix, and of the parts of one strategy
Scored = tuple[Hashable, Fraction | float]  # a strategy, and what its player receives with it


@dataclass(frozen=True)
class Excerpt:
    """The payoffs that bear on a pair of mixes."""

    played: Payoffs  # what the first player receives, on the two supports
    # For each player, what their whole list, or else one best response, receives against the other support.
    rivals: tuple[Payoffs, Payoffs]

    def payoff(self, profile: Profile) -> Fraction:
        """Return what the first player expects."""
        totals, denominator = _totals(self.played, profile[1])
        return sum(map(mul, profile[0], totals), exact.ZERO) / denominator

    def bounds(self, profile: Profile) -> Pair:
        """Return what the first player's mix secures, and what the second's concedes."""
        row, column = profile
        upper = max(_best_row(payoffs, column)[1] for payoffs in (self.played, self.rivals[0]))
        lower = -max(_best_row(payoffs, row)[1] for payoffs in (-self.played.T, self.rivals[1]))
        return lower, upper


@dataclass(frozen=True)
class Proof:
    """What a candidate proves."""

    supports: Supports  # the names, if the strategies themselves cannot be had
    matrix: MatrixGame  # of those strategies, with their names as its labels
    payoff: Fraction
    bounds: Pair


def check(game: ImplicitGame, candidate: Candidate, profile: Profile) -> Proof:
    """Return what the candidate proves, or raise CheckError."""
    evidence = candidate.evidence
    names = [tuple(side) for side in evidence["names"]]
    row_rivals, column_rivals = map(Payoffs.of_texts, evidence["rivals"])
    excerpt = Excerpt(Payoffs.of_texts(evidence["played"]), (row_rivals, column_rivals))
    _require_fit(game, names, profile, excerpt)
    rows, columns = (game.decoded(player, names[player], evidence["strategies"][player]) for player in (0, 1))
    lower, upper = excerpt.bounds(profile)
    if rows and columns:
        _require_same_payoffs(game, [rows, columns], profile, excerpt.played, (lower, upper))
    elif game.is_whole:
        notice(
            "these strategies cannot be pickled, so they are known here by their names alone and the check "
            "takes their payoffs from the search; use tuples, or a dataclass at the top level of a file"
        )
    if candidate.complete and lower < upper:
        raise CheckError(f"not optimal: the bounds lie {exact.to_decimal(upper - lower)} apart")
    matrix = MatrixGame(excerpt.played, None, names[0], names[1], game.players, game.title)
    return Proof([rows or names[0], columns or names[1]], matrix, excerpt.payoff(profile), (lower, upper))


def _require_fit(game: ImplicitGame, names: Supports, profile: Profile, excerpt: Excerpt) -> None:
    _require_distributions(names, profile)
    sizes = len(profile[0]), len(profile[1])
    for player, side in enumerate(SIDES):
        rivals_shape = game.sizes[player] or 1, sizes[1 - player]
        if excerpt.rivals[player].shape != rivals_shape or excerpt.played.shape != sizes:
            raise CheckError(f"the stored payoffs of the {side} do not fit the game")


def _require_distributions(supports: Supports, profile: Profile) -> None:
    for side, support, mix in zip(SIDES, supports, profile):
        if sum(mix) != 1 or min(mix) < 0:
            raise CheckError(f"the probabilities of the {side} are not a distribution")
        if not len(set(support)) == len(support) == len(mix):
            raise CheckError(f"the {side} that are played do not have one probability each")


def _require_same_payoffs(
    game: ImplicitGame, supports: Supports, profile: Profile, played: Payoffs, bounds: Pair
) -> None:
    """Hold the stored excerpt against the game. Of two best responses that tie, it may have either."""
    _require_distributions(supports, profile)
    fresh, responses = examine(game, supports, profile)
    for player in (0, 1):
        opposing = dict(zip(supports[1 - player], profile[1 - player]))
        require_best(game, player, opposing, responses[player], supports[player])
    if (-fresh.played + played).numerators.any():
        raise CheckError("the stored payoffs are not those of the strategies that are played")
    if fresh.bounds(profile) != bounds:
        raise CheckError("the game's best responses give other bounds than the stored ones")


def supports_of(game: ImplicitGame, mixes: Sequence[Mapping[Hashable, Fraction]]) -> tuple[Supports, Profile]:
    """Return each mix's support, in the order of its list or else by weight, and its probabilities."""
    supports = []
    for player, mix in enumerate(mixes):
        order = game.listed(player) or sorted(mix, key=mix.__getitem__, reverse=True)
        supports.append([strategy for strategy in order if mix.get(strategy)])
    row, column = (tuple(mix[strategy] for strategy in support) for mix, support in zip(mixes, supports))
    return supports, (row, column)


def examine(game: ImplicitGame, supports: Supports, profile: Profile) -> tuple[Excerpt, list[Hashable]]:
    """Return the excerpt for a pair of mixes, and each player's exact best response."""
    rivals, responses = [], []
    for player in (0, 1):
        opposing, mix = supports[1 - player], profile[1 - player]
        strategies = game.listed(player) or [game.best_response(player, dict(zip(opposing, mix)))]
        rivals.append(game.against(player, strategies, opposing))
        responses.append(strategies[_best_row(rivals[-1], mix)[0]])
    return Excerpt(game.payoffs(*supports), (rivals[0], rivals[1])), responses


def candidate(game: ImplicitGame, supports: Supports, profile: Profile, excerpt: Excerpt) -> Candidate:
    """Make the candidate that `check` takes. It is complete if its bounds meet."""
    evidence = {
        "names": [distinct(map(str, support)) for support in supports],
        "strategies": [game.encoded(player, support) for player, support in enumerate(supports)],
        "played": excerpt.played.texts(),
        "rivals": [payoffs.texts() for payoffs in excerpt.rivals],
    }
    lower, upper = excerpt.bounds(profile)
    return Candidate("double oracle", (profile,), evidence, complete=lower == upper)


def require_best(
    game: ImplicitGame,
    player: int,
    mix: Mapping[Hashable, Fraction],
    response: Hashable,
    known: Sequence[Hashable],
) -> None:
    """Refuse a user's response to an exact mix if one of the `known` strategies is better."""
    if SIDES[player] not in game.trusts:
        return
    opposing, probabilities = list(mix), tuple(mix.values())
    _, payoff = _best_row(game.against(player, [response], opposing), probabilities)
    position, best = _best_row(game.against(player, known, opposing), probabilities)
    if best > payoff:
        raise not_best(game, player, mix, (response, payoff), (known[position], best))


def not_best(game: ImplicitGame, player: int, mix: Mix, response: Scored, better: Scored) -> InputError:
    """Word the refusal of a response, with the mix and the strategy that beats it."""
    sign, aim = (-1, "minimise") if player else (1, "maximise")
    entries = [f"{_brief(strategy)}: {_number(p)}" for strategy, p in mix.items()]
    if len(entries) > MOST_SHOWN:
        entries[MOST_SHOWN:] = [f"and {len(entries) - MOST_SHOWN:,} more"]
    hint = f"it must {aim} the payoff to {game.players[0]}, and do so exactly when it is given Fractions"
    if (gap := better[1] - response[1]) * 10**12 < max(better[1], -better[1]):
        hint += f". It falls short by only {_number(gap)}; if that is rounding, turn the model's floats into"
        hint += " Fractions before you compute with them"
    return InputError(
        f"the function did not give a best response to the mix {{{', '.join(entries)}}}. It returned "
        f"{_brief(response[0])}, with the payoff {_number(sign * response[1])}, "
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
    return f"{value + 0:.9g}"  # adding 0 turns -0.0 into 0.0


def _best_row(payoffs: Payoffs, mix: Strategy) -> tuple[int, Fraction]:
    """Return the first row that gives most against a mix of the columns, and what it gives."""
    totals, denominator = _totals(payoffs, mix)
    return totals.index(most := max(totals)), Fraction(most, denominator)


def _totals(payoffs: Payoffs, mix: Strategy) -> tuple[list[int], int]:
    """Return what each row gives against a mix of the columns, as numerators and their denominator."""
    weights, denominator = exact.over_common_denominator(mix)
    return product(payoffs.numerators, weights), denominator * payoffs.denominator
