"""A user's model with the modules beside it, alone and in threads."""

import importlib
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

import matrixgames as mg

MODELS = {
    "at the top": "import params\ndef game():\n    return [[params.WORTH]]\n",
    "in the function": "def game():\n    from params import WORTH\n    return [[WORTH]]\n",
    "by name": "import importlib\ndef game():\n    return [[importlib.import_module('params').WORTH]]\n",
    "through a package": "from parts.worth import worth\ndef game():\n    return [[worth()]]\n",
    "from a folder that it adds": (
        "import pathlib, sys\nsys.path.append(str(pathlib.Path(__file__).with_name('lib')))\n"
        "import settings\ndef game():\n    return [[settings.WORTH]]\n"
    ),
}
LATE = """
import matrixgames as mg
from parts.worth import worth

def game():
    return mg.implicit(lambda row, column: worth(), [0], [0])
"""


def project(folder, model, worth):
    files = {
        "model.py": model,
        "params.py": f"WORTH = {worth}\n",
        "lib/settings.py": f"WORTH = {worth}\n",
        "parts/worth.py": "def worth():\n    import params\n    return params.WORTH\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return f"{folder}/model.py:game"


def value(reference):
    return mg.solve(mg.read(reference)).value


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_each_model_has_its_own_modules_and_sees_an_edit(tmp_path, model):
    baseline, variant = project(tmp_path / "baseline", model, 1), project(tmp_path / "variant", model, 2)
    assert [value(baseline), value(variant), value(baseline)] == [1, 2, 1]
    assert value(project(tmp_path / "baseline", model, 3)) == 3


def test_a_function_that_imports_late_gets_its_own_models_module(tmp_path):
    games = [mg.read(project(tmp_path / str(worth), LATE, worth)) for worth in (1, 2)]
    assert [mg.solve(game).value for game in games * 2] == [1, 2, 1, 2]


def test_models_in_threads_keep_their_modules_apart(tmp_path):
    model = "import time\ndef game():\n    time.sleep(0.01)\n    import params\n    return [[params.WORTH]]\n"
    references = [project(tmp_path / str(worth), model, worth) for worth in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(value, references * 3)) == [0, 1, 2, 3] * 3


def test_the_programs_module_of_the_same_name_is_neither_used_nor_replaced(tmp_path, monkeypatch):
    (tmp_path / "prizes.py").write_text("WORTH = 7\n")
    monkeypatch.syspath_prepend(tmp_path)
    programs = importlib.import_module("prizes")
    reference = project(tmp_path / "model", "import prizes\ndef game():\n    return [[prizes.WORTH]]\n", 0)
    (tmp_path / "model" / "prizes.py").write_text("WORTH = 1\n")
    assert value(reference) == 1 and sys.modules.pop("prizes") is programs


def test_a_table_that_a_model_changes_is_fresh_in_the_next_read(tmp_path):
    model = "import params\ndef game():\n    params.WORTH += 1\n    return [[params.WORTH]]\n"
    reference = project(tmp_path, model, 10)
    assert [value(reference), value(reference)] == [11, 11]


def test_overlapping_models_divert_their_own_prints_and_no_others(capsys):
    stdout, inside, first_has_left = sys.stdout, threading.Barrier(3), threading.Event()

    def game(is_last: bool):
        print("model")
        inside.wait(20)
        inside.wait(20)
        assert not is_last or first_has_left.wait(20)
        return [[1]]

    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(mg.read, game, {"is_last": False})
        last = pool.submit(mg.read, game, {"is_last": True})
        inside.wait(20)
        print("program")
        inside.wait(20)
        first.result()
        first_has_left.set()
        last.result()
    printed = capsys.readouterr()
    assert sys.stdout is stdout and (printed.out, printed.err.count("model")) == ("program\n", 2)


def test_formulas_in_a_thread_leave_the_programs_warnings_alone():
    filters, seen = list(warnings.filters), []

    def game(x):
        seen.append(warnings.filters == filters)
        return [[x, 0], [0, 1]]

    with ThreadPoolExecutor(1) as pool:
        pool.submit(mg.formulas, game, {"x": (1, 2)}).result()
    assert len(seen) > 1 and all(seen)
