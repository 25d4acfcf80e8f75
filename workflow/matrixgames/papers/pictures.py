"""The papers' pictures: the Nim tree, the coloured 3-cube, and the bounds of fictitious play."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from matrixgames.charts.learning import closing_bounds
from matrixgames.charts.style import COLOURS, new_figure
from matrixgames.documents import images
from matrixgames.games.choices import Profile
from matrixgames.games.square import score
from matrixgames.games.trees import picture
from matrixgames.games.trees.structure import Decision, unfold
from matrixgames.games.trees.tree import GameTree
from matrixgames.learning.trace import Trace
from matrixgames.papers.inputs import neighbours, tuple_text


def tree(game: GameTree, profile: Profile) -> Figure:
    """Draw a tree that shares nodes as the paper does: written out, and with a number for each state."""
    whole = unfold(game)
    mixes = picture.node_mixes(game, profile)
    choices: tuple[list[Fraction], list[Fraction]] = [], []
    for original in np.concatenate(list(game.levels())).tolist():  # in the order of the unfolded nodes
        if isinstance(node := game.nodes[original], Decision):
            choices[node.player].extend(mixes[original])
    numbered = replace(whole, labels=[f"{state}: {label}" for state, label in enumerate(whole.labels, 1)])
    return images.figure(picture.picture(numbered, (tuple(choices[0]), tuple(choices[1]))))


def cubes(colourings: Mapping[str, Sequence[int]]) -> Figure:
    """Draw colourings of the 3-cube side by side, with the slides' vertex numbers."""
    figure = new_figure(4.0)
    for axes, (name, colouring) in zip(
        figure.subplots(1, len(colourings), squeeze=False)[0], colourings.items()
    ):
        _cube(axes, colouring)
        axes.set_title(f"{name}: {tuple_text(colouring)}\nscore {score(colouring, 3)} of 24")
    key = [
        Patch(color=COLOURS[colour], label=f"colour {colour}: C names square {colour}") for colour in range(3)
    ]
    title = (
        "In a disc: the vertex's number and its coins (H is 0, T is 1). Beside it: its colour, and how many\n"
    )
    title += "colours it sees among its three neighbours. Those counts add up to the score."
    figure.legend(handles=key, loc="outside lower center", ncols=3, title=title, fontsize=8, title_fontsize=8)
    return figure


def _cube(axes: Axes, colouring: Sequence[int]) -> None:
    corners = [((v & 1) + 0.5 * (v >> 2), (v >> 1 & 1) + 0.42 * (v >> 2)) for v in range(8)]
    edges = [(corners[v], corners[other]) for v in range(8) for other in neighbours(v, 3) if v < other]
    axes.add_collection(LineCollection(edges, colors="0.7", zorder=1))
    xs, ys = zip(*corners)
    axes.scatter(xs, ys, s=800, color=[COLOURS[colour] for colour in colouring], zorder=2)
    for vertex, (x, y) in enumerate(corners):
        coins = f"{vertex:03b}".translate(str.maketrans("01", "HT"))
        axes.text(x, y, f"{vertex}\n{coins}", ha="center", va="center", color="white", size=8)
        seen = len({colouring[other] for other in neighbours(vertex, 3)})
        remark = f"colour {colouring[vertex]}\nsees {seen}"
        axes.annotate(remark, (x, y), (13, -9), textcoords="offset points", va="top", size=7)
    axes.set(xlim=(-0.2, 1.85), ylim=(-0.25, 1.6))
    axes.axis("off")


def bounds(runs: Sequence[tuple[str, Trace, Fraction]]) -> Figure:
    """Draw each run's bounds on the value, under its name."""
    figure = new_figure(2.8)
    panels = figure.subplots(1, len(runs), sharey=True)
    for axes, (name, trace, value) in zip(panels, runs):
        closing_bounds(axes, trace.records(), float(value))
        axes.set_title(name.replace(", ", ",\n"))
    panels[0].set_ylabel("value")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure
