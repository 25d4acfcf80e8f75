"""The papers' pictures: the Nim tree, the coloured 3-cube, and the bounds of fictitious play."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import count

from matplotlib.figure import Figure

from matrixgames.games.choices import Profile, by_infoset
from matrixgames.games.square import score
from matrixgames.games.tree import Decision, GameTree, Leaf
from matrixgames.learning.trace import Trace
from matrixgames.papers.inputs import tuple_text
from matrixgames.reporting.drawing import COLOURS, closing_bounds, new_figure


def tree(game: GameTree, profile: Profile) -> Figure:
    figure = new_figure(4)
    axes = figure.subplots()
    mixes = [[mix for _, mix in by_infoset(game.infosets[player], profile[player])] for player in (0, 1)]
    leaves = count()

    def draw(index: int, depth: int) -> float:
        node = game.nodes[index]
        below = [draw(child, depth + 1) for child in node.children]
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
            str(index + 1), (0, 1), (-6, 0), xycoords=label, textcoords="offset points", ha="right", size=7
        )
        return x

    draw(0, 0)
    axes.margins(0.08)
    axes.axis("off")
    return figure


def cube(colouring: Sequence[int]) -> Figure:
    figure = new_figure(3.8, 4.2)
    axes = figure.subplots()
    corners = [((v & 1) + 0.45 * (v >> 2), (v >> 1 & 1) + 0.35 * (v >> 2)) for v in range(8)]
    for vertex, (x, y) in enumerate(corners):
        neighbours = [vertex ^ 1 << coin for coin in range(3)]
        for other in neighbours:
            axes.plot(*zip((x, y), corners[other]), color="0.7", zorder=1)
        axes.scatter(x, y, s=950, color=COLOURS[colouring[vertex]], zorder=2)
        coins = f"{vertex:03b}".translate(str.maketrans("01", "HT"))
        axes.text(
            x,
            y,
            f"{coins}\n{colouring[vertex]}",
            ha="center",
            va="center",
            color="white",
            weight="bold",
            size=8,
        )
        seen = len({colouring[other] for other in neighbours})
        axes.annotate(f"sees {seen}", (x, y), (17, -15), textcoords="offset points", size=8)
    axes.set(title=f"score {score(colouring, 3)} of 24", aspect="equal")
    axes.margins(0.13)
    axes.axis("off")
    return figure


def bounds(runs: Sequence[tuple[str, Trace, Fraction]]) -> Figure:
    figure = new_figure(2.8)
    panels = figure.subplots(1, len(runs), sharey=True)
    for axes, (name, trace, value) in zip(panels, runs):
        closing_bounds(axes, trace.records(), float(value))
        axes.set_title(name.replace(", ", ",\n"))
    panels[0].set_ylabel("value")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure
