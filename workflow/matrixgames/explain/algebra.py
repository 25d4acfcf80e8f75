"""The letters and linear expressions of a sheet, in the plain notation of `lines.math`."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from fractions import Fraction

from matrixgames.documents.lines import numeral

Write = Callable[[Fraction], str]


@dataclass(frozen=True)
class Letters:
    """The sheet's own variables. A field of two letters has one for each player."""

    mixes: str = "pq"  # the probability of the first of two strategies
    unknowns: str = "xy"  # the probabilities of more, with subscripts
    payoffs: str = "uw"
    value: str = "v"
    belief: str = "μ"

    @staticmethod
    def avoiding(names: Collection[str]) -> "Letters":
        """Choose letters that are not these names of parameters or strategies."""
        taken = {"μ" if name == "mu" else name.rstrip("0123456789_") for name in names}

        def free(*choices: str) -> str:
            return next((choice for choice in choices if taken.isdisjoint(choice)), choices[-1])

        return Letters(
            free("pq", "rs", "αβ"), free("xy", "ab", "στ"), free("uw", "UW"), free("v", "V"), free("μ", "λ")
        )

    def variables(self, player: int, count: int) -> list[str]:
        return [f"{self.unknowns[player]}{k + 1}" for k in range(count)]


def linear(terms: Iterable[tuple[Fraction | int, str]], write: Write = numeral) -> str:
    """Write a sum of coefficients times their variables, in which a constant's variable is empty."""
    text = ""
    for coefficient, variable in terms:
        if coefficient:
            size = write(abs(Fraction(coefficient)))
            text += f" {'-' if coefficient < 0 else '+'} {_factor(size) if variable else size}{variable}"
    return f"-{text[3:]}" if text.startswith(" -") else text[3:] or "0"


def _factor(number: str) -> str:
    if number == "1":
        return ""
    return f"({number})" if "/" in number or "e" in number else number


def blend(first: Fraction, second: Fraction, letter: str, write: Write) -> str:
    """Write the payoff when `first` has the probability `letter`, and `second` the rest."""
    rest = f"1 - {letter}"
    return rest if (first, second) == (0, 1) else linear([(first, letter), (second, f"({rest})")], write)
