"""Blocks as LaTeX: a whole file, a fragment of another's document, or a snippet that defines nothing."""

import re
import string
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from itertools import accumulate, groupby, zip_longest
from typing import NamedTuple

from matrixgames.core.printer import GREEK, LARGE_FRACTION
from matrixgames.documents import fonts, scene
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
from matrixgames.documents.lines import (
    LONGEST_NUMBER,
    Line,
    Marked,
    Math,
    Span,
    columns,
    merged,
    plain,
    tex_of,
    wrapped,
)

# Lines of text, in any script and for any engine.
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
        if isinstance(span, Marked) and not self.draws:  # `\boldsymbol` would need amsmath
            return rf"${span.number.tex}^{{*}}$"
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


# Tables, as tabulars that each fit on a page.

PAGE_LINES = 38  # with the headings. A plain `article` has 45, which leaves room for a caption and a note.
LINE_POINTS = 340  # a plain `article` has 345
HEADER_WIDTH = 72  # columns, past which a sheet's headings are wrapped
# The greatest width in points of a character of each class, in Computer Modern at 10 pt. Others count as 10.
_POINTS = {
    **dict.fromkeys(string.ascii_uppercase + "+-<=>&#@w", 7.8),
    **dict.fromkeys(string.ascii_lowercase.replace("w", ""), 5.6),
    **dict.fromkeys(string.digits + "acegoz/*?", 5),
    **dict.fromkeys(" ()[]_rst", 4),
    **dict.fromkeys(".,:;'!fijl", 3.1),
    **{"m": 8.4, "%": 8.4, "M": 9.2, "W": 10.3},
}


class _Fit(NamedTuple):
    """One way to set a table more tightly."""

    size: str  # LaTeX's command
    scale: float  # the width of that type, as a share of the normal one's
    gap: float  # points on each side of a cell
    heading_width: int  # columns, past which a heading is wrapped
    cell_width: int

    def applied(self, widths: Iterable[float]) -> list[float]:
        """Turn the widths of columns in normal type into those in this type, with their gaps."""
        return [self.scale * width + 2 * self.gap for width in widths]


_FITS = (
    _Fit("", 1, 6, 99, 99),
    _Fit("", 1, 4, 99, 99),
    _Fit(r"\small", 0.93, 4, 99, 99),
    _Fit(r"\small", 0.93, 4, 14, 40),
    _Fit(r"\small", 0.93, 4, 8, 26),
    _Fit(r"\footnotesize", 0.86, 3, 8, 20),
    _Fit(r"\scriptsize", 0.8, 3, 8, 20),
    _Fit(r"\scriptsize", 0.8, 1.5, 8, 20),
)
_FIT_OF_PARTS = _FITS[-3]  # for a table that is too wide even so


