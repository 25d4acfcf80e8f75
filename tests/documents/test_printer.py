import random
from fractions import Fraction

import pytest

import matrixgames as mg
from matrixgames.core import formula
from matrixgames.core.printer import LARGE_FRACTION
from matrixgames.documents import html, latex, markdown
from matrixgames.documents.blocks import Document, paragraph
from matrixgames.documents.lines import displayed, math, written


@pytest.mark.parametrize(
    ("notation", "tex"),
    [
        ("-b^2/(6*(b + 2))", r"-\dfrac{b^{2}}{6(b + 2)}"),
        ("(x + 1)*(x + 2)/((x + 3)*(x + 4))", r"\dfrac{(x + 1)(x + 2)}{(x + 3)(x + 4)}"),
        ("(-x + 1)/(x + 1)^12", r"\dfrac{-x + 1}{(x + 1)^{12}}"),
        ("2*alpha*x*my_cost", r"2\alpha x\,\mathit{my\_cost}"),
        ("x_1 = (sqrt(79) - 5)/3 ≈ 1.3e-9", r"x_{1} = \dfrac{\sqrt{79} - 5}{3} \approx 1.3 \times 10^{-9}"),
        ("theta_H - θ_L", r"\theta_{H} - \theta_{L}"),
        ("Delta*p_high^2", r"\Delta p_{\mathit{high}}^{2}"),
        ("theta_H_1 < cost_2", r"\theta_{H,1} < \mathit{cost}_{2}"),
        ("_a + b_ + größe_x", r"\mathit{\_a} + \mathit{b\_} + \text{größe}\_\text{x}"),
    ],
)
def test_stored_formulas(notation, tex):
    assert math(notation, LARGE_FRACTION).tex == tex


@pytest.mark.parametrize(
    ("notation", "inline", "stacked"),
    [
        ("3x1 - (1/2)x2 >= v", r"3x_{1} - (1/2)x_{2} \geq v", r"3x_{1} - \frac{1}{2}x_{2} \geq v"),
        ("= -1/2", "= -1/2", r"= -\frac{1}{2}"),
        ("2p + (1 - p)", "2p + (1 - p)", "2p + (1 - p)"),
        ("x1, x2", "x_{1}, x_{2}", "x_{1}, x_{2}"),
        ("2*(1/3)", "2(1/3)", r"2 \cdot \frac{1}{3}"),
        ("(1e+30)p", r"(1 \times 10^{30})p", r"(1 \times 10^{30})p"),
    ],
)
def test_the_notation_of_sheets(notation, inline, stacked):
    assert (math(notation).tex, displayed(notation).tex) == (inline, stacked)


def test_a_printed_term_reads_back_as_the_same_function():
    rng = random.Random(0)

    def term(depth):
        if not depth:
            return rng.choice([formula.parameter("x"), Fraction(rng.randint(-5, 5), rng.randint(1, 3))])
        operation = rng.choice(["+", "-", "*", "/", "^", "max"])
        right = Fraction(rng.randint(-2, 2)) if operation == "^" else term(rng.randrange(depth))
        return formula.Formula(operation, term(depth - 1), right)

    at, compared = {"x": Fraction(7, 11)}, 0
    for original in (term(3) for _ in range(300)):
        try:
            value = formula.evaluate(original, at)
        except mg.InputError:
            continue
        assert formula.evaluate(formula.parse(written(original).text, at), at) == value
        compared += 1
    assert compared > 200


def test_a_long_number_in_a_term_is_rounded():
    assert written(formula.parameter("x") * Fraction(-(10**30), 3 * 10**30 + 1)).text == "x*(-0.333333...)"


def test_a_huge_term_is_cut_short():
    term = formula.parameter("x")
    for _ in range(200):
        term = term * term + 1
    assert "..." in written(term).text and len(written(term).text) < 200


@pytest.mark.parametrize(
    ("name", "shown"), [("\N{GREEK SMALL LETTER ALPHA}", "&#x003B1;"), ("größe", "größe"), ("цена", "цена")]
)
def test_a_parameter_in_any_letters_is_no_tex_in_a_page(name, shown):
    document = Document((), (paragraph("{}", math(f"2*{name}")),))
    page = html.write(document)
    assert shown in page and "\\" not in page and "$" not in page
    assert "ifdefined" not in markdown.write(document, str)
    assert "цена" not in latex.write(document)
