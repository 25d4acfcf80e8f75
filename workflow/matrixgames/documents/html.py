"""A document as one HTML page that needs no other file and no script, or as a part of a notebook."""

import base64
from collections.abc import Iterable
from html import escape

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
from matrixgames.documents.lines import Line, Marked, Span, plain

_PAGE_STYLE = """
body { font: 17px/1.5 Georgia, serif; max-width: 46rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.6rem } h2 { font-size: 1.2rem; margin-top: 2rem; break-after: avoid }
.matrixgames table, .matrixgames figure { margin: 0.3em auto; break-inside: avoid }
figure { text-align: center } figcaption { font-size: 0.9em }
"""
_STYLE = """
.matrixgames > div { overflow-x: auto; margin: 0.6em 0 }
.matrixgames table { border-collapse: collapse; font-variant-numeric: lining-nums tabular-nums }
.matrixgames th, .matrixgames td { padding: 0.15em 0.6em }
.matrixgames thead, .matrixgames tfoot { border-block: 1px solid }
.matrixgames tbody { border-bottom: 1px solid }
.matrixgames .equations tbody { border: none } .matrixgames .equations td { padding: 0.25em 0.15em }
.matrixgames .equations td:first-child, .matrixgames .equations td:last-child { padding: 0 1em }
.matrixgames .l { text-align: left } .matrixgames .c { text-align: center }
.matrixgames .r { text-align: right } .matrixgames img { max-width: 100% }
"""


def write(document: Document) -> str:
    """Write a whole page."""
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(plain(document.title))}</title>\n<style>{_PAGE_STYLE}</style>\n"
        f"<h1>{_line(document.title)}</h1>\n{fragment(document.blocks)}\n</html>\n"
    )


def fragment(blocks: Iterable[Block]) -> str:
    """Write blocks with their own style, for a notebook or a larger page."""
    body = "\n".join(map(_block, blocks))
    # The further classes keep a notebook's MathJax from reading dollar signs in labels.
    return f'<div class="matrixgames tex2jax_ignore mathjax_ignore">\n<style>{_STYLE}</style>\n{body}\n</div>'


def table(block: Table) -> str:
    """Write the table alone, without its note. A cell's class is its alignment."""
    header = _rows("thead", [block.header], block.align, "th")
    if spans := "".join(f'<th class="c" colspan="{count}">{_line(text)}</th>' for text, count in block.spans):
        header = header.replace("<tr>", f"<tr>{spans}</tr>\n<tr>", 1)
    body = _rows("tbody", block.rows, block.align) + _rows("tfoot", block.footer, block.align)
    return f"<table>\n{header}{body}</table>"


def _block(block: Block) -> str:
    match block:
        case Section():
            return f"<h1>{_line(block.text)}</h1>"
        case Heading():
            return f"<h2>{_line(block.text)}</h2>"
        case Paragraph():
            return f"<p>{_line(block.text)}</p>"
        case Table():
            note = f"<p>{_line(block.note)}</p>" if block.note else ""
            return f"<div>{table(block)}{note}</div>"
        case Equations():
            return f'<div><table class="equations">\n{_rows("tbody", block.rows, "lrll")}</table></div>'
        case Figure():
            return _figure(block)


def _rows(group: str, rows: Iterable[TableRow], align: str, tag: str = "td") -> str:
    cells = (
        "".join(f'<{tag} class="{side}">{_line(cell)}</{tag}>' for cell, side in zip(row, align))
        for row in rows
    )
    text = "".join(f"<tr>{row}</tr>\n" for row in cells)
    return text and f"<{group}>\n{text}</{group}>\n"


def _figure(figure: Figure) -> str:
    from matrixgames.documents import images

    return picture(images.image(figure.draw(), ".svg"), figure.caption)


def picture(svg: bytes, caption: Line) -> str:
    """Embed an SVG picture with its caption."""
    data = base64.b64encode(svg).decode()
    image = f'<img src="data:image/svg+xml;base64,{data}" alt="{escape(plain(caption))}">'
    return f"<figure>{image}<figcaption>{_line(caption)}</figcaption></figure>"


def _line(spans: Line) -> str:
    return "".join(map(_span, spans))


def _span(span: Span) -> str:
    if isinstance(span, str):
        return escape(span)
    if isinstance(span, Marked):
        return f"<b>{_span(span.number)}*</b>"
    if span.is_number:
        return span.text.replace("-", "\N{MINUS SIGN}")
    return _mathml(span.tex)


def _mathml(tex: str) -> str:
    from latex2mathml.converter import convert  # it reads a large table of symbols

    mathml = convert(tex).replace(' xmlns="http://www.w3.org/1998/Math/MathML"', "")  # HTML needs none
    return mathml.replace("<mo>&#x0002F;", '<mo lspace="0" rspace="0">&#x0002F;')
