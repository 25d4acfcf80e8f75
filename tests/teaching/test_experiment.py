import re
from urllib.parse import unquote

import pytest

from helpers import run

MODEL = """
import matrixgames as mg

def entry(cost):
    answer = mg.move("B", {"fight": (-1, -cost), "share": (1, 1)}, infoset="entered")
    return mg.tree(mg.move("A", {"out": (0, 2), "small": answer, "large": answer}), players=("A", "B"))
"""
CONFIG = """
experiments:
  homework:
    game: random
    parameters: {rows: [2, 13], columns: 3, seed: [1, 2]}
    explain: true
  entry:
    game: model.py:entry
    parameters: {cost: 1/2}
    explain: true
"""


@pytest.mark.slow
def test_each_case_gets_a_sheet_that_the_report_links(tmp_path, compiled):
    (tmp_path / "model.py").write_text(MODEL)
    run(tmp_path, config=CONFIG)
    results = tmp_path / "results"
    links = re.findall(r'href="([^"]*/sheets/[^"]*)"', (results / "report.html").read_text())
    exercises, first, second, large, _, _, tree = ((results / unquote(link)).read_text() for link in links)
    assert "Exercise 4" in exercises and "The value" not in exercises
    assert exercises.count("Find the value of the game") == 4
    assert "seed=1" in first and "seed=2" in second and "The check" in first
    assert "too large to work through" in large and "Value: " in large
    assert "Each end of the tree has" in tree and "it is sequential" in tree
    compiled(results / "homework/sheets/exercises.tex")
    run(tmp_path, config=CONFIG.replace("explain: true", "explain: false"))
    left = {path.suffix for path in results.glob("*/sheets/*")}  # pdflatex's files are the user's
    assert left.isdisjoint({".tex", ".html"})
    assert "/sheets/" not in (results / "report.html").read_text()
