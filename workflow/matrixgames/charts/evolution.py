"""The figures of symmetric equilibria, of the Moran process and of logit equilibria."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from matrixgames import diagrams
from matrixgames.charts import style
from matrixgames.charts.panels import Panels, labelled_artists, name_axis, panel_grid, scale_axis
from matrixgames.charts.style import COLOURS, add_note, new_figure
from matrixgames.charts.sweep import Sweep, cut, drawable
from matrixgames.checks.logit import STRONGEST, LogitGame
from matrixgames.concepts.concept import Result
from matrixgames.concepts.logit import LogitEquilibrium
from matrixgames.concepts.moran import Moran, setting
from matrixgames.concepts.symmetric import SymmetricEquilibrium
from matrixgames.documents import images
from matrixgames.documents.display import Row
from matrixgames.games.matrices.matrix import MatrixGame

MOST_BARS, MOST_PANELS = 25, 6
DASHES = ("-", "--")
SHAPES = "s^v<>"
MOST_CURVES = len(COLOURS) * len(DASHES)
LAMBDA = "rationality \N{GREEK SMALL LETTER LAMDA}"


class _Share(NamedTuple):
    """A strategy's share or probability in one case of a sweep."""

    case: str
    name: str
    size: float
    is_stable: bool = True


@style.applied()
def symmetric_equilibria(result: Result[MatrixGame, SymmetricEquilibrium]) -> Figure:
    """Draw the phase portrait of two or three strategies, or else the shares in each equilibrium."""
    game, candidate = result.game, result.candidate
    if game.shape[0] in (2, 3):
        verdicts = zip(candidate.profiles, candidate.evidence["invaders"])
        return images.figure(
            diagrams.phase_portrait(game, [x for (x, _), invader in verdicts if invader is None])
        )
    shown = result.solutions[:MOST_PANELS]
    figure, panels = panel_grid(len(shown), _height(game.shape[0]))
    for axes, solution in zip(panels, shown):
        _bars(axes, dict(zip(game.rows, map(float, solution.row))), "share of the population")
        axes.set_title("evolutionarily stable" if solution.ess else "not evolutionarily stable")
    if len(shown) < len(result.solutions):
        add_note(figure, [f"Shows {len(shown)} of the {len(result.solutions):,} equilibria."])
    return figure


@style.applied()
def abundances(result: Result[MatrixGame, Moran]) -> Figure:
    """Draw each strategy's abundance, beside the share that all would have without selection."""
    shares = {name: float(share) for name, share in result.solution.abundance.items()}
    figure = new_figure(_height(len(shares)), 4.5)
    axes = figure.add_subplot(title=setting(result.request).capitalize())
    _bars(axes, shares, "abundance")
    axes.axvline(
        1 / len(shares), color="0.3", linestyle=":", linewidth=1, zorder=0, label="without selection"
    )
    figure.legend(loc="outside lower right")
    return figure


def _height(bars: int) -> float:
    return 1.1 + 0.22 * min(bars, MOST_BARS)


def _bars(axes: Axes, shares: Mapping[str, float], quantity: str) -> None:
    names = _greatest(shares, MOST_BARS)
    bars = axes.barh(range(len(names)), [shares[name] for name in names], height=0.7)
    box = {"facecolor": "white", "linewidth": 0, "pad": 0.5}
    axes.bar_label(bars, fmt=lambda share: f"{share:.3g}" if share else "", padding=3, size=8, bbox=box)
    axes.set_yticks(range(len(names)), [cut(name, 20) for name in names])
    of_all = f" (the greatest {len(names)} of {len(shares):,})" if len(names) < len(shares) else ""
    axes.set(xlabel=quantity + of_all, xmargin=0.15, ylim=(len(names) - 0.4, -0.6))


def _greatest(sizes: Mapping[str, float], most: int) -> list[str]:
    """Keep the names with the greatest sizes, in their order."""
    kept = set(sorted(sizes, key=lambda name: -sizes[name])[:most])
    return [name for name in sizes if name in kept]


@style.applied()
def logit_branch(result: Result[MatrixGame, LogitEquilibrium]) -> Figure:
    """Draw each probability along the principal branch, with the answer and any observed frequencies."""
    from matrixgames.solvers.logit import Branch

    game, solution = result.game, result.solution
    table, rationality = LogitGame(game), solution.rationality
    is_finite = np.isfinite(rationality)
    steep = table.highest * 20 / STRONGEST  # by which most of the change has happened
    end = min(max(3 * rationality, steep) if is_finite else 10 * steep, table.highest)
    rationalities, logarithms = zip(*Branch(table, float(Fraction(end) * table.stakes) / 150).curve(end))
    figure = new_figure(3.2 + 0.05 * min(max(game.shape), MOST_CURVES))
    for player, axes in enumerate(figure.subplots(1, 2, sharey=True)):
        curves = np.exp([pair[player] for pair in logarithms]).T
        names, frequencies = game.strategy_labels[player], solution.frequencies(player)
        shown = _greatest(dict(zip(names, curves.max(axis=1))), MOST_CURVES)
        for number, k in enumerate(map(names.index, shown)):
            look = _look(number)
            axes.plot(rationalities, curves[k], label=cut(names[k], 16), **look)
            if frequencies[k] is not None:
                point = min(rationality, end), frequencies[k]
                marker = "os"[number // len(COLOURS)]
                axes.plot(
                    *point, marker, color=look["color"], markerfacecolor="white", clip_on=False, zorder=3
                )
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), fontsize=8, ncols=_columns(names))
        if is_finite:
            axes.axvline(rationality, color="0.3", linestyle=":", linewidth=1)
        of_all = f" ({len(shown)} of {len(names):,} strategies)" if len(shown) < len(names) else ""
        axes.set(title=cut(game.players[player]) + of_all, xlabel=LAMBDA, xlim=(0, end))
    figure.axes[0].set(ylabel="probability", ylim=(0, None))
    key = {}
    if is_finite:
        key[f"{'fitted ' if solution.fit else ''}{LAMBDA[-1]} = {rationality:.4g}"] = figure.axes[1].lines[-1]
    if solution.fit:
        (key["observed frequency"],) = figure.axes[1].plot([], "o", color="0.3", markerfacecolor="white")
    figure.legend(key.values(), key.keys(), loc="outside upper center", ncols=2)
    return figure


def _columns(names: Sequence[str]) -> int:
    """Count the columns of a legend that fit under half a page."""
    return 45 // (8 + min(max(map(len, names)), 16))


def _look(number: int) -> dict[str, Any]:
    dashes, colour = divmod(number, len(COLOURS))
    return {"color": COLOURS[colour], "linestyle": DASHES[dashes]}


def stable_shares(sweep: Sweep, rows: Sequence[Row]) -> Figure:
    """Draw each strategy's share in every symmetric equilibrium, filled if that is evolutionarily stable."""
    shares = [_Share(row["case"], row["strategy"], drawable(row["probability"]), row["ess"]) for row in rows]
    return _against_a_setting(sweep, shares, "", "share (filled if evolutionarily stable)", _as_dots)


def abundance_curves(sweep: Sweep, rows: Sequence[Row]) -> Figure:
    """Draw each strategy's abundance against the selection, or another swept setting."""
    shares = [_Share(row["case"], row["strategy"], row["abundance"]) for row in rows]
    return _against_a_setting(sweep, shares, "selection", "abundance", _as_curve)


def logit_curves(sweep: Sweep, rows: Sequence[Row]) -> Figure:
    """Draw each probability against the rationality, or another swept setting."""
    shares = [_Share(row["case"], f"{row['player']}: {row['strategy']}", row["probability"]) for row in rows]
    return _against_a_setting(sweep, shares, "rationality", "probability", _as_curve)


def _as_dots(axes: Axes, points: Mapping[float, list[_Share]], number: int, label: str) -> None:
    """Draw the shares as dots. Each strategy has its own marker, so that two equal shares both show."""
    colour, marker = COLOURS[number % len(COLOURS)], SHAPES[number % len(SHAPES)]
    dots = [(x, share.size, colour if share.is_stable else "none") for x in points for share in points[x]]
    xs, sizes, fills = zip(*dots)
    axes.scatter(xs, sizes, 30, fills, marker=marker, edgecolors=colour, clip_on=False)
    axes.plot([], marker=marker, linestyle="", color=colour, markersize=5, label=label)


def _as_curve(axes: Axes, points: Mapping[float, list[_Share]], number: int, label: str) -> None:
    """Draw a curve through the mean share, over the seeds, at each value of the setting."""
    xs, marker = sorted(points), "." if len(points) <= 15 else None
    axes.plot(
        xs,
        [fmean(share.size for share in points[x]) for x in xs],
        marker=marker,
        label=label,
        **_look(number),
    )


@style.applied()
def _against_a_setting(
    sweep: Sweep, shares: Sequence[_Share], preferred: str, quantity: str, draw: Callable[..., None]
) -> Figure:
    """Draw the shares of each name against the preferred setting, or else the one with the most values."""
    by_case: dict[tuple[str, str], list[_Share]] = defaultdict(list)
    peaks: dict[str, float] = defaultdict(float)
    for share in shares:
        by_case[share.case, share.name].append(share)
        peaks[share.name] = max(peaks[share.name], share.size)
    shown = _greatest(peaks, MOST_CURVES)
    across = preferred if preferred in sweep.axes else next(iter(sweep.richest(1) or sweep.axes))
    is_scale, positions = _suits_a_scale(sweep, across), sweep.positions(across)
    panels = Panels.of(sweep, [across], 2.8)
    for axes, cases in panels.each:
        for number, name in enumerate(shown):
            points: dict[float, list[_Share]] = defaultdict(list)
            for case in (case for case in cases if by_case[case["case"], name]):
                x = drawable(case[across]) if is_scale else positions[case[across]]
                points[x] += by_case[case["case"], name]
            if points:
                draw(axes, points, number, cut(name, 24))
        axes.set(ylabel=quantity, ylim=(0, None))
        if is_scale:
            scale_axis(axes, sweep, across)
        else:
            name_axis(axes.xaxis, sweep, across, panels.width)
    named = labelled_artists(panels.figure)
    panels.figure.legend(named.values(), named.keys(), loc="outside right center")
    left_out = f"Shows {len(shown)} of the {len(peaks):,} strategies." if len(shown) < len(peaks) else ""
    add_note(panels.figure, [panels.left_out, left_out])
    return panels.figure


def _suits_a_scale(sweep: Sweep, name: str) -> bool:
    """Tell numbers that fit a linear or a logarithmic axis from those such as 0, 0.1, 1, 10 and 100."""
    if not sweep.is_on_a_scale(name):
        return False
    values = sorted(map(drawable, sweep.axes[name]))
    return values[0] != 0 or values[len(values) // 2] * 10 > values[-1]
