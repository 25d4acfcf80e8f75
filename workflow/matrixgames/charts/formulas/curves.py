"""Formulas in one parameter as curves: what all such figures share, and that of a constant-sum game."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.typing import LineStyleType

from matrixgames.charts.formulas import lettering
from matrixgames.charts.panels import MOST_PANELS, panel_grid, panel_width
from matrixgames.charts.style import COLOURS, WIDTH, add_note, new_figure
from matrixgames.charts.sweep import cut
from matrixgames.checks.formulas.claims import Piece, to_float
from matrixgames.core import exact
from matrixgames.core.algebra.roots import Real
from matrixgames.core.sampling import evenly
from matrixgames.parametric.presentation.description import Labelled, amount_names
from matrixgames.parametric.presentation.outcomes import Choice, choices
from matrixgames.parametric.presentation.points import curve
from matrixgames.parametric.result import Formulas

MOST_ACTIONS = 12
DASHES: tuple[LineStyleType, ...] = ("-", "--", "-.")
PALE = 0.3  # the opacity of a probability at an information set that is not reached
CROWDED = "Thresholds that lie too close together are not all named."
Course = list[tuple[Piece, str, bool]]  # an action's formula on each piece, and whether it is reached there


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def dashes(index: int) -> LineStyleType:
    return DASHES[(index + index // len(COLOURS)) % len(DASHES)]


def thresholds(found: Formulas) -> set[Real]:
    (ends,) = found.over.values()
    return {end for piece in found.pieces for end in (piece.start, piece.end)} - set(ends)


def mark_thresholds(axes: Axes, found: Formulas) -> None:
    (ends,) = found.over.values()
    for threshold in thresholds(found):
        style = "--" if threshold in found.undefined_at else ":"
        axes.axvline(to_float(threshold), color="0.55", linewidth=0.6, linestyle=style, zorder=0)
    axes.set_xlim(*map(exact.to_float, ends))


def name_thresholds(axes: Axes, found: Formulas, inches: float) -> Iterator[str]:
    """Write the thresholds above a panel, and yield a note if some have no room."""
    if not lettering.name_thresholds(axes, "top", thresholds(found), inches):
        yield CROWDED


def crop_at_poles(axes: Axes, found: Formulas, heights: Sequence[float]) -> Iterator[str]:
    """Leave out the few values that dwarf the rest, and yield a note if there are such."""
    low, high = np.percentile(heights, [4, 96])
    bottom, top = low - (high - low) / 2, high + (high - low) / 2
    if found.undefined_at and low < high and (min(heights) < bottom or top < max(heights)):
        margin = (high - low) / 20
        axes.set_ylim(max(bottom, min(heights) - margin), min(top, max(heights) + margin))
        yield "A curve leaves the frame near a pole."


def courses(found: Formulas, pieces: Sequence[Piece]) -> dict[tuple[int, str], dict[str, Course]]:
    """Follow each action that is ever in use, by its player and information set.

    A piece is left out where the player's own moves avoid the set, since its probabilities there are filler.
    """
    met: dict[tuple[int, str], list[tuple[Piece, Choice]]] = defaultdict(list)
    for piece in pieces:
        for choice in choices(found.form, piece):
            met[choice.player, choice.infoset] += [(piece, choice)] if choice.mix else []
    order = {(k, one.name): one.actions for k, own in enumerate(found.form.infosets) for one in own}
    return {
        place: {
            action: [(piece, dict(choice.mix).get(action, "0"), choice.reached) for piece, choice in own]
            for action in order[place]
            if any(action in dict(choice.mix) for _, choice in own)
        }
        for place, own in met.items()
    }


def is_ever_unreached(found: Formulas, course: Course) -> bool:
    return sum(reached for *_, reached in course) < len(found.pieces)


def value_and_strategies(found: Formulas) -> Figure:
    has_mixes = any(found.form.size(player) > 2 for player in (0, 1))
    heights = [2.4, 1.3, 1.3] if has_mixes else [2.2]
    figure = new_figure(0.6 + sum(heights))
    panels = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    notes = [*_value(panels[0], found), *name_thresholds(panels[0], found, WIDTH - 2.5)]
    if len(found.pieces) <= len(COLOURS):
        formulas = (lettering.typeset(piece.payoffs[0]) or "see the table" for piece in found.pieces)
        labels = (f"{number}:  {formula}" for number, formula in enumerate(formulas, 1))
        lettering.add_legend(figure, list(zip(panels[0].lines[::2], labels)), has_formulas=True)
    if has_mixes:
        notes += [note for player in (0, 1) for note in _strategy(panels[1 + player], found, player)]
        if not found.form.is_matrix:
            notes.append("Not drawn: each information set's first action, and choices that never change.")
    lettering.name_axes(panels[-1], found.names[0])
    add_note(figure, notes)
    return figure


def values(results: Labelled) -> Figure:
    """Give each of several games a panel."""
    shown = evenly(results, MOST_PANELS)
    figure, panels = panel_grid(len(shown), 3.8)
    notes = [f"Shows {len(shown)} of {len(results):,} games."] if len(shown) < len(results) else []
    for axes, (label, found) in zip(panels, shown):
        notes += [*_value(axes, found), *name_thresholds(axes, found, panel_width(len(panels)))]
        lettering.name_axes(axes, found.names[0])
        lettering.set_title(axes, label, pad=28)  # above two rows of thresholds
    add_note(figure, dict.fromkeys(notes))
    return figure


def _value(axes: Axes, found: Formulas) -> Iterator[str]:
    """Draw two lines for each piece, its curve and its ends, and yield the notes."""
    heights, corners = [], thresholds(found) - set(found.undefined_at)
    for index, piece in enumerate(found.pieces):
        x, y = curve(found, piece, piece.payoffs[0])
        axes.plot(x, y, color=colour(index), linewidth=1.8)
        ends = [k for k, end in ((0, piece.start), (-1, piece.end)) if end in corners]
        axes.plot([x[k] for k in ends], [y[k] for k in ends], "o", color="0.15", markersize=3, zorder=3)
        heights += y
    mark_thresholds(axes, found)
    axes.set_ylabel(cut(amount_names(found)[0]))
    yield from crop_at_poles(axes, found, heights)


def _strategy(axes: Axes, found: Formulas, player: int) -> Iterator[str]:
    """Draw a player's probabilities, and yield the notes."""
    name, actions = found.form.players[player], list(_worth_drawing(found, player))
    shown, key = actions[:MOST_ACTIONS], []
    for index, (label, course) in enumerate(shown):
        for piece, formula, reached in course:
            points, opacity = curve(found, piece, formula), 1 if reached else PALE
            axes.plot(*points, linestyle=dashes(index), color=colour(index), linewidth=1.3, alpha=opacity)
        key.append(Line2D([], [], linestyle=dashes(index), color=colour(index), label=cut(label)))
    if any(is_ever_unreached(found, course) for _, course in shown):
        key.append(Line2D([], [], color="black", alpha=PALE, label="pale or absent: not reached"))
    if key:
        labels, columns = [str(line.get_label()) for line in key], 1 if len(key) <= 7 else 2
        axes.legend(key, labels, fontsize=7, ncols=columns, loc="center left", bbox_to_anchor=(1.01, 0.5))
    axes.set(ylim=(-0.05, 1.05), ylabel=cut(f"{name} plays"))
    mark_thresholds(axes, found)
    if len(actions) > MOST_ACTIONS:
        yield f"Shows {MOST_ACTIONS} of {name}'s {len(actions)} actions whose probabilities vary."


def _worth_drawing(found: Formulas, player: int) -> Iterator[tuple[str, Course]]:
    """Yield a matrix's actions that are ever played, and all but the first of each set of a tree."""
    for (owner, infoset), actions in courses(found, found.pieces).items():
        for action in list(actions)[0 if found.form.is_matrix else 1 :] if owner == player else ():
            yield f"{action} at {infoset}" if infoset else action, actions[action]
