"""What a concept declares. docs/architecture.md shows how to add one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from matrixgames.checks.candidate import Candidate
from matrixgames.concepts.result import Presentation, Request
from matrixgames.concepts.solution import Solution
from matrixgames.core import limits
from matrixgames.core.options import Option
from matrixgames.games.choices import Outline


@dataclass(frozen=True)
class Concept:
    """A question about a game. Its functions are given a game of one of its `kinds`."""

    question: str  # in a few words, for the help and as the title of its table
    # It imports its solver when it is called, because `verify` loads this file and must load no solver.
    search: Callable[[Any, Request], Candidate]
    # It raises CheckError, or gives what the candidate proves.
    check: Callable[[Any, Candidate, Request], Sequence[Solution]]
    presentation: Presentation
    # In a config, an option that has its concept's name asks for that concept.
    options: Mapping[str, Option] = field(default_factory=dict)
    kinds: tuple[str, ...] = ("matrix", "tree")
    # It raises InputError for a game that it does not apply to. The config is checked with what is known.
    refuse: Callable[[Outline, Request], None] = lambda outline, request: None
    # The form in which it solves the game. It must leave a game that is in that form as it is.
    form: Callable[[Any, Request], Any] = lambda game, request: game
    # What can be said with no search, if the time runs out before the search has offered anything.
    fallback: Callable[[Any, Request], Candidate | None] = lambda game, request: None
    watches_clock: Callable[[Request], bool] = lambda request: False  # the search ends itself at the limit
    # A rough time for batching, given that of one Nash equilibrium.
    seconds: Callable[[float, Request], float] = lambda usual, request: usual


def require_size(outline: Outline, request: Request, strategies: int, cells: int) -> None:
    """Refuse a game past the limit on one player's strategies, or on the cells of its matrix."""
    if outline.shape:
        limits.require(f"strategies for {request.concept}", max(outline.shape), strategies)
        limits.require(f"cells for {request.concept}", outline.shape[0] * outline.shape[1], cells)
