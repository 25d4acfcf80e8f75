"""The figure of a solution that is given by formulas in the parameters. `figure` draws it.

With one parameter it is a set of curves, which `formula_curves` draws. With more it is a map of the regions
in which each formula holds, with a key, and with small maps of a general-sum game's probabilities.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator
from scipy import ndimage

from matrixgames.charts import formula_curves, formula_text
from matrixgames.charts.formula_text import ABOVE_THRESHOLDS, MOST_KEYS, Entry
from matrixgames.charts.panels import MISSING, MOST_PANELS, PANEL_HEIGHT, panel_grid, panel_width
from matrixgames.charts.style import COLOURS, WIDTH, add_note, new_figure
from matrixgames.charts.sweep import cut
from matrixgames.checks.claims import Region
from matrixgames.core import exact
from matrixgames.core.limits import evenly
from matrixgames.core.notation import FormulaText
from matrixgames.core.polynomials import Polynomial
from matrixgames.documents.lines import joined, line, printable, symbol
from matrixgames.parametric.description import Labelled, amount_names, outcomes_of
from matrixgames.parametric.outcomes import Outcome, choices, distinct
from matrixgames.parametric.result import Formulas

# A map of regions in the plane of the first two parameters.
#
# The formulas are evaluated in floats on a fine grid of pixels. An *area* is a part of the plane in which the
# same regions or outcomes hold. It is given by a *margin*: a function that is positive just inside it, so
# that its contour at zero is the boundary.


PIXELS = 400
Span = tuple[float, float]
Layers = Mapping[str, Sequence[Region]]  # by their names on a map: single regions, or outcomes
Names = tuple[str, ...]  # the layers that lie over one another in an area


@dataclass(frozen=True)
class Plane:
    """A window on the first two parameters, with any others fixed."""

    formulas: Formulas
    window: tuple[Span, ...]  # the ranges across and up that are in view
    rest: Sequence[Fraction] = ()  # the values of the other parameters

    @staticmethod
    def whole(formulas: Formulas, rest: Sequence[Fraction] = ()) -> "Plane":
        ranges = list(formulas.over.values())[:2]
        return Plane(
            formulas, tuple((exact.to_float(low), exact.to_float(high)) for low, high in ranges), rest
        )

    @cached_property
    def points(self) -> Sequence[np.ndarray]:
        """Both coordinates of each pixel. They keep clear of the edges and the diagonal, where ties are."""
        shares = (np.linspace(inset, 1 - inset, PIXELS) for inset in (1e-6, 3e-6))
        return np.meshgrid(*(low + (high - low) * share for (low, high), share in zip(self.window, shares)))

    def formula(self, text: FormulaText) -> np.ndarray:
        """Evaluate a formula. It is NaN at a pole."""
        quotient = text.function
        top, bottom = (self._floats(part, quotient.bottom) for part in (quotient.top, quotient.bottom))
        return np.divide(top, bottom, out=np.full_like(top, np.nan), where=bottom != 0)

    def margin(self, regions: Sequence[Region]) -> np.ndarray:
        """Give a function that is positive inside any of the regions, and zero on their union's boundary."""
        margins = []
        for region in regions:
            least = np.ones((PIXELS, PIXELS))
            for inequality in region.inequalities(self.formulas.names):
                level = self._floats(inequality.polynomial, inequality.polynomial)
                on_slice = -1 if inequality.strict else 1  # where it is zero in all of this plane
                least = np.minimum(least, level / np.abs(level).max() if level.any() else on_slice)
            margins.append(least)
        return np.max(margins, axis=0)

    def areas(self, layers: Layers) -> dict[Names, np.ndarray]:
        """Split the plane into areas by the layers that cover them, and give each area's margin."""
        areas: dict[Names, np.ndarray] = {(): np.ones((PIXELS, PIXELS))}
        for name, regions in layers.items():
            margin = self.margin(regions)
            halves = [((*names, name), np.minimum(area, margin)) for names, area in areas.items()]
            halves += [(names, np.minimum(area, -margin)) for names, area in areas.items()]
            areas = {names: area for names, area in halves if area.max() > 0}
        return areas

    def spots(self, area: np.ndarray, width: float, height: float) -> list[tuple[float, float]]:
        """Find the middle of each part of an area that has room for a box, given as shares of the window."""
        box = max(int(PIXELS * height), 1), max(int(PIXELS * width), 1)
        room = ndimage.minimum_filter(area > 0, size=box, mode="constant")
        parts, count = ndimage.label(room)
        depth = ndimage.distance_transform_edt(np.pad(room, 1))[1:-1, 1:-1]
        spots = []
        for part in range(1, count + 1):
            deepest = np.argwhere((parts == part) & (depth >= depth[parts == part].max() - 0.5))
            row, column = deepest[np.abs(deepest - deepest.mean(axis=0)).sum(axis=1).argmin()]
            spots.append((self.points[0][row, column], self.points[1][row, column]))
        return spots

    def around(self, pixels: np.ndarray, points: Sequence[Sequence[float]], padding: float) -> "Plane":
        """Narrow the window to these pixels and points, along each axis where that enlarges them much."""
        window = []
        for axis, (low, high) in enumerate(self.window):
            values = np.r_[self.points[axis][pixels], [point[axis] for point in points]]
            border = padding * np.ptp(values) + (high - low) / PIXELS
            start, end = max(low, values.min() - border), min(high, values.max() + border)
            window.append((start, end) if end - start < (high - low) / 2 else (low, high))
        return replace(self, window=tuple(window))

    def _floats(self, polynomial: Polynomial, measure: Polynomial) -> np.ndarray:
        """Evaluate a polynomial in units of the largest coefficient of `measure`, so that none overflows."""
        total, unit = np.zeros((PIXELS, PIXELS)), int(max(map(abs, measure.coeffs())))
        coordinates: list[np.ndarray | float] = [
            self.points[0][:1],
            self.points[1][:, :1],
            *map(exact.to_float, self.rest),
        ]
        for powers, size in polynomial.terms():
            total += math.prod((x ** int(k) for x, k in zip(coordinates, powers)), start=int(size) / unit)
        return total


LETTER = 0.075, 0.14  # inches that a character of an area's name needs, across and up
CONTOUR: dict[str, Any] = {"color": "0.4", "linewidth": 0.5, "linestyle": "dashed"}
Colour = tuple[float, float, float]
Inches = tuple[float, float]  # the size of a panel, roughly


@dataclass
class Palette:
    """The shades of values' formulas, or of sets of outcomes, which are the same in every panel."""

    shades: dict[Hashable, Colour] = field(default_factory=dict)

    def shade(self, meaning: Hashable) -> Colour:
        """Return a shade light enough to write on. Past the palette, colours recur in other strengths."""
        turn, index = divmod(len(self.shades), len(COLOURS))
        strength = (0.3, 0.6, 0.14)[turn % 3]
        red, green, blue = (1 - strength * (1 - channel) for channel in to_rgb(COLOURS[index]))
        return self.shades.setdefault(meaning, (red, green, blue))


@dataclass(frozen=True)
class Drawn:
    """What a map turned out to show, which its key must explain."""

    has_gaps: bool  # whether a part has no region
    has_contours: bool
    named: set[Names]
    unnamed: set[Names]  # the areas that are too small for their names


def draw_map(axes: Axes, plane: Plane, layers: Layers, palette: Palette, inches: Inches) -> Drawn:
    """Shade, outline and name each area, and draw a constant-sum game's lines of equal value."""
    areas, is_constant_sum = plane.areas(layers), plane.formulas.constant_sum
    has_gaps, named = areas.pop((), None) is not None, set()
    axes.set_facecolor(MISSING if has_gaps else "white")
    for names, area in areas.items():
        shade = palette.shade(layers[names[0]][0].value if is_constant_sum else names)
        axes.contourf(*plane.points, area, [0, 2], colors=[shade])
        outline(axes, plane, area)
        for spot in _spots(plane, names, area, inches):
            named.add(names)
            if len(layers) > 1 or not is_constant_sum:
                axes.text(*spot, ", ".join(names), ha="center", va="center", weight="bold")
    frame(axes, plane)
    _name_bounds(axes, plane, inches)
    has_contours = is_constant_sum and _value_contours(axes, plane, layers, areas)
    return Drawn(has_gaps, has_contours, named, areas.keys() - named)


