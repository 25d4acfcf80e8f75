import subprocess
import sys
from fractions import Fraction as F

import numpy as np
import pandas
import pytest

import matrixgames as mg


def test_importing_loads_no_solver_and_a_small_game_needs_none():
    script = (
        "import sys, matrixgames as mg; assert not [m for m in sys.modules if 'solvers' in m];"
        "mg.solve([[3, -1], [-2, 1]]); assert not {'highspy', 'pyomo', 'numba', 'pandas'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("wrap", [list, np.array, pandas.DataFrame, lambda A: np.array(A, dtype=np.float32)])
def test_floats_mean_their_decimals(wrap):
    solution = mg.solve(wrap([[0.3, -0.1], [-0.2, 0.1]]))
    assert (solution.value, solution.row, solution.column) == (
        F(1, 70),
        (F(3, 7), F(4, 7)),
        (F(2, 7), F(5, 7)),
    )


@pytest.mark.parametrize("wrap", [list, pandas.DataFrame])
def test_large_integers_beside_floats_are_not_rounded(wrap):
    assert mg.solve(wrap([[10**17 + 1, 1e18]])).value == 10**17 + 1


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.uint64, np.int64])
def test_the_ends_of_an_integer_type_do_not_wrap(dtype):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    assert mg.solve(np.array([[high, low], [low, high]], dtype=dtype)).value == F(low + high, 2)


def test_a_frames_labels_are_kept():
    frame = pandas.DataFrame([[3, -1], [-2, 1]], ["Up", "Down"], ["Left", "Right"])
    for exact in (True, False):
        assert mg.solve(frame, exact=exact).columns == ("Left", "Right")
    with pytest.raises(mg.InputError, match="same row and column labels"):
        mg.solve(frame, frame.iloc[::-1])


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize(
    ("A", "cause"),
    [
        ([], "empty"),
        ([[]], "empty"),
        ([[1, 2], [3]], "row 2 has 1"),
        ([[1.0, float("nan")]], "row 1, column 2"),
        (np.array([[1, 2], [np.inf, 0]]), "row 2, column 1"),
        ([[1, None]], "row 1, column 2"),
        ([1, 2], "list of rows"),
        ("game.csv", "No such file"),
        (np.zeros((2, 2, 2)), "2 dimensions"),
    ],
)
def test_bad_matrices(A, cause, exact):
    with pytest.raises(mg.InputError, match=cause):
        mg.solve(A, exact=exact)


def test_bad_arguments():
    for call, cause in [
        (lambda: mg.solve([[1]], [[1, 2]]), "B is 1 x 2"),
        (lambda: mg.solve([[1]], method="LP"), "nearest is 'lp'"),
        (lambda: mg.play([[1]], iterations=0), "iterations"),
        (lambda: mg.play([[1]], method="fictious"), "nearest is 'fictitious'"),
        (lambda: mg.play([[1]], start=(1, 0)), "outside"),
        (lambda: mg.play([[1]], start=0), "pair"),
        (lambda: mg.play([[1]], start=(0, 0, 0)), "pair"),
        (lambda: mg.equilibria([[1]], time_limit="3"), "time_limit"),
        (lambda: mg.equilibria([[1]], time_limit=float("nan")), "time_limit"),
        (lambda: mg.read("game.csv", [1]), "parameters must map"),
    ]:
        with pytest.raises(mg.InputError, match=cause):
            call()


def test_constant_sum_and_general_sum():
    constant = mg.solve([[3, -1], [-2, 1]], [[7, 11], [12, 9]])
    assert (constant.value, constant.security) == (F(1, 7), (F(1, 7), F(69, 7)))
    battle = mg.solve([[2, 0], [0, 1]], [[1, 0], [0, 2]])
    assert (battle.value, battle.security) == (None, (F(2, 3), F(2, 3)))


def test_a_kernel_is_compiled_where_it_cannot_be_cached(monkeypatch):
    from numba.core import caching

    from matrixgames.runtime.compiled import kernel

    def read_only(_):
        raise PermissionError("the file system is read-only")

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", read_only)
    assert kernel(lambda number: number + 1)(1) == 2
