"""The command line. Exit status: 0 done, 1 a check or a case failed, 2 bad input."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from matrixgames import api, exact
from matrixgames.errors import CheckError, InputError, Notice, at, quoted
from matrixgames.formats import game_files
from matrixgames.formats.tables import cells, layout
from matrixgames.games.forms import Game, solvable_form
from matrixgames.learning import play as learning
from matrixgames.reporting import terminal
from matrixgames.solvers import answers


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    parser = _parser()
    # What follows `run` is for Snakemake, in its own order, so argparse must not sort it.
    passed_on = arguments[1:] if arguments[:1] == ["run"] and not {"-h", "--help"} & set(arguments) else []
    options = parser.parse_args(
        arguments[: len(arguments) - len(passed_on)], argparse.Namespace(rest=passed_on)
    )
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    with warnings.catch_warnings(action="always", category=Notice):
        warnings.showwarning = lambda message, *_, **__: _tell(f"notice: {message}")
        try:
            status: int = options.command(options)
            sys.stdout.flush()
            return status
        except InputError as error:
            _tell(f"error: {error}")
            return 2
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        except (CheckError, OSError, MemoryError) as error:
            _tell(f"failed: {error or 'out of memory'}")
            return 1
        except KeyboardInterrupt:
            _tell("interrupted")
            return 130


def _tell(message: str) -> None:
    print(message, file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="matrixgames", description="Exact answers for two-player games.")
    parser.add_argument("--version", action="version", version=metadata.version("matrixgames"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(function: Any, summary: str, **extra: Any) -> argparse.ArgumentParser:
        sub = commands.add_parser(function.__name__.lstrip("_"), help=summary, description=summary, **extra)
        sub.set_defaults(command=function)
        return sub

    solve = _with_file(command(_solve, "solve a game exactly"))
    solve.add_argument("--all", action="store_true", help="list every extreme equilibrium")
    solve.add_argument("--json", action="store_true", help="print JSON with exact numbers as strings")
    solve.add_argument(
        "--method", choices=answers.METHODS, default="auto", help="lp forces the plain Pyomo LP"
    )
    solve.add_argument(
        "--time-limit", type=_seconds, metavar="SECONDS", help="cut --all short after this long"
    )

    play = _with_file(command(_play, "run a learning dynamic, with exact bounds or regrets"))
    play.add_argument("--method", default="fictitious", metavar="M", help=", ".join(learning.METHODS))
    play.add_argument("--iterations", default="1000", metavar="N", help="default: 1000")
    play.add_argument("--start", nargs=2, type=int, default=(1, 1), metavar=("ROW", "COLUMN"), help="from 1")
    play.add_argument("--ties", choices=learning.TIES, default="lowest", help="which best reply is played")
    play.add_argument("--alternating", action="store_true", help="the column player moves second")
    play.add_argument("--json", action="store_true", help="print every checkpoint as JSON")

    convert = _with_file(command(_convert, "write a game in another format"), "IN")
    convert.add_argument("output", type=Path, metavar="OUT", help=", ".join(game_files.WRITERS))

    usage = "matrixgames run [CONFIG] [--cores N] [SNAKEMAKE OPTIONS]"
    command(_run, "build a config's experiments (by default, both papers) into ./results", usage=usage)

    verify = command(_verify, "recheck stored results from their games and strategies, without HiGHS")
    verify.add_argument("results", type=Path, nargs="?", default=Path("results"), metavar="RESULTS")
    return parser


def _with_file(parser: argparse.ArgumentParser, name: str = "FILE") -> argparse.ArgumentParser:
    parser.add_argument("file", type=Path, metavar=name, help="CSV, TSV, XLSX, .nfg or .efg")
    reading = parser.add_argument_group("reading the file")
    reading.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="a parameter's value"
    )
    reading.add_argument("--row-pays", action="store_true", help="entries are what a player pays")
    reading.add_argument("--comma", choices=cells.COMMAS, help="what the comma in 1,5 or 1,500 means")
    reading.add_argument("--labels", choices=layout.LABELS, help="where the labels are, if they are numbers")
    reading.add_argument("--sheet", metavar="NAME", help="the workbook's sheet")
    return parser


def _seconds(text: str) -> float:
    if not (seconds := float(text)) > 0:
        raise argparse.ArgumentTypeError("must be a positive number of seconds")
    return seconds


def _read(options: argparse.Namespace) -> Game:
    parameters = {}
    for setting in options.set:
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set {quoted(setting)}: expected NAME=VALUE")
        parameters[name.strip()] = value
    reading = {name: getattr(options, name) for name in ("comma", "labels", "sheet", "row_pays")}
    return api.read(options.file, parameters, **reading)


def _solve(options: argparse.Namespace) -> int:
    game, plain = _read(options), options.method == "lp"
    with at(options.file):
        game = solvable_form(game, options.all, plain)
        found = api.solutions(game, answers.answer(game, options.all, plain, options.time_limit, _tell))
    show = terminal.solution_json if options.json else terminal.solution_text
    print(show(game, found, -1 if options.row_pays else 1))
    if not found.complete:
        _tell("notice: the time limit was reached, so the list of equilibria is incomplete")
    return 0 if found.complete else 1


def _play(options: argparse.Namespace) -> int:
    with at("--iterations"):
        iterations = exact.parse(options.iterations.replace("_", ""))
    if min(options.start) < 1:
        raise InputError("--start counts rows and columns from 1")
    game, start = _read(options), (options.start[0] - 1, options.start[1] - 1)
    rules = {"start": start, "ties": options.ties, "alternating": options.alternating}
    with at(options.file):
        trace = api.play(game, iterations=iterations, method=options.method, **rules)  # type: ignore[arg-type]
    print(
        (terminal.trace_json if options.json else terminal.trace_text)(trace, -1 if options.row_pays else 1)
    )
    return 0


def _convert(options: argparse.Namespace) -> int:
    game = _read(options)
    if options.output.exists() and options.output.samefile(options.file):
        raise InputError(f"{options.output}: this would overwrite the input; choose another name")
    api.write(game, options.output)
    return 0


def _run(options: argparse.Namespace) -> int:
    from matrixgames.pipeline import launch

    launch.run(options.rest)


def _verify(options: argparse.Namespace) -> int:
    from matrixgames.pipeline import verify

    faults = 0
    for name, checked, found in verify.verify(options.results):
        print(f"{name}: {checked:,} checked, {f'{len(found):,} FAILED' if found else 'all hold'}")
        print("".join(f"  {fault}\n" for fault in found), end="")
        faults += len(found)
    return 1 if faults else 0