def _sheet_tabulars(table: Table, lettering: Lettering) -> Iterator[str]:
    """Wrap long cells, and keep all columns together. The caller shrinks a tabular that is too wide."""
    is_wide = sum(map(columns, table.header)) > HEADER_WIDTH
    heading_width = max(12, HEADER_WIDTH // len(table.header)) if is_wide else CELL_WIDTH
    return _tabulars(table, lettering, heading_width, CELL_WIDTH)


def _article_table(table: Table, lettering: Lettering) -> str:
    """Fit the table to a plain `article`: by smaller type, by wrapping, and at last by splitting it."""
    widths = cache(partial(_column_widths, table))
    for fit in _FITS:
        if sum(fit.applied(widths(*fit[-2:]))) <= LINE_POINTS:
            parts = [table]
            break
    else:
        fit = _FIT_OF_PARTS
        parts = [_of_columns(table, group) for group in _column_groups(table, fit.applied(widths(*fit[-2:])))]
    tabulars = (page for part in parts for page in _tabulars(part, lettering, *fit[-2:]))
    text = "\n\n\\medskip\n".join(rf"\noindent{page}" for page in tabulars)
    if fit != _FITS[0]:
        text = f"{{{fit.size}\\setlength{{\\tabcolsep}}{{{fit.gap}pt}}%\n{text}}}"
    if not table.note:
        return text
    note = rf"\nopagebreak\smallskip{{\footnotesize\raggedright\samepage {lettering.line(table.note)}\par}}"
    return f"{text}\n\n{note}"


def tabular(align: str, lines: Iterable[str]) -> str:
    """Put the lines in a `tabular`, whose columns are aligned by these letters."""
    return "\n".join([rf"\begin{{tabular}}{{{align}}}", *lines, r"\end{tabular}"])


def _tabulars(table: Table, lettering: Lettering, heading_width: int, cell_width: int) -> Iterator[str]:
    """Cut the table into pages, each with the headings."""
    header = [*_spanning(table, lettering), *_lines(table.header, heading_width, lettering, is_header=True)]
    heights = [_height(row, cell_width) for row in table.rows + table.footer]
    is_spaced = max(heights, default=1) > 1
    page, used = [r"\midrule"], float(len(header))
    for number, (row, height) in enumerate(zip(table.rows + table.footer, heights)):
        if len(page) > 1 and used + height > PAGE_LINES:
            yield tabular(table.align, [r"\toprule", *header, *page, r"\bottomrule"])
            page, used = [r"\midrule"], len(header)
        continues_row_above = not any(row[:2])
        if len(page) > 1 and number == len(table.rows):
            page.append(r"\midrule")
        elif len(page) > 1 and is_spaced and not continues_row_above:
            page.append(r"\addlinespace")
        page += _lines(row, cell_width, lettering)
        used += height + is_spaced / 2
    yield tabular(table.align, [r"\toprule", *header, *page, r"\bottomrule"])


def _spanning(table: Table, lettering: Lettering) -> list[str]:
    """Write the headings that stand over several columns, and the rules under them."""
    if not table.spans:
        return []
    ends = accumulate(count for _, count in table.spans)
    cells = (rf"\multicolumn{{{count}}}{{c}}{{{lettering.line(text)}}}" for text, count in table.spans)
    rules = (
        rf"\cmidrule(lr){{{end - count + 1}-{end}}}" for (text, count), end in zip(table.spans, ends) if text
    )
    return [" & ".join(cells) + r" \\", "".join(rules)]


def _lines(row: TableRow, width: int, lettering: Lettering, is_header: bool = False) -> list[str]:
    """Write a row as one or more lines. A header's cells end on the last, and others start on the first."""
    cells = [_wrapped(cell, width) for cell in row]
    lines = zip_longest(*(cell[::-1] if is_header else cell for cell in cells), fillvalue=())
    return [" & ".join(map(lettering.line, line)) + r" \\" for line in lines][:: -1 if is_header else 1]


@lru_cache(maxsize=4096)
def _wrapped(cell: Line, width: int) -> list[Line]:
    """Wrap a cell between its words. Only a word that is longer than any number is broken."""
    if columns(cell) <= width:
        return [cell]
    longest = max((columns((word,)) for word in plain(cell).split()), default=0)
    return wrapped(cell, max(width, min(longest, LONGEST_NUMBER)))


def _height(row: TableRow, width: int) -> float:
    """Count a row's lines. A stacked fraction takes two."""
    has_fraction = any(LARGE_FRACTION in tex_of(cell) for cell in row)
    return max(len(_wrapped(cell, width)) for cell in row) + has_fraction


def _points(text: Line) -> float:
    """Estimate a line's width. In mathematics, a prime, `*`, `^` and the `=` of `<=` take no room."""
    spans = (
        re.sub(r"['*^]|(?<=[<>])=", "", span.text) if isinstance(span, Math) else plain((span,))
        for span in text
    )
    return sum(_POINTS.get(character, 10) for span in spans for character in span)


def _column_widths(table: Table, heading_width: int, cell_width: int) -> list[float]:
    """Estimate each column's width from above, in points of normal type."""
    widths = []
    for heading, *cells in zip(table.header, *table.rows, *table.footer):
        lines = [line for cell in set(cells) for line in _wrapped(cell, cell_width)]
        widths.append(max(map(_points, lines + _wrapped(heading, heading_width))))
    for (text, count), end in zip(table.spans, accumulate(count for _, count in table.spans)):
        widths[end - 1] += max(0, _points(text) - sum(widths[end - count : end]))
    return widths


def _column_groups(table: Table, widths: Sequence[float]) -> Iterator[list[int]]:
    """Split the columns into groups that fit a line. Each starts with those that tell the rows apart."""
    naming = 1
    while len({row[:naming] for row in table.rows}) < len(table.rows) and naming < len(widths):
        if sum(widths[: naming + 1]) > 2 / 3 * LINE_POINTS:
            break
        naming += 1
    group = list(range(naming))
    for column in range(naming, len(widths)):
        if len(group) > naming and sum(widths[k] for k in (*group, column)) > LINE_POINTS:
            yield group
            group = list(range(naming))
        group.append(column)
    yield group


def _of_columns(table: Table, kept: Sequence[int]) -> Table:
    header, *rows = (tuple(row[k] for k in kept) for row in (table.header, *table.rows, *table.footer))
    over = [text for text, count in table.spans for _ in range(count)]
    spans = [(text, len(list(run))) for text, run in groupby(over[k] for k in kept)] if over else []
    return Table(header, tuple(rows), "".join(table.align[k] for k in kept), spans=tuple(spans))


# Documents.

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


def captioned(tabulars: str, text: Line, label: str) -> str:
    """Centre a table under a numbered caption. It needs no `table` float, and may stand inside one."""
    words = Lettering(draws=False).line(text)
    return (
        r"\begin{center}\begin{minipage}{\linewidth}\expandafter\def\csname @captype\endcsname{table}"
        f"\n\\caption{{{words}}}\\label{{{label}}}\n\\end{{minipage}}\\par\\nopagebreak\\medskip\n"
        f"{tabulars}\\end{{center}}\n"
    )


def _definitions(lettering: Lettering) -> list[str]:
    return [_FITTED, *scene.tikz_colours(), *lettering.definitions()]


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
            pages = "\n\\pagebreak[0]\n".join(map(_fitted, _sheet_tabulars(block, lettering)))
            return f"{pages}\n\n{lettering.line(block.note)}" if block.note else pages
        case Cases():
            return _cases(block, lettering)
        case Equations():
            rows = [_equation(row, lettering) for row in block.rows]
            aligned = tabular(r"lr@{}l@{\qquad}l", rows)
            return _fitted(r"\renewcommand{\arraystretch}{1.3}" + aligned)
        case Figure():
            picture = _fitted(scene.to_tikz(block.draw(), lettering.line, PICTURE_ROOM).strip())
            caption = rf"\small {lettering.line(block.caption)}"
            start, end = r"\noindent\begin{minipage}{\linewidth}\centering", r"\end{minipage}\medskip"
            return "\n".join([start, picture, caption, end])


def _bare_block(block: Heading | Paragraph | Cases | Table, lettering: Lettering) -> str:
    match block:
        case Heading():
            return rf"\medskip\textbf{{{lettering.line(block.text)}}}"
        case Table():
            return _article_table(block, lettering)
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
