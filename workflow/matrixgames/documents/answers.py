"""The blocks and phrases of which answers are made, beside those of any document."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from matrixgames.core import exact
from matrixgames.documents.blocks import Paragraph, Table
from matrixgames.documents.lines import Line, Part, joined, line, math, printable

MOST_ENTRIES = 60  # of a listing that could fill the screen
Entry = TypeVar("Entry")
Number = Fraction | float


@dataclass(frozen=True)
class Listing(Table):
    """A table of names and what is said of each. A terminal shows it as an indented list under its title."""

    omitted: int = 0
    noun: str = "row"  # what one entry is


@dataclass(frozen=True)
class Hint(Paragraph):
    """A paragraph about the command line, which only a terminal shows."""


def listing(
    title: Part,
    entries: Sequence[Entry],
    cells: Callable[[Entry], tuple[Part, Part]],
    noun: str = "information set",
    most: int | None = MOST_ENTRIES,
) -> Listing:
    """List the first entries. `cells` gives an entry's name and text, and is called for those alone."""
    rows = tuple((_whole(name), _whole(text)) for name, text in map(cells, entries[:most]))
    return Listing((line(title), ()), rows, "ll", omitted=len(entries) - len(rows), noun=noun)


def caption(*parts: Part) -> Listing:
    """Make a short line that stands among listings, as one without entries."""
    return Listing((line(*parts), ()), (), "ll")


def sentence(text: str) -> Paragraph:
    """Make a paragraph of finished text, however long it is."""
    return Paragraph(_whole(text))


def hint(text: str) -> Hint:
    return Hint(_whole(text))


def _whole(part: Part) -> Line:
    return (printable(part),) if isinstance(part, str) else line(part)


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def amount(value: Number) -> Line:
    """Write a number exactly, with its decimal beside it: `1/7 (0.142857)`, or `3`."""
    if isinstance(value, float):
        return line(value)
    text = exact.shortened(value)
    is_whole = text == exact.to_text(value)
    if is_whole and value.denominator == 1:
        return line(math(text))
    return line(math(text) if is_whole else text, " (", decimal(value), ")")


def decimal(value: Number) -> Line:
    return line(value if isinstance(value, float) else math(exact.to_decimal(value)))


def probability(value: Number) -> Line:
    """Write a probability like an amount, or as a decimal alone if its fraction is long."""
    is_long = isinstance(value, Fraction) and value.denominator >= 10**12
    return line("about ", decimal(value)) if is_long else amount(value)


def briefly(value: Number) -> Line:
    """Write a probability, with no decimal if its fraction is short."""
    is_short = isinstance(value, Fraction) and value.denominator < 1000
    return line(value) if is_short else probability(value)


def mixture(mix: Mapping[str, Number], write: Callable[[Number], Line] = briefly) -> Line:
    """Name the actions that are played, each with its probability unless that is 1."""
    return joined(action if p == 1 else line(action, " ", write(p)) for action, p in mix.items() if p)


def per_player(players: Iterable[str], amounts: Iterable[Number], sign: int = 1) -> Line:
    return joined(line(player, " ", amount(sign * own)) for player, own in zip(players, amounts))
