"""Games too large to list, in the library and at the prompt."""

import csv
import json
import math
import runpy
import time
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import matrixgames as mg
from helpers import ROOT, cases, fractions, matrices
from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request
from matrixgames.families.blotto import blotto
from matrixgames.games.blotto import BlottoGame
from matrixgames.games.implicit import ImplicitGame
from matrixgames.runtime import progress

MODEL = ROOT / "config" / "models" / "guessing.py"
guessing = runpy.run_path(str(MODEL))["guessing"]
ILL_SCALED = st.builds(
    lambda a, e: a * Fraction(10) ** e, st.integers(-3, 3), st.sampled_from([-400, -20, 0, 9, 400])
)
NEAR_TIES = st.builds(lambda a, b: 10**18 * a + b, st.integers(0, 1), st.integers(-2, 2))


def of_matrix(A, functions=()):
    """With a best-reply function in place of each side that is named."""
    rows, columns = range(len(A)), range(len(A[0]))
    sides = {
        "rows": lambda mix: max(rows, key=lambda i: sum(Fraction(p) * A[i][j] for j, p in mix.items())),
        "columns": lambda mix: min(columns, key=lambda j: sum(Fraction(p) * A[i][j] for i, p in mix.items())),
    }
    chosen = {"rows": rows, "columns": columns} | {name: sides[name] for name in functions}
    return mg.implicit(lambda i, j: A[i][j], **chosen, start=(0, 0) if len(functions) == 2 else None)


def assert_optimal(A, solution):
    assert solution.exact and solution.value == mg.solve(A).value
    assert sum(solution.row) == sum(solution.column) == 1 and min(solution.row + solution.column) > 0
    floors = (sum(p * A[i][j] for i, p in zip(solution.rows, solution.row)) for j in range(len(A[0])))
    ceilings = (sum(p * row[j] for j, p in zip(solution.columns, solution.column)) for row in A)
    assert min(floors) == solution.value == max(ceilings)


@given(
    matrices(7) | matrices(6, ILL_SCALED) | matrices(6, NEAR_TIES),
    st.sampled_from([(), ("rows",), ("columns",), ("rows", "columns")]),
)
def test_it_equals_the_listed_game(A, functions):
    solution = mg.solve(of_matrix(A, functions))
    assert_optimal(A, solution)
    assert (solution.trusts, solution.status) == (functions, "conditional" if functions else "exact")


@pytest.mark.parametrize("side", ["rows", "columns"])
@pytest.mark.parametrize(("rank", "offset"), [(2, 0), (45, 0), (45, 10**17)])
def test_a_longer_list_against_a_function_equals_the_listed_game(side, rank, offset):
    random = np.random.default_rng(rank)
    A = (random.integers(-1, 2, (45, rank)) @ random.integers(-1, 2, (rank, 45)) + offset).astype(object)

    def best_response(mix):
        totals = (A if side == "rows" else -A.T)[:, list(mix)] @ np.array(list(mix.values()))
        return int(totals.argmax())

    game = mg.implicit(lambda i, j: A[i, j], **{"rows": range(45), "columns": range(45), side: best_response})
    assert_optimal(A.tolist(), mg.solve(game))


@pytest.mark.parametrize("start", [None, (0, 0), (0, 1), (1, 0), (1, 1)])
@pytest.mark.parametrize(
    "slip",
    [
        lambda A, mix: max((0, 1), key=lambda j: sum(p * A[i][j] for i, p in mix.items())),
        lambda A, mix: min((0, 1), key=lambda j: sum(A[i][j] for i in mix)),
    ],
    ids=["max for min", "no weights"],
)
def test_the_usual_slips_in_a_function_are_refused(slip, start):
    A = [[3, -1], [-2, 1]]
    game = mg.implicit(lambda i, j: A[i][j], (0, 1), lambda mix: slip(A, mix), start=start)
    with pytest.raises(mg.InputError, match="columns: the function did not give a best response"):
        mg.solve(game)


