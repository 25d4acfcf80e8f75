"""The figures of a ranking: the ratings, the weights over a bootstrap's draws, and the matchups."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from matrixgames.charts import style
from matrixgames.charts.style import COLOURS, WIDTH, add_note, new_figure
from matrixgames.charts.sweep import Sweep, cut, drawable
from matrixgames.concepts import bootstrap, max_entropy
from matrixgames.concepts.concept import Records, Result
from matrixgames.core.limits import evenly
from matrixgames.documents.display import Row
from matrixgames.games.matrices.records import RecordedGame

MOST_STRATEGIES, MOST_CASES = 60, 4
MOST_WRITTEN = 16  # strategies on a side of the matchups, up to which the cells have numbers
ROW_HEIGHT, MARGIN = 0.16, 0.75  # inches: of one strategy, and around a panel
PLAYED, IDLE = COLOURS[0], "0.45"
ONE_CASE = Sweep([{"case": ""}], {})
PLAYS = "Brackets give the number of plays."
INTERVAL = "95% interval from the bootstrap"


@style.applied()
def ratings_figure(sweep: Sweep, ratings: Sequence[Row], bootstrap: Sequence[Row] = ()) -> Figure:
    """Draw the rows of the table `ratings`, with their intervals if the table `bootstrap` has any."""
    intervals = {_place(row): row for row in bootstrap if row["quantity"] == "rating"}
    key = {"played in the optimum": _dot(PLAYED), "not played": _dot(IDLE, "white")}
    if intervals:
        key[INTERVAL] = _bar()
    rows = [row | {"interval": intervals.get(_place(row))} for row in ratings]
    has_plays = any(row.get("plays") for row in rows)
    return _ranked(sweep, rows, _ratings_panel, key, PLAYS if has_plays else "")


@style.applied()
def bootstrap_figure(sweep: Sweep, bootstrap: Sequence[Row]) -> Figure:
    """Draw the weights in the table `bootstrap`."""
    return _estimates(sweep, bootstrap, ["weight"])


def ratings_of_game(result: Result) -> Figure:
    """Draw the ratings of one game."""
    return ratings_figure(ONE_CASE, _as_one_case(max_entropy.RATINGS, result))


@style.applied()
def bootstrap_of_game(result: Result) -> Figure:
    """Draw the weights and the ratings of one game, with their intervals."""
    return _estimates(ONE_CASE, _as_one_case(bootstrap.RECORDS, result), ["weight", "rating"])


def _as_one_case(records: Records, result: Result) -> list[Row]:
    """Give a result's rows as a sweep of one case. In a game of payments, the payoffs become payments."""
    rows = [row | ONE_CASE.rows[0] for row in records.rows(result)]
    for row in rows:
        if result.sign < 0 and row.get("quantity") != "weight":
            row |= {name: -row[name] for name in ("rating", "estimate") if name in row} | {"is_paid": True}
            if "low" in row:
                row["low"], row["high"] = -row["high"], -row["low"]
    return rows


def _estimates(sweep: Sweep, bootstrap: Sequence[Row], quantities: Sequence[str]) -> Figure:
    values = {row["case"]: row for row in bootstrap if row["quantity"] == "value"}

    def panel(axes: Axes, rows: Sequence[Row]) -> None:
        _draw_intervals(axes, rows)
        estimates = [drawable(row["estimate"]) for row in rows]
        axes.scatter(estimates, range(len(rows)), 22, PLAYED, zorder=3, clip_on=False)
        if rows[0]["quantity"] == "rating":
            _label_ratings(axes, rows)
        else:
            _label_weights(axes, rows, values[rows[0]["case"]])

    note = "An interval is that of one weight alone; the weights are not independent."
    key = {"in the records' optimum": _dot(PLAYED), f"{INTERVAL}: a statistic": _bar()}
    return _ranked(sweep, [row for row in bootstrap if row["quantity"] in quantities], panel, key, note)


def _place(row: Row) -> tuple[str, str, str]:
    return row["case"], row["player"], row["strategy"]


