"""Measure matrixgames against its peers, or against another commit, and print the tables as Markdown."""

import argparse
import os
import platform
import tempfile
from contextlib import suppress
from dataclasses import replace
from importlib import metadata
from pathlib import Path

import cells
import commit
import whole_runs
from commit import Commit
from measure import Measurement, in_own_process
from row import COMMIT, FOLDER, OURS, Row, files, rows

PACKAGES = (
    "matrixgames numpy highspy python-flint numba scipy piqp nashpy quantecon open-spiel pygambit egttools"
)


class Bench:
    """Measures each contender on each game once a round, however many rows show the result."""

    def __init__(self, against: Commit | None, with_peers: bool, rounds: int) -> None:
        self.against, self.with_peers, self.rounds = against, with_peers, rounds
        self.measured: dict[tuple, Measurement] = {}

    def header(self) -> str:
        columns = ["work", "ours", "peak"]
        if self.against:
            columns += cells.commit_columns(self.against.name)
        if self.with_peers:
            columns += ["strongest peer", "peer / ours", "other peers"]
        return cells.header(*columns)

    def line(self, file: Path, row: Row) -> str:
        others = self._best(file, row)
        ours = others.pop(OURS)
        for name, one in others.items():
            if not one.agrees_with(ours):
                others[name] = Measurement(fault="another answer")
        shown = [row.name, cells.seconds(ours), cells.megabytes(ours)]
        if self.against:
            shown += cells.of_commit(others.pop(COMMIT), ours)
        if self.with_peers:
            shown += cells.of_peers(others, ours)
        return cells.line(*shown)

    def _best(self, file: Path, row: Row) -> dict[str, Measurement]:
        """Let the contenders take turns, so that a busy spell of the machine does not fall on one alone."""
        names = [OURS, COMMIT] if self.against else [OURS]
        if self.with_peers:
            names += row.peers
        best = {name: self._measure(file, row, name, 0) for name in names}
        for turn in range(1, self.rounds):
            for name, earlier in best.items():
                if not (earlier.fault or earlier.stopped):
                    later = self._measure(file, row, name, turn)
                    best[name] = later if later.fault or later.seconds < earlier.seconds else earlier
        return best

    def _measure(self, file: Path, row: Row, contender: str, turn: int) -> Measurement:
        key = row.game, row.seeds, row.check, row.contender(contender), contender, turn
        if key not in self.measured:
            source = self.against.source if contender == COMMIT else commit.ROOT / "workflow"
            self.measured[key] = in_own_process(file, row, contender, source)
        return self.measured[key]


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="keep the rows with one of these in their name or file's")
    parser.add_argument("--skip", action="append", default=[], metavar="WORD", help="leave such rows out")
    parser.add_argument("--quick", action="store_true", help="keep the rows that take ten minutes together")
    parser.add_argument("--against", metavar="COMMIT", help="measure this commit too, on the same rows")
    parser.add_argument("--no-peers", action="store_true", help="leave the peers out")
    parser.add_argument("--rounds", type=int, default=1, help="measure the solvers so often; the best counts")
    parser.add_argument("--list", action="store_true", help="name the rows, and measure nothing")
    parser.add_argument("--time-out", type=int, metavar="SECONDS", help="in place of each row's own")
    parser.add_argument("--folder", type=Path, help="keep game files and the compiled commit here")
    return parser.parse_args()


def _is_chosen(arguments: argparse.Namespace, file: Path, row: Row | whole_runs.Run) -> bool:
    def has_any(words: list[str]) -> bool:
        return any(word.lower() in f"{file.name} {row.name}".lower() for word in words)

    is_named = has_any(arguments.words or [""]) and not has_any(arguments.skip)
    return is_named and (row.quick or not arguments.quick)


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
    against = commit.unpack(arguments.against, folder) if arguments.against else None
    if chosen:
        bench = Bench(against, not arguments.no_peers, arguments.rounds)
        print(bench.header())
        for file, row in chosen:
            print(bench.line(file, replace(row, time_out=arguments.time_out or row.time_out)), flush=True)
        print()
    if runs:
        print(whole_runs.header(against))
        for run in runs:
            print(whole_runs.line(run, against), flush=True)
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
            print(f"{file.name}: {row.name}{' (quick)' if row.quick else ''}")
        return
    with tempfile.TemporaryDirectory() as temporary:
        folder = (arguments.folder or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        _print_tables(arguments, chosen, runs, folder)


if __name__ == "__main__":
    main()
