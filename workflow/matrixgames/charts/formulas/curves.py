"""Formulas in one parameter as curves: what all such figures share, and that of a constant-sum game."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.typing import LineStyleType

from matrixgames.charts.formulas import lettering
from matrixgames.charts.panels import MOST_PANELS, panel_grid, panel_width
from matrixgames.charts.style import COLOURS, WIDTH, add_note, new_figure
from matrixgames.charts.sweep import cut
from matrixgames.checks.claims import Piece, to_float
from matrixgames.core import exact
from matrixgames.core.limits import evenly
from matrixgames.core.roots import Real
from matrixgames.documents.lines import Line, line
from matrixgames.parametric.description import Labelled, amount_names, outcomes_of
from matrixgames.parametric.outcomes import Choice, Outcome, choices, distinct
from matrixgames.parametric.result import Formulas, curve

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


# The outcomes of a general-sum game in one parameter: their probabilities and payoffs as curves.

ROW_HEIGHT = 1.65  # inches
OUTCOME_DASHES = ("-", (0, (2.5, 1.5)), (0, (5, 1, 1, 1)))
UNREACHED: dict[str, Any] = {
    "linestyle": (0, (0.1, 2)),
    "linewidth": 1.8,
    "dash_capstyle": "round",
    "zorder": 3,
}


class _Panel(NamedTuple):
    found: Formulas
    outcomes: Sequence[Outcome]
    title: Line
    course: Course
    is_probability: bool


def outcome_curves(results: Labelled) -> Figure:
    grouped = outcomes_of(results)
    every = [panel for result, own in zip(results, grouped) for panel in _panels(*result, own)]
    payoffs = evenly([panel for panel in every if not panel.is_probability], MOST_PANELS)
    probabilities = [panel for panel in every if panel.is_probability]
    if len(every) <= MOST_PANELS:
        shown = every
    else:  # some of one game's probabilities are of use, but not some of each game's
        shown = [*probabilities[: MOST_PANELS - 2], *payoffs] if len(results) == 1 else payoffs
    kinds = distinct(grouped)
    styles = {outcome.letter: _style(index, len(kinds)) for index, outcome in enumerate(kinds)}

    rows = math.ceil(len(shown) / 2)
    figure = new_figure(0.6 + rows * ROW_HEIGHT)
    notes = [f"Shows {len(shown)} of {len(every):,} probabilities and payoffs."] if shown != every else []
    for place, panel in enumerate(shown):
        axes = figure.add_subplot(rows, 2, place + 1)
        notes += _draw(axes, panel, styles)
        # One game has the same thresholds in all panels.
        named = len(thresholds(panel.found)) if place < 2 or len(results) > 1 else 0
        notes += name_thresholds(axes, panel.found, WIDTH / 2 - 0.7) if named else []
        lettering.set_title(axes, panel.title, pad=(4, 19, 28)[min(named, 2)])
        if place >= len(shown) - 2:
            lettering.name_axes(axes, panel.found.names[0])

    players = results[0][1].form.players
    key: list[lettering.Entry] = [
        (Line2D([], [], **styles[one.letter]), lettering.outcome_label(players, one))
        for one in kinds[: lettering.MOST_KEYS]
    ]
    if any(is_ever_unreached(panel.found, panel.course) for panel in shown):
        label = "Dotted or absent: the information set is not reached in this outcome."
        key.append((Line2D([], [], color="0.3", **UNREACHED), label))
    if len(kinds) > lettering.MOST_KEYS:
        notes.append(f"The key has {lettering.MOST_KEYS} of the {len(kinds)} outcomes.")
    lettering.add_legend(figure, key)
    add_note(figure, dict.fromkeys(notes))
    return figure


def _style(index: int, count: int) -> dict[str, Any]:
    """Make each outcome's line thinner than the last and unlike it in dashes, since they may coincide."""
    width = 1.4 + 1.8 * (count - 1 - index) / max(count - 1, 2)
    dashes = OUTCOME_DASHES[(index % 2 + index // len(COLOURS)) % len(OUTCOME_DASHES)]
    return {"color": colour(index), "linewidth": width, "linestyle": dashes, "solid_capstyle": "butt"}


def _panels(label: Line, found: Formulas, grouped: Sequence[Outcome]) -> Iterator[_Panel]:
    """Yield the probabilities, of which one is enough for a choice between two actions; then the payoffs."""
    settings = line(label, ": ") if label else ()
    for (player, infoset), actions in courses(found, found.pieces).items():
        for action in list(actions)[: -1 if len(actions) <= 2 else None]:
            title = f"{found.form.players[player]} plays {action}" + (f" at {infoset}" if infoset else "")
            yield _Panel(found, grouped, line(settings, title), actions[action], is_probability=True)
    for player, name in enumerate(amount_names(found)):
        course = [(piece, piece.payoffs[player], True) for piece in found.pieces]
        yield _Panel(found, grouped, line(settings, name), course, is_probability=False)


def _draw(axes: Axes, panel: _Panel, styles: Mapping[str, dict[str, Any]]) -> Iterator[str]:
    """Draw the outcomes in their order, and yield the notes."""
    heights = []
    for outcome in panel.outcomes:
        for piece, formula, reached in panel.course:
            if piece in outcome.parts:
                x, y = curve(panel.found, piece, formula)
                axes.plot(x, y, **styles[outcome.letter] | ({} if reached else UNREACHED))
                heights += y
    mark_thresholds(axes, panel.found)
    if panel.is_probability:
        axes.set(ylim=(-0.07, 1.07), yticks=[0, 0.5, 1], ylabel="probability")
    else:
        yield from crop_at_poles(axes, panel.found, heights)
