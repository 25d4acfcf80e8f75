"""A user's best-reply function is trusted only for as long as no known strategy beats its reply."""

import reprlib
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction

from matrixgames.checks.implicit.excerpt import best_row
from matrixgames.core import exact
from matrixgames.core.errors import InputError
from matrixgames.games.implicit.game import SIDES, ImplicitGame, Mix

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
