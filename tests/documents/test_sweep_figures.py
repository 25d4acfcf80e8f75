"""A figure shows all of the data, or says what it leaves out."""

import re
from fractions import Fraction as F
from itertools import groupby, product

import matplotlib
import numpy as np
import pytest
from matplotlib.font_manager import FontEntry, findfont, fontManager
from matplotlib.text import Text

from matrixgames.charts import style
from matrixgames.charts.mixes import NOT_REACHED, Action, Mix, Played
from matrixgames.charts.sweep import Sweep
from matrixgames.charts.sweep_figures import kinds_figure
from matrixgames.charts.sweep_figures import sweep_figures as figures_of
from matrixgames.documents import fonts

PLAYERS = ("Kicker", "Keeper")


@pytest.fixture(autouse=True)
def styled():
    with style.applied():
        yield


def sweep_figures(rows, names, *others, headings=None, **named):
    return figures_of(Sweep.of(rows, names, headings), *others, **named)


def summary(value, **axes):
    rows = []
    for values in product(*axes.values()):
        setting = dict(zip(axes, values))
        number = value(**setting)
        rows.append(setting | {"case": str(values), "value": number, "lower": number, "upper": number})
    return rows


def strategies(rows, mix=lambda row, number: {"left": 0.25, "right": 0.75}, count=1):
    return [
        {"case": row["case"], "role": "equilibrium", "number": number, "player": player, "infoset": ""}
        | {"strategy": label, "probability": p, "reached": True}
        for row in rows
        for number, player in product(range(1, count + 1), (1, 2))
        for label, p in mix(row, number).items()
    ]


def general_sum(rows, **columns):
    bounds = dict.fromkeys(("value", "lower", "upper"))
    return [row | bounds | {"row_payoff": "1", "column_payoff": "2"} | columns for row in rows]


def tables(figure):
    return [image.get_array() for axes in figure.axes for image in axes.images]


def test_every_point_of_one_parameter_is_drawn_in_order_under_the_players_names():
    rows = summary(lambda x: float(F(x)), x=[str(F(k, 20)) for k in reversed(range(20))])
    played = strategies(rows, lambda row, _: {"_left": row["value"], "right": 1 - row["value"]})
    figures = sweep_figures(rows, ["x"], played, PLAYERS)
    grid = [k / 20 for k in range(20)]
    assert list(figures["value"].axes[0].lines[0].get_ydata()) == grid
    assert figures["value"].get_supylabel() == "value to Kicker"
    for axes, player in zip(figures["strategies"].axes, PLAYERS):
        assert list(axes.lines[0].get_xdata()) == list(axes.lines[0].get_ydata()) == grid
        assert [text.get_text() for text in axes.get_legend().texts] == ["_left", "right"]
        assert axes.get_title("left") == player


def test_every_listed_equilibrium_is_drawn():
    rows = general_sum(summary(lambda x: 0, x=[1, 2]), equilibria=3, complete=True)
    played = strategies(rows, lambda _, number: {"left": number / 4, "right": 1 - number / 4}, count=3)
    payoffs = {row["case"]: [(F(k), F(-k)) for k in (1, 2, 3)] for row in rows}
    figures = sweep_figures(rows, ["x"], played, PLAYERS, payoffs)
    assert list(figures["column_payoff"].axes[0].lines[0].get_ydata()) == [-1, -2, -3] * 2
    assert tables(figures["strategies"])[0][0].tolist() == [0.25, 0.5, 0.75] * 2


@pytest.mark.parametrize("axes", [{}, {"x": [1, 2]}, {"x": [1, 2], "y": [1, 2]}, {"seed": [1, 2]}])
def test_one_equilibrium_of_several_is_called_that(axes):
    rows = general_sum(summary(lambda **_: 0, **axes))
    figures = sweep_figures(rows, list(axes), strategies(rows), PLAYERS, others="There are others.")
    assert ("strategies" in figures) == ("seed" not in axes)
    for figure in figures.values():
        assert "There are others." in figure.get_supxlabel() and "that was found" in figure.get_suptitle()
    assert ("row_payoff" in figures) == bool(axes)


def stretches(line):
    """The x of each run of points that are joined."""
    return [list(run) for is_gap, run in groupby(line.get_xdata(), np.isnan) if not is_gap]


