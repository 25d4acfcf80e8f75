"""The sheets of a first course, and the command that writes them."""

import re

import pytest

from helpers import DATA

SHEETS = {
    "saddle-point": ["are both 3, so that is the value", "row Quality and column Radio is a saddle point"],
    "mixed-dominance": [
        "Column Right is strictly dominated by Left",
        "row Bottom is strictly dominated by the mixture of Top with probability 1/2 and Middle",
        "This 2 x 2 game is left",
        "The value is v = 12/5",
    ],
    "two-by-four": ["-3p + 5(1 - p) = 5 - 8p against A", "lines of B and C", "So p = 2/5", "So q = 3/5"],
    "three-by-three": [
        "maximise v subject to x2 - x3 >= v",
        "-y2 + 3y3 <= v",
        "x1 = 1/3, x2 = 5/12, x3 = 1/4 and v = 1/6",
        "Rose gets 1/6* 1/6* 1/6*",
    ],
    "battle-of-the-sexes": [
        "Opera 3*, 2* 0, 0",
        "(Opera, Opera) and (Football, Football)",
        "2p = 3(1 - p)",
        "Ann prefers Football if q < 2/5 and Opera if q > 2/5",
        "E3 Opera (3/5), Football (2/5) Opera (2/5), Football (3/5) 6/5, 6/5",
    ],
    "three-by-two": [
        "Bottom if q <= 1/3, Middle if 1/3 <= q <= 2/3 and Top if q >= 2/3",
        "E3 Middle (1/3), Bottom (2/3) Left (1/3), Right (2/3) 4, 8/3",
    ],
    "entry": [
        "(Out, Fight) and (In, Share)",
        "Incumbent may play Fight with any probability from 1/2 to 1",
        "E1 and E3 are not subgame perfect, because of an empty threat. At In, Incumbent would play Fight",
        "E2 is subgame perfect",
    ],
    "nim": ["Backward induction", "2: 2-1 B 2-0 4: 2-0 1 1-1 5: 1-1 -1*", "is 3 x 6", "The value is v = -1"],
    "poker": ["27 x 64", "The value is v = -1/18", "card 1, bet pass (2/3), bet (1/3)", "gives -1/18"],
}


def source(name):
    return name if name in ("nim", "poker") else next((DATA / "sheets").glob(f"{name}.*"))


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize("name", SHEETS)
def test_a_sheet_has_the_steps_of_a_textbook_in_order(cli, name):
    status, text, errors = cli("explain", source(name))
    assert (status, errors) == (0, "")
    rest = words(text)
    for step in SHEETS[name]:
        assert step in rest
        rest = rest[rest.index(step) :]
    assert "The check" in text


@pytest.mark.parametrize(
    ("p", "steps"),
    [
        ("9/10", ["Duel, which is best if μ <= 1/2", "“weak” gets 1 by Quiche, but 2 by Beer", "E2 fails"]),
        ("1/10", ["(1/10)/(1/10 + (9/10)r) = 1/2 So r = 1/9", "2(1 - s) = 1 So s = 1/2", "1 hybrid outcome"]),
        ("1/2", ["Because of ties, every mixture of E1 and", "a continuum"]),
    ],
)
def test_beer_and_quiche_is_worked_in_the_economists_terms(cli, p, steps):
    text = words(cli("explain", source("beer_quiche"), "--set", f"p={p}")[1])
    assert re.search(".*".join(map(re.escape, steps)), text) and "normal form" not in text


FIVE = [source(name) for name in ("two-by-four", "mixed-dominance", "three-by-two", "entry", "beer_quiche")]