@pytest.mark.slow
def test_the_hard_matrices():
    for case in cases("hard-matrices"):
        assert mg.solve(of_matrix(fractions(case["A"]))).value == Fraction(case["value"])


@given(st.lists(st.integers(0, 4), min_size=1, max_size=4), st.integers(0, 6), st.integers(0, 6))
def test_blotto_equals_its_matrix(weights, own, other):
    matrix = blotto(3, own, other, "-".join(map(str, weights)))
    solution = mg.solve(BlottoGame(tuple(weights), (own, other)))
    positions = (
        tuple(map(matrix.rows.index, solution.rows)),
        tuple(map(matrix.columns.index, solution.columns)),
    )
    assert_optimal(matrix.A.tolist(), replace(solution, rows=positions[0], columns=positions[1]))
    assert solution.trusts == ()


@pytest.mark.parametrize(("troops", "value"), [((50, 40), 2), ((83, 71), Fraction(57, 40))])
def test_blotto_on_ten_equal_fields(troops, value):
    solution = mg.solve(BlottoGame((1,) * 10, troops))
    assert (solution.value, solution.status) == (value, "exact")


def test_blottos_matrix_counts_the_fields_won_less_those_lost():
    game = blotto(3, 4, 3, "2-2-5")
    splits = [[list(map(int, name.split("-"))) for name in side] for side in (game.rows, game.columns)]
    won = [[np.sign(np.subtract(row, column)) @ [2, 2, 5] for column in splits[1]] for row in splits[0]]
    assert game.A.tolist() == won


def test_blotto_is_a_matrix_for_as_long_as_it_can_be(cli):
    def answer(**settings):
        return json.loads(
            cli("solve", "blotto", "--json", *(f"--set={k}={v}" for k, v in settings.items()))[1]
        )

    small = answer(row_troops=6)
    assert (small["value"], len(small["rows"]), "trusts" in small) == ("4/9", 28, False)
    assert answer(weights="1-2", row_troops=1, column_troops=0)["value"] == "2"
    for fields, own, other, value in (5, 17, 16, "1/4"), (10, 25, 20, "5/3"):
        large = answer(fields=fields, row_troops=own, column_troops=other)
        assert (large["value"], large["trusts"]) == (value, [])
        assert {sum(map(int, row.split("-"))) for row in large["rows"]} == {own}


def test_the_guessing_game_has_its_published_values():
    for line in csv.DictReader((ROOT / "config" / "published/guessing.csv").read_text().splitlines()):
        assert mg.solve(guessing(int(line["n"]))).value == Fraction(line["value"])


def test_every_output_says_what_is_trusted(cli):
    words = "trusts your function for the columns"
    solution = mg.solve(guessing(3))
    assert words in solution._repr_html_() and set(solution.to_frame().proof) == {words}
    assert "trusts=('columns',)" in repr(solution)
    assert words in cli("solve", f"{MODEL}:guessing", "--set", "n=3")[1]
    document = json.loads(cli("solve", f"{MODEL}:guessing", "--set", "n=3", "--json")[1])
    assert (document["trusts"], document["proof"]) == (["columns"], words)
    assert (document["rows"], document["columns"]) == tuple(
        list(map(str, own)) for own in (solution.rows, solution.columns)
    )


def tampered(candidate):
    ((row, column),), evidence = candidate.profiles, candidate.evidence
    yield replace(candidate, profiles=(((row[0] + row[1], Fraction(0), *row[2:]), column),))
    yield replace(candidate, profiles=((row, tuple(2 * p for p in column)),))
    yield replace(candidate, profiles=((row, column[:-1]),))
    yield replace(
        candidate, evidence=evidence | {"rivals": [evidence["rivals"][0] * 2, evidence["rivals"][1]]}
    )


