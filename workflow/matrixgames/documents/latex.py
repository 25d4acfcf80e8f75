"""Blocks as LaTeX: a whole file, a fragment of another's document, or a snippet that defines nothing."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from matrixgames.core.printer import GREEK, LARGE_FRACTION
from matrixgames.documents import fonts, tikz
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
    wrapped_row,
)
from matrixgames.documents.lines import Line, Marked, Span, columns, merged, tex_of, wrapped

# Lines of text in LaTeX, in any script and for any engine.
#
# pdfLaTeX knows few letters beyond those of western Europe. A word with others is drawn from the outlines of
# a font that has them, so that the file compiles alone and needs no font.

_RIGHT_TO_LEFT, _FOREIGN = "[\u0590-\u06ff]+", "[^\0-\x7f\u2018-\u201f]"
_FOREIGN_WORDS = re.compile(
    f"({_RIGHT_TO_LEFT}(?: {_RIGHT_TO_LEFT})*|[A-Za-z]*{_FOREIGN}(?:{_FOREIGN}|[A-Za-z])*)"
)
_SYMBOLS = GREEK | {"≤": "le", "≥": "ge", "≠": "ne", "→": "to", "←": "gets", "∞": "infty"}
# pdfLaTeX has these.
_EVERYWHERE = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿćčěłńňőœřśšűźżž"
_EVERYWHERE += _EVERYWHERE.upper() + "ß€£°±§\u00d7\u2013\u2014\u2018\u2019\u201c\u201d"
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    # Brackets and stars would be read as an argument of the line break before them.
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", "\u2212": "$-$"}
    | {symbol: f"$\\{name}$" for symbol, name in _SYMBOLS.items()}
    | dict.fromkeys(map(chr, [*range(32), *range(127, 160)]), " ")
)


def escape(text: str) -> str:
    """Make the text safe for any engine, with no package."""
    text = re.sub(r"[^\0-\x7f]", _beyond_ascii, unicodedata.normalize("NFC", text).translate(_ESCAPES))
    return re.sub(r"(?<![^\s(,\[}])-(?=\d)", "$-$", text)


def _beyond_ascii(match: re.Match[str]) -> str:
    """XeLaTeX and LuaLaTeX get any character. pdfLaTeX, which would stop at most, gets a stand-in."""
    if match[0] in _EVERYWHERE:
        return match[0]
    plain = "".join(re.findall("[A-Za-z0-9]", unicodedata.normalize("NFKD", match[0]))) or "?"
    return rf"\ifdefined\Umathcode {match[0]}\else {plain}\fi{{}}"


@dataclass
class Lettering:
    """The writer of one document's lines, which keeps the words that it had to draw."""

    draws: bool = True  # which needs TikZ and `definitions`; otherwise pdfLaTeX gets stand-ins
    drawn: dict[str, int] = field(default_factory=dict)

    def line(self, spans: Line) -> str:
        text = "".join(map(self._span, merged(spans)))
        # A star at the end hangs out, so that the digits of a column stay in line.
        return re.sub(r"\^\*\$$", r"$\\rlap{$^*$}", text) if spans and isinstance(spans[-1], Marked) else text

    def mathematics(self, tex: str) -> str:
        """Deal with the names that the printer of formulas has left as text."""
        return re.sub(r"(?<=\\text{)\w+", lambda word: self._piece(word[0]), tex)

    def definitions(self) -> list[str]:
        """Define the drawn words. Two fragments of one document may each do so."""
        if not self.drawn:
            return []
        return [
            "% Words in letters that pdfLaTeX lacks, as outlines.",
            r"\def\word#1{\scalebox{\csname f@size\endcsname}{%",
            r"  \scalebox{0.1}{\usebox{\csname word#1\endcsname}}}}",
            r"\def\newword#1#2{\ifcsname word#1\endcsname\else",
            r"  \expandafter\newsavebox\csname word#1\endcsname\fi",
            # A little smaller than the type around it, whose letters are narrower.
            r"  \expandafter\sbox\csname word#1\endcsname{\tikz[baseline=0pt,x=8.5pt,y=8.5pt]{\fill#2;}}}",
            *(_definition(word, number) for word, number in self.drawn.items()),
        ]

    def _span(self, span: Span) -> str:
        if isinstance(span, str):
            return "".join(map(self._piece, _FOREIGN_WORDS.split(span) if self.draws else [span]))
        if isinstance(span, Marked):
            return rf"$\boldsymbol{{{span.number.tex}}}^*$"
        return f"${self.mathematics(span.tex)}$"

    def _piece(self, text: str) -> str:
        escaped = escape(text)
        if self.draws and r"\ifdefined" in escaped and not fonts.missing(text, announce=True):
            return rf"\word{{{self.drawn.setdefault(text, len(self.drawn) + 1)}}}"
        # TeX's text fonts would join dashes and quotes, and curl a straight quotation mark.
        escaped = re.sub(r"([-'`])(?=\1)|[!?](?=`)", r"\g<0>{\\kern0pt}", escaped)
        return escaped.replace('"', r'\texttt{"}')