@pytest.mark.slow
def test_several_games_make_one_file_of_solutions_and_one_of_questions(cli, compiled, tmp_path):
    paths = tmp_path / "solutions.tex", tmp_path / "sheet.tex"
    options = "--set", "p=9/10", "--title", "Week 3", "--output", paths[0], "--questions", paths[1]
    assert cli("explain", *FIVE, *options)[0] == 0
    solutions, questions = (path.read_text() for path in paths)
    for text in (solutions, questions):
        assert (
            "Week 3" in text and "Exercise 4: Market entry}" in text and "Beer and quiche (p = 9/10)" in text
        )
        assert text.count("Find the value of the game") == 2 and "Which of them pass" in text
    assert "The solution" in solutions and "subsection" not in questions and "Bayes" not in questions
    assert cli("explain", *FIVE, *options, "--fragment")[0] == 0
    assert not any("documentclass" in path.read_text() for path in paths)
    (tmp_path / "host.tex").write_text(
        r"\documentclass{article}\usepackage{amsmath,amssymb,booktabs,graphicx,tikz}"
        r"\begin{document}\input{sheet}\input{solutions}\end{document}"
    )
    log = compiled(tmp_path / "host.tex")  # its page is narrower than ours, and a picture must shrink
    assert all(float(excess) < 20 for excess in re.findall(r"Overfull \\hbox \(([\d.]+)pt", log))


def test_a_parameter_goes_to_each_game_that_has_it(cli, saved):
    model = saved("def game(x, seed=0):\n    return [[x, 0], [0, 1]]", "model.py")
    games = saved("x,0\n0,2"), "random", f"{model}:game", "nim"
    titles = re.findall(r"Exercise \d: (.*)", cli("explain", *games, "--set", "x=3", "--set", "seed=1")[1])
    assert titles == ["Game (x = 3)", "Random (seed = 1)", "Game (x = 3, seed = 1)", "Nim"]


MODELS = """
import matrixgames as mg

def inspection():
    def rule(state):
        n, m = state
        if m == 0 or m == n:
            return -1 if n > m else 0
        inspect = {"comply": mg.goto((n - 1, m - 1)), "violate": 1}
        return mg.simultaneous({"inspect": inspect, "wait": {"comply": mg.goto((n - 1, m)), "violate": -1}})
    return mg.states((3, 1), rule)

def distance():
    return mg.implicit(lambda a, b: abs(a - b), range(50), range(50))
"""


@pytest.mark.slow
def test_a_state_is_not_drawn_with_the_gradient_that_tikz_calls_shade(cli, saved, tmp_path):
    assert cli("explain", f"{saved(MODELS, 'model.py')}:inspection", "--output", tmp_path / "a.tex")[0] == 0
    assert r"\fill[fill=shade]" in (tmp_path / "a.tex").read_text()


def test_games_of_states_are_worked_state_by_state_and_implicit_games_are_summed_up(cli, saved):
    model = saved(MODELS, "model.py")
    text = words(cli("explain", f"{model}:inspection", f"{model}:distance")[1])
    assert "wait, comply -> 0, then (2, 1)" in text
    assert re.search(r"\(2, 1\)” the value is -1/3.*\(3, 1\)” the value is -1/2.* wait -1/3 -1 ", text)
    assert "Value: 49/2" in text and text.count("50 rows") == 1


@pytest.mark.parametrize("name", SHEETS)
def test_a_sheet_compiles_alone_and_fits_its_pages(cli, compiled, tmp_path, name):
    assert cli("explain", source(name), "--output", tmp_path / "sheet.tex")[0] == 0
    assert [path.name for path in tmp_path.iterdir()] == ["sheet.tex"]
    assert "Overfull" not in compiled(tmp_path / "sheet.tex")


def test_markdown_has_its_picture_beside_it_and_html_has_it_inside(cli, tmp_path):
    for name in ("my sheet.md", "sheet.html"):
        assert cli("explain", source("two-by-four"), "--output", tmp_path / name)[0] == 0
    assert "(my%20sheet-figure-1.svg)" in (tmp_path / "my sheet.md").read_text()
    assert "payoff to Rose" in (tmp_path / "my sheet-figure-1.svg").read_text()
    page = (tmp_path / "sheet.html").read_text()
    assert "data:image/svg+xml" in page and "<math" in page and "<script" not in page


def test_fictitious_play_is_laid_out_as_in_the_nim_paper(cli, saved):
    text = words(cli("explain", saved("3,-1\n-2,1"), "--plays", 3)[1])
    assert "R1 R2 ---- ----------- -------------- -- -- 1 R1 C1 3* -2 2 R1 C2 2* -1 3 R1 C2 1* 0" in text
    assert "1 R1 C1 3 -1* 2 R1 C2 6 -2* 3 R1 C2 9 -3*" in text
    assert "3 -3 1 -1 1/3 The best of these bounds give -1 <= v <= 1/3" in text
    assert text.endswith("1 1 0 2 1/2 1/2 3 1/3 2/3")


