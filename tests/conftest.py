import shutil

import pytest
from hypothesis import settings

from matrixgames.cli import main

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def cli(capsys):
    """Run a command in this process: its exit status, standard output and standard error."""

    def call(*arguments):
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def saved(tmp_path):
    def save(content, name="game.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def latex():
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
