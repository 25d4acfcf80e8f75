import json
import subprocess
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.text import Text

import matrixgames as mg
from helpers import DATA
from matrixgames.charts import style
from matrixgames.charts.formulas import figure
from matrixgames.checks.claims import Claim, Region
from matrixgames.parametric.description import Places

LABELS = {"rows": ["<b>$x$ & 5%", r"\input{a}"], "columns": ["_left", "a|b\x1b"], "title": "#1 <i>"}
FILES = DATA / "cases" / "files"
CONDITIONS = [f"x {sign} {right}" for sign in ("<", "<=", ">=", ">") for right in (1, 2, "y")]


@pytest.fixture(scope="module")
def job_market():
    return mg.formulas(FILES / "job_market.yaml", {"p": (0, 1), "c": (0, 50)})


def awkward(**parameters):
    x, *others = parameters.values()
    return mg.game([[x**3 - 2, 1 / (x + 1)], [sum(others), Fraction(10**40 + 1, 7**45) * x * x]], **LABELS)


def awkward_pairs(**parameters):
    x, *others = parameters.values()
    return mg.game(
        [[x**3 - 2, 1 / (x + 1)], [sum(others), x]], [[1, 0], [0, x]], players=("$a", "}"), **LABELS
    )


def test_the_terminal_shows_formulas_thresholds_and_what_changes(cli, saved):
    output = cli("solve", saved(",Hold\nRisky,x^2\nSafe,2"), "--over", "x=0:3")[1]
    for expected in ("0 <= x <= x_1", "x_1 = sqrt(2) ≈ 1.414214", "x^2", "Risky enters", "Safe leaves"):
        assert expected in output


def test_labels_stay_text():
    found = mg.formulas(awkward, {"x": (-3, 3)})
    assert "\x1b" not in repr(found)
    assert "<b>" not in found._repr_html_() and "<i>" not in found.to_markdown()
    assert r"\input" not in found.to_latex()


def test_a_proof_says_when_it_rests_on_a_function(job_market):
    assert "trusts the game's function" in repr(mg.formulas(lambda x: [[x]], {"x": (0, 1)}))
    assert "trusts" not in repr(job_market)


def test_a_frame_has_a_row_for_each_piece():
    frame = mg.formulas(lambda x: [[x], [1]], {"x": (0, 2)}).to_frame()
    assert frame[["from", "to_exact", "value"]].values.tolist() == [[0, "1", "1"], [1, "2", "x"]]


def test_the_curve_is_the_value_and_thresholds_are_marked():
    axes = mg.formulas(lambda x: [[x * x], [1]], {"x": (0, 2)}).figure().axes[0]
    x, y = axes.lines[2].get_data()
    assert (x[0], x[-1]) == (1, 2) and y == pytest.approx([t * t for t in x])
    assert axes.lines[-1].get_xdata() == [1, 1]


def test_the_map_puts_each_number_in_its_region():
    found = mg.formulas(lambda x, y: [[x], [y * y]], {"x": (0, 4), "y": (0, 2)})
    numbers = [text for text in found.figure().axes[0].texts if text.get_weight() == "bold"]
    assert len(numbers) == 2
    for text in numbers:
        x, y = text.get_position()
        assert found.regions[int(text.get_text()) - 1].value == ("x" if x > y * y else "y^2")


