"""Formulas in one parameter as curves, with their thresholds marked."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.typing import LineStyleType

from matrixgames.charts import formula_text
from matrixgames.charts.panels import MOST_PANELS, panel_grid, panel_width
from matrixgames.charts.style import COLOURS, WIDTH, add_note, new_figure
from matrixgames.charts.sweep import cut
from matrixgames.checks.claims import Piece, to_float
from matrixgames.core import exact
from matrixgames.core.limits import evenly
from matrixgames.core.notation import FormulaText
from matrixgames.core.roots import Real
from matrixgames.documents.lines import Line, line
from matrixgames.parametric.description import Labelled, amount_names, outcomes_of
from matrixgames.parametric.outcomes import Choice, Outcome, choices, distinct
from matrixgames.parametric.result import Formulas, curve

MOST_ACTIONS = 12
DASHES: tuple[LineStyleType, ...] = ("-", "--", "-.")
PALE = 0.3  # the opacity of a probability at an information set that is not reached
CROWDED = "Thresholds that lie too close together are not all named."


class Arc(NamedTuple):
    """A probability or a payoff on one piece."""

    piece: Piece
    formula: FormulaText
    reached: bool = True  # whether play comes to its information set


Course = list[Arc]


def _colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def _dashes(index: int) -> LineStyleType:
    return DASHES[(index + index // len(COLOURS)) % len(DASHES)]


def thresholds(formulas: Formulas) -> set[Real]:
    """Find the ends of pieces that lie inside the range."""
    (ends,) = formulas.over.values()
    return {end for piece in formulas.pieces for end in (piece.start, piece.end)} - set(ends)


def mark_thresholds(axes: Axes, formulas: Formulas) -> None:
    """Draw a dotted line at each threshold, and a dashed one at each pole."""
    (ends,) = formulas.over.values()
    for threshold in thresholds(formulas):
        style = "--" if threshold in formulas.undefined_at else ":"
        axes.axvline(to_float(threshold), color="0.55", linewidth=0.6, linestyle=style, zorder=0)
    axes.set_xlim(*map(exact.to_float, ends))


def name_thresholds(axes: Axes, formulas: Formulas, inches: float) -> Iterator[str]:
    """Write the thresholds above a panel, and yield a note if some have no room."""
    if not formula_text.name_thresholds(axes, "top", thresholds(formulas), inches):
        yield CROWDED


def crop_at_poles(axes: Axes, formulas: Formulas, heights: Sequence[float]) -> Iterator[str]:
    """Leave out the few values that dwarf the rest, and yield a note if there are such."""
    low, high = np.percentile(heights, [4, 96])
    bottom, top = low - (high - low) / 2, high + (high - low) / 2
    if formulas.undefined_at and low < high and (min(heights) < bottom or top < max(heights)):
        margin = (high - low) / 20
        axes.set_ylim(max(bottom, min(heights) - margin), min(top, max(heights) + margin))
        yield "A curve leaves the frame near a pole."


def courses(formulas: Formulas) -> Iterator[tuple[Choice, dict[str, Course]]]:
    """For each information set, give any choice there and the course of each action that is ever in use.

    A piece is left out where the player's own moves avoid the set, since its probabilities there are filler.
    """
    for at_infoset in zip(*(choices(formulas.form, piece) for piece in formulas.pieces)):
        by_action = defaultdict(list)
        for piece, choice in zip(formulas.pieces, at_infoset):
            for action, probability in zip(choice.actions, choice.probabilities):
                by_action[action].append(Arc(piece, probability, choice.reached))
        in_use = {action: arcs for action, arcs in by_action.items() if any(a.formula != "0" for a in arcs)}
        yield at_infoset[0], in_use


def _is_ever_unreached(formulas: Formulas, course: Course) -> bool:
    return sum(arc.reached for arc in course) < len(formulas.pieces)


# A constant-sum game: its value and strategies.


def value_and_strategies(formulas: Formulas) -> Figure:
    """Draw one game's value, and under it each player's probabilities."""
    has_mixes = any(formulas.form.size(player) > 2 for player in (0, 1))
    heights = [2.4, 1.3, 1.3] if has_mixes else [2.2]
    figure = new_figure(0.6 + sum(heights))
    panels = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    notes = [*_value(panels[0], formulas), *name_thresholds(panels[0], formulas, WIDTH - 2.5)]
    if len(formulas.pieces) <= len(COLOURS):
        texts = (formula_text.typeset(piece.payoffs[0]) or "see the table" for piece in formulas.pieces)
        labels = (f"{number}:  {text}" for number, text in enumerate(texts, 1))
        formula_text.add_legend(figure, list(zip(panels[0].lines[::2], labels)), has_formulas=True)
    if has_mixes:
        notes += [note for player in (0, 1) for note in _strategy(panels[1 + player], formulas, player)]
        if not formulas.form.is_matrix:
            notes.append("Not drawn: each information set's first action, and choices that never change.")
    formula_text.name_axes(panels[-1], formulas)
    add_note(figure, notes)
    return figure


def values(results: Labelled) -> Figure:
    """Draw the value of each of several constant-sum games in a panel of its own."""
    shown = evenly(results, MOST_PANELS)
    figure, panels = panel_grid(len(shown), 3.8)
    notes = [f"Shows {len(shown)} of {len(results):,} games."] if len(shown) < len(results) else []
    for axes, (label, formulas) in zip(panels, shown):
        notes += [*_value(axes, formulas), *name_thresholds(axes, formulas, panel_width(len(panels)))]
        formula_text.name_axes(axes, formulas)
        formula_text.set_title(axes, label, pad=formula_text.ABOVE_THRESHOLDS)
    add_note(figure, dict.fromkeys(notes))
    return figure


def _value(axes: Axes, formulas: Formulas) -> Iterator[str]:
    """Draw two lines for each piece, its curve and its ends, and yield the notes."""
    heights, corners = [], thresholds(formulas) - set(formulas.undefined_at)
    for index, piece in enumerate(formulas.pieces):
        x, y = curve(formulas, piece, piece.payoffs[0])
        axes.plot(x, y, color=_colour(index), linewidth=1.8)
        ends = [k for k, end in ((0, piece.start), (-1, piece.end)) if end in corners]
        axes.plot([x[k] for k in ends], [y[k] for k in ends], "o", color="0.15", markersize=3, zorder=3)
        heights += y
    mark_thresholds(axes, formulas)
    axes.set_ylabel(cut(amount_names(formulas)[0]))
    yield from crop_at_poles(axes, formulas, heights)


def _strategy(axes: Axes, formulas: Formulas, player: int) -> Iterator[str]:
    """Draw a player's probabilities, and yield the notes."""
    name, actions = formulas.form.players[player], list(_worth_drawing(formulas, player))
    shown, key = actions[:MOST_ACTIONS], []
    for index, (label, course) in enumerate(shown):
        for piece, formula, reached in course:
            points, opacity = curve(formulas, piece, formula), 1 if reached else PALE
            axes.plot(*points, linestyle=_dashes(index), color=_colour(index), linewidth=1.3, alpha=opacity)
        key.append(Line2D([], [], linestyle=_dashes(index), color=_colour(index), label=cut(label)))
    if any(_is_ever_unreached(formulas, course) for _, course in shown):
        key.append(Line2D([], [], color="black", alpha=PALE, label="pale or absent: not reached"))
    if key:
        labels, columns = [str(line.get_label()) for line in key], 1 if len(key) <= 7 else 2
        axes.legend(key, labels, fontsize=7, ncols=columns, loc="center left", bbox_to_anchor=(1.01, 0.5))
    axes.set(ylim=(-0.05, 1.05), ylabel=cut(f"{name} plays"))
    mark_thresholds(axes, formulas)
    if len(actions) > MOST_ACTIONS:
        yield f"Shows {MOST_ACTIONS} of {name}'s {len(actions)} actions whose probabilities vary."


