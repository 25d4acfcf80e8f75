"""The outcomes of a general-sum game in one parameter: their probabilities and payoffs as curves."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from matrixgames.charts.formulas import curves, lettering
from matrixgames.charts.formulas.curves import Course
from matrixgames.charts.panels import MOST_PANELS
from matrixgames.charts.style import COLOURS, WIDTH, add_note, new_figure
from matrixgames.core.sampling import evenly
from matrixgames.documents.lines import Line, line
from matrixgames.parametric.presentation.description import Labelled, amount_names, outcomes_of
from matrixgames.parametric.presentation.outcomes import Outcome, distinct
from matrixgames.parametric.presentation.points import curve
from matrixgames.parametric.result import Formulas

ROW_HEIGHT = 1.65  # inches
DASHES = ("-", (0, (2.5, 1.5)), (0, (5, 1, 1, 1)))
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
        named = len(curves.thresholds(panel.found)) if place < 2 or len(results) > 1 else 0
        notes += curves.name_thresholds(axes, panel.found, WIDTH / 2 - 0.7) if named else []
        lettering.set_title(axes, panel.title, pad=(4, 19, 28)[min(named, 2)])
        if place >= len(shown) - 2:
            lettering.name_axes(axes, panel.found.names[0])

    players = results[0][1].form.players
    key: list[lettering.Entry] = [
        (Line2D([], [], **styles[one.letter]), lettering.outcome_label(players, one))
        for one in kinds[: lettering.MOST_KEYS]
    ]
    if any(curves.is_ever_unreached(panel.found, panel.course) for panel in shown):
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
    dashes = DASHES[(index % 2 + index // len(COLOURS)) % len(DASHES)]
    return {"color": curves.colour(index), "linewidth": width, "linestyle": dashes, "solid_capstyle": "butt"}


def _panels(label: Line, found: Formulas, grouped: Sequence[Outcome]) -> Iterator[_Panel]:
    """Yield the probabilities, of which one is enough for a choice between two actions; then the payoffs."""
    settings = line(label, ": ") if label else ()
    for (player, infoset), actions in curves.courses(found, found.pieces).items():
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
    curves.mark_thresholds(axes, panel.found)
    if panel.is_probability:
        axes.set(ylim=(-0.07, 1.07), yticks=[0, 0.5, 1], ylabel="probability")
    else:
        yield from curves.crop_at_poles(axes, panel.found, heights)
