import subprocess
from fractions import Fraction

import pytest

import matrixgames as mg
from matrixgames.charts import style
from matrixgames.charts.formulas.figures import figure

LABELS = {"rows": ["<b>$x$ & 5%", r"\input{a}"], "columns": ["_left", "a|b\x1b"], "title": "#1 <i>"}


def awkward(**parameters):
    x, *others = parameters.values()
    return mg.game([[x**3 - 2, 1 / (x + 1)], [sum(others), Fraction(10**40 + 1, 7**45) * x * x]], **LABELS)


def test_the_terminal_shows_formulas_thresholds_and_what_changes(cli, saved):
    output = cli("solve", saved(",Hold\nRisky,x^2\nSafe,2"), "--over", "x=0:3")[1]
    for expected in ("0 <= x <= x_1", "x_1 = sqrt(2) ≈ 1.414214", "x^2", "Risky enters", "Safe leaves"):
        assert expected in output


def test_labels_stay_text():
    found = mg.formulas(awkward, {"x": (-3, 3)})
    assert "\x1b" not in repr(found)
    assert "<b>" not in found._repr_html_() and "<i>" not in found.to_markdown()
    assert r"\input" not in found.to_latex()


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
def test_awkward_games_are_drawn_and_compile(names, latex, tmp_path):
    found = mg.formulas(awkward, dict.fromkeys(names, (-3, 3)))
    style.save(found.figure(), tmp_path / "figure")
    preamble = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    page = preamble + found.to_latex() + r"\end{document}"
    (tmp_path / "page.tex").write_text(page)
    done = subprocess.run(["pdflatex", "-halt-on-error", "page.tex"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0 and r"\begin{cases}" in page and (tmp_path / "figure.pdf").exists()


def test_a_map_of_equilibria_has_their_payoffs_as_its_key():
    found = mg.formulas(lambda x, y: ([[x], [1]], [[y], [2]]), {"x": (0, 2), "y": (0, 1)})
    key = [text.get_text().partition(":  ")[2] for text in found.figure().legends[0].texts]
    assert sorted(key) == ["$1$,  $2$", "$x$,  $y$"]


def test_a_title_beside_a_formula_keeps_its_letters(caplog, tmp_path):
    found = mg.formulas(lambda x, y: [[x / (1 + y)]], {"x": (0, 1), "y": (0, 1)})
    style.save(figure([("town = Łódź", found), ("fee = $1", found)]), tmp_path / "figure")
    assert "does not have a glyph" not in caplog.text
