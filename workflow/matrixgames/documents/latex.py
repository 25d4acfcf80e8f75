"""Blocks as LaTeX: a whole file, a fragment of another's document, or a snippet that defines nothing."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from matrixgames.documents import latex_tables
from matrixgames.documents.blocks import (
    CELL_WIDTH,
    Block,
    Cases,
    Document,
    Equations,
    Figure,
    Heading,
    Paragraph,
    Section,
    Table,
    TableRow,
)
from matrixgames.documents.latex_text import Lettering
from matrixgames.documents.lines import tex_of, wrapped
from matrixgames.documents.pictures import tikz

PICTURE_ROOM = 460, 610  # points
_PACKAGES = r"\usepackage{amsmath,amssymb,booktabs,graphicx,tikz}"
_PREAMBLE = rf"""\documentclass[10pt,a4paper]{{article}}
\usepackage[hmargin=2.3cm,vmargin=2cm]{{geometry}}
{_PACKAGES}
\usepackage{{parskip}}
\sloppy\raggedbottom
\widowpenalty=10000 \clubpenalty=10000"""
_FITTED = r"""% A centred block that stays with the words before it, and shrinks if it is wider than the page.
\def\fitted#1{\par\nopagebreak\medskip
  \centerline{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}\medskip}"""


def write(document: Document) -> str:
    """Write a file that pdfLaTeX compiles alone, with its pictures in TikZ."""
    lettering = Lettering()
    title = rf"{{\LARGE\bfseries\raggedright {lettering.line(document.title)}\par}}"
    body = "\n\n".join([title, *_body(document.blocks, lettering)])
    return "\n".join(
        [_PREAMBLE, r"\begin{document}", *_definitions(lettering), "", body, r"\end{document}", ""]
    )


def fragment(blocks: Iterable[Block]) -> str:
    r"""Write what `\input` takes. Its first line names the packages, and its definitions end with it."""
    lettering = Lettering()
    body = "\n\n".join(_body(blocks, lettering))
    lines = [
        f"% Needs {_PACKAGES}.",
        r"\begingroup",
        *_definitions(lettering),
        "",
        body,
        "",
        r"\endgroup",
        "",
    ]
    return "\n".join(lines)


def snippet(blocks: Iterable[Heading | Paragraph | Cases | Table]) -> str:
    """Write what can be pasted into a paper. Mathematics needs amsmath alone, and a table booktabs alone."""
    lettering, parts = Lettering(draws=False), []
    for is_prose, run in groupby(blocks, lambda block: isinstance(block, Heading | Paragraph)):
        texts = [_bare_block(block, lettering) for block in run]
        # Ragged lines leave room for long formulas.
        parts += [r"\begin{flushleft}", "\\\\[2pt]\n".join(texts), r"\end{flushleft}"] if is_prose else texts
    return "\n".join([*parts, ""])


def _definitions(lettering: Lettering) -> list[str]:
    return [_FITTED, *tikz.colours(), *lettering.definitions()]


def _body(blocks: Iterable[Block], lettering: Lettering) -> Iterator[str]:
    """Write the blocks. A section that does not fit in the rest of a page starts a new one."""
    follows_title = True
    for block in blocks:
        if isinstance(block, Section) and not follows_title:
            yield r"\filbreak"
        yield _block(block, lettering)
        follows_title = isinstance(block, Section)


def _block(block: Block, lettering: Lettering) -> str:
    match block:
        case Section():
            return rf"\section*{{{lettering.line(block.text)}}}"
        case Heading():
            return rf"\subsection*{{{lettering.line(block.text)}}}"
        case Paragraph():
            return lettering.line(block.text)
        case Table():
            return "\n\\pagebreak[0]\n".join(map(_fitted, latex_tables.by_page(block, lettering)))
        case Cases():
            return _cases(block, lettering)
        case Equations():
            rows = [_equation(row, lettering) for row in block.rows]
            aligned = latex_tables.tabular(r"lr@{}l@{\qquad}l", rows)
            return _fitted(r"\renewcommand{\arraystretch}{1.3}" + aligned)
        case Figure():
            picture = _fitted(tikz.picture(block.draw(), lettering.line, PICTURE_ROOM).strip())
            caption = rf"\small {lettering.line(block.caption)}"
            start, end = r"\noindent\begin{minipage}{\linewidth}\centering", r"\end{minipage}\medskip"
            return "\n".join([start, picture, caption, end])


def _bare_block(block: Heading | Paragraph | Cases | Table, lettering: Lettering) -> str:
    match block:
        case Heading():
            return rf"\medskip\textbf{{{lettering.line(block.text)}}}"
        case Table():
            return "\n\n\\medskip\n".join(latex_tables.by_page_and_width(block, lettering))
    return _block(block, lettering)


def _fitted(content: str) -> str:
    return f"\\fitted{{%\n{content}}}"


def _equation(row: TableRow, lettering: Lettering) -> str:
    lead, left, right, note = row
    sides = [lettering.mathematics(tex_of(side)) for side in (left, right)]
    notes = r" \\ &&& ".join(map(lettering.line, wrapped(note, CELL_WIDTH)))
    return rf"{lettering.line(lead)} & ${sides[0]}{{}}$ & ${{}}{sides[1]}$ & {notes} \\"


def _cases(cases: Cases, lettering: Lettering) -> str:
    rows = " \\\\[2.5ex]\n".join(
        rf"  {lettering.mathematics(formula.tex)} & \text{{{lettering.line(condition)}}}"
        for formula, condition in cases.pieces
    )
    return f"\\[\n{lettering.mathematics(cases.left.tex)} = \\begin{{cases}}\n{rows}\n\\end{{cases}}\n\\]"