def _ranked(
    sweep: Sweep,
    rows: Sequence[Row],
    draw: Callable[[Axes, Sequence[Row]], None],
    key: dict[str, Line2D],
    note: str,
) -> Figure:
    """Draw a panel for each case and player, one under another, with the first strategy at the top."""
    cases = {row["case"]: row for row in sweep.rows}
    shown = evenly(list(dict.fromkeys(row["case"] for row in rows)), MOST_CASES)
    chosen = (row for row in rows if row["case"] in shown)
    groups = groupby(chosen, lambda row: (row["case"], row["player"], row.get("quantity")))
    rankings = [list(ranking) for _, ranking in groups]
    has_two_players = len({ranking[0]["player"] for ranking in rankings}) > 1
    heights = [ROW_HEIGHT * (len(ranking[:MOST_STRATEGIES]) + 1) for ranking in rankings]
    figure = new_figure(sum(heights) + MARGIN * len(rankings) + 0.3)
    panels = figure.subplots(len(rankings), squeeze=False, height_ratios=heights)[:, 0]
    for axes, ranking in zip(panels, rankings):
        best = ranking[:MOST_STRATEGIES]
        axes.set_yticks(range(len(best)), list(map(_name, best)), size=8)
        axes.set_ylim(len(best) - 0.3, -0.7)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="y", color="0.92", linewidth=0.6)
        axes.set_axisbelow(True)
        player = cut(best[0]["player"]) if has_two_players else ""
        axes.set_title(", ".join(filter(None, [sweep.label(cases[best[0]["case"]]), player])), loc="left")
        draw(axes, best)
    figure.legend(key.values(), key, loc="outside upper right", ncols=len(key), fontsize=8)
    add_note(figure, [note, *_left_out(len(shown), len(cases), max(map(len, rankings)), "first")])
    return figure


def _name(row: Row) -> str:
    return cut(row["strategy"]) + ("" if row.get("plays") is None else f" ({row['plays']:,})")


def _left_out(shown: int, cases: int, strategies: int, which: str) -> list[str]:
    return [
        f"Shows {shown} of the {cases:,} cases." if shown < cases else "",
        f"Shows the {which} {MOST_STRATEGIES} strategies." if strategies > MOST_STRATEGIES else "",
    ]


def _ratings_panel(axes: Axes, rows: Sequence[Row]) -> None:
    ratings, weights = ([drawable(row[name]) for row in rows] for name in ("rating", "weight"))
    axes.axvline(ratings[0], color=IDLE, linewidth=0.7, linestyle="--")
    if all(row["interval"] for row in rows):
        _draw_intervals(axes, [row["interval"] for row in rows])
    else:
        axes.hlines(range(len(rows)), ratings, ratings[0], color="0.75", linewidth=1)
    faces = [PLAYED if weight else "white" for weight in weights]
    edges = [PLAYED if weight else IDLE for weight in weights]
    axes.scatter(ratings, range(len(rows)), 22, faces, edgecolors=edges, zorder=3)
    _label_ratings(axes, rows)
    _right_column(axes, "weight", [f"{weight:.1%}" if weight else "" for weight in weights])


def _label_ratings(axes: Axes, rows: Sequence[Row]) -> None:
    noun = "payment" if rows[0].get("is_paid") else "payoff"
    axes.set_xlabel(f"rating: the {noun} against the other's optimum")


def _label_weights(axes: Axes, rows: Sequence[Row], value: Row) -> None:
    axes.set_xlim(left=-0.01 * axes.get_xlim()[1])
    axes.set_xlabel("weight in the optimum")
    _right_column(axes, "played in", [f"{row['played']:.0%}" for row in rows])
    if value["player"] == rows[0]["player"] and value["low"] < value["high"]:
        axes.set_title(f"value {value['estimate']:.3g}, from {value['low']:.3g} to {value['high']:.3g}")


def _draw_intervals(axes: Axes, rows: Sequence[Row]) -> None:
    lows, highs = ([drawable(row[name]) for row in rows] for name in ("low", "high"))
    axes.hlines(range(len(rows)), lows, highs, color=PLAYED, alpha=0.35, linewidth=4)


