"""The probabilities of a general-sum game's mixed outcomes, each as a small map in colour."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from matrixgames.charts.formulas import lettering, maps
from matrixgames.charts.formulas.plane import PIXELS, Layers, Plane
from matrixgames.charts.style import WIDTH
from matrixgames.charts.sweep import cut
from matrixgames.checks.formulas.claims import Region
from matrixgames.documents.lines import printable
from matrixgames.parametric.presentation.outcomes import choices

ByFormula = dict[str, list[Region]]  # the regions in which each formula holds


class Probability(NamedTuple):
    """The probability of one action in one outcome. Its formulas do not lie over one another."""

    title: str
    formulas: ByFormula


def mixes(plane: Plane, outcomes: Layers) -> list[Probability]:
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
