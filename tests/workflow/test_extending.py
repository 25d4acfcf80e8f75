"""A new concept, and a new kind of game, reach every part of the product from their own files."""

import json
import re
import subprocess
import sys
from functools import partial

import pyarrow.parquet as pq
import pytest

from helpers import ROOT, command, copy_of_project, run, table

pytestmark = pytest.mark.slow

HIDING_GAME = """
from dataclasses import dataclass

from matrixgames.games.game import RulesGame


@dataclass(frozen=True)
class HidingGame(RulesGame):
    places: int

    kind, noun, players = "hiding", "a game of hiding", ("Seeker", "Hider")

    def extent(self, sum_kind):
        return f"hiding in {self.places} places"
"""
HIDING_CONCEPT = """
from fractions import Fraction

from matrixgames.checks.candidate import Candidate
from matrixgames.concepts.concept import Concept, Presentation, Records
from matrixgames.concepts.solution import Equilibrium, answer
from matrixgames.core.errors import CheckError


@answer
class Hiding(Equilibrium):
    each: Fraction


def search(game, request):
    return Candidate("symmetry", evidence={"each": Fraction(1, game.places)})


def check(game, candidate, request):
    each = candidate.evidence["each"]
    if each * game.places != 1:
        raise CheckError("the chances do not add up to 1")
    value = {"value": each, "lower": each, "upper": each, "payoffs": (each, -each)}
    return [Hiding(game=game, method=candidate.method, each=each, **value)]


RECORDS = Records({"each": Fraction}, lambda result: [result.solution.details], shown=("each",))
CONCEPT = Concept("Where to hide", search, check, Presentation(RECORDS, summary=RECORDS), kinds=("hiding",))
"""


@pytest.fixture
def package(tmp_path):
    return tmp_path / "workflow/matrixgames"


@pytest.fixture
def environment(tmp_path):
    return copy_of_project(tmp_path)


@pytest.fixture
def output(tmp_path, environment):
    def printed(words, status=0):
        done = subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    return printed


def add_concept(package, name, source):
    (package / f"concepts/{name}.py").write_text(source)
    enlist(
        package / "concepts/registry.py",
        f"concepts import {name}",
        "CONCEPTS = {",
        f'"{name}": {name}.CONCEPT,',
    )


def enlist(path, imported, opening, entry):
    text = path.read_text().replace("\nfrom ", f"\nfrom matrixgames.{imported}\nfrom ", 1)
    assert opening in text
    path.write_text(text.replace(opening, f"{opening}\n    {entry}"))


def python(output, script):
    return output([sys.executable, "-c", f"import matrixgames as mg\n{script}"])


def edit_candidates(path, old, new):
    stored = pq.read_table(path)
    rows = [row | {"candidate": row["candidate"].replace(old, new)} for row in stored.to_pylist()]
    pq.write_table(stored.from_pylist(rows, stored.schema), path)


def test_the_concept_of_the_architecture_page_is_in_every_output(tmp_path, package, environment, output):
    (source,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.DOTALL)
    add_concept(package, "safest", source)
    (tmp_path / "g.csv").write_text(",L,R\nUp,x,-1\nDown,-2,1\n")

    script = """
found = mg.solve(mg.read("g.csv", {"x": 3}), concept="safest")
print(found.secures, found.to_frame().to_dict("records"), found._repr_html_())
"""
    shown = python(output, script)
    assert shown.startswith("-1 [{'safest': 'Up', 'secures': -1.0, 'secures_exact': '-1'}] <div")
    assert re.search(r">safest</th>.*>Up</td>", shown, re.DOTALL)
    solve = partial(command, "solve", "g.csv", "--set", "x=3", "--concept", "safest")
    assert json.loads(output(solve("--json"))).items() >= {"safest": "Up", "secures": "-1"}.items()
    assert re.search(r"safest +secures\n.*\n +Up +-1\n", output(solve()))

    config = "experiments: {e: {file: g.csv, parameters: {x: [-5, 3]}, concept: [nash, safest]}}"
    run(tmp_path, config=config, env=environment)
    found = table(tmp_path, "e/safest")
    assert list(zip(found.x, found.safest, found.secures)) == [("-5", "Down", "-2"), ("3", "Up", "-1")]
    for name in ("e/safest.csv", "e/safest.md", "e/safest.tex", "report.html"):
        assert re.search(r"secures.*Down", (tmp_path / "results" / name).read_text(), re.DOTALL)
    assert output(command("verify")) == "e: 2 checked, all hold\n"

    edit_candidates(tmp_path / "results/e/answers.parquet", '"row": 1', '"row": 0')
    assert "x=-5: another row secures more" in output(command("verify"), status=1)


def test_a_new_kind_of_game_is_solved_swept_and_verified(tmp_path, package, environment, output):
    (package / "games/hiding.py").write_text(HIDING_GAME)
    enlist(package / "games/kinds.py", "games.hiding import HidingGame", "]] = [", "HidingGame,")
    add_concept(package, "hiding", HIDING_CONCEPT)
    registry = package / "concepts/registry.py"
    registry.write_text(registry.read_text().replace("BY_KIND = {", 'BY_KIND = {"hiding": "hiding", '))
    model = "from matrixgames.games.hiding import HidingGame\n\ndef game(n):\n    return HidingGame(n)\n"
    (tmp_path / "model.py").write_text(model)

    script = """
game = mg.read("model.py:game", {"n": 4})
found = mg.solve(game)
print(found.value, game.to_frame().places[0], found.to_frame().each[0], game._repr_html_())
print(found._repr_html_())
"""
    shown = python(output, script)
    assert shown.startswith("1/4 4 0.25 <div") and shown.count("Hiding in 4 places") == 2
    solve = partial(command, "solve", "model.py:game", "--set", "n=3")
    assert json.loads(output(solve("--json")))["value"] == "1/3"
    assert output(solve()).startswith("Hiding in 3 places") and "1/3" in output(solve())
    output(solve("--concept", "ranges"), status=2)

    run(
        tmp_path, config="experiments: {e: {game: 'model.py:game', parameters: {n: [2, 5]}}}", env=environment
    )
    summary = table(tmp_path, "e/summary")
    assert list(summary.value_exact) == list(summary.each) == ["1/2", "1/5"]
    assert list(table(tmp_path, "e/games").kind) == ["hiding"] * 2
    assert output(command("verify", "--run-code")) == "e: 2 checked, all hold\n"

    edit_candidates(tmp_path / "results/e/answers.parquet", "1/5", "1/6")
    assert "n=5: the chances do not add up to 1" in output(command("verify"), status=1)