def outline(axes: Axes, plane: Plane, margin: np.ndarray) -> None:
    """Draw the boundary of an area."""
    if margin.min() < 0 < margin.max():
        axes.contour(*plane.points, margin, [0], colors="0.1", linewidths=0.8)


def frame(axes: Axes, plane: Plane) -> None:
    """Give a map its window, its frame and the names of its axes."""
    axes.set(xlim=plane.window[0], ylim=plane.window[1])
    axes.spines[:].set_visible(True)
    formula_text.name_axes(axes, plane.formulas)


def detail(plane: Plane, layers: Layers, inches: Inches) -> Plane | None:
    """Choose a window around all that is too small to be named, if that lies together."""
    areas = {names: area for names, area in plane.areas(layers).items() if names}
    named = {names for names, area in areas.items() if _spots(plane, names, area, inches)}

    def unnamed(among: dict[Names, np.ndarray]) -> np.ndarray:
        pixels = [area > 0 for names, area in among.items() if names and names not in named]
        return np.any([np.zeros((PIXELS, PIXELS), bool), *pixels], axis=0)

    # A layer may be thinner than a pixel, but each of its regions knows a point of its own.
    shown = {name for names in named for name in names}
    lost = (region for name, regions in layers.items() if name not in shown for region in regions)
    evidence = [region.evidence for region in lost if not region.evidence["isolated"]]
    points = [[exact.to_float(exact.from_text(x)) for x in known["point"].values()] for known in evidence]
    if not points and not unnamed(areas).any():
        return None
    closer = plane.around(unnamed(areas), points, padding=0.5)
    if (pixels := unnamed(closer.areas(layers))).any():
        closer = closer.around(pixels, [], padding=0.5)
    return None if closer.window == plane.window else closer


def _spots(plane: Plane, names: Names, area: np.ndarray, inches: Inches) -> list[tuple[float, float]]:
    return plane.spots(area, LETTER[0] * (len(", ".join(names)) + 0.5) / inches[0], LETTER[1] / inches[1])


def _name_bounds(axes: Axes, plane: Plane, inches: Inches) -> None:
    """Write the exact place of each boundary that is parallel to an axis, unless a tick has it already."""
    conditions = (c for region in plane.formulas.regions for c in region.inequalities(plane.formulas.names))
    bounds = {bound for condition in conditions if (bound := condition.as_bound())}
    for k, (axis, side) in enumerate(((axes.xaxis, "top"), (axes.yaxis, "right"))):
        places = {bound.value for bound in bounds if bound.axis == k}
        unticked = [place for place in places if exact.to_float(place) not in axis.get_ticklocs()]
        formula_text.name_thresholds(axes, side, unticked, inches[k])