@pytest.mark.parametrize("game", [guessing(5), BlottoGame((1, 1, 1), (6, 5))], ids=["guessing", "blotto"])
def test_a_tampered_answer_fails_its_check(game):
    result = solving.solve(game, Request())
    stored = (
        type(game).restored(game.stored())
        if game.kind == "blotto"
        else ImplicitGame(sizes=game.sizes, players=game.players)
    )
    assert (
        solving.check(stored, result.request, result.candidate).solutions[0].value
        == result.solutions[0].value
    )
    for false in tampered(result.candidate):
        for own in game, stored:
            with pytest.raises(mg.CheckError):
                solving.check(own, result.request, false)


@pytest.mark.parametrize(
    ("key", "change", "message"),
    [
        ("names", lambda names: [names[0][:1] * len(names[0]), names[1]], "one probability each"),
        ("strategies", lambda codes: [["99", *codes[0][1:]], codes[1]], "not in the list"),
        ("strategies", lambda codes: [codes[0], ["AAAA"] * len(codes[1])], "cannot be loaded"),
        ("played", lambda rows: [["9", *rows[0][1:]], *rows[1:]], "not those of the strategies"),
    ],
)
def test_tampered_evidence_fails_its_check(key, change, message):
    result = solving.solve(game := guessing(5), Request())
    evidence = result.candidate.evidence
    false = replace(result.candidate, evidence=evidence | {key: change(evidence[key])})
    with pytest.raises(mg.CheckError, match=message):
        solving.check(game, result.request, false)


def test_an_answer_to_another_game_fails_its_check():
    for game, other in [
        (BlottoGame((1, 1, 1), (6, 5)), BlottoGame((1, 1, 1), (7, 5))),
        (BlottoGame((1, 1, 1), (6, 5)), BlottoGame((1, 1, 2), (6, 5))),
        (of_matrix([[1, 0], [0, 1], [0, 0]]), of_matrix([[1, 0], [0, 1], [1, 1]])),
        (of_matrix([[1, 0], [0, 1]], ["rows"]), of_matrix([[1, 0], [0, 1], [1, 1]], ["rows"])),
    ]:
        result = solving.solve(other, Request()) if game.kind == "blotto" else solving.solve(game, Request())
        with pytest.raises(mg.CheckError):
            solving.check(game if game.kind == "blotto" else other, result.request, result.candidate)


@pytest.mark.parametrize("kind", [float, Fraction])
def test_a_reply_that_a_known_strategy_beats_is_refused(kind):
    def columns(mix):
        best = min("LR", key=lambda column: mix.get(column, 0))
        return "dear" if all(isinstance(p, kind) for p in mix.values()) and len(mix) > 1 else best

    cost = 1 if kind is float else Fraction(1, 2) + Fraction(1, 10**30)
    game = mg.implicit(lambda row, column: cost if column == "dear" else int(row == column), "LR", columns)
    with pytest.raises(
        mg.InputError, match=r"columns: .* mix \{'L': .*, 'R': .*returned 'dear'.* but '[LR]'"
    ):
        mg.solve(game)


def test_rounding_in_a_users_floats_is_no_fault():
    A = np.random.default_rng(0).integers(-9, 9, (30, 40)) + 10**15

    def columns(mix):
        return min(range(40), key=lambda j: sum(p * int(A[i, j]) for i, p in mix.items()))

    assert mg.solve(mg.implicit(lambda i, j: A[i, j], range(30), columns)).value == mg.solve(A).value


