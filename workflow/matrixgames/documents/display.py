"""A thing that gives blocks and records shows in a notebook, and becomes a data frame."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING, Any

from matrixgames.core import exact
from matrixgames.documents import html
from matrixgames.documents.blocks import Block, Hint, Listing, Paragraph, Table, count, paragraph, table
from matrixgames.documents.lines import Part

if TYPE_CHECKING:
    import pandas

MOST_BLOCKS, MOST_ROWS = 80, 40  # on a page
Row = dict[str, Any]


class Displayable:
    """The base of every result that can be shown."""

    def blocks(self) -> Iterable[Block]:
        """Say what people are shown."""
        raise NotImplementedError

    def records(self) -> Iterable[Row]:
        """Give all of it as the rows of one table."""
        raise NotImplementedError

    def to_frame(self) -> "pandas.DataFrame":
        """Make a data frame, in which a number is a float, with its exact text in `NAME_exact`."""
        import pandas

        return pandas.DataFrame(map(_in_floats, self.records()))

    def _repr_html_(self) -> str:
        return html.fragment(for_a_page(self.blocks()))


def for_a_page(blocks: Iterable[Block]) -> Iterator[Block]:
    """Give the beginning of an answer as a notebook or a sheet shows it, and say what is left out."""
    remaining = (block for block in blocks if not isinstance(block, Hint))
    for block in islice(remaining, MOST_BLOCKS):
        yield from _shortened(block) if isinstance(block, Table) else [block]
    if next(remaining, None):
        yield paragraph("The rest is left out here.")


def _shortened(block: Table) -> Iterator[Block]:
    omitted, noun = (block.omitted, block.noun) if isinstance(block, Listing) else (0, "row")
    omitted += len(block.rows[MOST_ROWS:])
    if block.rows:
        yield Table(block.header, block.rows[:MOST_ROWS], block.align, block.footer)
    elif isinstance(block, Listing):
        yield Paragraph(block.header[0])
    if omitted:
        yield paragraph("The table leaves out {}.", count(omitted, f"more {noun}"))


def first_rows(
    header: Sequence[Part], rows: Sequence[Sequence[Part]], align: str, noun: str
) -> Iterator[Block]:
    """Give a table of the rows that fit a page, and say how many it leaves out."""
    if rows:
        shown = table(header, rows[:MOST_ROWS], align)
        yield from _shortened(Listing(shown.header, shown.rows, shown.align, (), len(rows[MOST_ROWS:]), noun))


def _in_floats(record: Row) -> Row:
    fractions = {key: value for key, value in record.items() if isinstance(value, Fraction)}
    floats = {key: exact.to_float(value) for key, value in fractions.items()}
    return record | floats | {f"{key}_exact": exact.to_text(value) for key, value in fractions.items()}
