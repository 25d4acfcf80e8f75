"""The notes under formulas: what their thresholds are, where there is no game, and what is proved."""

import itertools
from collections.abc import Iterator

from matrixgames.core.algebra import notation
from matrixgames.core.algebra.roots import Real
from matrixgames.documents.lines import Line, displayed, joined, say
from matrixgames.parametric.presentation import places
from matrixgames.parametric.result import Formulas

POINTS_NAMED = 5
TRUST = "The proof trusts the game's function to treat formulas as it does numbers, which was tested at some."


def notes(found: Formulas) -> list[Line]:
    extent = "region" if found.regions else "interval"
    return [
        *(_on_regions(found) if found.regions else _on_thresholds(found)),
        *([] if found.constant_sum else _on_outcomes(found)),
        say(f"Proved in exact arithmetic: each formula holds on the whole of its {extent}."),
        *([say(TRUST)] if found.from_generator else []),
    ]


def _on_thresholds(found: Formulas) -> Iterator[Line]:
    (name,), symbols = found.names, places.threshold_symbols(found)
    digits = _digits_to_tell_apart(found) if symbols else 0
    for root, symbol in symbols.items():
        near = max(notation.decimal(root, digits), notation.identifying_decimal(root), key=len)
        if closed := notation.surd(root):
            yield say("{}.", displayed(f"{symbol} = {closed} ≈ {near}"))
        else:
            polynomial = displayed(notation.minimal_polynomial(root, name))
            yield say("{} is a root of {}.", displayed(f"{symbol} ≈ {near}"), polynomial)
    if found.undefined_at:
        poles = (displayed(f"{name} = {places.written(pole, symbols)}") for pole in found.undefined_at)
        yield say("The game is undefined at {}.", joined(poles))


def _digits_to_tell_apart(found: Formulas) -> int:
    ends = {end for piece in found.pieces for end in (piece.start, piece.end)}
    return next(k for k in itertools.count(7, 3) if len({short_decimal(end, k) for end in ends}) == len(ends))


def short_decimal(number: Real, digits: int) -> str:
    """Write a number to so many significant digits, without the zeros at the end."""
    mantissa, e, exponent = notation.decimal(number, digits).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent


def _on_regions(found: Formulas) -> Iterator[Line]:
    if points := found.undefined_at:
        named = [joined(displayed(f"{k} = {x}") for k, x in point.items()) for point in points[:POINTS_NAMED]]
        if len(points) > POINTS_NAMED:
            named.append(say(f"and {len(points) - POINTS_NAMED:,} more points of the grid"))
        yield say("The game is undefined at {}.", joined(named, "; "))
    yield say("The regions were sought on a grid and between their boundaries, so one may be missed.")


def _on_outcomes(found: Formulas) -> Iterator[Line]:
    if found.pieces:
        yield say(
            "These are the outcomes of all extreme equilibria, but for any that exist at a single point."
        )
    else:
        yield say("These are outcomes of extreme equilibria, of which several may exist at once.")
    if not found.form.is_matrix:
        yield say("They are Nash equilibria, so a move that is not reached may be an empty threat.")
