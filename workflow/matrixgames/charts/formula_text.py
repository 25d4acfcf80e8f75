"""The text of the formulas' figures: typeset formulas, the key, and the names of thresholds."""

import textwrap
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import ScaledTranslation

from matrixgames.charts.panels import DIGIT
from matrixgames.charts.style import LINE, WIDTH, set_line
from matrixgames.charts.sweep import cut
from matrixgames.checks.claims import to_float
from matrixgames.core import exact
from matrixgames.core.notation import FormulaText, rounded
from matrixgames.core.printer import LARGE_FRACTION, SLASH
from matrixgames.core.roots import Real
from matrixgames.documents import fonts
from matrixgames.documents.lines import Line, Math, plain, printable, printed, symbol
from matrixgames.parametric.outcomes import Outcome, sentences
from matrixgames.parametric.result import Formulas

SIZE = 8  # points, of the text in a key
ABOVE_THRESHOLDS = 28  # points under a title, which leave room for two rows of their names
MOST_KEYS = 16
KEY_ROOM = WIDTH - 1  # inches for the text of one entry
LONGEST_FORMULA = 400  # characters; a longer one is not even measured
LONGEST_TITLE = 48
Entry = tuple[Artist, str]


def typeset(formula: FormulaText, inches: float = KEY_ROOM, fraction: str = LARGE_FRACTION) -> str | None:
    """Write a formula for a text that parses mathematics, or return None if it does not fit in this width."""
    if len(formula) > LONGEST_FORMULA:
        return None
    shown = printed(formula.tree, fraction)
    piece: Math | str = shown if shown.tex.isascii() else shown.text  # mathematics has few letters
    if fonts.width(piece) * SIZE / 72 > inches:
        return None
    return fonts.mathtext(piece) if isinstance(piece, Math) else piece


def name_axes(axes: Axes, formulas: Formulas) -> None:
    """Label the axis across with the first parameter, and the one up with the second if there is one."""
    names = [cut(formulas.headings.get(name, name)) for name in formulas.names]
    for axis, name in zip((axes.xaxis, axes.yaxis), names):
        set_line(axis.label, symbol(name))
    if names[1:] and len(names[1]) == 1:  # one letter on its side is hard to read
        axes.yaxis.label.set(rotation=0, va="center", ha="right")


def set_title(axes: Axes, title: Line, pad: float) -> None:
    """Put a title so many points above a panel."""
    axes.set_title("", pad=pad)
    set_line(axes.title, title if len(plain(title)) <= LONGEST_TITLE else cut(plain(title), LONGEST_TITLE))


def caption(axes: Axes, title: Line, formula: FormulaText | None, inches: float) -> None:
    """Put a title above a panel, and under it the formula if there is room."""
    shown = typeset(formula, inches, SLASH) if formula else None
    set_title(axes, title, pad=16 if shown else 4)
    axes.title.set_fontsize(SIZE)
    if shown:
        above = axes.transAxes + ScaledTranslation(0, 4 / 72, axes.figure.dpi_scale_trans)
        axes.text(0.5, 1, shown, transform=above, ha="center", size=SIZE, parse_math=True)


def outcome_label(players: Sequence[str], outcome: Outcome) -> str:
    """Say who plays what on one line, or else on one or two for each player."""
    width, indent = int(KEY_ROOM / DIGIT) + 8, " " * 5
    first, *rest = list(map(printable, sentences(players, outcome.support))) or [""]
    first = f"{outcome.name}:  {first}"
    if len(whole := " ".join([first, *rest])) <= width:
        return whole
    lines = [first, *(indent + sentence for sentence in rest)]
    return "\n".join(textwrap.fill(text, width, subsequent_indent=indent, max_lines=2) for text in lines)


def add_legend(figure: Figure, entries: Sequence[Entry], title: str = "", has_formulas: bool = False) -> None:
    """Put a legend above the panels, in as many columns as fit, and let the figure grow to hold it.

    If it `has_formulas`, it has no text of a user's but for its title.
    """
    if not entries:
        return
    handles, labels = zip(*entries)
    has_marks = any(handle.get_visible() for handle in handles)
    for columns in range(min(len(entries), 4), 0, -1):
        legend = figure.legend(
            handles,
            labels,
            loc="outside upper center",
            ncols=columns,
            title=title,
            fontsize=SIZE,
            title_fontsize=SIZE,
            handlelength=2.5 if has_marks else 0,
        )
        for text in legend.get_texts():
            text.set_parse_math(has_formulas)
        extent = legend.get_window_extent()
        if columns == 1 or extent.width / figure.dpi < WIDTH - 0.2:
            break
        legend.remove()
    figure.set_figheight(figure.get_figheight() + extent.height / figure.dpi)


def name_thresholds(axes: Axes, side: str, thresholds: Iterable[Real], inches: float) -> bool:
    """Write as many as fit along the "top" or "right", of so many inches. Return whether all in view did."""
    low, high = axes.get_xlim() if side == "top" else axes.get_ylim()
    shown = sorted(threshold for threshold in thresholds if low < to_float(threshold) < high)
    gaps = (inches * (b - a) / (high - low) for a, b in pairwise(map(to_float, shown)))
    if side == "right" and any(gap < LINE for gap in gaps):
        return False  # one name beside several lines would seem to be that of any
    named: dict[float, str] = {}
    taken = [-inches] * (2 if side == "top" else 1)  # in each row, how many inches are written on
    for threshold in shown:
        label = exact.to_text(threshold) if isinstance(threshold, Fraction) else ""
        label = label if 0 < len(label) <= 7 else f"\N{ALMOST EQUAL TO}{float(rounded(threshold, 4)):.4g}"
        place, half = to_float(threshold), 0.04 * (len(label) + 1) if side == "top" else LINE / 2
        centre = inches * (place - low) / (high - low)
        free = [row for row, end in enumerate(taken) if end <= centre - half]
        if free and place not in named:
            taken[free[0]] = centre + half
            named[place] = label.replace("-", "\N{MINUS SIGN}") + ("\n" if free[0] else "")
    if named:
        second = axes.secondary_xaxis("top") if side == "top" else axes.secondary_yaxis("right")
        second.set_ticks(list(named), list(named.values()), fontsize=7.5)
        second.spines[side].set_visible(False)
    return len(named) == len(shown)