def _definition(word: str, number: int) -> str:
    steps = []
    for kind, points in fonts.outline(word):
        coordinates = [f"({x:.3f},{y:.3f})" for x, y in points]
        if kind == "curve":
            steps.append("..controls{}and{}..{}".format(*coordinates))
        else:
            steps.append({"move": "{}", "line": "--{}", "close": "--cycle"}[kind].format(*coordinates))
    lines = ("".join(steps[start : start + 4]) for start in range(0, len(steps), 4))
    return rf"\newword{{{number}}}{{(0,0)" + "\n".join(lines) + "}"


# A table as LaTeX's tabulars, each of which fits on a page.

PAGE_LINES = 40
HEADER_WIDTH = 72  # columns, past which the headings are wrapped
LINE_WIDTH = 90  # columns, with the gaps between cells
PARAGRAPH_WIDTH = 40  # columns, past which LaTeX is left to break a cell's lines


def by_page(table: Table, lettering: Lettering) -> Iterator[str]:
    """Wrap long cells, and keep all columns together. The caller shrinks a tabular that is too wide."""
    is_wide = sum(map(columns, table.header)) > HEADER_WIDTH
    heading_width = max(12, HEADER_WIDTH // len(table.header)) if is_wide else CELL_WIDTH
    header = _lines(wrapped_row(table.header, heading_width, is_header=True), lettering)
    for page in _pages(table, map(_height, table.rows)):
        parts = (_spaced_lines(rows, lettering) for rows in (page.rows, page.footer) if rows)
        yield _ruled(table.align, [header, *parts], lettering.line(table.note))


def by_page_and_width(table: Table, lettering: Lettering) -> Iterator[str]:
    """Split a wide table into groups of columns, each with those that name a row. Cells stay whole."""
    widths = [max(map(columns, column)) for column in zip(table.header, *table.rows, *table.footer)]
    groups = _column_groups(widths, _naming_columns(table, widths))
    for group in groups:
        align = "".join(
            r"p{0.45\linewidth}" if widths[j] > PARAGRAPH_WIDTH else table.align[j] for j in group
        )
        height = 1 + max(widths[j] for j in group) // (2 * PARAGRAPH_WIDTH)
        for page in _pages(table, [height] * len(table.rows)):
            rows = (tuple(row[j] for j in group) for row in (page.header, *page.rows, *page.footer))
            header, *body = _lines(rows, lettering)
            yield _ruled(align, [[header], body], lettering.line(table.note))


def tabular(align: str, lines: Iterable[str]) -> str:
    return "\n".join([rf"\begin{{tabular}}{{{align}}}", *lines, r"\end{tabular}"])


def _ruled(align: str, parts: Sequence[Sequence[str]], note: str) -> str:
    header, *others = parts
    body = (line for part in others for line in (r"\midrule", *part))
    under = [rf"\multicolumn{{1}}{{l}}{{\rlap{{\footnotesize {note}}}}}"] if note else []
    return tabular(align, [r"\toprule", *header, *body, r"\bottomrule", *under])


def _lines(rows: Iterable[TableRow], lettering: Lettering) -> list[str]:
    return [" & ".join(map(lettering.line, row)) + r" \\" for row in rows]


def _spaced_lines(rows: Sequence[TableRow], lettering: Lettering) -> list[str]:
    """Put space between the rows if any is taller than a line."""
    is_spaced, lines = any(_height(row) > 1 for row in rows), list[str]()
    for row in rows:
        continues_row_above = not any(row[:2])
        if lines and is_spaced and not continues_row_above:
            lines.append(r"\addlinespace")
        lines += _lines(wrapped_row(row), lettering)
    return lines


def _height(row: TableRow) -> int:
    """Count a row's lines. A stacked fraction takes two."""
    has_fraction = any(LARGE_FRACTION in tex_of(cell) for cell in row)
    return len(wrapped_row(row)) + (1 if has_fraction else 0)


def _pages(table: Table, heights: Iterable[int]) -> Iterator[Table]:
    """Cut the table into pages, given each row's height in lines. The footer is on the last."""
    start = used = 0
    for end, height in enumerate(heights):
        if used and used + height > PAGE_LINES:
            yield replace(table, rows=table.rows[start:end], footer=())
            start, used = end, 0
        used += height
    yield replace(table, rows=table.rows[start:])


def _naming_columns(table: Table, widths: Sequence[int]) -> int:
    """Count the first columns that tell the rows apart, as far as they fit in half a line."""
    count = 1
    while count < len(widths) and sum(widths[: count + 1]) + 2 * count < LINE_WIDTH / 2:
        if len({row[:count] for row in table.rows}) == len(table.rows):
            break
        count += 1
    return count


def _column_groups(widths: Sequence[int], repeated: int) -> Iterator[list[int]]:
    group = list(range(repeated))
    for j in range(repeated, len(widths)):
        room = sum(min(widths[k], PARAGRAPH_WIDTH) + 2 for k in (*group, j))
        if len(group) > repeated and room > LINE_WIDTH:
            yield group
            group = list(range(repeated))
        group.append(j)
    yield group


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
            return "\n\\pagebreak[0]\n".join(map(_fitted, by_page(block, lettering)))
        case Cases():
            return _cases(block, lettering)
        case Equations():
            rows = [_equation(row, lettering) for row in block.rows]
            aligned = tabular(r"lr@{}l@{\qquad}l", rows)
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
            return "\n\n\\medskip\n".join(by_page_and_width(block, lettering))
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
