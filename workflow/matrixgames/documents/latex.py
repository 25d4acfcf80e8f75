"""A document as one LaTeX file, with its pictures in TikZ."""

from collections.abc import Sequence

from matrixgames.documents.blocks import (
    CELL_WIDTH,
    Block,
    Document,
    Equations,
    Figure,
    Heading,
    Paragraph,
    Table,
    TableRow,
    wrapped_row,
)
from matrixgames.documents.latex_text import Lettering
from matrixgames.documents.lines import columns, tex_of, wrapped
from matrixgames.documents.pictures import tikz
from matrixgames.documents.printer import LARGE_FRACTION

LINES_PER_TABLE = 36  # a longer one is cut into several, which pages can break between
LINE_WIDTH = 72  # columns
PICTURE_ROOM = 460, 610  # points
_PREAMBLE = r"""\documentclass[10pt,a4paper]{article}
\usepackage[hmargin=2.3cm,vmargin=2cm]{geometry}
\usepackage{amsmath,amssymb,booktabs,graphicx,parskip,tikz}
\setcounter{secnumdepth}{0}
\sloppy\raggedbottom
\widowpenalty=10000 \clubpenalty=10000
% A centred block that stays with the words before it, and shrinks if it is wider than the page.
\newsavebox{\content}
\newenvironment{fitted}{\par\nopagebreak\begin{lrbox}{\content}}{\end{lrbox}\nopagebreak\medskip
  \centerline{\ifdim\wd\content>\linewidth\resizebox{\linewidth}{!}{\usebox{\content}}%
  \else\usebox{\content}\fi}\medskip}"""


def write(document: Document) -> str:
    lettering = Lettering()
    title = rf"{{\LARGE\bfseries\raggedright {lettering.line(document.title)}\par}}"
    body = "\n\n".join([title, *(_block(block, lettering) for block in document.blocks)])
    preamble = [_PREAMBLE, *tikz.colours(), *lettering.definitions()]
    return "\n".join([*preamble, r"\begin{document}", body, r"\end{document}", ""])


def _block(block: Block, lettering: Lettering) -> str:
    match block:
        case Heading():
            return rf"\subsection*{{{lettering.line(block.text)}}}"
        case Paragraph():
            return lettering.line(block.text)
        case Table():
            return "\n\\pagebreak[0]\n".join(_table(part, lettering) for part in _pages(block))
        case Equations():
            rows = [_equation(row, lettering) for row in block.rows]
            return _fitted(r"\renewcommand{\arraystretch}{1.3}", *_tabular(r"lr@{}l@{\qquad}l", rows))
        case Figure():
            picture = tikz.picture(block.draw(), lettering.line, PICTURE_ROOM)
            caption = rf"\par\medskip\small {lettering.line(block.caption)}"
            return "\n".join(
                [
                    r"\medskip\begin{minipage}{\linewidth}\centering",
                    picture,
                    caption,
                    r"\end{minipage}\medskip",
                ]
            )


def _height(row: TableRow) -> int:
    """In lines. A stacked fraction takes two."""
    return len(wrapped_row(row)) + any(LARGE_FRACTION in tex_of(cell) for cell in row)


def _pages(table: Table) -> list[Table]:
    pages: list[list[TableRow]] = [[]]
    used = 0
    for row in table.rows:
        height = _height(row)
        if pages[-1] and used + height > LINES_PER_TABLE:
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += height
    return [
        Table(table.header, tuple(rows), table.align, table.footer if rows is pages[-1] else ())
        for rows in pages
    ]


def _table(table: Table, lettering: Lettering) -> str:
    is_wide = sum(map(columns, table.header)) > LINE_WIDTH
    heading_width = max(12, LINE_WIDTH // len(table.header)) if is_wide else CELL_WIDTH
    lines = [r"\toprule", *_lines(wrapped_row(table.header, heading_width, is_header=True), lettering)]
    is_spaced = any(_height(row) > 1 for row in table.rows)
    for rows in filter(None, (table.rows, table.footer)):
        lines.append(r"\midrule")
        for position, row in enumerate(rows):
            if position and is_spaced and any(row[:2]):  # a row that begins blank goes on from the one before
                lines.append(r"\addlinespace")
            lines += _lines(wrapped_row(row), lettering)
    return _fitted(*_tabular(table.align, [*lines, r"\bottomrule"]))


def _lines(rows: Sequence[TableRow], lettering: Lettering) -> list[str]:
    return [" & ".join(map(lettering.line, row)) + r" \\" for row in rows]


def _equation(row: TableRow, lettering: Lettering) -> str:
    lead, left, right, note = row
    sides = [lettering.mathematics(tex_of(side)) for side in (left, right)]
    notes = r" \\ &&& ".join(map(lettering.line, wrapped(note, CELL_WIDTH)))
    return rf"{lettering.line(lead)} & ${sides[0]}{{}}$ & ${{}}{sides[1]}$ & {notes} \\"


def _tabular(align: str, lines: Sequence[str]) -> list[str]:
    return [rf"\begin{{tabular}}{{{align}}}", *lines, r"\end{tabular}"]


def _fitted(*lines: str) -> str:
    return "\n".join([r"\begin{fitted}", *lines, r"\end{fitted}"])
