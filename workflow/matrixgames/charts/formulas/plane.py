"""Regions and formulas in floats, on a fine grid in the plane of the first two parameters."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np
from scipy import ndimage

from matrixgames.checks.formulas.claims import Region
from matrixgames.core import exact
from matrixgames.core.algebra import notation
from matrixgames.core.algebra.polynomials import Polynomial
from matrixgames.parametric.result import Formulas

PIXELS = 400
Span = tuple[float, float]
Layers = Mapping[str, Sequence[Region]]  # by their names on a map: single regions, or outcomes
Names = tuple[str, ...]  # the layers that lie over one another in an area


@dataclass(frozen=True)
class Plane:
    found: Formulas
    window: tuple[Span, ...]  # the ranges across and up that are in view
    rest: Sequence[Fraction] = ()  # the values of the other parameters

    @staticmethod
    def whole(found: Formulas, rest: Sequence[Fraction] = ()) -> "Plane":
        ranges = list(found.over.values())[:2]
        return Plane(found, tuple((exact.to_float(low), exact.to_float(high)) for low, high in ranges), rest)

    @cached_property
    def points(self) -> Sequence[np.ndarray]:
        """Both coordinates of each pixel. They keep clear of the edges and the diagonal, where ties are."""
        shares = (np.linspace(inset, 1 - inset, PIXELS) for inset in (1e-6, 3e-6))
        return np.meshgrid(*(low + (high - low) * own for (low, high), own in zip(self.window, shares)))

    def formula(self, text: str) -> np.ndarray:
        """Evaluate a formula. It is NaN at a pole."""
        quotient = notation.read(text, self.found.names)
        top, bottom = (self._floats(part, quotient.bottom) for part in (quotient.top, quotient.bottom))
        return np.divide(top, bottom, out=np.full_like(top, np.nan), where=bottom != 0)

    def margin(self, regions: Sequence[Region]) -> np.ndarray:
        """Give a function that is positive inside any of the regions, and zero on their union's boundary."""
        margins = []
        for region in regions:
            margins.append(np.ones((PIXELS, PIXELS)))
            for inequality in region.inequalities(self.found.names):
                level = self._floats(inequality.polynomial, inequality.polynomial)
                on_slice = -1 if inequality.strict else 1  # where it is zero in all of this plane
                margins[-1] = np.minimum(
                    margins[-1], level / np.abs(level).max() if level.any() else on_slice
                )
        return np.max(margins, axis=0)

    def areas(self, layers: Layers) -> dict[Names, np.ndarray]:
        """Cut the plane by which layers there are, and give each part's margin."""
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
        found = []
        for part in range(1, count + 1):
            deepest = np.argwhere((parts == part) & (depth >= depth[parts == part].max() - 0.5))
            row, column = deepest[np.abs(deepest - deepest.mean(axis=0)).sum(axis=1).argmin()]
            found.append((self.points[0][row, column], self.points[1][row, column]))
        return found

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
