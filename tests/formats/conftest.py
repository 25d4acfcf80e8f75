import warnings

import pytest

import matrixgames as mg


@pytest.fixture
def reading(saved):
    """Read a text or a path: the game, and its notices as one text."""

    def read(content, parameters=None, name="game.csv", **options):
        path = saved(content, name) if isinstance(content, str | bytes) else content
        with warnings.catch_warnings(record=True, action="always") as notices:
            game = mg.read(path, parameters, **options)
        return game, "\n".join(str(one.message) for one in notices)

    return read


@pytest.fixture
def refusal(reading):
    """The message with which a text or a path is refused."""

    def message(content, parameters=None, **options):
        try:
            game, _ = reading(content, parameters, **options)
        except mg.InputError as error:
            return str(error)
        pytest.fail(f"{content!r} is not refused: {game.reading}")

    return message
