"""Lines of text in LaTeX, in any script and for any engine.

pdfLaTeX knows few letters beyond those of western Europe. A word with others is drawn from the outlines of
a font that has them, so that the file compiles alone and needs no font.
"""

import re
import unicodedata
from dataclasses import dataclass, field

from matrixgames.documents.lines import Line, Marked, Span, merged
from matrixgames.documents.pictures import fonts
from matrixgames.documents.printer import GREEK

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
