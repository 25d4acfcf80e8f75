"""What a concept declares."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from matrixgames.checks.candidate import Candidate
from matrixgames.concepts.result import Presentation, Records, Request, Result
from matrixgames.concepts.solution import Solution
from matrixgames.core import limits
from matrixgames.documents.display import Row
from matrixgames.games.choices import Outline


@dataclass(frozen=True)
class Option:
    """Its name is a key of an experiment. An option that has its concept's name asks for that concept."""

    read: Callable[[Any], Any]  # gives what JSON can hold, and accepts that again
    default: Any
    help: str = ""  # if given, `matrixgames solve` has a flag of the option's name


@dataclass(frozen=True)
class Concept:
    """A question about a game. Its functions are given a game of one of its `kinds`."""

    question: str  # in a few words, for the help and as the title of its table
    # It imports its solver when it is called, because `verify` loads this file and must load no solver.
    search: Callable[[Any, Request], Candidate]
    # It raises CheckError, or gives what the candidate proves.
    check: Callable[[Any, Candidate, Request], list[Solution]]
    presentation: Presentation
    options: Mapping[str, Option] = field(default_factory=dict)
    kinds: tuple[str, ...] = ("matrix", "tree")
    # It raises InputError for a game that it does not apply to. The config is checked with what is known.
    refuse: Callable[[Outline, Request], None] = lambda outline, request: None
    form: Callable[[Any, Request], Any] = lambda game, request: game  # leaves its own result as it is
    summary: Records | None = None  # one row of further columns, for an experiment's first concept
    role: str | None = "equilibrium"  # of its candidate's profiles in `strategies`; None leaves them out
    picks_one: bool = False  # it finds one of perhaps several equilibria, unless its option `all` is on
    # Its rows of `strategies`, if its candidate holds the strategies in another form than profiles.
    strategies: Callable[[Result], Iterable[Row]] | None = None
    unverified: Callable[[Request], str] = lambda request: ""  # what `verify` must say that it cannot check
    remark: str = ""  # for the report, on how to read its answers
    # What can be said with no search, if the time runs out before the search has offered anything.
    fallback: Callable[[Any, Request], Candidate | None] = lambda game, request: None
    # Candidates for many small games at once, and None for those that `search` should have.
    search_many: Callable[[Sequence[Any], Request], Sequence[Candidate | None]] | None = None
    watches_clock: Callable[[Request], bool] = lambda request: False  # the search ends itself at the limit
    seconds: Callable[[float, Request], float] = lambda usual, request: usual  # rough, for batching


def require_size(outline: Outline, request: Request, strategies: int, cells: int) -> None:
    """Refuse a game past the limit on one player's strategies, or on the cells of its matrix."""
    if outline.shape:
        limits.require(f"strategies for {request.concept}", max(outline.shape), strategies)
        limits.require(f"cells for {request.concept}", outline.shape[0] * outline.shape[1], cells)