def _value_contours(axes: Axes, plane: Plane, layers: Layers, areas: dict[Names, np.ndarray]) -> bool:
    """Draw lines of equal value, and return whether there are any."""
    heights = np.full((PIXELS, PIXELS), np.nan)
    for names, area in areas.items():
        heights[area > 0] = plane.formula(layers[names[0]][0].payoffs[0])[area > 0]
    if not np.isfinite(heights).any():
        return False
    low, high = np.nanpercentile(heights, [2, 98])
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high)
    # A level at which the value is flat over an area would trace that area's pixels.
    levels = [tick for tick in ticks if low < tick < high and np.isclose(heights, tick).mean() < 0.01]
    if not levels or high - low <= 1e-9 * abs(high):
        return False
    lines = axes.contour(
        *plane.points, heights, levels, **{f"{key}s": value for key, value in CONTOUR.items()}
    )
    # On the lines that have room. At an edge a label would lose digits, and the middle has the names.
    if spots := [line[len(line) // 4] for level in lines.allsegs for line in level if len(line) > PIXELS / 2]:
        axes.clabel(lines, fontsize=6.5, fmt=lambda y: f"{y:g}".replace("-", "\N{MINUS SIGN}"), manual=spots)
    return True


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
        return formula_curves.outcome_curves(results)
    return formula_curves.value_and_strategies(first) if len(results) == 1 else formula_curves.values(results)


def _atlas(results: Labelled) -> Figure:
    """Draw the maps of one or more games, under a key to their values or outcomes."""
    grouped, first, palette = outcomes_of(results), results[0][1], Palette()
    if len(results) == 1 and len(first.over) == 2:
        chart, drawn, notes = _with_details(first, grouped[0], palette)
    else:
        chart, drawn, notes = _side_by_side(results, grouped, palette)
    key: list[Entry]
    if kinds := distinct(grouped):
        key = [(Patch(visible=False), formula_text.outcome_label(first.form.players, kind)) for kind in kinds]
        title = "The Nash outcomes in each area"
    else:
        key = list(_values(first, palette)) if len(results) == 1 else []
        title = cut(amount_names(first)[0], 60)
    if len(key) > MOST_KEYS:
        notes.append(f"The key has {MOST_KEYS} of {len(key)} entries.")
    if not all(formulas.complete for _, formulas in results):
        title += " (regions may be missing)"  # here and not in a note, which the PDF lacks
    formula_text.add_legend(chart, [*key[:MOST_KEYS], *_marks(drawn, palette)], title, has_formulas=not kinds)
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
    closer = detail(whole, layers, (WIDTH - 1, MAP_HEIGHT - 0.4))
    planes = [whole, closer] if closer else [whole]
    panels = grid[0].subgridspec(1, len(planes)).subplots(squeeze=False)[0]
    inches = WIDTH / len(planes) - 0.9, MAP_HEIGHT - 0.6
    drawn = [draw_map(axes, plane, layers, palette, inches) for axes, plane in zip(panels, planes)]
    if closer:
        (left, right), (bottom, top) = closer.window
        box = Rectangle((left, bottom), right - left, top - bottom, fill=False, linestyle="--", clip_on=False)
        panels[0].add_patch(box)
        for axes, title in zip(panels, ("The whole ranges", "A closer view")):
            axes.set_title(title, pad=ABOVE_THRESHOLDS)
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
        drawn.append(draw_map(axes, plane, layers, palette if is_shared else Palette(), inches))
        fixed = zip(map(symbol, formulas.names[2:]), map(exact.as_typed, plane.rest))
        title = joined(filter(None, [label, *(line(name, " = ", value) for name, value in fixed)]))
        if not is_shared and len(formulas.regions) == 1:
            formula_text.caption(axes, title, formulas.regions[0].value, inches[0] + 0.5)
        else:
            formula_text.set_title(axes, title, pad=ABOVE_THRESHOLDS)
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
            label = f"{cut(', '.join(regions), 16)}:  {formula_text.typeset(value) or 'see the table'}"
            yield Patch(facecolor=palette.shade(value), edgecolor="0.3"), label


def _marks(drawn: Sequence[Drawn], palette: Palette) -> Iterator[Entry]:
    """Explain the shades of outcomes whose areas are too small for their letters, and the other marks."""
    unnamed = {names for panel in drawn for names in panel.unnamed if names in palette.shades}
    for names in sorted(unnamed.difference(*(panel.named for panel in drawn)))[:MOST_KEYS]:
        yield Patch(facecolor=palette.shade(names), edgecolor="0.3"), ", ".join(names)
    if any(panel.has_contours for panel in drawn):
        yield Line2D([], [], **CONTOUR), "equal values"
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
    """Map each probability on the whole plane, or on the closer view if that holds all of its regions."""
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
        outline(axes, plane, plane.margin(support))
        frame(axes, plane)
        axes.tick_params(labelsize=7)
        only = formula if len(formulas) == 1 else None
        formula_text.caption(axes, (title,), only, (WIDTH - 0.8) / across - 0.1)
    panels[0].figure.colorbar(image, ax=panels, label="probability", ticks=[0, 0.5, 1], aspect=15, pad=0.02)
