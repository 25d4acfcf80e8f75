"""The papers' pictures: the Nim tree, the coloured 3-cube, and the bounds of fictitious play."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import count

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from matrixgames.charts.iterations import closing_bounds
from matrixgames.charts.style import COLOURS, new_figure
from matrixgames.games.choices import Profile, by_infoset
from matrixgames.games.square import score
from matrixgames.games.trees.structure import Decision, Leaf
from matrixgames.games.trees.tree import GameTree
from matrixgames.games.trees.unfolding import unfold
from matrixgames.learning.trace import Trace
from matrixgames.papers.inputs import tuple_text
from matrixgames.papers.slides_model import neighbours


def tree(game: GameTree, profile: Profile) -> Figure:
    figure = new_figure(4)
    axes = figure.subplots()
    mixes = [[mix for _, mix in by_infoset(game.infosets[player], profile[player])] for player in (0, 1)]
    leaves, states = count(), unfold(game).nodes  # a node that several paths share is a state for each

    def draw(index: int, state: int, depth: int) -> float:
        node = game.nodes[index]
        below = [draw(*child, depth + 1) for child in zip(node.children, states[state].children)]
        x = sum(below) / len(below) if below else next(leaves)
        if isinstance(node, Decision):
            text, colour = f"{node.label}\n{game.players[node.player]} moves", COLOURS[node.player]
            for end, p in zip(below, mixes[node.player][node.infoset]):
                axes.plot(
                    [x, end], [-depth, -depth - 1], color=colour if p else "0.7", linewidth=2.5 if p else 1
                )
        elif isinstance(node, Leaf):
            text, colour = f"{node.label}\n{tuple_text(node.payoffs)}", "0.3"
        box = {"boxstyle": "round,pad=0.35", "facecolor": "white" if below else "0.94", "edgecolor": colour}
        label = axes.text(x, -depth, text, ha="center", va="center", bbox=box)
        axes.annotate(
            str(state + 1), (0, 1), (-6, 0), xycoords=label, textcoords="offset points", ha="right", size=7
        )
        return x

    draw(0, 0, 0)
    axes.margins(0.08)
    axes.axis("off")
    return figure


def cubes(colourings: Mapping[str, Sequence[int]]) -> Figure:
    """Colourings of the 3-cube side by side, with the slides' vertex numbers."""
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
        axes.text(x, y, f"{vertex}\n{coins}", ha="center", va="center", color="white", weight="bold", size=8)
        seen = len({colouring[other] for other in neighbours(vertex, 3)})
        remark = f"colour {colouring[vertex]}\nsees {seen}"
        axes.annotate(remark, (x, y), (13, -9), textcoords="offset points", va="top", size=7)
    axes.set(xlim=(-0.2, 1.85), ylim=(-0.25, 1.6))
    axes.axis("off")


def bounds(runs: Sequence[tuple[str, Trace, Fraction]]) -> Figure:
    figure = new_figure(2.8)
    panels = figure.subplots(1, len(runs), sharey=True)
    for axes, (name, trace, value) in zip(panels, runs):
        closing_bounds(axes, trace.records(), float(value))
        axes.set_title(name.replace(", ", ",\n"))
    panels[0].set_ylabel("value")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure
