"""What a concept is asked (`Request`), what it declares (`Concept`), and what comes of it (`Result`).

Every output is written from a result: the text at the prompt, a notebook's cell, the JSON, a data frame, a
figure, and the rows of an experiment's tables. A concept's `Presentation` says how. docs/architecture.md
shows how to add a concept.
"""

import json
import pkgutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, is_dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from matrixgames.checks.candidate import Candidate
from matrixgames.concepts.solution import Equilibrium, Solution, Status, StrategyPair
from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError
from matrixgames.core.settings import Option
from matrixgames.documents import html
from matrixgames.documents.blocks import Block, Number, amount, sentence, table
from matrixgames.documents.display import Displayable, Row
from matrixgames.documents.lines import Part, joined
from matrixgames.games.choices import Outline, Profile, by_infoset
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.game import Game
from matrixgames.games.trees.normal_form import behaviour_of, pure_strategies
from matrixgames.games.trees.sequence_form import has_perfect_recall
from matrixgames.games.trees.structure import unfold
from matrixgames.games.trees.tree import GameTree

if TYPE_CHECKING:
    from matplotlib.figure import Figure


Kind = TypeVar("Kind", bound=Game, covariant=True)
Answer = TypeVar("Answer", bound=Solution, covariant=True)


@dataclass(frozen=True)
class Request:
    """A question to ask of a game."""

    concept: str = "nash"
    options: Mapping[str, Any] = field(default_factory=dict)  # `solving.completed` adds the defaults
    time_limit: float | None = None
    exact: bool = True  # if False, checked bounds that nearly meet will do
    security: bool = True  # if False, security levels are found only when they are looked at

    def require_size(self, outline: Outline, strategies: int, cells: int) -> None:
        """Refuse a game past the concept's limit on one player's strategies, or on its matrix's cells."""
        if outline.shape:
            limits.require(f"strategies for {self.concept}", max(outline.shape), strategies)
            limits.require(f"cells for {self.concept}", outline.shape[0] * outline.shape[1], cells)


@dataclass(frozen=True)
class Chart:
    """A table's figure. Its functions are named as `module:function`, so that Matplotlib loads on demand."""

    of_game: str = ""  # it takes a Result
    of_sweep: str = ""  # it takes a Sweep, and the table's rows with their `case`
    beside: tuple[str, ...] = ()  # other tables, whose rows `of_sweep` takes as keywords if they exist

    def draw_game(self, result: "Result") -> "Figure":
        """Draw the answer for one game."""
        return pkgutil.resolve_name(self.of_game)(result)

    def draw_sweep(self, sweep: object, rows: Sequence[Row], **beside: Sequence[Row]) -> "Figure":
        """Draw the answers for all cases of an experiment."""
        return pkgutil.resolve_name(self.of_sweep)(sweep, rows, **beside)


@dataclass(frozen=True)
class Columns:
    """Rows as whole columns, for a table that may have millions. Fractions are given as text."""

    arrays: Mapping[str, np.ndarray]

    def __iter__(self) -> Iterator[Row]:
        columns = (array.tolist() for array in self.arrays.values())
        return (dict(zip(self.arrays, row)) for row in zip(*columns))


@dataclass(frozen=True)
class Records:
    """A table. A column's type is str, int, float, bool, Fraction, a list of one of them, or a dataclass."""

    columns: Mapping[str, Any]
    rows: Callable[["Result"], Iterable[Row]]
    name: str = ""  # of its file, if that is not the concept's
    # The columns that people are shown, if not all. In a summary, "value" places the value; else it leads.
    shown: tuple[str, ...] = ()
    title: str = ""  # if that is not the concept's question
    chart: Chart | None = None  # the figure, whose file has the table's name


