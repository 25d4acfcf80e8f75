"""What a sheet says is read back from its blocks, and must be true of the game."""

import random
import re
from fractions import Fraction
from itertools import groupby, pairwise

import pytest
from hypothesis import given, settings

import matrixgames as mg
from helpers import matrices, random_tree
from matrixgames.documents.blocks import Equations, Heading, Paragraph, Table
from matrixgames.documents.lines import Marked, plain
from matrixgames.explain import sheet as sheets
from matrixgames.explain.exercises import exercise

pytestmark = pytest.mark.filterwarnings("ignore::matrixgames.core.errors.Notice")


def sheet(game, **options):
    return sheets.sheet(exercise(game, **options))


def section(document, title):
    current = None
    for block in document.blocks:
        current = plain(block.text) if isinstance(block, Heading) else current
        if current == title:
            yield block


def tables(document, title):
    return [block for block in section(document, title) if isinstance(block, Table)]


def number(cell):
    return Fraction(plain(cell).rstrip("*"))


def evaluated(side, values):
    python = re.sub(r"(?<=[\d)])(?=[a-z(])", "*", plain(side).removeprefix("= "))
    return eval(re.sub(r"(?<![a-z\d])\d+", r"F(\g<0>)", python), {"F": Fraction, **values})


def check_equations(document):
    """Each system of equations holds for the values that the next sentence gives."""
    for block, after in pairwise(document.blocks):
        if isinstance(block, Equations) and plain(getattr(after, "text", ())).startswith(
            ("So ", "These hold")
        ):
            values = {k: Fraction(x) for k, x in re.findall(r"(\w+) = (-?[\d/]+)", plain(after.text))}
            for _, left, right, _ in block.rows:
                assert evaluated(left, values) == evaluated(right, values)


def check_dominance(document, prefers_more):
    for block, after in pairwise(section(document, "Dominance")):
        if found := isinstance(block, Paragraph) and re.search(r"([RC])\d is (\w+) dom", plain(block.text)):
            worse, better = (map(number, row[1:]) for row in after.rows)
            gains = [(b - a) * (1 if prefers_more[found[1]] else -1) for a, b in zip(worse, better)]
            assert max(gains) > 0 and (min(gains) > 0 if found[2] == "strictly" else min(gains) == 0)


@settings(max_examples=30)
@given(matrices())
def test_a_zero_sum_sheet_is_true(A):
    document, value = sheet(mg.game(A)), mg.solve(A).value
    check_equations(document)
    check_dominance(document, {"R": True, "C": False})
    x, y = ([number(cell) for cell in one.rows[0][1:]] for one in tables(document, "The solution"))
    gets, concedes = ([number(cell) for cell in one.rows[0][1:]] for one in tables(document, "The check"))
    assert gets == [sum(p * a for p, a in zip(x, column)) for column in zip(*A)]
    assert concedes == [sum(q * a for q, a in zip(y, row)) for row in A]
    assert min(gets) == value == max(concedes)


@settings(max_examples=30)
@given(matrices(most=3, count=2))
def test_a_bimatrix_sheet_is_true(pair):
    if (game := mg.game(*pair)).total is not None:
        return
    document, found = sheet(game), mg.equilibria(game)
    check_equations(document)
    check_dominance(document, {"R": True, "C": True})
    (marked,) = tables(document, "Best replies and pure equilibria")
    cells = ((i, j, cell) for i, row in enumerate(marked.rows) for j, cell in enumerate(row[1:]))
    pure = {(one.row.index(1), one.column.index(1)) for one in found if 1 in one.row and 1 in one.column}
    assert {(i, j) for i, j, cell in cells if plain(cell).count("*") == 2} == pure
    assert len(tables(document, "The equilibria")[0].rows) == len(found)
    for _, *payoffs in (row for one in tables(document, "The check") for row in one.rows):
        assert {number(cell) for cell in payoffs if isinstance(cell[0], Marked)} == {
            max(map(number, payoffs))
        }


@pytest.mark.parametrize("seed", range(16))
def test_a_sheet_of_a_tree_is_true(seed):
    tree = random_tree(random.Random(seed), zero_sum=seed % 3 > 0, forgetful=seed % 8 == 7, depth=3)
    document = sheet(tree, plays=3)
    check_equations(document)
    if tree.total == 0:
        said = " ".join(plain(block.text) for block in document.blocks if isinstance(block, Paragraph))
        assert f"The value is v = {mg.solve(tree).value} to" in said
    for one in tables(document, "The check"):
        if plain(one.header[-1]).startswith("worth"):
            starts = [sum(bool(row[0]) for row in one.rows[: k + 1]) for k in range(len(one.rows))]
            for _, rows in groupby(zip(starts, one.rows), lambda pair: pair[0]):
                worths = [row[-1] for _, row in rows]
                assert {number(x) for x in worths if isinstance(x[0], Marked)} == {max(map(number, worths))}


def test_the_behaviour_of_a_general_sum_tree_makes_no_empty_threat():
    answer = mg.move("B", {"fight": (-1, -1), "share": (1, 1)}, infoset="entered")
    tree = mg.tree(mg.move("A", {"out": (0, 2), "quietly": answer, "loudly": answer}), players=("A", "B"))
    _, incumbent = tables(sheet(tree), "The solution")
    assert list(map(plain, incumbent.rows[0])) == ["entered", "share"]


def test_an_exercise_gives_nothing_away():
    statement, table = exercise(mg.game([[3, -1], [-2, 1]])).statement
    assert "chooses a row" in plain(statement.text)
    assert [list(map(plain, row)) for row in table.rows] == [["R1", "3", "-1"], ["R2", "-2", "1"]]


def prose(game):
    return " ".join(plain(block.text) for block in sheet(game).blocks if isinstance(block, Paragraph))


def test_mixtures_of_pure_equilibria_are_not_denied():
    text = prose(mg.game([[1, 2, 0]], [[3, 3, 0]]))
    assert "no extreme equilibrium in which a player mixes" in text and "infinitely many more" in text
    assert "Nothing more is strictly dominated" in text


def test_payoffs_typed_as_decimals_stay_decimals_in_the_answer():
    assert "The value is v = 0.75 to" in prose(mg.game([["0.6", "0.9"], ["0.9", "0.6"]]))


def test_the_absent_minded_driver_is_told_that_behaviour_may_do_better():
    def junction(exit, on, infoset="junction"):
        return mg.move("Player 1", {"exit": exit, "on": on}, infoset)

    assert "draws afresh" in prose(mg.tree(junction(0, junction(4, 1))))
    forgetful = prose(mg.tree(junction(junction(0, 1), junction(4, 1), "first")))
    assert "forgets something" in forgetful and "draws afresh" not in forgetful