def _worth_drawing(formulas: Formulas, player: int) -> Iterator[tuple[str, Course]]:
    """Yield a matrix's actions that are ever played, and all but the first of each set of a tree."""
    for choice, by_action in courses(formulas):
        if choice.player == player:
            for action in list(by_action)[0 if formulas.form.is_matrix else 1 :]:
                yield choice.at(action), by_action[action]


# A general-sum game: the probabilities and payoffs of its Nash outcomes.

ROW_HEIGHT = 1.65  # inches
OUTCOME_DASHES = ("-", (0, (2.5, 1.5)), (0, (5, 1, 1, 1)))
UNREACHED: dict[str, Any] = {
    "linestyle": (0, (0.1, 2)),
    "linewidth": 1.8,
    "dash_capstyle": "round",
    "zorder": 3,
}


class _Panel(NamedTuple):
    formulas: Formulas
    outcomes: Sequence[Outcome]
    title: Line
    course: Course
    is_probability: bool


def outcome_curves(results: Labelled) -> Figure:
    """Draw a panel for each probability and payoff, with a line for each Nash outcome."""
    grouped = outcomes_of(results)
    every = [panel for result, outcomes in zip(results, grouped) for panel in _panels(*result, outcomes)]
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
        named = len(thresholds(panel.formulas)) if place < 2 or len(results) > 1 else 0
        notes += name_thresholds(axes, panel.formulas, WIDTH / 2 - 0.7) if named else []
        formula_text.set_title(axes, panel.title, pad=(4, 19, 28)[min(named, 2)])
        if place >= len(shown) - 2:
            formula_text.name_axes(axes, panel.formulas)

    players = results[0][1].form.players
    key: list[formula_text.Entry] = [
        (Line2D([], [], **styles[outcome.letter]), formula_text.outcome_label(players, outcome))
        for outcome in kinds[: formula_text.MOST_KEYS]
    ]
    if any(_is_ever_unreached(panel.formulas, panel.course) for panel in shown):
        label = "Dotted or absent: the information set is not reached in this outcome."
        key.append((Line2D([], [], color="0.3", **UNREACHED), label))
    if len(kinds) > formula_text.MOST_KEYS:
        notes.append(f"The key has {formula_text.MOST_KEYS} of the {len(kinds)} Nash outcomes.")
    formula_text.add_legend(figure, key, "Nash outcomes")
    add_note(figure, dict.fromkeys(notes))
    return figure


