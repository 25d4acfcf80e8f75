"""The blocks of which documents and answers are made: headings, paragraphs, tables, equations and figures.

A block knows no format. `terminal`, `markdown`, `html` and `latex` each write all of them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import TypeVar

from matrixgames.core import exact
from matrixgames.documents.lines import (
    Line,
    Math,
    Part,
    displayed,
    joined,
    line,
    math,
    printable,
    say,
    typeset,
    wrapped,
)
from matrixgames.documents.scene import Scene

CELL_WIDTH = 36  # columns, past which a cell is wrapped
TableRow = tuple[Line, ...]


@dataclass(frozen=True)
class Heading:
    """The heading of a part of a document."""

    text: Line


@dataclass(frozen=True)
class Section(Heading):
    """A heading that stands above others, as that of an exercise does above its steps."""


@dataclass(frozen=True)
class Paragraph:
    """Running text."""

    text: Line


@dataclass(frozen=True)
class Table:
    """Rows of cells under a header, and any totals in a footer."""

    header: TableRow
    rows: tuple[TableRow, ...]
    align: str  # "l", "c" or "r" for each column
    footer: tuple[TableRow, ...] = ()
    note: Line = field(default=(), kw_only=True)  # stands under it
    # Headings over several columns, in LaTeX and the report: each with its number of columns, from the left.
    spans: tuple[tuple[Line, int], ...] = field(default=(), kw_only=True)


@dataclass(frozen=True)
class Equations:
    """Aligned equations. A row has leading words, a left side, a relation with its right side, and a note."""

    rows: tuple[TableRow, ...]


@dataclass(frozen=True)
class Cases(Equations):
    """A function in pieces. LaTeX writes it with one brace, and the others as an equation for each piece."""

    left: Math
    pieces: tuple[tuple[Math, Line], ...]  # each formula, and where it holds


@dataclass(frozen=True)
class Figure:
    """A picture with its caption. It is drawn only if the format can show it."""

    draw: Callable[..., Scene]  # takes `mathematics`; it is not called for text, which shows `outline`
    caption: Line
    outline: tuple[Line, ...] = ()


Block = Heading | Paragraph | Table | Equations | Figure


@dataclass(frozen=True)
class Document:
    """A title and its blocks."""

    title: Line
    blocks: tuple[Block, ...]


def heading(template: str, /, *parts: Part, **named: Part) -> Heading:
    """Make a heading from a template, as `lines.say` fills it."""
    return Heading(say(template, *parts, **named))


def paragraph(template: str, /, *parts: Part, **named: Part) -> Paragraph:
    """Make a paragraph from a template, as `lines.say` fills it."""
    return Paragraph(say(template, *parts, **named))


def table(
    header: Sequence[Part],
    rows: Iterable[Sequence[Part]],
    align: str = "lr",
    footer: Iterable[Sequence[Part]] = (),
) -> Table:
    """Make a table. The last letter of `align` holds for the remaining columns."""
    body, foot = (tuple(tuple(map(line, row)) for row in part) for part in (rows, footer))
    return Table(tuple(map(line, header)), body, align.ljust(len(header), align[-1])[: len(header)], foot)


def text_table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str, note: str = "") -> Table:
    """Make a table of finished texts, none of which is cut short."""
    top, *body = (tuple((" ".join(cell.split()),) for cell in row) for row in (header, *rows))
    return Table(top, tuple(body), align, note=line(note))


def cases(left: Math, pieces: Sequence[tuple[Math, Line]]) -> Cases:
    """Make a function in cases, from each formula and the words for where it holds."""
    equals = Math("= ", "=")
    return Cases(
        tuple(((), (left,), (equals, formula), where) for formula, where in pieces), left, tuple(pieces)
    )


def wrapped_row(row: TableRow, width: int = CELL_WIDTH, is_header: bool = False) -> list[TableRow]:
    """Split a row into rows of one line. A header's cells end on the last, and others start on the first."""
    cells = [wrapped(cell, width) for cell in row]
    height = max(map(len, cells))
    gaps: list[list[Line]] = [[()] * (height - len(cell)) for cell in cells]
    return list(zip(*(gap + cell if is_header else cell + gap for gap, cell in zip(gaps, cells))))


def equation(left: str, right: str = "", note: Part = "", lead: str = "") -> TableRow:
    """Make a row of `Equations`. Both sides are in the notation of `lines.math`."""
    return line(lead), line(left and displayed(left)), line(right and displayed(right)), line(note)


def with_mathematics(document: Document) -> Document:
    """Return the document with `$s_1$` in any label typeset as mathematics."""
    return Document(typeset(document.title), tuple(map(_typeset_block, document.blocks)))


def _typeset_block(block: Block) -> Block:
    def rows(given: Sequence[TableRow]) -> tuple[TableRow, ...]:
        return tuple(tuple(map(typeset, row)) for row in given)

    match block:
        case Heading() | Paragraph():
            return replace(block, text=typeset(block.text))
        case Table():
            header = tuple(map(typeset, block.header))
            return replace(block, header=header, rows=rows(block.rows), footer=rows(block.footer))
        case Equations():
            return replace(block, rows=rows(block.rows))
        case Figure():
            draw = partial(block.draw, mathematics=True)
            return Figure(draw, typeset(block.caption), tuple(map(typeset, block.outline)))


# The blocks and phrases of which answers are made, beside those of any document.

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
    """Make a `Hint` of finished text."""
    return Hint(_whole(text))


def _whole(part: Part) -> Line:
    return (printable(part),) if isinstance(part, str) else line(part)


def count(number: int, singular: str, plural: str = "") -> str:
    """Count something in words: `1 row`, `2,000 rows`."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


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
    """Write a number to six significant digits."""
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
    """Name each player with an amount."""
    return joined(line(player, " ", amount(sign * value)) for player, value in zip(players, amounts))
