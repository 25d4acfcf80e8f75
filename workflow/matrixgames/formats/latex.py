"""LaTeX tables that need only the booktabs package."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from matrixgames.formats.tables import writing
from matrixgames.games.matrices.matrix import MatrixGame

ROWS = 40  # about a page
WIDTH = 80  # characters, about a line
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma"
)
_GREEK += " tau upsilon phi chi psi omega"
_SYMBOLS = {
    "\u2264": "le",
    "\u2265": "ge",
    "\u2260": "ne",
    "\u2192": "to",
    "\u2190": "gets",
    "\u221e": "infty",
}
_SYMBOLS |= {chr(0x3B1 + k): name for k, name in enumerate(_GREEK.split()) if name != "omicron"}
_SYMBOLS |= {letter: unicodedata.name(letter).split()[-1].title() for letter in "ΓΔΘΞΠΣΦΨΩ"} | {"Λ": "Lambda"}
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
    text = re.sub(r"[^\0-\x7f]", _beyond_ascii, unicodedata.normalize("NFC", text).translate(_ESCAPES))
    return re.sub(r"(?<![^\s(,\[}])-(?=\d)", "$-$", text)


def _beyond_ascii(match: re.Match[str]) -> str:
    """XeLaTeX and LuaLaTeX get any character. pdfLaTeX, which would stop at most, gets a stand-in."""
    if match[0] in _EVERYWHERE:
        return match[0]
    plain = "".join(re.findall("[A-Za-z0-9]", unicodedata.normalize("NFKD", match[0]))) or "?"
    return rf"\ifdefined\Umathcode {match[0]}\else {plain}\fi{{}}"


def tabular(header: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[bool]) -> str:
    """A table too long or too wide for a page becomes several, each with the header and the first column."""
    widths = [max(map(len, column)) for column in zip(header, *rows)]
    parts = []
    for columns in _column_groups(widths):
        spec = "".join(_alignment(widths[j], right[j]) for j in columns)
        per_page = ROWS // (1 + max(widths[j] for j in columns) // 80)
        for start in range(0, max(len(rows), 1), per_page or 1):
            top, *body = (
                " & ".join(escape(row[j]) for j in columns) + r" \\"
                for row in [header, *rows[start : start + (per_page or 1)]]
            )
            lines = [rf"\begin{{tabular}}{{{spec}}}", r"\toprule", top, r"\midrule", *body, r"\bottomrule"]
            parts.append("\n".join([*lines, r"\end{tabular}", ""]))
    return "\n\\medskip\n".join(parts)


def _alignment(width: int, right: bool) -> str:
    return r"p{0.45\linewidth}" if width > WIDTH // 2 else "r" if right else "l"


def _column_groups(widths: Sequence[int]) -> Iterator[list[int]]:
    def room(columns: list[int]) -> int:
        return sum(min(widths[j], WIDTH // 2) + 2 for j in columns)

    group = [0]
    for j in range(1, len(widths)):
        if len(group) > 1 and room([*group, j]) > WIDTH + 10:
            yield group
            group = [0]
        group.append(j)
    yield group


def write(game: MatrixGame) -> str:
    rows = [[label, *row] for label, row in zip(game.rows, writing.texts(game))]
    return tabular(
        [writing.BETWEEN_PLAYERS.join(game.players), *game.columns], rows, [False] + [True] * game.shape[1]
    )