def _style(index: int, count: int) -> dict[str, Any]:
    """Make each outcome's line thinner than the last and unlike it in dashes, since they may coincide."""
    width = 1.4 + 1.8 * (count - 1 - index) / max(count - 1, 2)
    dashes = OUTCOME_DASHES[(index % 2 + index // len(COLOURS)) % len(OUTCOME_DASHES)]
    return {"color": _colour(index), "linewidth": width, "linestyle": dashes, "solid_capstyle": "butt"}


def _panels(label: Line, formulas: Formulas, grouped: Sequence[Outcome]) -> Iterator[_Panel]:
    """Yield the probabilities, of which one is enough for a choice between two actions; then the payoffs."""
    settings = line(label, ": ") if label else ()
    for choice, by_action in courses(formulas):
        for action in list(by_action)[: -1 if len(by_action) <= 2 else None]:
            title = line(settings, formulas.form.players[choice.player], " plays ", choice.at(action))
            yield _Panel(formulas, grouped, title, by_action[action], is_probability=True)
    for player, name in enumerate(amount_names(formulas)):
        course = [Arc(piece, piece.payoffs[player]) for piece in formulas.pieces]
        yield _Panel(formulas, grouped, line(settings, name), course, is_probability=False)


def _draw(axes: Axes, panel: _Panel, styles: Mapping[str, dict[str, Any]]) -> Iterator[str]:
    """Draw the outcomes in their order, and yield the notes."""
    heights = []
    for outcome in panel.outcomes:
        for piece, formula, reached in panel.course:
            if piece in outcome.parts:
                x, y = curve(panel.formulas, piece, formula)
                axes.plot(x, y, **styles[outcome.letter] | ({} if reached else UNREACHED))
                heights += y
    mark_thresholds(axes, panel.formulas)
    if panel.is_probability:
        axes.set(ylim=(-0.07, 1.07), yticks=[0, 0.5, 1], ylabel="probability")
    else:
        yield from crop_at_poles(axes, panel.formulas, heights)
