"""Regions in the plane of the first two parameters."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.ticker import MaxNLocator

from matrixgames.charts.style import COLOURS
from matrixgames.charts.sweep import cut
from matrixgames.core import exact
from matrixgames.core.algebra import notation
from matrixgames.core.algebra.polynomials import Polynomial
from matrixgames.parametric.result import Formulas

PIXELS = 400
COARSE = 4  # pixels, in the search for room to write
UNCOVERED = (0.8, 0.8, 0.8)
Key = tuple[int, ...]  # the regions, counted from 0, that a colour stands for


def shade(index: int) -> tuple[float, float, float]:
    """Light enough to write on. Past the palette, the colours come round in other strengths."""
    strength = (0.3, 0.6, 0.14)[index // len(COLOURS) % 3]
    red, green, blue = (1 - strength * (1 - channel) for channel in to_rgb(COLOURS[index % len(COLOURS)]))
    return red, green, blue


def draw_map(axes: Axes, found: Formulas, rest: Sequence[Fraction], keys: list[Key]) -> bool:
    """With the other parameters at `rest`. New colours are added to `keys`. True if a part is uncovered."""
    (left, right), (bottom, top) = (map(exact.to_float, ends) for ends in list(found.over.values())[:2])
    centres = (np.arange(PIXELS) + 0.5) / PIXELS
    x, y = np.meshgrid(left + (right - left) * centres, bottom + (top - bottom) * centres * (1 - 1e-7))
    coordinates = [x, y, *map(exact.to_float, rest)]
    margins = [_margin(found, region.conditions, coordinates) for region in found.regions]
    image = np.tile(UNCOVERED, (PIXELS, PIXELS, 1))
    areas = _areas(found, [margin >= 0 for margin in margins])
    for key, area in areas.items():
        if key not in keys:
            keys.append(key)
        image[area] = shade(keys.index(key))
    pixels = np.round(255 * image).astype(np.uint8)
    axes.imshow(
        pixels, origin="lower", extent=(left, right, bottom, top), aspect="auto", interpolation="none"
    )
    for margin in margins:
        if margin.min() < 0 < margin.max():
            axes.contour(x, y, margin, [0], colors="0.1", linewidths=0.9)
    if found.constant_sum:
        _value_contours(axes, found, areas, coordinates)
    if len(found.regions) > 1:
        _number(axes, found, margins, areas, x, y)
    axes.set(xlabel=cut(found.names[0]), ylabel=cut(found.names[1]))
    return sum(area.sum() for area in areas.values()) < PIXELS**2


def _floats(polynomial: Polynomial, coordinates: Sequence[Any], scale: int) -> np.ndarray:
    total = np.zeros((PIXELS, PIXELS))
    for powers, size in polynomial.terms():
        term: Any = int(size) / scale
        for coordinate, power in zip(coordinates, powers):
            term = term * coordinate ** int(power) if power else term
        total += term
    return total


def _height(polynomial: Polynomial) -> int:
    return int(max(map(abs, polynomial.coeffs())))


def _margin(found: Formulas, conditions: Sequence[str], coordinates: Sequence[Any]) -> np.ndarray:
    """Positive inside the region, and zero on its boundary."""
    margin = np.ones((PIXELS, PIXELS))
    for condition in conditions:
        inequality = notation.read_inequality(condition, found.names)
        level = _floats(inequality.polynomial, coordinates, _height(inequality.polynomial))
        margin = np.minimum(margin, level / np.abs(level).max() if level.any() else -inequality.strict)
    return margin


def _areas(found: Formulas, insides: Sequence[np.ndarray]) -> dict[Key, np.ndarray]:
    """By the value's formula in a constant-sum game, and else by the equilibria that exist together."""
    areas: dict[Key, np.ndarray] = {}
    if found.constant_sum:
        for region, inside in zip(found.regions, insides):
            key = tuple(k for k, other in enumerate(found.regions) if other.value == region.value)
            areas[key] = areas.get(key, False) | inside
    else:
        areas[()] = np.ones((PIXELS, PIXELS), dtype=bool)
        for k, inside in enumerate(insides):
            halves = [((*key, k), area & inside) for key, area in areas.items()]
            halves += [(key, area & ~inside) for key, area in areas.items()]
            areas = {key: area for key, area in halves if area.any()}
    return {key: area for key, area in sorted(areas.items(), key=lambda pair: pair[0]) if key and area.any()}


def _value_contours(
    axes: Axes, found: Formulas, areas: dict[Key, np.ndarray], coordinates: Sequence[Any]
) -> None:
    heights = np.full((PIXELS, PIXELS), np.nan)
    for key, area in areas.items():
        value = notation.read(found.regions[key[0]].payoffs[0], found.names)
        top, bottom = (
            _floats(part, coordinates, _height(value.bottom)) for part in (value.top, value.bottom)
        )
        np.divide(top, bottom, out=heights, where=area & (bottom != 0))
    if not np.isfinite(heights).any():
        return
    low, high = np.nanpercentile(heights, [2, 98])
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values
    # A level at which the value is flat over an area would trace that area's pixels.
    levels = [one for one in ticks(low, high) if low < one < high and np.isclose(heights, one).mean() < 0.01]
    if levels and high - low > 1e-9 * abs(high):
        lines = axes.contour(
            *coordinates[:2], heights, levels, colors="0.4", linewidths=0.5, linestyles="dashed"
        )
        # On the lines that have room. At an edge a label would lose digits, and the middle has the numbers.
        spots = [line[len(line) // 4] for level in lines.allsegs for line in level if len(line) > PIXELS / 2]
        if spots:
            axes.clabel(
                lines,
                fontsize=6.5,
                fmt=lambda level: f"{level:g}".replace("-", "\N{MINUS SIGN}"),
                manual=spots,
            )


def _number(
    axes: Axes,
    found: Formulas,
    margins: Sequence[np.ndarray],
    areas: dict[Key, np.ndarray],
    x: np.ndarray,
    y: np.ndarray,
) -> None:
    """Write the regions' numbers in each area that has room."""
    named = {(k,): margin >= 0 for k, margin in enumerate(margins)} if found.constant_sum else areas
    for key, area in named.items():
        (row, column), depth = _innermost(area[::COARSE, ::COARSE])
        if depth >= len(key):
            spot = COARSE * row, COARSE * column
            axes.text(x[spot], y[spot], numbers(key), ha="center", va="center", weight="bold")


def _innermost(area: np.ndarray) -> tuple[np.ndarray, int]:
    """The pixel that is left last as the area's edge is peeled off, and the number of layers."""
    core, depth = np.pad(area, 1), 0
    while True:
        neighbours = [np.roll(core, step, axis) for step in (1, -1) for axis in (0, 1)]
        if not (inner := np.all([core, *neighbours], axis=0)).any():
            break
        core, depth = inner, depth + 1
    spots = np.argwhere(core) - 1
    return spots[len(spots) // 2] if len(spots) else np.zeros(2, int), depth


def numbers(key: Key) -> str:
    return ", ".join(str(k + 1) for k in key)
