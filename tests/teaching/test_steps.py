"""What a sheet says is read back from its blocks, and must be true of the game."""

import random
import re
from fractions import Fraction
from itertools import groupby, pairwise

import pytest
from hypothesis import given, settings

import matrixgames as mg
from helpers import matrices, random_signalling, random_tree
from matrixgames.documents.blocks import Equations, Heading, Paragraph, Table
from matrixgames.documents.lines import Marked, plain
from matrixgames.teaching import sheets
from matrixgames.teaching.exercises import exercise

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
        if isinstance(block, Equations) and re.match(
            r"So \w =|These hold", plain(getattr(after, "text", ()))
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
    (marked,) = tables(document, "Best responses and pure equilibria")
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


def test_a_level_stretch_of_the_envelope_is_given_whole():
    text = prose(mg.game([[5, -1, -2], [-3, -1, 5]]))
    assert "Every p with 1/4 <= p <= 6/7 is therefore optimal" in text and "It lies on" not in text
    assert "Every q with 1/4 <= q <= 6/7" in prose(mg.game([[-5, 3], [1, 1], [2, -5]]))


@pytest.mark.parametrize("seed", range(30))
def test_a_sheet_has_every_extreme_optimum(seed):
    rng = random.Random(seed)
    game = mg.game([[rng.randint(-2, 2) for _ in range(3)] for _ in range(2 + seed % 2)])
    document, found = sheet(game), mg.equilibria(game)
    for player, shown in enumerate(tables(document, "The solution")):
        assert {tuple(map(number, row[1:])) for row in shown.rows} == {one.profile[player] for one in found}
    assert ("just one optimal" in prose(game)) == (len(found) == 1)


def test_a_game_that_has_no_baseline_favours_nobody():
    assert "favours" not in prose(mg.game([[1, 2], [3, 1]]))


def test_the_letters_of_parameters_and_strategies_are_left_to_them():
    document = sheet(mg.game([[3, -1], [-2, 1]], columns=["r", "t"]), parameters=["p", "v"])
    text = " ".join(plain(block.text) for block in document.blocks if isinstance(block, Paragraph))
    assert "So α = 3/7" in text and "V = 1/7" in text and not re.search(r"\b[pqv]\b", text)  # noqa: RUF001


def perfect_information(rng, depth=3):
    if not depth or (depth < 3 and rng.random() < 0.3):
        return rng.randint(0, 3), rng.randint(0, 3)
    return mg.move("AB"[depth % 2], {name: perfect_information(rng, depth - 1) for name in "lr"})


@pytest.mark.parametrize("seed", range(20))
def test_the_equilibrium_of_backward_induction_is_among_those_called_subgame_perfect(seed):
    tree = mg.tree(perfect_information(random.Random(seed)), players=("A", "B"))
    document = sheet(tree)
    (listed,) = tables(document, "The equilibria")
    payoffs = {plain(row[0]): plain(row[3]) for row in listed.rows}
    verdicts = [plain(block.text) for block in section(document, "Subgame perfection")][2:]
    assert sorted(re.findall(r"E\d+", " ".join(verdicts))) == sorted(payoffs)
    (perfect,) = (text for text in verdicts if " not " not in text)
    assert "{}, {}".format(*mg.solve(tree).payoffs) in map(payoffs.get, re.findall(r"E\d+", perfect))
    for worse, better in re.findall(r"and get (\S+), though \S+ gives (\S+?)\.", " ".join(verdicts)):
        assert Fraction(worse) < Fraction(better)


def test_bayes_rule_comes_with_its_beliefs():
    first, _ = tables(sheet(mg.read("poker")), "The check")
    beliefs = {plain(row[0]): plain(row[1]) for row in first.rows}
    assert beliefs["card 1, pass, bet"] == "1 0/pass/bet (1/4), 1 2/pass/bet (3/4)"


@pytest.mark.parametrize("seed", range(40))
def test_a_sheet_of_a_signalling_game_is_true(seed):
    shape = [(2, 2, 2), (2, 2, 3), (2, 2, 2), (3, 2, 2), (2, 3, 2)][seed % 5]
    tree, *_ = random_signalling(random.Random(seed), *shape, largest=(3, 9, 30)[seed % 3], sender=seed % 2)
    document, found, text = sheet(tree), mg.equilibria(tree, concept="signalling"), prose(tree)
    check_equations(document)
    worked = [
        one for kind in ("Pooling", "Separating", "Hybrid") for one in tables(document, f"{kind} equilibria")
    ]
    assert len(worked) == min(len(found), 12)
    for payoffs in (column for one in worked for column in list(zip(*one.rows))[3:]):
        assert {number(cell) for cell in payoffs if isinstance(cell[0], Marked)} == {
            max(map(number, payoffs))
        }
    (summary,) = tables(document, "The solution")
    failing = [plain(row[0]) for row in summary.rows[:12] if plain(row[-1]) == "no"]
    assert re.findall(r"So (E\d+) fails", text) == failing
    sent = [[{m for m, p in mix.items() if p} for mix in one.behaviour[seed % 2].values()] for one in found]
    for sure, message in re.findall(r"Suppose that “t(\d)” sends “(m\d)” and “t\d” mixes", text):
        assert not any(own[int(sure)] == {message} and len(own[1 - int(sure)]) == 2 for own in sent)
    for clause in re.findall(r"Suppose that ([^.]*)\.(?:(?!Suppose).)*this is no equilibrium", text):
        messages = re.findall(r"“(m\d)”", clause)
        assert "mixes" in clause or [{m} for m in (messages * 3)[: shape[0]]] not in sent
