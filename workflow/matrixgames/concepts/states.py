"""The value of every state of a game of states, and both players' optimal strategies."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from matrixgames.checks import states as checks
from matrixgames.checks.candidate import Candidate
from matrixgames.checks.states import Proof
from matrixgames.concepts import equilibrium
from matrixgames.concepts.concept import Columns, Concept, Presentation, Records, Request, Result
from matrixgames.concepts.solution import Equilibrium, Otherwise, answer
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.documents.blocks import (
    Block,
    Number,
    amount,
    listing,
    mixture,
    paragraph,
    probability,
    sentence,
)
from matrixgames.documents.display import Row
from matrixgames.documents.lines import Line, line
from matrixgames.games.choices import Entry
from matrixgames.games.states.game import StateGame
from matrixgames.games.states.graph import owners
from matrixgames.games.trees.structure import offsets

NEAR = 12  # states that the text shows, of those nearest to the start


@dataclass(frozen=True, eq=False, repr=False)
class ByState(Mapping[Hashable, Entry]):
    """An entry for each of some states, nearest to the start first. It is made when it is asked for."""

    game: StateGame
    has_entry: np.ndarray
    make: Callable[[int], Entry]  # from the state's number

    def __getitem__(self, state: Hashable) -> Entry:
        if not self.has_entry[number := self.game.number(state)]:
            raise KeyError(state)
        return self.make(number)

    def __iter__(self) -> Iterator[Hashable]:
        return (self.game.states[number] for number in self.numbers)

    def __len__(self) -> int:
        return len(self.numbers)

    def __repr__(self) -> str:
        shown = [f"{self.game.states[number]!r}: {self.make(number)!r}" for number in self.numbers[:NEAR]]
        rest = [f"... and {len(self) - NEAR:,} more"] if len(self) > NEAR else []
        return "{" + ", ".join(shown + rest) + "}"

    @cached_property
    def numbers(self) -> np.ndarray:
        """The numbers of the states that have an entry."""
        return np.flatnonzero(self.has_entry)

    def by_name(self) -> dict[str, Entry]:
        """Return the entries by the states' names, as JSON has them."""
        return {self.game.state_names[number]: self.make(number) for number in self.numbers}


@dataclass(frozen=True, eq=False)
class _Answer:
    """A checked proof, as it is handed out: in Fractions if it is exact, and else in floats."""

    game: StateGame
    proof: Proof
    is_exact: bool

    def bounds(self, state: int) -> tuple[Number, Number]:
        lower, upper = (bounds.item(state) for bounds in self.proof.bounds)
        if self.proof.is_in_floats:
            return lower, upper
        lower, upper = exact.from_flint(lower), exact.from_flint(upper)
        if self.is_exact or max(upper, -lower) > checks.LARGEST_FLOAT**3:
            return lower, upper
        return exact.round_down(lower), exact.round_up(upper)

    def value(self, state: int) -> Number:
        lower, upper = self.bounds(state)
        return lower if self.is_exact else (lower + upper) / 2

    def mix(self, player: int, state: int) -> dict[str, Number]:
        shares = self.proof.mixes[player][self.game.graph.actions(player, state)].tolist()
        return dict(
            zip(self.game.menu(state)[player], map(exact.from_flint if self.is_exact else float, shares))
        )

    def behaviour(self, player: int) -> ByState[dict[str, Number]]:
        moves = np.array([bool(menu[player]) for menu in self.game.menus])
        return ByState(self.game, moves[self.game.state_menus], partial(self.mix, player))

    @cached_property
    def is_reached(self) -> np.ndarray:
        return self.game.graph.reached(self.proof.mixes)


@answer
class StatesSolution(Equilibrium):
    """The `values` of all states. Its `value` is that of the start, and `behaviour` is by state."""

    game: StateGame | Otherwise
    values: Mapping[Hashable, Fraction | Otherwise]
    answer: _Answer = field(repr=False)

    @property
    def unreached(self) -> tuple[tuple[str, ...], ...]:
        """For each player, the names of the states in which they move, but to which this play never comes."""
        missed = (self.answer.behaviour(player).has_entry & ~self.answer.is_reached for player in (0, 1))
        return tuple(
            tuple(str(self.game.states[k]) for k in np.flatnonzero(flags).tolist()) for flags in missed
        )


_Result = Result[StateGame, StatesSolution]


def _search(game: StateGame, request: Request) -> Candidate:
    from matrixgames.solvers.states.search import search

    return search(game, request.exact)


def _check(game: StateGame, candidate: Candidate, request: Request) -> list[StatesSolution]:
    proof = Proof.of_evidence(candidate.evidence)
    checks.check(game, proof)
    if candidate.complete and not proof.is_tight:
        raise CheckError("the bounds of some state lie further apart than a finished search leaves them")
    answer = _Answer(game, proof, proof.is_exact)
    value, (lower, upper) = answer.value(0), answer.bounds(0)
    solution = StatesSolution(
        game=game,
        method=candidate.method,
        exact=answer.is_exact,
        value=value,
        lower=lower,
        upper=upper,
        payoffs=(value, -value),
        behaviour=(answer.behaviour(0), answer.behaviour(1)),
        values=ByState(game, np.ones(len(game.states), bool), answer.value),
        find_security=partial(tuple, (value, -value)) if answer.is_exact else None,
        answer=answer,
    )
    return [solution]


