"""Blocks as plain text: a whole document, or the answer to a command."""

from collections.abc import Iterable, Iterator, Sequence

from matrixgames.documents.blocks import (
    Block,
    Document,
    Equations,
    Figure,
    Heading,
    Listing,
    Paragraph,
    Section,
    Table,
    TableRow,
    count,
    wrapped_row,
)
from matrixgames.documents.lines import Line, Marked, Math, columns, plain, wrapped

WIDTH = 88
_BLANK = Math(" ", "")  # a space that wrapping keeps


def write_document(document: Document) -> str:
    """Write a document with underlined headings, wrapped to a fixed width."""
    parts = [_underlined(document.title, "="), *filter(None, map(_block, document.blocks))]
    return "\n\n".join(parts) + "\n"


def _block(block: Block) -> str:
    match block:
        case Section():
            return _underlined(block.text, "=")
        case Heading():
            return _underlined(block.text, "-")
        case Paragraph():
            return "\n".join(map(plain, wrapped(block.text, WIDTH)))
        case Table():
            return "\n".join(filter(None, [_table(block), plain(block.note)]))
        case Equations():
            widths = _widths(block.rows)
            return "\n".join(_row(row, widths, "lrll", ("  ", "  ", " ", "    ")) for row in block.rows)
        case Figure():
            return "\n".join(f"  {plain(row)}" for row in block.outline)


def _underlined(text: Line, mark: str) -> str:
    return f"{plain(text)}\n{mark * min(columns(text), WIDTH)}"


def _table(table: Table) -> str:
    marked = _with_room_for_marks(table.rows + table.footer, table.align)
    header = wrapped_row(table.header, is_header=True)
    body, footer = (
        [short for row in rows for short in wrapped_row(row)]
        for rows in (marked[: len(table.rows)], marked[len(table.rows) :])
    )
    widths = _widths([*header, *body, *footer])
    rule = "\n  " + "  ".join("-" * width for width in widths) + "\n"
    return rule.join(
        "\n".join(_row(row, widths, table.align, ["  "] * len(widths)) for row in rows)
        for rows in (header, body, footer)
        if rows
    )


def _with_room_for_marks(rows: Sequence[TableRow], align: str) -> list[TableRow]:
    """Pad the numbers that have no star, so that the digits of a column stay under one another."""
    starred = [
        side == "r" and any(cell and isinstance(cell[-1], Marked) for cell in column)
        for side, column in zip(align, zip(*rows))
    ]
    return [
        tuple(
            (*cell, _BLANK) if star and cell and not isinstance(cell[-1], Marked) else cell
            for cell, star in zip(row, starred)
        )
        for row in rows
    ]


def _widths(rows: Sequence[TableRow]) -> list[int]:
    return [max(map(columns, column)) for column in zip(*rows)]


def _row(row: TableRow, widths: Sequence[int], align: str, gaps: Sequence[str]) -> str:
    text = ""
    for cell, width, side, gap in zip(row, widths, align, gaps):
        room = width - columns(cell)
        before = {"l": 0, "c": room // 2, "r": room}[side]
        text += gap + " " * before + plain(cell) + " " * (room - before)
    return text.rstrip()


def write(blocks: Iterable[Block]) -> str:
    """Write an answer at the prompt. It is set closer than a document, and the terminal wraps its lines."""
    lines: list[str] = []
    previous: Block | None = None
    for block in blocks:
        if isinstance(block, Figure) and not block.outline:
            continue
        if previous and _needs_gap(previous, block):
            lines.append("")
        lines += _lines(block)
        previous = block
    return "\n".join(lines)


def _needs_gap(previous: Block, block: Block) -> bool:
    """Paragraphs follow one another without an empty line, and so do listings."""
    if isinstance(previous, Heading):
        return False
    return not any(isinstance(previous, kind) and isinstance(block, kind) for kind in (Paragraph, Listing))


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Heading() | Paragraph():
            yield plain(block.text)
        case Listing():
            yield plain(block.header[0])
            width = max((columns(name) for name, _ in block.rows), default=0)
            for name, said in block.rows:
                yield f"  {plain(name)}{' ' * (width - columns(name))}  {plain(said)}".rstrip()
            if block.omitted:
                yield f"  ... and {count(block.omitted, f'more {block.noun}')}; --json lists them all"
        case _:
            yield _block(block)