def test_a_line_breaks_where_other_actions_are_played():
    rows = general_sum(summary(lambda x: 0, x=[1, 2, 3, 4]))
    played = strategies(rows, lambda row, _: {"a": 1} if row["x"] > 2 else {"a": 0.5, "b": 0.5})
    for figure in sweep_figures(rows, ["x"], played, PLAYERS, others="There are others.").values():
        assert stretches(figure.axes[0].lines[0]) == [[1, 2], [3, 4]]


def test_choices_from_a_continuum_are_not_joined_though_the_value_is():
    rows = summary(lambda x: x, x=[1, 2, 3])
    mixed = strategies(rows, lambda row, _: {"a": 0.9 if row["x"] == 3 else 0.5, "b": 0.1})
    played = [row for row in mixed if row["player"] == 1 or row["strategy"] == "b"]
    figures = sweep_figures(rows, ["x"], played, PLAYERS, others="There are others.")
    assert stretches(figures["strategies"].axes[0].lines[0]) == [[1, 2], [3]]
    assert stretches(figures["value"].axes[0].lines[0]) == [[1, 2, 3]]


@pytest.mark.parametrize("axes", [{}, {"x": [1, 2]}, {"x": [1, 2], "y": [1, 2]}])
def test_filler_at_a_set_that_is_not_reached_is_not_drawn(axes):
    rows = summary(lambda **_: 0, **axes)
    played = [row | {"infoset": "start"} for row in strategies(rows)]
    filler = strategies(rows, lambda *_: {"call": 0.5, "fold": 0.5})
    played += [row | {"infoset": "ace", "reached": False} for row in filler]
    figure = sweep_figures(rows, list(axes), played, PLAYERS)["strategies"]
    texts = " ".join(text.get_text() for text in figure.findobj(Text))
    assert "not reached" in texts and "ace" in texts and "fold" not in texts
    assert not any(0.5 in table for table in tables(figure))


def test_a_set_is_marked_only_in_the_cases_that_do_not_reach_it():
    call = Action("ace", "call")
    mixes = [Mix({call: 1}), Mix({call: 0.5, Action("ace", "fold"): 0.5}, {"ace"})]
    assert Played.of("A", mixes).actions == [call]
    assert [mix.cell(call) for mix in mixes] == [1, NOT_REACHED]


def test_sets_that_are_never_reached_do_not_fill_the_figure():
    played = {Action(str(k), "roll"): 1 for k in range(100)}
    shown = Played.of("A", [Mix(played, {str(k) for k in range(3, 100)})])
    assert shown.actions == list(played)[:3] and shown.heading == "A, where play is reached"


def test_each_panel_has_a_range_that_shows_its_curve():
    rows = general_sum(summary(lambda x, scale: 0, x=[1, 10, 100], scale=[1, 1000]))
    payoffs = {row["case"]: [(F(row["x"] * row["scale"] * k), F(0)) for k in (1, 2)] for row in rows}
    small, large = sweep_figures(rows, ["x", "scale"], [], PLAYERS, payoffs)["row_payoff"].axes
    assert small.get_ylim()[1] < 300 < 200_000 < large.get_ylim()[1] and small.get_xscale() == "log"


def test_a_third_parameter_gets_panels_on_one_scale():
    rows = summary(lambda a, b, c: 100 * a + 10 * b + c, a=[1, 2], b=[1, 2, 3], c=[1, 2, 3, 4])
    figure = sweep_figures(rows, ["a", "b", "c"], [], PLAYERS)["value"]
    assert sorted(np.ravel(tables(figure))) == sorted(row["value"] for row in rows)
    assert [axes.get_title() for axes in figure.axes[:2]] == ["a = 1", "a = 2"]
    assert {axes.images[0].get_clim() for axes in figure.axes[:2]} == {(111, 234)}


@pytest.mark.parametrize(
    ("axes", "name", "words"),
    [
        ({"a": range(13), "b": range(13), "c": range(13)}, "value", "12 of the 13 combinations of c"),
        ({"a": [1, 2], "b": [1, 2], "seed": range(3)}, "value", "mean over 3 seeds"),
        ({"a": list(map("x{}".format, range(600)))}, "strategies", "500 of 600 columns"),
    ],
)
def test_what_does_not_fit_is_named(axes, name, words):
    rows = summary(lambda **setting: 1.0, **axes)
    assert words in sweep_figures(rows, list(axes), strategies(rows), PLAYERS)[name].get_supxlabel()