def test_a_computed_float_means_its_fraction():
    assert mg.solve(mg.implicit(lambda i, j: (i == j) / 3, "ab", "ab")).value == Fraction(1, 6)
    assert mg.solve(mg.implicit(lambda i, j: np.equal(i, j), [1, 2], [1, 2])).value == Fraction(1, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((lambda i, j: 1 / j, [1], [0]), r"test_implicit.py, line \d+: ZeroDivisionError"),
        ((min, [1], lambda mix: mix[2]), r"test_implicit.py, line \d+: KeyError: 2"),
        ((min, [1], lambda mix: [1]), r"line \d+: \[1\] is not hashable"),
        ((lambda i, j: None, [1], "x"), "the payoff of 1 against 'x': 'None' is not a number"),
        ((lambda i, j: math.nan, [1], "x"), "'nan' is not a number"),
        ((min, min, min), "start: both sides are functions"),
        ((min, [], [1]), "rows: a list takes from 1 to"),
        ((min, [1], range(10**12)), "columns: a list takes from 1 to 1,000,000"),
        ((min, {1}, [1]), "rows: a set has no fixed order"),
        ((min, 3, [1]), "rows: expected a list of strategies or a function"),
        (([[1]], [1], [1]), "payoff: expected a function"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises(mg.InputError, match=message):
        mg.solve(mg.implicit(*arguments))


def test_a_question_that_needs_the_matrix_is_refused(cli):
    game = guessing(3)
    for ask in mg.equilibria, mg.undominated, mg.play, lambda game: mg.solve(game, concept="ranges"):
        with pytest.raises(mg.InputError, match="matrix is too large to list"):
            ask(game)
    for command in "draw x.svg", "convert x.nfg", "solve --all":
        name, *rest = command.split()
        status, _, error = cli(name, "blotto", *rest, "--set", "fields=20")
        assert status == 2 and "matrix is too large to list" in error


@dataclass(frozen=True)
class Place:
    x: int


def hide_and_seek(make, count, pause=0.0):
    def seeker(mix):
        time.sleep(pause)
        chances = {place.x: p for place, p in mix.items()}
        return make(max(range(count), key=lambda x: chances.get(x, 0)))

    return mg.implicit(lambda hidden, sought: -(hidden.x == sought.x), list(map(make, range(count))), seeker)


def test_a_time_limit_gives_bounds_and_progress_shows_them(monkeypatch):
    monkeypatch.setattr(progress, "REPORT_SECONDS", 0)
    reports = []
    with pytest.warns(mg.Notice, match="only bounds"), progress.listening(reports.append):
        solution = mg.solve(hide_and_seek(Place, 5000, pause=0.01), time_limit=0.5)
    assert not solution.exact and solution.lower <= -1 / 5000 <= solution.upper
    assert isinstance(solution.columns[0], Place) and solution.trusts == ("columns",)
    with progress.listening(reports.append):
        mg.solve(guessing(4))
    assert any("the value lies between" in report for report in reports)


def test_strategies_that_cannot_be_pickled():
    class Local:
        def __init__(self, x):
            self.x = x

    places = [Local(x) for x in range(3)]
    assert set(mg.solve(hide_and_seek(places.__getitem__, 3)).columns) == set(places)
    with pytest.warns(mg.Notice, match="cannot be pickled"):
        solution = mg.solve(hide_and_seek(places.__getitem__, 3), time_limit=60)
    assert solution.value == Fraction(-1, 3) and set(solution.columns) == set(map(str, places))


def test_strategies_with_one_name_stay_apart():
    solution = mg.solve(mg.implicit(lambda i, j: int(i == j), [1, "1"], [1, "1"]))
    assert set(solution.rows) == {1, "1"} and solution.to_frame().strategy.nunique() == 2


@pytest.mark.filterwarnings("ignore::matrixgames.Notice")
def test_a_reply_that_only_rounding_spoils_is_refused_with_the_cure():
    def solved(number):
        worths, trios = [number((k + 2) ** 0.5) for k in range(6)], list(combinations(range(6), 3))

        def loot(robbed, guarded):
            return sum(worths[k] for k in robbed if k not in guarded)

        def patrol(mix):
            return min(trios, key=lambda guarded: sum(p * loot(own, guarded) for own, p in mix.items()))

        return mg.solve(mg.implicit(loot, trios, patrol))

    with pytest.raises(mg.InputError, match=r"short by only \S+e-1\d; if that is rounding, turn"):
        solved(float)
    assert solved(Fraction).exact
