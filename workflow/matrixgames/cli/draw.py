"""matrixgames draw"""

import argparse
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matrixgames.cli import source
from matrixgames.errors import InputError, at


def arguments(parser: argparse.ArgumentParser) -> None:
    source.arguments(parser)
    parser.add_argument("output", type=Path, metavar="FILE", help=".svg, .pdf or .png")
    parser.add_argument("--equilibrium", action="store_true", help="show an equilibrium in the picture")
    mathematics(parser)


def mathematics(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--math", action="store_true", help="typeset $s_1$ in a label as mathematics")


@contextmanager
def each_notice_once() -> Iterator[None]:
    """A label is met many times in one sheet."""
    given: list[warnings.WarningMessage] = []
    try:
        with warnings.catch_warnings(record=True) as given:
            yield
    finally:
        for message in {str(one.message): one.message for one in given}.values():
            warnings.warn(message, stacklevel=1)


@each_notice_once()
def run(options: argparse.Namespace) -> int:
    from matrixgames.reporting.explain.portrait import portrait
    from matrixgames.reporting.pictures import painting

    painting.check_ending(options.output)
    game = source.game(options)
    with at(options.game):
        scene = portrait(game, options.equilibrium, options.math)
    with writing(options.output, options):
        painting.save(scene, options.output)
    return 0


@contextmanager
def writing(output: Path, options: argparse.Namespace) -> Iterator[None]:
    given = Path(options.game)
    try:
        if output.exists() and given.exists() and output.samefile(given):
            raise InputError(f"{output}: this would overwrite the input; choose another name")
        yield
    except OSError as error:
        raise InputError(f"{output}: cannot be written: {error.strerror}") from None