@pytest.mark.slow
def test_formulas_follow_the_game_as_it_was_typed(cli, compiled, saved, tmp_path):
    game = saved('x - (1 - x),-2*x\n"max(0, 1 - x)",x^2/4')
    status, text, _ = cli("explain", game, "--over", "x=0:3")
    assert status == 0
    assert "1 x - (1 - x) -2*x 2 max(0, 1 - x) x^2/4 The formulas" in words(text)
    assert "Piece 1" in text
    assert cli("explain", game, "--over", "x=0:3", "--output", tmp_path / "sheet.tex")[0] == 0
    compiled(tmp_path / "sheet.tex")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["random", "--set", "rows=13", "--set", "columns=20"], "13 x 20 zero-sum game"),
        (
            ["nim", "--set", "piles=3-4-5"],
            "too large to work through, so the steps are left out",
        ),
        (["poker", "--set", "cards=4"], "81 x 256, which is too large to show, so it is left out"),
    ],
)
def test_a_large_game_gets_its_value_and_is_told_what_is_left_out(cli, arguments, expected):
    text = words(cli("explain", *arguments)[1])
    assert expected in text and ("The value is v =" in text or "Value: " in text)


def test_payments_are_said_to_be_turned_round(cli, saved):
    text = words(cli("explain", saved("3,-1\n-2,1"), "--row-pays")[1])
    assert "given as payments" in text and "R1 -3 1" in text and "v = -1/7" in text


def test_decimals_stay_decimals_and_long_numbers_show_that_they_are_cut(cli, saved):
    assert "R1 0.3 -1.25" in words(cli("explain", saved("0.3,-1.25\n-2,1"))[1])
    assert "R1 1e+30 0.333333..." in words(cli("explain", saved(f"1e30,0.{'3' * 40}\n-2,1"))[1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["explain", "nim", "--output", "sheet.pdf"], "sheet.pdf: unknown ending"),
        (["explain", "nim", "--output", "missing/sheet.txt"], "cannot be written"),
        (["explain", "nim", "--plays", "0"], "--plays: must be a whole number from 1"),
        (["explain", "poker", "--plays", "5", "--over", "bet=1:2"], "cannot go with --over"),
        (["explain", "game.txt", "--output", "game.txt"], "would overwrite the input"),
        (["explain", "nim", "game.txt", "--questions", "game.txt"], "would overwrite the input"),
        (["explain", "nim", "--output", "a.tex", "--questions", "./a.tex"], "name the same file"),
        (["explain", "nim", "--fragment"], "--fragment is for LaTeX"),
        (["explain", "nim", "game.txt", "--set", "p=1"], "none of the games has the parameter 'p'"),
        (["explain", "nim", "pokr", "--output", "a.tex"], "the nearest is 'poker'"),
        (["draw", "nim", "tree.jpg"], "tree.jpg: unknown ending"),
        (["draw", "nim", "tree.svg", "--set", "piles=3-4-5"], "too many nodes to draw"),
        (["draw", "random", "table.svg", "--set", "rows=100"], "too many strategies of one player to draw"),
    ],
)
def test_bad_requests_are_refused_and_write_nothing(cli, saved, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    game = saved("1,2\n3,4", "game.txt")
    status, _, errors = cli(*arguments)
    assert status == 2 and message in errors
    assert list(tmp_path.iterdir()) == [game] and game.read_text() == "1,2\n3,4"


def test_a_familys_sheet_has_its_rules_with_formulas_too(cli):
    for options in ([], ["--over", "bet=0:3"]):
        assert "Each player pays an ante" in cli("explain", "poker", *options)[1]


def test_a_greek_parameter_is_no_latex_in_a_page(cli, saved, tmp_path):
    page = tmp_path / "sheet.html"
    assert cli("explain", saved("λ,0\n0,2"), "--over", "λ=1:2", "--output", page)[0] == 0
    assert "<math" in page.read_text() and "\\lambda" not in page.read_text()