def test_strategies_past_the_limit_are_counted():
    rows = summary(lambda: 0)
    played = strategies(rows, lambda *_: {str(k): k / 1275 for k in range(1, 51)})
    axes = sweep_figures(rows, [], played, PLAYERS)["strategies"].axes[0]
    assert axes.get_title("left") == "Kicker: the 40 most played of 50"
    assert axes.get_yticklabels()[0].get_text() == "11" and axes.get_xlim()[1] < 0.1


def test_open_and_failed_cases_are_marked():
    rows = summary(lambda x: {1: 0.5, 4: 1e308}.get(x), x=[1, 2, 3, 4])
    rows[1] |= {"lower": 0.0, "upper": 1.0}
    figures = sweep_figures(rows, ["x"], strategies(rows[:1]), PLAYERS)
    keys = {text.get_text() for text in figures["value"].legends[0].texts}
    assert keys == {"solved", "bounds", "no answer to draw"}
    assert list(figures["value"].axes[0].lines[-1].get_xdata()) == [3, 4]
    assert "3 of the 4 cases" in figures["strategies"].get_supxlabel()


def test_names_and_flags_are_drawn_as_text_and_saved_alike_each_time(tmp_path):
    rows = summary(lambda name, flag: 1.0, name=["$\\frac{$", "1/0", "1e3"], flag=[True, False])
    for stem in ("first", "second"):
        figure = sweep_figures(rows, ["name", "flag"], [], PLAYERS)["value"]
        style.save(figure, tmp_path / stem)
    assert [label.get_text() for label in figure.axes[0].get_xticklabels()] == ["$\\frac{$", "1/0", "1e3"]
    for suffix in ("svg", "pdf", "png"):
        assert (tmp_path / f"first.{suffix}").read_bytes() == (tmp_path / f"second.{suffix}").read_bytes()


@pytest.mark.parametrize("values", [(0.0, 0.0), (1e17, 1e17), (1.0, 1 + 2e-16), (-1e-320, 0.0)])
def test_seeds_with_all_but_equal_values_get_a_histogram(values):
    rows = summary(lambda seed: values[seed % 2], seed=range(20))
    bars = sweep_figures(rows, ["seed"], [], PLAYERS)["value"].axes[0].patches
    assert sum(bar.get_height() for bar in bars) == 20


def test_every_name_is_written_though_they_do_not_fit_side_by_side():
    names = [f"team {k} of the league" for k in range(14)]
    rows = summary(lambda name: 1.0, name=names)
    figures = sweep_figures(rows, ["name"], strategies(rows), PLAYERS)
    assert [label.get_text() for label in figures["value"].axes[0].get_xticklabels()] == names
    assert [text.get_text() for text in figures["strategies"].axes[2].texts] == [*names, "name"]


def test_the_notes_are_left_out_of_the_pdf_alone(tmp_path):
    rows = summary(lambda a, b, seed: a + b, a=[1, 2], b=[1, 2], seed=range(3))
    figure = sweep_figures(rows, ["a", "b", "seed"], [], PLAYERS)["value"]
    with matplotlib.rc_context({"pdf.compression": 0, "pdf.use14corefonts": True}):
        figure.savefig(tmp_path / "figure.pdf")
    figure.savefig(tmp_path / "figure.svg")
    pdf, svg = ((tmp_path / name).read_text("latin-1") for name in ("figure.pdf", "figure.svg"))
    assert "seeds" in svg and "seeds" not in pdf and "alue to" in pdf
    height = float(re.search(r"MediaBox \[ 0 0 \S+ (\S+)", pdf)[1])
    assert 5 < 72 * figure.get_figheight() - height < 20


def test_a_fallback_font_without_a_bold_face_gives_no_warning(monkeypatch, caplog, tmp_path):
    regular = FontEntry(fname=str(findfont("DejaVu Serif")), name="Nirmala UI", weight=400)
    monkeypatch.setattr(fontManager, "ttflist", [*fontManager.ttflist, regular])
    monkeypatch.setattr(fonts, "families", fonts.families.__wrapped__)
    with style.applied():
        figure = style.new_figure(1)
        label = figure.subplots().text(0, 0, "1", weight="bold")
        style.save(figure, tmp_path / "figure")
    assert "Nirmala UI" in label.get_fontfamily() and "findfont" not in caplog.text


