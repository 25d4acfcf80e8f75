"""A document in GitHub's Markdown, with mathematics between dollar signs."""

import re
from collections.abc import Callable
from urllib.parse import quote

from matrixgames.documents.blocks import (
    Block,
    Document,
    Equations,
    Figure,
    Heading,
    Paragraph,
    Section,
    Table,
    TableRow,
)
from matrixgames.documents.lines import Line, Marked, Span, merged, tex_of

_RULES = {"l": ":--", "c": ":-:", "r": "--:"}


def write(document: Document, save: Callable[[Figure], str]) -> str:
    """Write the document. `save` stores a picture beside it, and returns the name of that file."""
    parts = [f"# {_line(document.title)}", *(_block(block, save) for block in document.blocks)]
    return "\n\n".join(parts) + "\n"


def table(block: Table) -> str:
    """Write a table, with its note under it."""
    rule = f"| {' | '.join(_RULES[side] for side in block.align)} |"
    note = ["", _as_paragraph(_line(block.note))] if block.note else []
    return "\n".join([_row(block.header), rule, *map(_row, block.rows + block.footer), *note])


def escape(text: str) -> str:
    """Keep the text from being read as emphasis, a tag, a link or mathematics."""
    text = re.sub(r"[\\`*_\[\]|$~#@]|:(?=\S)|(?<=www)\.", r"\\\g<0>", text)
    return re.sub(r"<(?![= ])", "&lt;", text.replace("&", "&amp;"))


def _block(block: Block, save: Callable[[Figure], str]) -> str:
    match block:
        case Section():
            return f"# {_line(block.text)}"
        case Heading():
            return f"## {_line(block.text)}"
        case Paragraph():
            return _as_paragraph(_line(block.text))
        case Table():
            return table(block)
        case Equations():
            return "\\\n".join(f"> {_equation(row)}" for row in block.rows)
        case Figure():
            return f"![]({quote(save(block))})\n\n{_as_paragraph(_line(block.caption))}"


def _as_paragraph(text: str) -> str:
    """Keep the start of a paragraph from making it a list, a rule or a quotation."""
    return re.sub(r"^(\d*)([-+.)](?=\s|-)|>)", r"\1\\\2", text.lstrip())


def _row(row: TableRow) -> str:
    return f"| {' | '.join(map(_line, row))} |"


def _equation(row: TableRow) -> str:
    lead, left, right, note = row
    return " ".join(filter(None, [_line(lead), f"${tex_of(left + right)}$", _line(note)]))


def _line(spans: Line) -> str:
    return "".join(map(_span, merged(spans)))


def _span(span: Span) -> str:
    if isinstance(span, str):
        return escape(span)
    if isinstance(span, Marked):
        return f"**{_span(span.number)}**\\*"
    return span.text if span.is_number else f"${span.tex}$"
