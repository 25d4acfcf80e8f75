"""The letters, linear expressions and turns of phrase that all worked solutions share.

Expressions are written in the plain notation that `documents.lines.math` typesets.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from operator import mul

from matrixgames.documents.lines import Line, Math, joined, line, math, numeral, numerals_for, say
from matrixgames.games.choices import Pair, Strategy, numbered
from matrixgames.games.game import Game
from matrixgames.games.matrices.matrix import MatrixGame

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
        """Name the probabilities of a player's strategies, as x1, x2 and so on."""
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


LONGEST_SIDE = 12  # of a table that is worked through
SIDES = ("row", "column")


def fits(shape: Sequence[int]) -> bool:
    """Tell whether a table of this shape is small enough to be worked through."""
    return max(shape) <= LONGEST_SIDE


def with_names(game: MatrixGame, prefixes: str = "RC") -> MatrixGame:
    """Call strategies without labels R1, R2, C1, so that they cannot be taken for payoffs.

    A zero-sum game loses its B, so that the steps show one payoff in each cell.
    """
    rows, columns = (
        tuple(letter + label for label in labels) if labels == numbered(len(labels)) else labels
        for letter, labels in zip(prefixes, (game.rows, game.columns))
    )
    return replace(game, B=None if game.total == 0 else game.B, row_labels=rows, column_labels=columns)


def names(game: MatrixGame, player: int) -> tuple[str, ...]:
    """Return the labels of the player's strategies."""
    return game.columns if player else game.rows


def named(label: str) -> Line:
    """Put a label in quotation marks for a sentence, unless it can only be read as a name."""
    if re.fullmatch(r"[A-Z]\w*|\$[^$]+\$", label):
        return line(label)
    return line("\N{LEFT DOUBLE QUOTATION MARK}", label, "\N{RIGHT DOUBLE QUOTATION MARK}")


def size(shape: Sequence[int]) -> Line:
    """Write a table's shape, as 2 x 3."""
    first, second = (
        f"{count:,}" if count < 10**12 else f"about 10^{int(count.bit_length() * 0.30103)}" for count in shape
    )
    return line(first, " ", Math("x", r"\times"), " ", second)


def shown_payoffs(game: MatrixGame, player: int) -> list[list[Fraction]]:
    """Give a row for each of the player's strategies. Without B they are the first player's payoffs."""
    payoffs = game.A if game.B is None else game.payoffs[player]
    return (payoffs.T if player else payoffs).tolist()


def expected(game: MatrixGame, player: int, against: Strategy) -> list[Fraction]:
    """Compute what each row of `shown_payoffs` pays against the other player's mixture."""
    return [sum(map(mul, row, against), Fraction()) for row in shown_payoffs(game, player)]


def support(strategy: Sequence[Fraction]) -> list[int]:
    """List the strategies that are played."""
    return [index for index, p in enumerate(strategy) if p]


def payoff_numerals(game: MatrixGame) -> Write:
    """Choose how to write this game's payoffs: as decimals or as fractions."""
    return numerals_for(entry for payoffs in game.payoffs for row in payoffs.tolist() for entry in row)


def mixture(labels: Iterable[str], probabilities: Iterable[Fraction]) -> Line:
    """Name the actions that are played, each with its probability in brackets unless that is 1."""
    return joined(
        label if p == 1 else line(label, " (", p, ")") for label, p in zip(labels, probabilities) if p
    )


def value_sentence(game: Game, payoffs: Pair, letters: Letters, write: Write = numeral) -> Line:
    """Give the value of a constant-sum game, and say whom it favours if its payoffs set a baseline."""
    first, second = payoffs
    rest = say(", which leaves {} to {}", math(write(second)), game.players[1]) if first + second else ()
    value = say(
        "The value is ${v} = {value}$ to {player}{rest}.",
        v=letters.value,
        value=write(first),
        player=game.players[0],
        rest=rest,
    )
    return line(value, game.favour(first))