@dataclass(frozen=True)
class Presentation:
    """How a concept gives its answers. `records` alone will do."""

    records: Records  # an experiment's table
    blocks: Callable[["Result"], Iterable[Block]] | None = None  # for people; by default the records
    frame: Callable[["Result"], Iterable[Row]] | None = None  # for `to_frame`; by default the records
    json: Callable[["Result"], Row] | None = None  # by default the answer's attributes

    # The rest is for experiments.
    further: tuple[Records, ...] = ()  # more tables, each with its name
    summary: Records | None = None  # one row of further columns for the summary
    strategies: Callable[["Result"], Iterable[Row]] = lambda result: played_actions(result)
    as_nash: Callable[["Result"], Columns] | None = None  # the table `nash`, if it answers for `nash`
    picks_one: bool = False  # it shows one of perhaps several equilibria, unless its option `all` is on
    remark: str = ""  # for the report, on how to read the answers
    unverified: Callable[[Request], str] = lambda request: ""  # what `verify` must say that it cannot check

    @property
    def chart(self) -> Chart | None:
        """The first of its charts that draws one game."""
        charts = (records.chart for records in (self.records, *self.further))
        return next((chart for chart in charts if chart and chart.of_game), None)

    def require_chart(self, request: Request) -> Chart:
        """Return the chart that draws one game, or refuse if there is none."""
        if not self.chart:
            raise InputError(f"{request.concept} has no figure", hint="draw shows the game itself")
        return self.chart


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


@dataclass(frozen=True)
class Result(Displayable, Generic[Kind, Answer]):
    """A candidate that has passed its check, with the solutions that it proves."""

    presentation: Presentation
    game: Kind  # in the form that was solved, which the strategies refer to
    request: Request
    candidate: Candidate
    solutions: Sequence[Answer]
    sign: int = 1  # -1 shows what the players pay

    @property
    def solution(self) -> Answer:
        """The first solution, which is the only one unless the concept lists several."""
        return self.solutions[0]

    @property
    def status(self) -> Status:
        """How far the answer is proved. A list that a time limit cut short is `bounded`."""
        is_cut_short = self.request.options.get("all") and not self.candidate.complete
        return self.solution.status if self.solutions and not is_cut_short else "bounded"

    def bounds(self, solution: Solution) -> list[Number]:
        """Return the solution's lower and upper bound, as they are shown."""
        return sorted(self.sign * bound for bound in solution.bounds or ())

    def blocks(self) -> Iterator[Block]:
        yield from self.game.introduction()
        yield from self.answer()

    def answer(self) -> Iterable[Block]:
        """Give the blocks without the lines that introduce the game."""
        return (self.presentation.blocks or _tabulated)(self)

    def records(self) -> Iterable[Row]:
        return (self.presentation.frame or self.presentation.records.rows)(self)

    def figure(self) -> "Figure":
        """Draw the concept's figure, or refuse if it has none."""
        return self.presentation.require_chart(self.request).draw_game(self)

    def to_json(self) -> str:
        """Write what `--json` prints, with exact numbers as strings."""
        document = (self.presentation.json or _attributes_json)(self) | {"status": self.status}
        reading = {"reading": self.game.reading} if self.game.reading else {}
        return json.dumps(document | reading, default=_plain)

    def equilibria_json(self: "Result[Game, StrategyPair]", beside: tuple[str, ...] = ()) -> Row:
        """Give the JSON of strategy pairs. What a concept adds is in each entry, unless it is `beside`."""
        game, sign = self.game, self.sign
        first = self.solution if self.solutions else None
        rows, columns = game.strategy_labels or (first and first.rows, first and first.columns)
        document = {
            "value": None,
            "rows": rows,
            "columns": columns,
            "equilibria": [_entry(solution, sign, beside) for solution in self.solutions],
            "players": game.players,
            "security": None,
            "method": first and first.method,
            "complete": self.candidate.complete,
        }
        if first is None:
            return document
        if isinstance(first, Equilibrium):
            document["value"] = first.value and sign * first.value
            document["security"] = first.security and [sign * level for level in first.security]
        if not first.exact:
            document |= {"exact": False, **dict(zip(("lower", "upper"), self.bounds(first)))}
        document |= {name: first.details[name] for name in beside}
        if first.component is None and any(first.unreached):
            document["unreached"] = first.unreached
        return document

    def summary(self) -> Row:
        """Give the answer's cells in an experiment's table `summary`."""
        (row,) = self.presentation.summary.rows(self) if self.presentation.summary else [Row()]
        if self.solutions and self.solution.bounds:
            row |= _value_cells(*map(Fraction, self.solution.bounds))
        return row | {"method": self.candidate.method, "status": self.status}

    def strategies(self) -> Iterable[Row]:
        """Give the answer's rows of an experiment's table `strategies`."""
        return self.presentation.strategies(self)

    def in_behaviour(self, tree: Game) -> "Result":
        """Restate equilibria that were found in the tree's normal form as behaviour strategies.

        Kuhn's theorem allows that under perfect recall. Any other result is returned as it is. The restated
        result is for showing and tabulating: the candidate to store and to check is the original.
        """
        is_flattened = self.game.kind == "matrix" and self.candidate.profiles
        if not (is_flattened and isinstance(tree, GameTree) and has_perfect_recall(tree)):
            return self
        return _in_behaviour(self, unfold(tree))

    def _repr_html_(self) -> str:
        if not self.presentation.chart:
            return super()._repr_html_()
        svg = pkgutil.resolve_name("matrixgames.charts.style:as_svg")(self.figure())
        return super()._repr_html_() + html.picture(svg, (self.game.heading,))


