"""The figure of one set of formulas, or of one for each combination of an experiment's other parameters."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from matrixgames.charts.formulas import curves, maps
from matrixgames.charts.panels import MOST_PANELS, panel_grid, panel_width
from matrixgames.charts.style import WIDTH, add_note, new_figure
from matrixgames.charts.sweep import cut
from matrixgames.core import exact
from matrixgames.core.sampling import Item, evenly
from matrixgames.documents.lines import math
from matrixgames.documents.printer import LARGE_FRACTION
from matrixgames.parametric.presentation.description import Labelled, amount_names
from matrixgames.parametric.result import Formulas

MOST_KEYS = 12  # in a legend
LONGEST = 50  # characters in a formula that a legend shows
TOO_LONG = "see the table"
SLICES = 6  # of a third parameter


def figure(results: Labelled) -> Figure:
    """All have the same parameters."""
    found = results[0][1]
    if found.regions:
        return _maps(results)
    return _curves(found) if len(results) == 1 else _many_curves(results)


def _curves(found: Formulas) -> Figure:
    amounts = amount_names(found)
    has_mixes = found.constant_sum and any(found.form.size(player) > 2 for player in (0, 1))
    heights = [2.4, 1.3, 1.3] if has_mixes else [2.2] * len(amounts)
    drawing = new_figure(0.6 + sum(heights))
    panels = drawing.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    notes = []
    for player, (axes, amount) in enumerate(zip(panels, amounts)):
        notes.append(curves.payoff_curves(axes, found, player))
        axes.set_ylabel(cut(amount))
        if len(found.pieces) <= len(curves.COLOURS):
            labels = [f"{k}:  {_formula(piece.payoffs[player])}" for k, piece in enumerate(found.pieces, 1)]
            _legend(axes, axes.lines[: 2 * len(labels) : 2], labels, **curves.BESIDE)
    if has_mixes:
        notes += [curves.strategy_curves(panels[1 + player], found, player) for player in (0, 1)]
        if not found.form.is_matrix:
            notes.append("Not drawn: each information set's first action, and choices that never change.")
    notes.append(curves.name_thresholds(panels[0], found, WIDTH - 2.5))
    panels[-1].set_xlabel(cut(found.names[0]))
    add_note(drawing, dict.fromkeys(notes))
    return drawing


def _many_curves(results: Labelled) -> Figure:
    every = [(label, found, *amount) for label, found in results for amount in enumerate(amount_names(found))]
    drawing, panels, notes = _panels(every)
    for axes, (label, found, player, amount) in panels:
        notes.append(curves.payoff_curves(axes, found, player))
        notes.append(curves.name_thresholds(axes, found, panel_width(len(panels))))
        axes.set(xlabel=cut(found.names[0]), ylabel=cut(amount))
        axes.set_title(cut(label), pad=28)  # above two rows of thresholds
    add_note(drawing, dict.fromkeys(notes))
    return drawing


def _maps(results: Labelled) -> Figure:
    every = [(label, found, rest) for label, found in results for rest in _slices(found, len(results))]
    drawing, panels, notes = _panels(every)
    keys: list[maps.Key] = []
    is_alone = len(results) == 1
    for axes, (label, found, rest) in panels:
        if maps.draw_map(axes, found, rest, keys if is_alone else []):
            notes.append("Grey: no region was found, or the game is undefined.")
        fixed = [f"{name} = {exact.as_typed(value)}" for name, value in zip(found.names[2:], rest)]
        title = cut(", ".join(filter(None, [label, *fixed])))
        if not is_alone and len(found.regions) == 1 and found.constant_sum:
            _title_with_formula(axes, title, found.regions[0].payoffs[0])
        else:
            axes.set_title(title)
    found = results[0][1]
    if is_alone and found.constant_sum and len(keys) <= MOST_KEYS:
        _key_to_regions(drawing, found, keys)
    elif is_alone and not found.constant_sum and len(found.regions) <= MOST_KEYS:
        _key_to_equilibria(drawing, found)
    add_note(drawing, [*dict.fromkeys(notes), *_notes_on_maps(found)])
    return drawing


def _title_with_formula(axes: Axes, title: str, formula: str) -> None:
    if title.isascii():
        axes.set_title(title.replace("$", r"\$") + f":  {_formula(formula)}", parse_math=True, pad=12)
    else:  # a text with mathematics in it has only the letters of its first font
        axes.set_title(f"{title}:\n{formula if len(formula) <= LONGEST // 2 else TOO_LONG}")


def _key_to_regions(drawing: Figure, found: Formulas, keys: list[maps.Key]) -> None:
    labels = [f"{maps.numbers(key)}:  {_formula(found.regions[key[0]].payoffs[0])}" for key in sorted(keys)]
    patches = [Patch(facecolor=maps.shade(keys.index(key)), edgecolor="0.3") for key in sorted(keys)]
    _legend(drawing, patches, labels, loc="outside right center", title=cut(amount_names(found)[0]))


def _key_to_equilibria(drawing: Figure, found: Formulas) -> None:
    labels = [
        f"{k}:  " + ",  ".join(_formula(payoff, LONGEST // 2) for payoff in region.payoffs)
        for k, region in enumerate(found.regions, 1)
    ]
    blanks, title = [Patch(visible=False)] * len(labels), ",\n".join(map(cut, amount_names(found)))
    _legend(drawing, blanks, labels, loc="outside right center", title=title, handlelength=0, handletextpad=0)


def _notes_on_maps(found: Formulas) -> Iterator[str]:
    if found.constant_sum:
        yield f"Dashed lines: the {amount_names(found)[0].replace('Value', 'value', 1)}."
    else:
        yield "The numbers are those of the equilibria that exist there."
    if len(found.over) > 2:
        yield f"These are slices: other values of {', '.join(found.names[2:])} are not shown."
    yield "A region between the grid's points may be missed."


def _slices(found: Formulas, results: int) -> list[list[Fraction]]:
    """Values for the parameters after the second: the third moves, and any others stay in the middle."""
    ranges = list(found.over.values())[2:]
    if not ranges:
        return [[]]
    (low, high), steps = ranges[0], SLICES - 1 if results == 1 else 2
    return [[low + (high - low) * k / steps, *((a + b) / 2 for a, b in ranges[1:])] for k in range(steps + 1)]


def _panels(every: Sequence[Item]) -> tuple[Figure, list[tuple[Axes, Item]], list[str]]:
    """A panel for each that is shown, and the notes so far."""
    shown = evenly(every, MOST_PANELS)
    drawing, panels = panel_grid(len(shown), 3.8)
    notes = [f"Shows {len(shown)} of {len(every):,} panels."] if len(shown) < len(every) else []
    return drawing, list(zip(panels, shown)), notes


def _formula(text: str, longest: int = LONGEST) -> str:
    if len(text) > longest:
        return TOO_LONG
    tex = math(text, LARGE_FRACTION).tex
    return f"${tex}$" if tex.isascii() else text


def _legend(owner: Axes | Figure, handles: Sequence[Artist], labels: Sequence[str], **place: Any) -> None:
    legend = owner.legend(handles, labels, fontsize=8, labelspacing=0.9, **place)
    for text in legend.get_texts():
        text.set_parse_math(True)  # they hold only names of parameters, and no labels of a user's
