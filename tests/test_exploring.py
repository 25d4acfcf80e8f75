"""The library as a newcomer meets it: its help, its examples, and what it takes as a game."""

import doctest
import inspect
import pydoc
from fractions import Fraction as F

import pytest

import matrixgames as mg

FUNCTIONS = [name for name in mg.__all__ if inspect.isfunction(getattr(mg, name))]
DUEL = ",L,R\nUp,x,-1\nDown,-2,1\n"


@pytest.mark.parametrize(
    "documented", [mg, *(getattr(mg, name) for name in FUNCTIONS)], ids=["mg", *FUNCTIONS]
)
def test_the_example_in_the_help(documented, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(
        inspect.getdoc(documented), {}, documented.__name__, None, 0
    )
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert outcome.attempted and not outcome.failed


def test_the_help_opens_with_an_example_and_names_every_function():
    opening = pydoc.render_doc(mg).split("PACKAGE CONTENTS")[0]
    assert ">>> " in "".join(opening.splitlines()[:8]) and all(name in opening for name in FUNCTIONS)


def test_a_path_a_family_and_a_generator_are_games(saved):
    path, model = saved(DUEL), saved("def game(x):\n    return [[x, -1], [-2, 1]]\n", "model.py")
    for source in (path, str(path), f"{model}:game", lambda x: [[x, -1], [-2, 1]]):
        assert mg.solve(source, parameters={"x": 3}).value == F(1, 7)
    assert mg.solve(path, parameters={"x": 3}, row_pays=True, exact=False).value == pytest.approx(-1 / 7)
    assert (
        mg.equilibria("poker", parameters={"cards": 2})[0].value
        == mg.solve(mg.read("poker", {"cards": 2})).value
    )
    with pytest.raises(mg.InputError, match="parameters="):
        mg.solve("poker", {"cards": 2})


def test_only_a_close_name_is_suggested():
    with pytest.raises(mg.InputError, match="the nearest is 'ranges'"):
        mg.solve([[1]], concept="range")
    with pytest.raises(mg.InputError, match=r"unknown concept 'core' \(valid: nash"):
        mg.solve([[1]], concept="core")


def test_explain_does_what_its_command_does(cli, saved, tmp_path):
    path = saved(DUEL)
    cli("explain", path, "poker", "--set", "x=3", "-o", tmp_path / "a.tex", "--questions", tmp_path / "a.md")
    mg.explain([path, "poker"], tmp_path / "b.tex", questions=tmp_path / "b.md", parameters={"x": 3})
    assert (tmp_path / "a.tex").read_text() == (tmp_path / "b.tex").read_text()
    assert (tmp_path / "b.md").read_text().count("Exercise ") == 2
    sheet = mg.explain([[3, -1], [-2, 1]], title="<A duel>")
    assert "&lt;A duel&gt;" in sheet._repr_html_() and "<img" in sheet._repr_html_() and "1/7" in str(sheet)


def test_draw_does_what_its_command_does(cli, tmp_path):
    cli("draw", "poker", tmp_path / "a.svg", "--equilibrium")
    assert mg.draw(mg.read("poker"), equilibrium=True)._repr_svg_() == (tmp_path / "a.svg").read_text()


def test_the_input_is_never_overwritten(saved):
    path = saved("3,-1\n-2,1\n", "game.txt")
    with pytest.raises(mg.InputError, match="overwrite the input"):
        mg.explain(path, path)
