"""Recheck stored results from their games and strategies. Nothing here reaches HiGHS."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from pathlib import Path

import pyarrow as pa

from matrixgames.errors import CheckError, InputError, quoted
from matrixgames.games.forms import playable_form
from matrixgames.games.square import SquareGame, score
from matrixgames.pipeline import records, schema, store, verdict
from matrixgames.pipeline.records import Row

_NOT_DERIVED = {"case", "method", "runtime_s", "error", "solver_bound"}
_TABLES = ("summary", "games", "strategies")


def verify(results: Path) -> Iterator[tuple[str, int, list[str]]]:
    """For each experiment: its name, the number of cases checked, and what fails."""
    folders = [results, *sorted(results.iterdir())] if results.is_dir() else []
    checks: list[tuple[str, Callable[[Path], tuple[int, list[str]]], Path]] = [
        (folder.name, _experiment, folder)
        for folder in folders
        if any((folder / f"{table}.parquet").is_file() for table in _TABLES)
    ]
    if (table := results / "papers" / "find_the_square.parquet").is_file():
        checks.append(("papers/find_the_square", _paper_table, table))
    if not checks:
        raise InputError(f"{results}: there are no stored results here")
    for name, check, path in checks:
        faults: list[str] = []
        count = 0
        with _noting(faults, "the stored tables"):
            count, faults = check(path)
        yield name, count, faults


@contextmanager
def _noting(faults: list[str], place: str) -> Iterator[None]:
    try:
        yield
    except (CheckError, InputError) as error:
        faults.append(f"{place}: {error}")
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, pa.ArrowException) as error:
        faults.append(f"{place}: the stored data is damaged ({type(error).__name__}: {error})")


def _experiment(folder: Path) -> tuple[int, list[str]]:
    table = store.read(folder / "summary.parquet")
    summary = {row["case"]: row for row in table.to_pylist()}
    strategies, traces, evidence = (
        store.by_case(folder / f"{name}.parquet") for name in ("strategies", "traces", "evidence")
    )
    faults = [f"{case}: it has {n} rows" for case, n in Counter(table["case"].to_pylist()).items() if n > 1]
    checked = 0
    for stored in store.rows(folder / "games.parquet"):
        case = stored["case"]
        with _noting(faults, case):
            if (row := summary.pop(case, None)) is None:
                raise CheckError("the summary lacks this case")
            _check_parameters(row)
            derived: Row = {"status": "failed"}
            if row["status"] != "failed":
                checked += 1
                game = records.game_of(stored)
                if isinstance(game, SquareGame):
                    derived = _square(game, row, evidence[case])
                else:
                    derived = verdict.of_strategies(game, strategies[case], row.get("complete"))
            if traces[case]:
                derived |= _trace(stored, traces[case])
            _compare(
                row, {name: derived.get(name) for name in schema.SUMMARY.names if name not in _NOT_DERIVED}
            )
    return checked, faults + [f"{case}: its game is not stored" for case in summary]


def _check_parameters(row: Row) -> None:
    for setting in row["case"].split(", "):
        name, _, value = setting.partition("=")
        if name in row and "," not in str(row[name]) and str(row[name]).lower() != value:
            raise CheckError(f"{name} is stored as {quoted(row[name])}")


def _square(game: SquareGame, row: Row, evidence: list[Row]) -> Row:
    derived = verdict.of_colouring(game, row["colouring"], evidence[0] if evidence else None)
    if evidence:
        _compare(evidence[0], _bound(game.n, _same_score(row, derived["best_found"])))
    return derived


def _same_score(row: Row, found: int) -> int:
    # Before the bound is redone: against a poor colouring that search would be long.
    if found != row["best_found"]:
        raise CheckError(f"the colouring scores {found}, but best_found is {row['best_found']}")
    return found


@cache
def _bound(n: int, found: int) -> Row:
    from matrixgames.checks.colouring import bound

    evidence = asdict(bound.examine(n, found)[0])
    del evidence["nodes"]  # a record of effort, which a better search may change
    return {name: list(value) if isinstance(value, tuple) else value for name, value in evidence.items()}


def _trace(stored: Row, rows: list[Row]) -> Row:
    trace = records.trace_of(playable_form(records.game_of(stored), rows[0]["method"]), rows)
    for row, derived in zip(rows, trace.records()):
        _compare(row, derived, f"at iteration {row['iteration']}, ")
    return verdict.of_trace(rows[-1])


def _paper_table(path: Path) -> tuple[int, list[str]]:
    rows, faults = list(store.rows(path)), list[str]()
    for row in rows:
        with _noting(faults, f"n={row['n']}"):
            most = _bound(row["n"], _same_score(row, score(row["colouring"], row["n"])))["upper_bound"]
            _compare(row, {"upper_bound": most, "proved": most == row["best_found"]})
    return len(rows), faults


def _compare(stored: Row, derived: Row, place: str = "") -> None:
    for name, value in derived.items():
        if stored.get(name) != value:
            raise CheckError(f"{place}{name} is stored as {quoted(stored.get(name))}, but is {quoted(value)}")
