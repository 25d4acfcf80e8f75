"""The figure of formulas: curves for one parameter; for several, maps with their key and probabilities."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from matrixgames.charts.formulas import curves, lettering, maps
from matrixgames.charts.formulas.lettering import MOST_KEYS, Entry
from matrixgames.charts.formulas.maps import PIXELS, Drawn, Layers, Palette, Plane
from matrixgames.charts.panels import MISSING, MOST_PANELS, PANEL_HEIGHT, panel_grid, panel_width
from matrixgames.charts.style import WIDTH, add_note, new_figure
from matrixgames.charts.sweep import cut
from matrixgames.checks.claims import Region
from matrixgames.core import exact
from matrixgames.core.limits import evenly
from matrixgames.core.notation import FormulaText
from matrixgames.documents.lines import joined, line, printable, symbol
from matrixgames.parametric.description import Labelled, amount_names, outcomes_of
from matrixgames.parametric.outcomes import Outcome, choices, distinct
from matrixgames.parametric.result import Formulas

SLICES = 6  # of a third parameter
MAP_HEIGHT, MIX_HEIGHT = 3.2, 1.75  # inches
MOST_MIXES, MIXES_ACROSS = 8, 4
ByFormula = dict[FormulaText, list[Region]]  # the regions in which each formula holds


def figure(results: Labelled, headings: Mapping[str, str] | None = None) -> Figure:
    """Draw the formulas of games that have the same parameters. `headings` renames those on the axes."""
    results = [(label, replace(formulas, headings=headings or {})) for label, formulas in results]
    first = results[0][1]
    if first.regions:
        return _atlas(results)
    if not all(formulas.constant_sum for _, formulas in results):
        return curves.outcome_curves(results)
    return curves.value_and_strategies(first) if len(results) == 1 else curves.values(results)


def _atlas(results: Labelled) -> Figure:
    """Draw the maps of one or more games, under a key to their values or outcomes."""
    grouped, first, palette = outcomes_of(results), results[0][1], Palette()
    if len(results) == 1 and len(first.over) == 2:
        chart, drawn, notes = _with_details(first, grouped[0], palette)
    else:
        chart, drawn, notes = _side_by_side(results, grouped, palette)
    key: list[Entry]
    if kinds := distinct(grouped):
        key = [(Patch(visible=False), lettering.outcome_label(first.form.players, kind)) for kind in kinds]
        title = "The Nash outcomes in each area"
    else:
        key = list(_values(first, palette)) if len(results) == 1 else []
        title = cut(amount_names(first)[0], 60)
    if len(key) > MOST_KEYS:
        notes.append(f"The key has {MOST_KEYS} of {len(key)} entries.")
    if not all(formulas.complete for _, formulas in results):
        title += " (regions may be missing)"  # here and not in a note, which the PDF lacks
    lettering.add_legend(chart, [*key[:MOST_KEYS], *_marks(drawn, palette)], title, has_formulas=not kinds)
    if len(first.over) > 2:
        notes.append(f"These are slices: other values of {', '.join(first.names[2:])} are not shown.")
    add_note(chart, notes)
    return chart


def _layers(formulas: Formulas, outcomes: Sequence[Outcome]) -> Layers:
    if not outcomes:
        return {str(number): [region] for number, region in enumerate(formulas.regions, 1)}
    return {outcome.letter: [r for r in outcome.parts if isinstance(r, Region)] for outcome in outcomes}


def _with_details(
    formulas: Formulas, outcomes: Sequence[Outcome], palette: Palette
) -> tuple[Figure, list[Drawn], list[str]]:
    """Draw one map, beside it a closer view of any areas that are too small, and under it the mixes."""
    whole, layers = Plane.whole(formulas), _layers(formulas, outcomes)
    mixes = [] if formulas.constant_sum else list(_probabilities(whole, layers))
    shown = mixes[:MOST_MIXES]
    rows = math.ceil(len(shown) / MIXES_ACROSS)
    chart = new_figure(MAP_HEIGHT + 0.4 + rows * MIX_HEIGHT)
    heights = [MAP_HEIGHT, rows * MIX_HEIGHT] if shown else [MAP_HEIGHT]
    grid = chart.add_gridspec(len(heights), height_ratios=heights)
    closer = maps.detail(whole, layers, (WIDTH - 1, MAP_HEIGHT - 0.4))
    planes = [whole, closer] if closer else [whole]
    panels = grid[0].subgridspec(1, len(planes)).subplots(squeeze=False)[0]
    inches = WIDTH / len(planes) - 0.9, MAP_HEIGHT - 0.6
    drawn = [maps.draw_map(axes, plane, layers, palette, inches) for axes, plane in zip(panels, planes)]
    if closer:
        (left, right), (bottom, top) = closer.window
        box = Rectangle((left, bottom), right - left, top - bottom, fill=False, linestyle="--", clip_on=False)
        panels[0].add_patch(box)
        for axes, title in zip(panels, ("The whole ranges", "A closer view")):
            axes.set_title(title, pad=18)
    if shown:
        across = math.ceil(len(shown) / rows)
        cells = grid[1].subgridspec(rows, across)
        _draw_probabilities([chart.add_subplot(cells[k]) for k in range(len(shown))], shown, planes, across)
    return chart, drawn, [f"Shows {len(shown)} of {len(mixes)} probabilities."] if shown != mixes else []


def _side_by_side(
    results: Labelled, grouped: Sequence[Sequence[Outcome]], palette: Palette
) -> tuple[Figure, list[Drawn], list[str]]:
    """Draw a map for each game, and for each slice of it."""
    every = [
        (label, outcomes, Plane.whole(formulas, rest))
        for (label, formulas), outcomes in zip(results, grouped)
        for rest in _slices(formulas, SLICES if len(results) == 1 else 3)
    ]
    shown, drawn = evenly(every, MOST_PANELS), []
    chart, panels = panel_grid(len(shown), MAP_HEIGHT)
    inches = panel_width(len(shown)), PANEL_HEIGHT - 0.7
    for axes, (label, outcomes, plane) in zip(panels, shown):
        formulas, layers = plane.formulas, _layers(plane.formulas, outcomes)
        is_shared = len(results) == 1 or bool(outcomes)  # or each game has values of its own
        drawn.append(maps.draw_map(axes, plane, layers, palette if is_shared else Palette(), inches))
        fixed = zip(map(symbol, formulas.names[2:]), map(exact.as_typed, plane.rest))
        title = joined(filter(None, [label, *(line(name, " = ", value) for name, value in fixed)]))
        if not is_shared and len(formulas.regions) == 1:
            lettering.caption(axes, title, formulas.regions[0].value, inches[0] + 0.5)
        else:
            lettering.set_title(axes, title, pad=18)  # above the thresholds
    return chart, drawn, [f"Shows {len(shown)} of {len(every):,} panels."] if len(shown) < len(every) else []


def _slices(formulas: Formulas, count: int) -> list[list[Fraction]]:
    """Choose the parameters after the second: the third moves, and any others stay in the middle."""
    if not (ranges := list(formulas.over.values())[2:]):
        return [[]]
    (low, high), middles = ranges[0], [(start + end) / 2 for start, end in ranges[1:]]
    return [[low + (high - low) * k / (count - 1), *middles] for k in range(count)]


def _values(formulas: Formulas, palette: Palette) -> Iterator[Entry]:
    numbers = defaultdict(list)
    for number, region in enumerate(formulas.regions, 1):
        numbers[region.payoffs[0]].append(str(number))
    for value, regions in numbers.items():
        if value in palette.shades:
            label = f"{cut(', '.join(regions), 16)}:  {lettering.typeset(value) or 'see the table'}"
            yield Patch(facecolor=palette.shade(value), edgecolor="0.3"), label


def _marks(drawn: Sequence[Drawn], palette: Palette) -> Iterator[Entry]:
    """Explain the shades of outcomes whose areas are too small for their letters, and the other marks."""
    unnamed = {names for panel in drawn for names in panel.unnamed if names in palette.shades}
    for names in sorted(unnamed.difference(*(panel.named for panel in drawn)))[:MOST_KEYS]:
        yield Patch(facecolor=palette.shade(names), edgecolor="0.3"), ", ".join(names)
    if any(panel.has_contours for panel in drawn):
        yield Line2D([], [], **maps.CONTOUR), "equal values"
    if any(panel.has_gaps for panel in drawn):
        yield Patch(facecolor=MISSING, edgecolor="0.3"), "no game, or no region found"


# The probabilities of a general-sum game's mixed outcomes, each as a small map in colour.


class _Probability(NamedTuple):
    """The probability of one action in one outcome. Its formulas do not lie over one another."""

    title: str
    formulas: ByFormula


def _probabilities(plane: Plane, outcomes: Layers) -> Iterator[_Probability]:
    """Yield the probabilities on the path of play, without the last of each information set."""
    form = plane.formulas.form
    for letter, regions in outcomes.items():
        actions: dict[tuple[int, str], ByFormula] = defaultdict(lambda: defaultdict(list))
        for region in regions:
            for choice in choices(form, region):
                if choice.reached and not region.evidence["isolated"]:
                    for action, formula in list(choice.mix.items())[:-1]:
                        actions[choice.player, choice.at(action)][formula].append(region)
        for (player, action), formulas in actions.items():
            lines = f"{letter}: {form.players[player]} plays", action
            title = "\n".join(cut(printable(text), 22) for text in lines)
            yield from (_Probability(title, group) for group in _apart(plane, formulas))


def _apart(plane: Plane, formulas: ByFormula) -> Iterator[ByFormula]:
    """Split the formulas into groups that can share a panel. Only ties make two of them overlap."""
    group, taken = ByFormula(), np.zeros((PIXELS, PIXELS), bool)
    for formula, regions in formulas.items():
        inside = plane.margin(regions) > 0
        if (taken & inside).any():
            yield group
            group, taken = {}, np.zeros_like(taken)
        group[formula], taken = regions, taken | inside
    yield group


def _draw_probabilities(
    panels: Sequence[Axes], shown: Sequence[_Probability], planes: Sequence[Plane], across: int
) -> None:
    """Draw each on the whole plane, which is the first, or on the last if that holds all of it."""
    whole, closest = planes[0], planes[-1]
    (x, y), ((left, right), (bottom, top)) = whole.points, closest.window
    beyond = (x < left) | (x > right) | (y < bottom) | (y > top)
    for axes, (title, formulas) in zip(panels, shown):
        support = [region for regions in formulas.values() for region in regions]
        plane = whole if (whole.margin(support)[beyond] > 0).any() else closest
        heights = np.full((PIXELS, PIXELS), np.nan)
        for formula, regions in formulas.items():
            np.copyto(heights, plane.formula(formula), where=plane.margin(regions) > 0)
        extent = *plane.window[0], *plane.window[1]
        image = axes.imshow(heights, origin="lower", extent=extent, aspect="auto", vmin=0, vmax=1)
        maps.outline(axes, plane, plane.margin(support))
        maps.frame(axes, plane)
        axes.tick_params(labelsize=7)
        only = formula if len(formulas) == 1 else None
        lettering.caption(axes, (title,), only, (WIDTH - 0.8) / across - 0.1)
    panels[0].figure.colorbar(image, ax=panels, label="probability", ticks=[0, 0.5, 1], aspect=15, pad=0.02)
