"""What a concept is asked, what comes of it, and how that is presented."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, is_dataclass
from fractions import Fraction
from typing import Any, Generic, TypeVar

from matrixgames.checks.candidate import Candidate
from matrixgames.concepts.solution import Solution
from matrixgames.core import exact
from matrixgames.documents.blocks import Block, Number, amount, sentence, table
from matrixgames.documents.display import Displayable, Row
from matrixgames.documents.lines import Part, joined
from matrixgames.games.game import Game

Kind = TypeVar("Kind", bound=Game, covariant=True)


@dataclass(frozen=True)
class Request:
    concept: str = "nash"
    options: Mapping[str, Any] = field(default_factory=dict)  # `solving.completed` adds the defaults
    time_limit: float | None = None
    exact: bool = True  # if False, checked bounds that nearly meet will do
    security: bool = True  # if False, security levels are found only when they are looked at


@dataclass(frozen=True)
class Records:
    """A table. A column's type is str, int, float, bool, Fraction, a list of one of them, or a dataclass."""

    columns: Mapping[str, Any]
    rows: Callable[["Result"], Iterable[Row]]
    name: str = ""  # of its file, if that is not the concept's
    # The columns that people are shown, if not all. In a summary, "value" places the value; else it leads.
    shown: tuple[str, ...] = ()
    title: str = ""  # if that is not the concept's question


@dataclass(frozen=True)
class Presentation:
    """How a concept gives its answers. Every output is written from this, and `records` alone will do."""

    records: Records  # an experiment's table
    blocks: Callable[["Result"], Iterable[Block]] | None = None  # for people; by default the records
    frame: Callable[["Result"], Iterable[Row]] | None = None  # for `to_frame`; by default the records
    json: Callable[["Result"], Row] | None = None  # by default `equilibria_json`
    further: tuple[Records, ...] = ()  # more tables of an experiment, each with its name


@dataclass(frozen=True)
class Result(Displayable, Generic[Kind]):
    presentation: Presentation
    game: Kind  # in the form that was solved, which the strategies refer to
    request: Request
    candidate: Candidate
    solutions: list[Solution]
    sign: int = 1  # -1 shows what the players pay

    def blocks(self) -> Iterator[Block]:
        yield from self.game.introduction()
        yield from self.answer()

    def answer(self) -> Iterable[Block]:
        """Give the blocks without the lines that introduce the game."""
        return (self.presentation.blocks or _tabulated)(self)

    def records(self) -> Iterable[Row]:
        return (self.presentation.frame or self.presentation.records.rows)(self)

    def to_json(self) -> str:
        document = (self.presentation.json or equilibria_json)(self)
        reading = {"reading": self.game.reading} if self.game.reading else {}
        return json.dumps(document | reading, default=_plain)

    def bounds(self, solution: Solution) -> list[Number]:
        """Return the solution's lower and upper bound, as they are shown."""
        return sorted((self.sign * solution.lower, self.sign * solution.upper))


def equilibria_json(result: Result, beside: tuple[str, ...] = ()) -> Row:
    """Give the usual keys. Each of a solution's details is in its entry, unless it is named in `beside`."""
    game, sign = result.game, result.sign
    first = result.solutions[0] if result.solutions else None
    rows, columns = game.strategy_labels or (first and first.rows, first and first.columns)
    document = {
        "value": None if first is None or first.value is None else sign * first.value,
        "rows": rows,
        "columns": columns,
        "equilibria": [_entry(solution, sign, beside) for solution in result.solutions],
        "players": game.players,
        "security": first and first.security and [sign * level for level in first.security],
        "method": first and first.method,
        "complete": result.candidate.complete,
    }
    if first is None:
        return document
    if not first.exact and first.lower is not None:
        document |= {"exact": False, **dict(zip(("lower", "upper"), result.bounds(first)))}
    document |= {name: first.details[name] for name in beside}
    if first.component is None and any(first.unreached):
        document["unreached"] = first.unreached
    return document


def _entry(solution: Solution, sign: int, beside: tuple[str, ...]) -> Row:
    names = ("behaviour", "row", "column", "payoffs", "component")
    entry = {name: getattr(solution, name) for name in names if getattr(solution, name) is not None}
    if "payoffs" in entry:
        entry["payoffs"] = [sign * payoff for payoff in solution.payoffs]
    return entry | {name: detail for name, detail in solution.details.items() if name not in beside}


def _plain(thing: Any) -> object:
    if is_dataclass(thing) and not isinstance(thing, type):
        return asdict(thing)
    return dict(thing) if isinstance(thing, Mapping) else exact.to_text(thing)


def _tabulated(result: Result) -> Iterator[Block]:
    records = result.presentation.records
    rows = ([_cell(row.get(name)) for name in records.columns] for row in records.rows(result))
    yield table(list(records.columns), rows, "l")
    yield sentence(f"Found by {result.candidate.method}, and checked.")


def _cell(entry: object) -> Part:
    if isinstance(entry, list):
        return joined(map(_cell, entry))
    return amount(entry) if isinstance(entry, Fraction | float) else "" if entry is None else str(entry)
