"""The command line. Exit status: 0 done, 1 a check or a case failed or the time ran out, 2 bad input.

A command NAME has a line in COMMANDS, and the functions `NAME_arguments(parser)` and `run_NAME(arguments)`.
"""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from matrixgames.core.errors import CheckError, InputError, Notice
from matrixgames.runtime import progress

# Each command's module here, and what it does.
COMMANDS = {
    "solve": ("solve", "find an equilibrium exactly, or answer another question about a game"),
    "evaluate": ("solve", "say what a strategy secures, and give the best responses to it"),
    "undominated": ("solve", "remove dominated strategies, round by round"),
    "play": ("play", "run a learning dynamic, with exact bounds or regrets"),
    "explain": ("writing", "write a worked solution"),
    "draw": ("writing", "draw a payoff table, a tree or a graph of states"),
    "convert": ("writing", "write a game in another format"),
    "run": ("pipeline", "build a config's experiments (by default, both papers) into ./results"),
    "verify": ("pipeline", "check stored results again, without a solver"),
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, turn its errors into messages, and return the exit status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    # What follows `run` is for Snakemake, in its own order, so argparse must not sort it.
    passed_on = arguments[1:] if arguments[:1] == ["run"] and not {"-h", "--help"} & set(arguments) else []
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    with warnings.catch_warnings(action="always", category=Notice):
        warnings.filterwarnings("ignore", module="openpyxl")  # on styles and other parts that are not read
        warnings.showwarning = lambda message, *_, **__: tell(f"notice: {message}")
        try:
            ours = arguments[: len(arguments) - len(passed_on)]
            options = _parser(ours[:1]).parse_args(ours, argparse.Namespace(rest=passed_on))
            with progress.listening(tell if sys.stderr.isatty() or vars(options).get("all") else None):
                status: int = options.run(options)
            sys.stdout.flush()
            return status
        except InputError as error:
            tell(f"error: {error}")
            return 2
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        except (CheckError, OSError, MemoryError) as error:
            tell(f"failed: {str(error) or 'out of memory'}")
            return 1
        except KeyboardInterrupt:
            tell("interrupted")
            return 130


def tell(message: str) -> None:
    """Print a message on standard error, apart from the answer."""
    print(message, file=sys.stderr)


def _parser(chosen: Sequence[str]) -> argparse.ArgumentParser:
    """Build the parser. Only the chosen command is imported, so that none pays for the others."""
    parser = argparse.ArgumentParser(prog="matrixgames", description="Exact answers for two-player games.")
    if not COMMANDS.keys() & chosen:  # looking up the version takes longer than solving a small game
        parser.add_argument("--version", action="version", version=_version())
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in chosen:
            module = import_module(f"matrixgames.cli.{module_name}")
            getattr(module, f"{name}_arguments")(command)
            command.set_defaults(run=getattr(module, f"run_{name}"))
    return parser


def _version() -> str:
    from importlib import metadata

    return metadata.version("matrixgames")
