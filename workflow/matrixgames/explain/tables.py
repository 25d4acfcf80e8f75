"""The tables and turns of phrase that several steps share."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from operator import mul

from matrixgames.documents.blocks import Table, table
from matrixgames.documents.lines import Line, Marked, Math, joined, line, math, numeral, numerals_for, say
from matrixgames.games.choices import Pair, Strategy, numbered
from matrixgames.games.matrices.matrix import MatrixGame

LONGEST_SIDE = 12  # of a table that is worked through
SIDES = ("row", "column")
Cells = Collection[tuple[int, int]]


def fits(shape: Sequence[int]) -> bool:
    return max(shape) <= LONGEST_SIDE


def with_names(game: MatrixGame) -> MatrixGame:
    """Strategies without labels are called R1, R2, C1, so that they cannot be taken for payoffs.

    A zero-sum game loses its B: the steps show one payoff or two as a game has none or one.
    """
    rows, columns = (
        tuple(letter + label for label in labels) if labels == numbered(len(labels)) else labels
        for letter, labels in zip("RC", (game.rows, game.columns))
    )
    return replace(game, B=None if game.total == 0 else game.B, row_labels=rows, column_labels=columns)


def names(game: MatrixGame, player: int) -> tuple[str, ...]:
    return game.columns if player else game.rows


def named(label: str) -> Line:
    """For a sentence: in quotation marks, unless it can only be read as a name."""
    if re.fullmatch(r"[A-Z]\w*|\$[^$]+\$", label):
        return line(label)
    return line("\N{LEFT DOUBLE QUOTATION MARK}", label, "\N{RIGHT DOUBLE QUOTATION MARK}")


def size(shape: Sequence[int]) -> Line:
    first, second = (
        f"{count:,}" if count < 10**12 else f"about 10^{int(count.bit_length() * 0.30103)}" for count in shape
    )
    return line(first, " ", Math("x", r"\times"), " ", second)


def shown_payoffs(game: MatrixGame, player: int) -> list[list[Fraction]]:
    """A row for each of the player's strategies. Without B they are the first player's payoffs."""
    payoffs = game.A if game.B is None else game.payoffs[player]
    return (payoffs.T if player else payoffs).tolist()


def expected(game: MatrixGame, player: int, other: Strategy) -> list[Fraction]:
    """Of `shown_payoffs`, against the other player's mixture."""
    return [sum(map(mul, row, other), Fraction()) for row in shown_payoffs(game, player)]


def support(strategy: Strategy) -> list[int]:
    return [index for index, p in enumerate(strategy) if p]


def payoff_numerals(game: MatrixGame) -> Callable[[Fraction], str]:
    return numerals_for(entry for payoffs in game.payoffs for row in payoffs.tolist() for entry in row)


def marked(number: str, is_marked: object) -> Math | Marked:
    return Marked(math(number)) if is_marked else math(number)


def corner(game: MatrixGame) -> Line:
    return joined(game.players, " \\ ")


def payoff_rows(game: MatrixGame, starred: Sequence[Cells] = ((), ())) -> list[list[Line]]:
    """`starred` has, for each player, the cells in which that player's payoff is singled out."""
    write, shown = payoff_numerals(game), game.payoffs[: 1 if game.B is None else 2]

    def cell(place: tuple[int, int]) -> Line:
        return joined(marked(write(payoffs[place]), place in own) for payoffs, own in zip(shown, starred))

    return [[line(name), *(cell((i, j)) for j in range(game.shape[1]))] for i, name in enumerate(game.rows)]


def payoff_table(game: MatrixGame, starred: Sequence[Cells] = ((), ())) -> Table:
    return table([corner(game), *game.columns], payoff_rows(game, starred), "lr" if game.B is None else "lc")


def mixture(labels: Iterable[str], probabilities: Iterable[Fraction]) -> Line:
    """For a table: the actions that are played, each with its probability unless that is 1."""
    return joined(
        label if p == 1 else line(label, " (", p, ")") for label, p in zip(labels, probabilities) if p
    )


def value_sentence(
    players: tuple[str, str], payoffs: Pair, write: Callable[[Fraction], str] = numeral
) -> Line:
    first, second = payoffs
    favour = (
        line("The game is fair") if first == second else line("The game favours ", players[first < second])
    )
    rest = say(", which leaves {} to {}", math(write(second)), players[1]) if first + second else ()
    return say("The value is $v = {}$ to {}{}. {}.", write(first), players[0], rest, favour)
