"""Linear expressions, in the plain notation of `lines.math`."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from matrixgames.documents.lines import numeral


def linear(terms: Iterable[tuple[Fraction | int, str]], write: Callable[[Fraction], str] = numeral) -> str:
    """From coefficients and their variables; a constant has none."""
    text = ""
    for coefficient, variable in terms:
        if coefficient:
            factor = write(abs(Fraction(coefficient)))
            if variable:
                factor = "" if factor == "1" else f"({factor})" if {"/", "e"} & set(factor) else factor
            text += f" {'-' if coefficient < 0 else '+'} {factor}{variable}"
    return f"-{text[3:]}" if text.startswith(" -") else text[3:] or "0"


def blend(first: Fraction, second: Fraction, letter: str, write: Callable[[Fraction], str]) -> str:
    """The payoff when `first` has the probability `letter`, and `second` the rest."""
    rest = f"1 - {letter}"
    return rest if (first, second) == (0, 1) else linear([(first, letter), (second, f"({rest})")], write)


def variables(player: int, count: int) -> list[str]:
    return [f"{'xy'[player]}{k + 1}" for k in range(count)]