@pytest.mark.slow
@pytest.mark.parametrize("names", [["λ"], ["alpha", "my_cost_2"], ["x", "y", "z"]])
@pytest.mark.parametrize("constant_sum", [True, False])
def test_awkward_games_are_drawn_and_compile(names, constant_sum, latex, tmp_path):
    found = mg.formulas(awkward if constant_sum else awkward_pairs, dict.fromkeys(names, (-3, 3)))
    style.save(found.figure(), tmp_path / "figure")
    preamble = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    page = preamble + found.to_latex() + r"\end{document}"
    (tmp_path / "page.tex").write_text(page)
    done = subprocess.run(["pdflatex", "-halt-on-error", "page.tex"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0 and (r"\begin{cases}" in page) == constant_sum
    assert (tmp_path / "figure.pdf").exists()


def texts(drawing):
    return [text.get_text() for text in drawing.findobj(Text)]


def test_outcomes_are_called_nash_outcomes_in_every_table_and_figure(job_market):
    curves = mg.formulas(FILES / "beer_quiche.yaml", {"p": (0, 1)})
    for found in (job_market, curves):
        for text in (repr(found), found.to_markdown(), found.to_latex(), found._repr_html_()):
            assert "Nash outcome A" in text and "Outcome" not in text and "empty threat" in text
    assert curves.figure().legends[0].get_title().get_text() == "Nash outcomes"


def test_the_ends_of_an_interval_of_equilibria_are_given_as_one(job_market):
    """Nobody studies in A. The able would, if a degree made them a manager with a probability over c/2."""
    outcome = repr(job_market).split("Nash outcome A")[1].split("Nash outcome B")[0]
    rows = [" ".join(row.split()) for row in outcome.splitlines() if "If" in row]
    assert sorted(rows) == [
        "If c <= 2 Firm at degree (not reached) Manager 0 to c/2",
        "If c >= 2 Firm at degree (not reached) Manager 0 to 1",
    ]
    assert "Either" not in repr(job_market)


def test_an_interval_may_have_formulas_at_both_ends():
    """`out` is best as long as neither l nor r is met with a probability over x/3."""

    def game(x):
        def second(left, right):
            return mg.move("Player 2", {"l": left, "r": right}, infoset="blind")

        return mg.move("Player 1", {"out": (x, 2), "l": second((3, 1), (0, 0)), "r": second((0, 0), (3, 1))})

    rows = [" ".join(row.split()) for row in repr(mg.formulas(game, {"x": (2, "5/2")})).splitlines()]
    assert "Player 2 at blind (not reached) l (3 - x)/3 to x/3" in rows


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "over"),
    [
        (FILES / "job_market.yaml", {"p": (0, 1), "c": (0, 3)}),
        (FILES / "beer_quiche.yaml", {"p": (0, 1)}),
        (FILES / "slow_regions.csv", {"x": (-3, 3), "y": (-1, 2)}),
        ("poker", {"bet": (0, 3)}),
    ],
)
@pytest.mark.parametrize("packages", ["amsmath", "amsmath,booktabs"])
def test_the_tables_fit_a_plain_article(source, over, packages, latex, tmp_path):
    page = rf"\documentclass{{article}}\usepackage{{{packages}}}\begin{{document}}"
    (tmp_path / "page.tex").write_text(page + mg.formulas(source, over).to_latex() + r"\end{document}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "page.tex"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0 and b"Overfull" not in done.stdout


def test_three_corners_of_a_convex_set_of_equilibria_are_no_alternatives():
    def game(x):
        entered = mg.move("Player 2", {"a": (0, 0), "b": (1, 0), "c": (x, 0)}, infoset="entry")
        return mg.move("Player 1", {"out": (5, 0), "in": entered})

    text = repr(mg.formulas(game, {"x": (2, 3)}))
    assert text.count("in any mixture with") == 2 and "Either" not in text


def test_latex_has_the_table_of_outcomes(job_market):
    summary = job_market.to_latex().split(r"\begin{tabular}")[1]
    assert all(words in summary for words in ("Worker plays", "Where", "(separating)", r"$1 \leq c \leq 2$"))


def test_an_axis_takes_its_heading():
    drawing = figure([((), mg.formulas(lambda x: [[x], [1]], {"x": (0, 2)}))], {"x": "Stake"})
    assert drawing.axes[-1].get_xlabel() == "Stake"


def test_the_job_market_has_six_outcomes_and_none_is_a_case_of_a_function(job_market):
    headings = [line for line in job_market.to_markdown().splitlines() if line.startswith("## ")]
    assert [line.partition(":")[0].removeprefix("## Nash outcome ") for line in headings] == [
        *("A (pooling)", "B (pooling)", "C (pooling)", "D (separating)", "E (hybrid)", "F (hybrid)")
    ]
    assert "Nash outcome A (pooling): p <= 1/2\n" in repr(job_market) and "1 <= c <= 2" in repr(job_market)
    assert "cases" not in job_market.to_latex()
    assert job_market.to_frame().outcome.nunique() == 6


@pytest.mark.slow
def test_a_map_names_the_outcomes_of_each_area_even_in_a_thin_strip(job_market):
    drawing = job_market.figure()
    whole, closer, *mixes = (axes for axes in drawing.axes if axes.get_xlabel() == "p")
    assert "Nash outcomes" in drawing.legends[0].get_title().get_text()
    names = {(x > 0.5, int(y)): one.get_text() for one in closer.texts for x, y in [one.get_position()]}
    assert whole.get_ylim() == (0, 50) and [names[False, c] for c in range(3)] == ["A, E", "A, D", "A"]
    assert [names[True, c] for c in range(3)] == ["B, C, F", "B, D, F", "B"]
    assert any(text.startswith("D (separating):  Worker plays Study at high") for text in texts(drawing))
    # In E, the firm answers a degree with Manager with probability c, where p < 1/2 and c < 1.
    heights, top = mixes[1].images[0].get_array(), mixes[1].get_ylim()[1]
    assert heights[100, 100] == pytest.approx(top / 4, rel=0.01) and heights.mask[100, 300]


def test_curves_of_outcomes_draw_the_probabilities_and_dot_those_off_the_path():
    drawing = mg.formulas(FILES / "beer_quiche.yaml", {"p": (0, 1)}).figure()
    panels = {axes.get_title(): [one for one in axes.lines if one.get_zorder()] for axes in drawing.axes}
    p, beer = panels["Sender plays Beer at weak"][-1].get_data()
    assert beer == pytest.approx([x / (1 - x) for x in p])
    duels = [one for one in panels["Receiver plays Duel at saw quiche"] if one.get_dash_capstyle() == "round"]
    assert {one.get_ydata()[0] for one in duels} == {0.5, 1} and len(drawing.legends[0].texts) == 4


def test_information_sets_that_are_not_reached_are_marked():
    found = mg.formulas("poker", {"bet": (0, 3)})
    assert "B at card 2, bet (not reached)" in repr(found)
    assert "own moves: A at card 2, pass, bet." in repr(found)
    assert "at card 2, bet (not reached)" in found.to_latex()
    unreached = found.at(bet=3).unreached
    assert found.to_json()["pieces"][-1]["unreached"] == list(map(list, unreached))
    assert json.loads(found.to_frame().unreached.iloc[-1]) == list(map(list, unreached))
    calls = [one for one in found.figure().axes[2].lines if one.get_alpha() and one.get_alpha() < 1]
    assert [one.get_xdata()[0] for one in calls] == [1, 2]


@pytest.mark.slow
def test_a_short_formula_in_long_names_is_typeset_and_stands_in_the_key():
    def game(theta_H, theta_L):
        return [[theta_H, 0, theta_L / 2], [0, theta_L, 1], [1, 1, 0]]

    found = mg.formulas(game, {"theta_H": (1, 4), "theta_L": (1, 4)})
    assert max(len(region.value) for region in found.regions) > 70
    shown = texts(found.figure())
    assert r"$\theta_{H}$" in shown and not any("see the table" in text for text in shown)
    assert "in region" not in found.to_latex() and "Psi" not in found.to_latex()


def test_a_long_polynomial_is_named_in_latex_and_written_out():
    tex = mg.formulas(lambda x: [[((x + 7) ** 12 + 1) / (x + 2)]], {"x": (0, 1)}).to_latex()
    assert r"\dfrac{\Psi_{1}}{x + 2}" in tex and r"$\Psi_{1} = x^{12} + 84x^{11}" in tex


@given(st.lists(st.lists(st.sampled_from(CONDITIONS), max_size=3, unique=True), min_size=1, max_size=5))
def test_regions_that_are_united_cover_the_same_points(regions):
    parts = tuple(Region(conditions=tuple(own), evidence={}, value=None, payoffs=()) for own in regions)
    place = Places(Claim(over={"x": (), "y": ()}, regions=parts)).union([part] for part in parts)
    united = [[condition.text for condition in conditions] for conditions in place]

    def covered(alternatives):
        points = [{"x": x / 2, "y": y / 2} for x in range(7) for y in range(7)]
        tests = [" and ".join(["True", *own]).replace(" = ", " == ") for own in alternatives]
        code = compile(" or ".join(tests), "conditions", "eval")
        return [eval(code, point) for point in points]

    assert covered(united) == covered(regions) and len(united) <= len(regions)


def test_a_title_beside_a_formula_keeps_its_letters(caplog, tmp_path):
    found = mg.formulas(lambda x, y: [[x / (1 + y)]], {"x": (0, 1), "y": (0, 1)})
    style.save(figure([(("town = Łódź",), found), (("fee = $1",), found)]), tmp_path / "figure")
    assert "does not have a glyph" not in caplog.text
