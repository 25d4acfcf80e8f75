"""What a concept declares, what it is asked, and what comes of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from matrixgames.checks.candidate import Candidate
from matrixgames.concepts.solution import Solution
from matrixgames.core import limits
from matrixgames.games.choices import Outline

Row = dict[str, Any]


@dataclass(frozen=True)
class Request:
    concept: str = "nash"
    options: Mapping[str, Any] = field(default_factory=dict)  # `solving.completed` adds the defaults
    time_limit: float | None = None
    exact: bool = True  # if False, checked bounds that nearly meet will do
    security: bool = True  # if False, security levels are found only when they are looked at


@dataclass(frozen=True)
class Result:
    game: Any  # in the form that was solved, which the strategies refer to
    request: Request
    candidate: Candidate
    solutions: list[Solution]


@dataclass(frozen=True)
class Option:
    """Its name is a key of an experiment. An option that has its concept's name asks for that concept."""

    read: Callable[[Any], Any]  # gives what JSON can hold, and accepts that again
    default: Any
    help: str = ""  # if given, `matrixgames solve` has a flag of the option's name


@dataclass(frozen=True)
class Table:
    """A column's type is str, int, float, bool, Fraction (stored as text), a list of one, or a dataclass."""

    columns: Mapping[str, Any]
    rows: Callable[[Result], Iterable[Row]]
    name: str = ""  # of its file, if that is not the concept's
    # Of a summary's columns, those that people are shown. "value" places the value among them; else it leads.
    shown: tuple[str, ...] = ()


@dataclass(frozen=True)
class Concept:
    question: str  # in a few words, for the help and as the title of its table
    # It imports its solver when it is called, because `verify` loads this file and must load no solver.
    search: Callable[[Any, Request], Candidate]
    # It raises CheckError, or gives what the candidate proves.
    check: Callable[[Any, Candidate, Request], list[Solution]]
    table: Table
    options: Mapping[str, Option] = field(default_factory=dict)
    kinds: tuple[str, ...] = ("matrix", "tree")
    # It raises InputError for a game that it does not apply to. The config is checked with what is known.
    refuse: Callable[[Outline, Request], None] = lambda outline, request: None
    form: Callable[[Any, Request], Any] = lambda game, request: game  # leaves its own result as it is
    summary: Table | None = None  # one row of further columns, for an experiment's first concept
    role: str | None = "equilibrium"  # of its candidate's profiles in `strategies`; None leaves them out
    describe: Callable[[Result, int], Iterable[str]] = lambda result, sign: ()  # more lines for the terminal
    remark: str = ""  # for the report, on how to read its answers
    top_level: tuple[str, ...] = ()  # the details that JSON shows beside `equilibria`, not inside
    # What can be said with no search, if the time runs out before the search has offered anything.
    fallback: Callable[[Any, Request], Candidate | None] = lambda game, request: None
    # Candidates for many small games at once, and None for those that `search` should have.
    search_many: Callable[[Sequence[Any], Request], Sequence[Candidate | None]] | None = None
    watches_clock: Callable[[Request], bool] = lambda request: False  # the search ends itself at the limit
    seconds: Callable[[float, Request], float] = lambda usual, request: usual  # rough, for batching


def require_size(outline: Outline, request: Request, strategies: int, cells: int) -> None:
    """For a concept's `refuse`: the limits on one player's strategies, and on the matrix."""
    if outline.shape:
        limits.require(f"strategies for {request.concept}", max(outline.shape), strategies)
        limits.require(f"cells for {request.concept}", outline.shape[0] * outline.shape[1], cells)
