"""Formulas in one parameter as curves, with the thresholds marked."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from matrixgames.charts.style import COLOURS
from matrixgames.charts.sweep import cut
from matrixgames.checks.formulas.claims import Piece, to_float
from matrixgames.core import exact
from matrixgames.core.algebra.roots import Real
from matrixgames.parametric.presentation.description import float_text
from matrixgames.parametric.presentation.points import curve
from matrixgames.parametric.result import Formulas

MOST_ACTIONS = 12
BESIDE: dict[str, Any] = {"loc": "center left", "bbox_to_anchor": (1.01, 0.5)}
DASHES = ("-", "--", ":")


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def _dashes(index: int) -> str:
    return DASHES[(index + index // len(COLOURS)) % len(DASHES)]


def payoff_curves(axes: Axes, found: Formulas, player: int) -> str:
    """Two lines for each piece: its curve, and its ends. Returns what is left out."""
    heights, corners = [], thresholds(found) - set(found.undefined_at)
    for index, piece in enumerate(found.pieces):
        x, y = curve(found, piece, piece.payoffs[player])
        # Branches may lie on one another, so they differ in their dashes too.
        axes.plot(x, y, "-" if found.constant_sum else _dashes(index), color=colour(index), linewidth=1.8)
        ends = [k for k, end in ((0, piece.start), (-1, piece.end)) if end in corners]
        axes.plot([x[k] for k in ends], [y[k] for k in ends], "o", color="0.15", markersize=3, zorder=3)
        heights += y
    mark_thresholds(axes, found)
    return "A curve leaves the frame near a pole." * (bool(found.undefined_at) and _crop(axes, heights))


def _crop(axes: Axes, heights: list[float]) -> bool:
    """Leave out the few values that dwarf the rest, if there are such."""
    low, high = np.percentile(heights, [4, 96])
    bottom, top = low - (high - low) / 2, high + (high - low) / 2
    if low == high or (bottom <= min(heights) and max(heights) <= top):
        return False
    margin = (high - low) / 20
    axes.set_ylim(max(bottom, min(heights) - margin), min(top, max(heights) + margin))
    return True


def strategy_curves(axes: Axes, found: Formulas, player: int) -> str:
    """The probabilities of a constant-sum game. Returns what is left out."""
    name, actions, lines = found.form.players[player], list(_varying(found, player)), []
    for index, (_, formulas) in enumerate(actions[:MOST_ACTIONS]):
        for piece, formula in formulas:
            (line,) = axes.plot(*curve(found, piece, formula), _dashes(index), color=colour(index), lw=1.3)
        lines.append(line)
    axes.set(ylim=(-0.05, 1.05), ylabel=cut(f"{name} plays"))
    if lines:
        labels = [cut(action) for action, _ in actions[:MOST_ACTIONS]]
        axes.legend(lines, labels, fontsize=7, ncols=1 + (len(lines) > 7), **BESIDE)
    mark_thresholds(axes, found)
    left_out = f"Shows {MOST_ACTIONS} of {name}'s {len(actions)} actions whose probabilities vary."
    return left_out * (len(actions) > MOST_ACTIONS)


def _varying(found: Formulas, player: int) -> Iterator[tuple[str, list[tuple[Piece, str]]]]:
    """The actions worth drawing, each with its formula on the pieces in which its information set is reached.

    Of a matrix, those that are ever played. Of a tree, all but the first of each set, unless always 0 or 1.
    """
    form = found.form
    names = [
        f"{action} at {one.name}" if one.name else action
        for one in form.infosets[player]
        for action in one.actions
    ]
    mixes = [(piece, piece.probabilities(player)) for piece in found.pieces]
    reached = [form.reached(player, [p != "0" for p in mix]) for _, mix in mixes]
    for fork in sorted(form.forks[player], key=lambda fork: fork.sequences[0]):
        met = [pair for pair, own in zip(mixes, reached) if fork.parent in own]
        for sequence in fork.sequences if form.is_matrix else fork.sequences[1:]:
            values = {mix[sequence - 1] for _, mix in met}
            if not (values <= {"0"} or (values == {"1"} and not form.is_matrix)):
                yield names[sequence - 1], [(piece, mix[sequence - 1]) for piece, mix in met]


def thresholds(found: Formulas) -> set[Real]:
    (ends,) = found.over.values()
    return {end for piece in found.pieces for end in (piece.start, piece.end)} - set(ends)


def mark_thresholds(axes: Axes, found: Formulas) -> None:
    (ends,) = found.over.values()
    for threshold in thresholds(found):
        is_pole = threshold in found.undefined_at
        axes.axvline(
            to_float(threshold), color="0.55", linewidth=0.6, linestyle="--" if is_pole else ":", zorder=0
        )
    axes.set_xlim(*map(exact.to_float, ends))


def name_thresholds(axes: Axes, found: Formulas, inches: float) -> str:
    """Above the panel, as many as fit in its width. Returns what is left out."""
    ((low, high),) = found.over.values()
    named: dict[float, str] = {}
    taken = [-np.inf, -np.inf]  # in two rows, how many inches from the left are written on
    for threshold in sorted(thresholds(found)):
        label = exact.to_text(threshold) if isinstance(threshold, Fraction) else ""
        label = label if 0 < len(label) <= 7 else "\N{ALMOST EQUAL TO}" + float_text(threshold, 4)
        place, half = to_float(threshold), 0.04 * (len(label) + 1)
        centre = inches * (place - float(low)) / float(high - low)
        if place not in named and (free := [row for row in (0, 1) if taken[row] <= centre - half]):
            taken[free[0]], named[place] = centre + half, label + "\n" * free[0]
    top = axes.secondary_xaxis("top")
    top.set_xticks(list(named), list(named.values()), fontsize=7.5)
    top.spines["top"].set_visible(False)
    return "Thresholds that lie too close together are not all named." * (len(named) < len(thresholds(found)))