def _values(result: _Result) -> Columns:
    """Give the table `states`: each state's value and bounds."""
    answer, names = result.solution.answer, np.array(result.game.state_names, dtype=object)
    texts = np.full(len(names), None)
    if answer.proof.is_in_floats:
        lower, upper = answer.proof.bounds
        values = (lower + upper) / 2
    else:
        states = range(len(names))
        values = np.array([exact.to_float(Fraction(answer.value(state))) for state in states])
        bounds = ([Fraction(bound) for bound in answer.bounds(state)] for state in states)
        lower, upper = np.array([(exact.round_down(low), exact.round_up(high)) for low, high in bounds]).T
        texts = _texts(answer.proof.bounds[0]) if answer.is_exact else texts
    return Columns({"state": names, "value": values, "value_exact": texts, "lower": lower, "upper": upper})


def _frame(result: _Result) -> Iterator[Row]:
    """Give the stored table's rows, and in `row` and `column` the actions that each player plays."""
    answer = result.solution.answer
    for state, record in enumerate(_values(result)):
        mixes = ({action: float(p) for action, p in answer.mix(k, state).items() if p} for k in (0, 1))
        yield record | dict(zip(("row", "column"), mixes))


def _strategies(result: _Result) -> Columns:
    """Give the table `strategies`: a row for each action that is played."""
    answer = result.solution.answer
    columns, mixes = _actions(answer, is_listed=np.zeros(len(answer.is_reached), bool))
    role = "equilibrium" if result.candidate.complete else "bound"
    texts = _texts(mixes) if answer.is_exact else np.full(len(mixes), None)
    roles = np.array([role], object).repeat(len(mixes))
    return Columns(columns | {"role": roles, "probability": mixes.astype(float), "probability_exact": texts})


def _as_nash(result: _Result) -> Columns:
    """Give the table `nash`, which has every action of a state that is reached, played or not."""
    answer, solution = result.solution.answer, result.solution
    columns, mixes = _actions(answer, is_listed=answer.is_reached)
    players = columns["player"] - 1
    names, payoffs = np.array(result.game.players, object), _texts(np.array(solution.payoffs))
    probabilities = _texts(mixes if answer.is_exact else mixes.astype(float))
    by_player = {"player": names[players], "payoff": payoffs[players]}
    return Columns(columns | by_player | {"probability": probabilities})


def _actions(answer: _Answer, is_listed: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Name the actions that are played, and all of the flagged states. Give their probabilities too."""
    game, parts = answer.game, []
    for player, (mix, starts) in enumerate(zip(answer.proof.mixes, game.graph.action_starts)):
        states = owners(starts)
        actions = np.flatnonzero(((mix > 0) | is_listed[states]) & answer.behaviour(player).has_entry[states])
        states = states[actions]
        labels = np.array([label for menu in game.menus for label in menu[player]], object)
        first_labels = offsets(np.array([len(menu[player]) for menu in game.menus]))[game.state_menus[states]]
        chosen = labels[first_labels + actions - starts[states]]
        parts.append((np.full(len(states), player + 1), states, chosen, mix[actions]))
    players, states, chosen, mixes = map(np.concatenate, zip(*parts))
    places = {"infoset": np.array(game.state_names, object)[states], "reached": answer.is_reached[states]}
    return {"number": np.ones(len(states), int), "player": players, **places, "strategy": chosen}, mixes


def _texts(numbers: np.ndarray) -> np.ndarray:
    """Write exact numbers in full, and floats to nine digits."""
    write = str if numbers.dtype == object else cache(lambda number: f"{number:.9g}")
    return np.array([*map(write, numbers.tolist())], object)


def _summary(result: _Result) -> Iterator[Row]:
    """Give the middle of the bounds as the value, unless a time limit left them apart."""
    yield {"value": exact.to_float(result.solutions[0].value) if result.candidate.complete else None}


def _json(result: _Result) -> Row:
    (solution,), answer = result.solutions, result.solution.answer
    named = replace(
        solution,
        value=solution.value if solution.exact else None,
        behaviour=(answer.behaviour(0).by_name(), answer.behaviour(1).by_name()),
        values={name: answer.value(state) for state, name in enumerate(result.game.state_names)},
    )
    return replace(result, solutions=[named]).equilibria_json()


def _blocks(result: _Result) -> Iterator[Block]:
    (solution,), game, answer = result.solutions, result.game, result.solution.answer
    yield from equilibrium.value_or_security(result, solution)
    if not solution.exact and result.candidate.complete:
        ends = (repr(exact.round_down(solution.lower)), repr(exact.round_up(solution.upper)))
        yield paragraph("It lies between {} and {}.", *ends)
    if game.fits_a_page:
        yield game.figure(solution.profile)

    def value_cells(state: int) -> tuple[str, Line]:
        return str(game.states[state]), amount(answer.value(state))

    def mix_cells(player: int, state: int) -> tuple[str, Line]:
        mark = "" if answer.is_reached[state] else "  (not reached)"
        return f"in {game.states[state]}", line(mixture(answer.mix(player, state), probability), mark)

    yield listing("Values, from the start outwards", range(len(game.states)), value_cells, "state", NEAR)
    for player, name in enumerate(game.players):
        choices: Any = np.flatnonzero(game.graph.shapes[:, player] > 1)
        title = line(name, " plays" if len(choices) else " has no choice")
        yield listing(title, choices, partial(mix_cells, player), "state", NEAR)
    manner = "with room for rounding" if answer.proof.is_in_floats else "in exact arithmetic"
    checked = "every state is" if solution.exact else "the bounds of every state are"
    yield sentence(f"Found by {solution.method}; {checked} checked {manner}.")


STATES = Records(
    {"state": str, "value": float, "value_exact": Fraction, "lower": float, "upper": float}, _values, "states"
)
CONCEPT = Concept(
    "The value of each state",
    _search,
    _check,
    Presentation(
        STATES,
        _blocks,
        _frame,
        _json,
        summary=Records({}, _summary),
        strategies=_strategies,
        as_nash=_as_nash,
        picks_one=True,
    ),
    kinds=("states",),
)