def _in_behaviour(result: Result, tree: GameTree) -> Result:
    strategies = [pure_strategies(tree, player) for player in (0, 1)]

    def restated(profiles: Iterable[Profile]) -> tuple[Profile, ...]:
        return tuple(behaviour_of(tree, strategies, profile) for profile in profiles)

    blank = dict.fromkeys(("row", "column", "rows", "columns"))
    solutions = [
        replace(solution, game=tree, **blank | tree.strategies_of(profile))
        for solution, profile in zip(result.solutions, restated(s.profile for s in result.solutions))
    ]
    evidence = {"security": restated(result.candidate.evidence.get("security", ()))}
    candidate = replace(result.candidate, profiles=restated(result.candidate.profiles), evidence=evidence)
    return replace(result, game=tree, candidate=candidate, solutions=solutions)


def played_actions(result: Result[Game, StrategyPair], role: str = "equilibrium") -> Iterator[Row]:
    """Give a row of `strategies` for each action that a profile of the candidate plays."""
    candidate = result.candidate
    if candidate.profiles:
        is_bound = not candidate.complete and result.solution.component is None
        yield from _played(result, "bound" if is_bound else role, candidate.profiles)
        yield from _played(result, "security", candidate.evidence.get("security", ()))


def _played(result: Result[Game, StrategyPair], role: str, profiles: Sequence[Profile]) -> Iterator[Row]:
    game: ExplicitGame = result.solution.game
    is_exact = result.status != "approximate"
    for number, profile in enumerate(profiles, 1):
        for player, unreached in enumerate(map(set, game.unreached(profile))):
            for infoset, mix in by_infoset(game.infosets[player], profile[player]):
                place = {"role": role, "number": number, "player": player + 1, "infoset": infoset.name}
                place["reached"] = infoset.name not in unreached
                for action, p in zip(infoset.actions, mix):
                    if p:
                        played = {"strategy": action, "probability": float(p)}
                        yield place | played | {"probability_exact": Fraction(p) if is_exact else None}


def _value_cells(lower: Fraction, upper: Fraction) -> Row:
    cells = {"lower_exact": lower, "upper_exact": upper}
    if lower < upper:
        return cells | {"lower": exact.round_down(lower), "upper": exact.round_up(upper)}
    return cells | dict.fromkeys(("value", "lower", "upper"), exact.to_float(lower)) | {"value_exact": lower}


def _attributes_json(result: Result) -> Row:
    if all(isinstance(solution, StrategyPair) for solution in result.solutions):
        return result.equilibria_json()
    return result.solution.details | {"players": result.game.players, "method": result.candidate.method}


def _entry(solution: StrategyPair, sign: int, beside: tuple[str, ...]) -> Row:
    names = ("behaviour", "row", "column", "payoffs", "component")
    entry = {name: getattr(solution, name) for name in names if getattr(solution, name) is not None}
    entry["payoffs"] = [sign * payoff for payoff in solution.payoffs]
    return entry | {name: detail for name, detail in solution.details.items() if name not in beside}


def _plain(thing: Any) -> object:
    """Turn what JSON cannot hold into what it can."""
    if is_dataclass(thing) and not isinstance(thing, type):
        return asdict(thing)
    if isinstance(thing, np.ndarray):
        return thing.tolist()
    return dict(thing) if isinstance(thing, Mapping) else exact.to_text(thing)


def _tabulated(result: Result) -> Iterator[Block]:
    records = result.presentation.records
    rows = ([_cell(row.get(name)) for name in records.columns] for row in records.rows(result))
    yield table(list(records.columns), rows, "l")
    yield sentence(f"Found by {result.candidate.method}, and checked.")


def _cell(entry: object) -> Part:
    if isinstance(entry, list):
        return joined(map(_cell, entry))
    if isinstance(entry, Fraction | float):
        return amount(entry)
    return "" if entry is None else str(entry)