def test_a_greek_name_is_typeset_and_a_value_beside_it_stays_text():
    rows = summary(lambda **_: 1.0, theta_H=[1, 2, 3], cost=[1, 2, 3], beta=["$a$", "b"])
    axes = sweep_figures(rows, ["theta_H", "cost", "beta"], [], PLAYERS)["value"].axes[0]
    assert (axes.get_xlabel(), axes.get_ylabel()) == (r"$\theta_{H}$", "cost")
    assert axes.get_title() == r"$\beta$ = \$a\$" and axes.title.get_parse_math()


def test_a_huge_game_is_drawn_from_its_first_information_sets(monkeypatch):
    monkeypatch.setattr("matrixgames.charts.mixes.MOST_SETS", 30)
    rows = summary(lambda: 0)
    played = [row | {"infoset": f"state {k}"} for k in range(100) for row in strategies(rows)]
    axes = sweep_figures(rows, [], played, PLAYERS)["strategies"].axes[0]
    assert axes.get_title("left") == "Kicker: 40 of at least 60 actions, mixed first"
    assert axes.get_yticklabels()[0].get_text() == "state 0: left"


def test_a_leaders_commitment_is_drawn():
    rows = summary(lambda x: 0, x=[1, 2])
    played = [row | {"role": "commitment"} for row in strategies(rows)]
    axes = sweep_figures(rows, ["x"], played, PLAYERS)["strategies"].axes[0]
    assert list(axes.lines[0].get_ydata()) == [0.25, 0.25]


@pytest.mark.parametrize(
    ("mixes", "order"),
    [
        ([["centre"], ["left", "centre", "right"]], ["left", "centre", "right"]),
        ([["0", "1"], ["1/4", "1/2"]], ["0", "1/4", "1/2", "1"]),
        ([["card 10"], ["card 2"]], ["card 2", "card 10"]),
    ],
)
def test_strategies_keep_their_order(mixes, order):
    played = Played.of("A", [Mix({Action("", name): 1 / len(own) for name in own}) for own in mixes])
    assert [action.label for action in played.actions] == order


def test_a_large_tree_shows_where_a_player_mixes():
    mixed = {Action("50", "call"): 0.9, Action("50", "fold"): 0.1}
    played = Played.of("A", [Mix({Action(str(k), "call"): 1 for k in range(50)} | mixed)])
    assert played.actions[-2:] == list(mixed) and "40 of 52 actions" in played.heading


def test_headings_stand_on_the_axes_as_text():
    rows = summary(lambda **_: 1.0, a=[1, 2], b=[1, 2])
    headings = {"a": "Cost ($)", "b": "Fine ($)", "value": "Gain"}
    axes, bar = sweep_figures(rows, ["a", "b"], [], PLAYERS, headings=headings)["value"].axes
    assert (axes.get_xlabel(), axes.get_ylabel(), bar.get_ylabel()) == ("Cost ($)", "Fine ($)", "Gain")


def test_listed_cases_get_a_place_each_and_no_empty_map():
    rows = [row for row in summary(lambda a, b: float(a), a=[1, 2, 3], b=[1, 2, 3]) if row["a"] == row["b"]]
    (axes,) = sweep_figures(rows, ["a", "b"], [], PLAYERS)["value"].axes
    assert [label.get_text() for label in axes.get_xticklabels()] == ["1, 1", "2, 2", "3, 3"]


def test_the_kinds_figure_says_in_words_which_panels_it_leaves_out():
    kinds = {"pooling": 1, "separating": 0, "hybrid": 0, "intuitive": ["pooling"], "continuum": False}
    rows = [
        {"case": f"{a}{b}{c}", "a": a, "b": b, "c": c, **kinds}
        for a in range(14)
        for b in range(14)
        for c in range(13)
    ]
    figure = kinds_figure(Sweep.of(rows, ["a", "b", "c"], {}), str)
    assert "Shows 12 of the " in figure.get_supxlabel()
