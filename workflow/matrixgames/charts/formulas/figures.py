"""The figure of one set of formulas, or of one for each combination of an experiment's other parameters."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from matrixgames.charts.formulas import curves, lettering, maps
from matrixgames.charts.formulas.curves import outcome_curves
from matrixgames.charts.formulas.lettering import MOST_KEYS, Entry
from matrixgames.charts.formulas.maps import PIXELS, Drawn, Layers, Names, Palette, Plane
from matrixgames.charts.panels import MISSING, MOST_PANELS, PANEL_HEIGHT, panel_grid, panel_width
from matrixgames.charts.style import WIDTH, add_note, new_figure
from matrixgames.charts.sweep import cut
from matrixgames.checks.claims import Region
from matrixgames.core import exact
from matrixgames.core.limits import evenly
from matrixgames.documents.lines import joined, line, printable, symbol
from matrixgames.parametric.description import Labelled, amount_names, outcomes_of
from matrixgames.parametric.outcomes import Outcome, choices, distinct
from matrixgames.parametric.result import Formulas

# The probabilities of a general-sum game's mixed outcomes, each as a small map in colour.

ByFormula = dict[str, list[Region]]  # the regions in which each formula holds


class Probability(NamedTuple):
    """The probability of one action in one outcome. Its formulas do not lie over one another."""

    title: str
    formulas: ByFormula


def mixed_probabilities(plane: Plane, outcomes: Layers) -> list[Probability]:
    """List the probabilities on the path of play, without the last of each information set."""
    form, found = plane.found.form, list[Probability]()
    for letter, regions in outcomes.items():
        actions: dict[tuple[int, str], ByFormula] = defaultdict(lambda: defaultdict(list))
        for region in (one for one in regions if not one.evidence["isolated"]):
            for choice in choices(form, region):
                for action, formula in choice.mix[:-1] if choice.reached else ():
                    actions[choice.player, choice.at(action)][formula].append(region)
        for (player, action), formulas in actions.items():
            lines = f"{letter}: {form.players[player]} plays", action
            title = "\n".join(cut(printable(one), 22) for one in lines)
            found += (Probability(title, group) for group in _apart(plane, formulas))
    return found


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


def draw(panels: Sequence[Axes], shown: Sequence[Probability], planes: Sequence[Plane], across: int) -> None:
    """Draw each on the whole plane, which is the first, or on the last if that holds all of it."""
    whole, closest = planes[0], planes[-1]
    (x, y), ((left, right), (bottom, top)) = whole.points, closest.window
    beyond = (x < left) | (x > right) | (y < bottom) | (y > top)
    for axes, (title, formulas) in zip(panels, shown):
        regions = [region for own in formulas.values() for region in own]
        plane = whole if (whole.margin(regions)[beyond] > 0).any() else closest
        heights = np.full((PIXELS, PIXELS), np.nan)
        for formula, own in formulas.items():
            np.copyto(heights, plane.formula(formula), where=plane.margin(own) > 0)
        extent = *plane.window[0], *plane.window[1]
        image = axes.imshow(heights, origin="lower", extent=extent, aspect="auto", vmin=0, vmax=1)
        maps.outline(axes, plane, plane.margin(regions))
        maps.frame(axes, plane)
        axes.tick_params(labelsize=7)
        formula, *others = formulas
        lettering.caption(axes, (title,), "" if others else formula, (WIDTH - 0.8) / across - 0.1)
    panels[0].figure.colorbar(image, ax=panels, label="probability", ticks=[0, 0.5, 1], aspect=15, pad=0.02)


# The figure of formulas in several parameters: maps, their key, and the probabilities of mixed outcomes.

SLICES = 6  # of a third parameter
MAP_HEIGHT, MIX_HEIGHT = 3.2, 1.75  # inches
MOST_MIXES, MIXES_ACROSS = 8, 4


def atlas(results: Labelled) -> Figure:
    """Draw the maps of one or more games, under a key to their values or outcomes."""
    grouped, first, palette = outcomes_of(results), results[0][1], Palette()
    if len(results) == 1 and len(first.over) == 2:
        figure, drawn, notes = _with_details(first, grouped[0], palette)
    else:
        figure, drawn, notes = _side_by_side(results, grouped, palette)
    key: list[Entry]
    if kinds := distinct(grouped):
        key = [(Patch(visible=False), lettering.outcome_label(first.form.players, one)) for one in kinds]
        title = "The outcomes that exist in each area"
    else:
        key = list(_values(first, palette)) if len(results) == 1 else []
        title = cut(amount_names(first)[0], 60)
    if len(key) > MOST_KEYS:
        notes.append(f"The key has {MOST_KEYS} of {len(key)} entries.")
    lettering.add_legend(figure, [*key[:MOST_KEYS], *_marks(drawn, palette)], title, has_formulas=not kinds)
    if len(first.over) > 2:
        notes.append(f"These are slices: other values of {', '.join(first.names[2:])} are not shown.")
    add_note(figure, [*notes, "A region that the search did not meet may be missed."])
    return figure


def _layers(found: Formulas, grouped: Sequence[Outcome]) -> Layers:
    if not grouped:
        return {str(number): [region] for number, region in enumerate(found.regions, 1)}
    return {one.letter: [region for region in found.regions if region in one.parts] for one in grouped}


def _with_details(
    found: Formulas, grouped: Sequence[Outcome], palette: Palette
) -> tuple[Figure, list[Drawn], list[str]]:
    """Draw one map, beside it a closer view of any areas that are too small, and under it the mixes."""
    whole, layers = Plane.whole(found), _layers(found, grouped)
    mixes = [] if found.constant_sum else mixed_probabilities(whole, layers)
    shown = mixes[:MOST_MIXES]
    rows = math.ceil(len(shown) / MIXES_ACROSS)
    figure = new_figure(MAP_HEIGHT + 0.4 + rows * MIX_HEIGHT)
    heights = [MAP_HEIGHT, rows * MIX_HEIGHT] if shown else [MAP_HEIGHT]
    grid = figure.add_gridspec(len(heights), height_ratios=heights)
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
        draw([figure.add_subplot(cells[k]) for k in range(len(shown))], shown, planes, across)
    notes = [f"Shows {len(shown)} of {len(mixes)} probabilities."] if shown != mixes else []
    return figure, drawn, notes


def _side_by_side(
    results: Labelled, grouped: Sequence[Sequence[Outcome]], palette: Palette
) -> tuple[Figure, list[Drawn], list[str]]:
    """Draw a map for each game, and for each slice of it."""
    every = [
        (label, own, Plane.whole(found, rest))
        for (label, found), own in zip(results, grouped)
        for rest in _slices(found, len(results))
    ]
    shown, drawn = evenly(every, MOST_PANELS), []
    figure, panels = panel_grid(len(shown), MAP_HEIGHT)
    inches = panel_width(len(shown)), PANEL_HEIGHT - 0.7
    for axes, (label, own, plane) in zip(panels, shown):
        found = plane.found
        is_shared = len(results) == 1 or bool(own)  # or each game has values of its own
        drawn.append(
            maps.draw_map(axes, plane, _layers(found, own), palette if is_shared else Palette(), inches)
        )
        fixed = (line(symbol(name), " = ", exact.as_typed(x)) for name, x in zip(found.names[2:], plane.rest))
        title = joined(filter(None, [label, *fixed]))
        if not is_shared and len(found.regions) == 1:
            lettering.caption(axes, title, found.regions[0].payoffs[0], inches[0] + 0.5)
        else:
            lettering.set_title(axes, title, pad=18)  # above the thresholds
    return figure, drawn, [f"Shows {len(shown)} of {len(every):,} panels."] if len(shown) < len(every) else []


def _slices(found: Formulas, results: int) -> list[list[Fraction]]:
    """Choose the parameters after the second: the third moves, and any others stay in the middle."""
    ranges = list(found.over.values())[2:]
    if not ranges:
        return [[]]
    (low, high), steps = ranges[0], SLICES - 1 if results == 1 else 2
    return [[low + (high - low) * k / steps, *((a + b) / 2 for a, b in ranges[1:])] for k in range(steps + 1)]


def _values(found: Formulas, palette: Palette) -> Iterator[Entry]:
    numbers = defaultdict(list)
    for number, region in enumerate(found.regions, 1):
        numbers[region.payoffs[0]].append(str(number))
    for value, own in numbers.items():
        if value in palette.shades:
            label = f"{cut(', '.join(own), 16)}:  {lettering.typeset(value) or 'see the table'}"
            yield Patch(facecolor=palette.shade(value), edgecolor="0.3"), label


def _marks(drawn: Sequence[Drawn], palette: Palette) -> Iterator[Entry]:
    """Explain the shades of outcomes whose areas are too small for their letters, and the other marks."""
    unnamed = set[Names]().union(*(one.unnamed for one in drawn)).difference(*(one.named for one in drawn))
    for names in sorted(one for one in unnamed if one in palette.shades)[:MOST_KEYS]:
        yield Patch(facecolor=palette.shade(names), edgecolor="0.3"), ", ".join(names)
    if any(one.has_contours for one in drawn):
        yield Line2D([], [], **maps.CONTOUR), "equal values"
    if any(one.has_gaps for one in drawn):
        yield Patch(facecolor=MISSING, edgecolor="0.3"), "no game, or no region found"


def figure(results: Labelled) -> Figure:
    """Draw formulas that all have the same parameters."""
    first = results[0][1]
    if first.regions:
        return atlas(results)
    if not all(found.constant_sum for _, found in results):
        return outcome_curves(results)
    return curves.value_and_strategies(first) if len(results) == 1 else curves.values(results)
