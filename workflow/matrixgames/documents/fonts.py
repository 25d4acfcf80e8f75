"""The fonts of pictures, and the size and shape of text. Matplotlib is loaded only when it is asked."""

import logging
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from matrixgames.core.errors import notice, quoted
from matrixgames.documents.drawing import MATPLOTLIB_LOCK
from matrixgames.documents.lines import Line, Marked, Math, Span, merged

if TYPE_CHECKING:
    from matplotlib.font_manager import FontProperties

# Matplotlib comes with the first. TeX's and browsers' fonts are narrower, so they fit in its place.
_FAMILIES = (
    "DejaVu Sans",
    "Noto Sans CJK JP",
    "Noto Sans CJK SC",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
    "Arial Unicode MS",
    "Hiragino Sans",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
    "Noto Sans Devanagari",
    "Noto Sans Thai",
)
_MEASURED_AT = 100  # points; small type is rounded to pixels


@cache
def families() -> list[str]:
    """List the fonts that are installed, in the order in which a letter is looked for."""
    from matplotlib.font_manager import fontManager

    logging.getLogger("matplotlib.font_manager").addFilter(_is_worth_logging)
    installed = set(fontManager.get_font_names())
    return [family for family in _FAMILIES if family in installed]


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Pass over the warning that a fallback font has one weight, which comes even if no letter needs it."""
    message = record.getMessage()
    return not ("font weight" in message and any(family in message for family in _FAMILIES[1:]))


def missing(text: str, announce: bool = False) -> str:
    """Return the letters that no installed font has."""
    lacking = "".join(letter for letter in text if not (letter.isascii() or ord(letter) in _letters()))
    if lacking and announce:
        message = f"no font here has the letters of {quoted(text)}; install Noto Sans, or use .html or .svg"
        notice(message)
    return lacking


def pieces(spans: Line) -> Line:
    """Split a line as it is drawn. A number is text, as is a formula in letters that mathematics lacks."""
    unmarked = (span.number if isinstance(span, Marked) else span for span in spans)
    return merged(_as_drawn(span) if isinstance(span, Math) else span for span in unmarked)


def _as_drawn(span: Math) -> Span:
    is_text = span.is_number or not span.tex.isascii()
    return span.text.replace("-", "\N{MINUS SIGN}") if is_text else span


def mathtext(span: Math) -> str:
    """Write mathematics for Matplotlib's parser."""
    return f"${span.tex}$"


@cache
def width(piece: Span) -> float:
    """Measure a piece of a line, in units of the type's size."""
    if isinstance(piece, Math):
        return _extent(mathtext(piece), True)
    # A letter that is missing here may be a full square in the reader's browser.
    return sum(1.2 if missing(letter) else _advance(letter) for letter in str(piece))


def outline(word: str) -> Iterator[tuple[str, list[tuple[float, float]]]]:
    """Give the steps of the path around a word of size 1: move, line, (cubic) curve and close."""
    from matplotlib.path import Path
    from matplotlib.textpath import text_to_path

    with MATPLOTLIB_LOCK:
        corners, codes = text_to_path.get_text_path(_font(), word, ismath=False)
    here = None
    for flat, code in Path(corners, codes).iter_segments(simplify=False) if len(codes) else ():
        points = flat.reshape(-1, 2) / text_to_path.FONT_SCALE
        if code == Path.CURVE3:
            points = [(here + 2 * points[0]) / 3, (points[1] + 2 * points[0]) / 3, points[1]]
        kind = {Path.MOVETO: "move", Path.LINETO: "line", Path.CLOSEPOLY: "close"}.get(code, "curve")
        here = points[-1]
        yield kind, [(x, y) for x, y in points]


@cache
def _advance(letter: str) -> float:
    return _extent(f"|{letter}|", False) - _extent("||", False)


@cache
def _extent(text: str, is_math: bool) -> float:
    from matplotlib.textpath import text_to_path

    with MATPLOTLIB_LOCK:
        return float(text_to_path.get_text_width_height_descent(text, _font(), is_math)[0]) / _MEASURED_AT


@cache
def _font() -> "FontProperties":
    from matplotlib.font_manager import FontProperties

    return FontProperties(family=families(), size=_MEASURED_AT)


@cache
def _letters() -> frozenset[int]:
    from matplotlib.font_manager import FontProperties, findfont, get_font

    fonts = (get_font(findfont(FontProperties(family=[family]))) for family in families())
    return frozenset(code for font in fonts for code in font.get_charmap())
