"""Measure matrixgames against its peers and its last release, and print the tables as Markdown."""

import argparse
import os
import platform
import tempfile
from contextlib import suppress
from dataclasses import replace
from importlib import metadata
from pathlib import Path

import cells
import release
import whole_runs
from measure import Measurement, in_own_process
from row import FOLDER, OURS, RELEASE, Row, files, rows

PACKAGES = "matrixgames numpy highspy python-flint numba scipy piqp nashpy quantecon open-spiel"
COLUMNS = "work|ours|peak|strongest peer|peer / ours|release|release / ours|other peers"


class Bench:
    """Measures each contender on each game once a round, however many rows show the result."""

    def __init__(self, released: Path | None, rounds: int = 1) -> None:
        self.released, self.rounds = released, rounds
        self.measured: dict[tuple, Measurement] = {}

    def measure(self, file: Path, row: Row, contender: str, turn: int) -> Measurement:
        environment = dict(os.environ)
        if contender == RELEASE:
            if not (row.release and self.released):
                return Measurement(fault="skipped" if row.release else "-")
            environment["PYTHONPATH"] = str(self.released)
        key = row.game, row.seeds, row.check, row.contender(contender), contender, turn
        if key not in self.measured:
            self.measured[key] = in_own_process(file, row, contender, environment)
        return self.measured[key]

    def best(self, file: Path, row: Row) -> dict[str, Measurement]:
        """The contenders take turns, so that a busy spell of the machine does not fall on one alone."""
        best = {name: self.measure(file, row, name, 0) for name in (OURS, RELEASE, *row.peers)}
        for turn in range(1, self.rounds):
            for name, earlier in best.items():
                if not (earlier.fault or earlier.stopped):
                    later = self.measure(file, row, name, turn)
                    best[name] = later if later.fault or later.seconds < earlier.seconds else earlier
        return best

    def line(self, file: Path, row: Row) -> str:
        others = self.best(file, row)
        ours = others.pop(OURS)
        others |= {
            name: Measurement(fault="another answer")
            for name, one in others.items()
            if not one.agrees_with(ours)
        }
        released = others.pop(RELEASE)
        ranked = sorted(others, key=lambda name: others[name].seconds)
        strongest, *rest = [f"{name} {cells.seconds(others[name])}" for name in ranked] or [""]
        return cells.line(
            row.name,
            cells.seconds(ours),
            cells.megabytes(ours),
            strongest,
            cells.ratio(others[ranked[0]], ours) if ranked else "",
            cells.seconds(released),
            cells.ratio(released, ours),
            ", ".join(rest),
        )


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="keep the rows with one of these in their name or file's")
    parser.add_argument("--quick", action="store_true", help="keep the rows that take ten minutes together")
    parser.add_argument("--rounds", type=int, default=1, help="measure the solvers so often; the best counts")
    parser.add_argument("--list", action="store_true", help="name the rows, and measure nothing")
    parser.add_argument("--no-release", action="store_true", help="leave the release out")
    parser.add_argument("--no-peers", action="store_true", help="leave the peers out")
    parser.add_argument("--time-out", type=int, metavar="SECONDS", help="in place of each row's own")
    parser.add_argument("--folder", type=Path, help="keep game files and the compiled release here")
    return parser.parse_args()


def _is_chosen(arguments: argparse.Namespace, file: Path, row: Row | whole_runs.Run) -> bool:
    named = any(word.lower() in f"{file.name} {row.name}".lower() for word in arguments.words or [""])
    return named and (row.quick or not arguments.quick)


def _versions() -> str:
    versions = [f"Python {platform.python_version()} on {platform.machine()}"]
    for name in PACKAGES.split():
        with suppress(metadata.PackageNotFoundError):
            versions.append(f"{name} {metadata.version(name)}")
    return ", ".join(versions) + "."


def _print_tables(
    arguments: argparse.Namespace, chosen: list[tuple[Path, Row]], runs: list[whole_runs.Run], folder: Path
) -> None:
    os.environ[FOLDER] = str(folder)
    released = None if arguments.no_release else release.unpack(folder)
    if not (released or arguments.no_release):
        print(f"The release is skipped: git has no commit {release.COMMIT} here.\n")
    if chosen:
        print(cells.header(*COLUMNS.split("|")))
        bench = Bench(released, arguments.rounds)
        for file, row in chosen:
            peers = {} if arguments.no_peers else row.peers
            adjusted = replace(row, peers=peers, time_out=arguments.time_out or row.time_out)
            print(bench.line(file, adjusted), flush=True)
        print()
    if runs:
        print(cells.header(*whole_runs.COLUMNS))
        for run in runs:
            print(whole_runs.line(run, released), flush=True)
        print()
    print(_versions())


def main() -> None:
    arguments = _arguments()
    chosen = [(file, row) for file in files() for row in rows(file) if _is_chosen(arguments, file, row)]
    runs = [run for run in whole_runs.RUNS if _is_chosen(arguments, Path(whole_runs.__file__), run)]
    if not (chosen or runs):
        raise SystemExit("error: no row has such a name; --list names them all")
    if arguments.list:
        for file, row in [*chosen, *((Path(whole_runs.__file__), run) for run in runs)]:
            print(f"{file.name}: {row.name}{' (quick)' * row.quick}")
        return
    with tempfile.TemporaryDirectory() as temporary:
        folder = (arguments.folder or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        _print_tables(arguments, chosen, runs, folder)


if __name__ == "__main__":
    main()