def _right_column(axes: Axes, heading: str, texts: Sequence[str]) -> None:
    column = axes.secondary_yaxis("right")
    column.set_ticks(range(len(texts)), texts, size=8)
    column.tick_params(length=0)
    column.spines["right"].set_visible(False)
    axes.annotate(heading, (1, 1), (3.5, 1), xycoords="axes fraction", textcoords="offset points", size=8)


def _dot(colour: str, face: str | None = None) -> Line2D:
    return Line2D([], [], color=colour, marker="o", markersize=4.5, markerfacecolor=face, linestyle="none")


def _bar() -> Line2D:
    return Line2D([], [], color=PLAYED, alpha=0.35, linewidth=4)


@style.applied()
def matchups_figure(sweep: Sweep, games: Mapping[str, RecordedGame]) -> Figure:
    """Draw the row's mean payoff in each pair as a heat map, with the number of plays. `games` is by case."""
    cases = {row["case"]: row for row in sweep.rows}
    shown = evenly(list(games), MOST_CASES)
    heights = [min(0.36 * games[case].shape[0], 5.5) for case in shown]
    width = min(WIDTH, 3 + 0.6 * max(games[case].shape[1] for case in shown))
    figure = new_figure(sum(heights) + 1.1 * len(shown), width)
    for axes, case in zip(figure.subplots(len(shown), squeeze=False, height_ratios=heights)[:, 0], shown):
        axes.set_title(sweep.label(cases[case]), loc="left")
        _matchups_panel(axes, games[case])
    longest = max(max(games[case].shape) for case in shown)
    note = PLAYS if longest <= MOST_WRITTEN else "A dot's area shows the plays."
    prior = "The payoffs include the prior." if any(games[case].plays.prior for case in shown) else ""
    add_note(figure, [note, prior, *_left_out(len(shown), len(cases), longest, "best")])
    return figure


def _matchups_panel(axes: Axes, game: RecordedGame) -> None:
    """Draw one game, with each player's strategies in the order of their mean payoffs."""
    means = np.array([[drawable(mean) for mean in line] for line in game.A.tolist()])
    rows = np.argsort(-means.mean(axis=1), kind="stable")[:MOST_STRATEGIES]
    columns = (
        rows if game.plays.is_symmetric else np.argsort(means.mean(axis=0), kind="stable")[:MOST_STRATEGIES]
    )
    means, counts = means[np.ix_(rows, columns)], game.plays.per_pair(game.shape)[np.ix_(rows, columns)]
    centre = 0.5 if game.plays.are_shares else np.nanmean(means)
    reach = np.nanmax(np.abs(means - centre)) or 0.5
    if game.plays.is_symmetric:
        np.fill_diagonal(means, np.nan)
    image = axes.imshow(means, cmap="RdBu", vmin=centre - reach, vmax=centre + reach, aspect="auto")
    label = "share won by the row" if game.plays.are_shares else f"mean payoff of {cut(game.players[0])}"
    axes.figure.colorbar(image, ax=axes, label=label, aspect=min(30, 4 * len(rows)))
    size = 8 if max(means.shape) <= 30 else 5.5
    axes.set_yticks(range(len(rows)), [cut(game.rows[i], 20) for i in rows], size=size)
    axes.set_xticks(range(len(columns)), [cut(game.columns[j], 20) for j in columns], size=size)
    for tick in axes.get_xticklabels():
        tick.set(rotation=45, ha="right", rotation_mode="anchor")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    i, j = np.nonzero(~np.isnan(means))
    if max(game.shape) > MOST_WRITTEN:
        largest = (140 / max(means.shape)) ** 2  # in square points: about half of a cell's side
        areas = largest * counts[i, j] / max(counts.max(), 1)
        axes.scatter(j, i, areas, "0.15", edgecolors="white", linewidths=0.3)
        axes.set_title(f"largest dot: {counts.max():,} plays", loc="right")
        return
    for row, column in zip(i.tolist(), j.tolist()):
        mean = format(means[row, column], ".0%" if game.plays.are_shares else ".3g")
        colour = "white" if abs(means[row, column] - centre) > 0.6 * reach else "black"
        text = f"{mean}\n({counts[row, column]:,})"
        axes.text(column, row, text, ha="center", va="center", size=min(7.5, 88 / len(columns)), color=colour)
