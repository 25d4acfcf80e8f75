"""What the rule of a game of states may return, and the refusal of anything else.

A rule returns an outcome, or a move of one player or both among outcomes. An outcome is a number, a `goto`,
or a chance move among outcomes. Most states differ only in where they lead, so each distinct menu of actions
and each distinct lottery is checked and kept once.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from matrixgames.core import exact, limits
from matrixgames.core.blame import blamed_on
from matrixgames.core.errors import InputError, LimitError, quoted
from matrixgames.core.formula import Formula, Term, as_term
from matrixgames.games.choices import distinct
from matrixgames.games.inputs import nested
from matrixgames.games.inputs.nested import Draw, Goto, Move, Simultaneous
from matrixgames.games.states.structure import Branches, Menu, States
from matrixgames.games.trees.structure import Lottery, fault

Rule = Callable[[Any], object]
Path = tuple[str, ...]  # the actions that lead to an outcome within its state
FORMULA_DEPTH = 8  # to which two formulas are compared; deeper parts must be the same object
ENDED = object()  # stands for the state after the game's end


class Reading(NamedTuple):
    """What the rule says of one state."""

    menu: int  # an index into the menus
    lotteries: list[int]  # for each cell, an index into the lotteries
    next_states: list[Any]  # for each branch, a state or ENDED


class Size(NamedTuple):
    """How far a listing has come."""

    states: int
    branches: int
    latest: Hashable


class RuleReader:
    """Calls a rule, and numbers the menus and lotteries that it returns."""

    def __init__(self, rule: Rule, players: tuple[str, str]) -> None:
        self.rule, self._players = rule, players
        self._menus: dict[Menu, int] = {}
        self._lotteries: list[Branches] = []
        self._lottery_numbers: dict[Hashable, int] = {}  # by the keys that `_describe` gives
        self._formulas: list[Formula] = []  # kept, so that no other takes the id of one

    def read(self, state: Hashable) -> Reading:
        """Call the rule for a state. A mistake, or an exception in the rule, is an InputError."""
        try:
            result = self.rule(state)
        except (Exception, SystemExit):
            with blamed_on(self.rule):
                raise
        menu, outcomes = _cells(result, self._players)
        lotteries: list[int] = []
        next_states: list[Hashable] = []
        for cell, outcome in enumerate(outcomes):
            try:
                key = self._describe(outcome, next_states, len(next_states))
                if (lottery := self._lottery_numbers.get(key)) is None:
                    lottery = self._lottery_numbers[key] = self._add_lottery(outcome, menu, cell)
            except LimitError:
                raise
            except RecursionError:
                raise InputError("chance moves are nested too deeply", hint="give some a state") from None
            except (AttributeError, TypeError, ValueError):
                self._add_lottery(outcome, menu, cell)  # it names the mistake
                raise
            lotteries.append(lottery)
        return Reading(self._menus.setdefault(menu, len(self._menus)), lotteries, next_states)

    def numbers_in(self, reading: Reading) -> object:
        """Return all that matters to a state's value in a reading, apart from the next states."""
        shape = [len(actions) for actions in list(self._menus)[reading.menu]]
        lotteries = (self._lotteries[lottery] for lottery in reading.lotteries)
        return shape, [[*map(self._key, (*each.probabilities, *each.rewards))] for each in lotteries]

    def structure(self, states: Sequence[Hashable], *arrays: Sequence[int]) -> States:
        """Make a game of the states, given the menu of each, the lottery of each cell and the targets."""
        state_menus, cell_lotteries, targets = (np.asarray(array, dtype=np.int32) for array in arrays)
        menus, players = list(self._menus), self._players
        return States(states, menus, self._lotteries, state_menus, cell_lotteries, targets, players=players)

    def _describe(self, outcome: Any, next_states: list[Hashable], first_branch: int) -> Hashable:
        """Return a key for all of an outcome but its next states, which are appended to `next_states`."""
        if type(outcome) is Goto:
            next_states.append(outcome.state)
            return outcome.reward if type(outcome.reward) is int else self._key(outcome.reward)
        if type(outcome) is not Draw:
            next_states.append(ENDED)
            return self._key(outcome)
        limits.require("branches in one cell", len(next_states) - first_branch, limits.BRANCHES_IN_CELL)
        key: list[Hashable] = ["chance"]
        for name, (probability, below) in outcome.moves.items():
            key += str(name), self._key(probability), self._describe(below, next_states, first_branch)
        return tuple(key)

    def _key(self, number: object, depth: int = FORMULA_DEPTH) -> Hashable:
        """Return a key that hashes quickly, and that two numbers share only if they are read alike."""
        if type(number) is Fraction:
            return number.as_integer_ratio()
        if isinstance(number, float):
            return (number,)
        if isinstance(number, int | str):
            return number
        if isinstance(number, Formula) and depth:
            return number.operation, *(self._key(operand, depth - 1) for operand in number.operands)
        if isinstance(number, Formula):
            self._formulas.append(number)
            return "formula", id(number)
        return exact.computed(number).as_integer_ratio()

    def _add_lottery(self, outcome: object, menu: Menu, cell: int) -> int:
        """Check a new outcome, keep its lottery and return the lottery's number."""
        rows, columns = menu
        row, column = divmod(cell, len(columns) or 1)
        chosen = (*rows[row : row + 1], *columns[column : column + 1])
        paths, probabilities, rewards = zip(*_branches(outcome, chosen))
        draws = distinct("/".join(path[len(chosen) :]) for path in paths) if isinstance(outcome, Draw) else ()
        self._lotteries.append(Branches(draws, probabilities, rewards))
        return len(self._lotteries) - 1


def _cells(result: object, players: tuple[str, str]) -> tuple[Menu, list[object]]:
    """Return each player's actions in a state for which the rule gave `result`, and its outcomes by rows."""
    if isinstance(result, Move):
        if result.infoset is not None:
            raise InputError("a game of states has no `infoset`, since both players see the state")
        player, moves = nested.mover(result, players), _choices(result.moves)
        return ((), tuple(moves)) if player else (tuple(moves), ()), list(moves.values())
    if not isinstance(result, Simultaneous):
        return ((), ()), [result]
    rows = _choices(result.moves)
    columns: dict[str, object] = {}
    outcomes: list[object] = []
    for name, given in rows.items():
        try:
            row = _choices(given)
        except InputError as error:
            raise error.within(f"at {name}") from None
        columns = columns or row
        if row.keys() != columns.keys():
            raise InputError(
                f"the table is ragged: the row {quoted(name)} has the columns {quoted(', '.join(row))}, "
                f"but {quoted(next(iter(rows)))} has {quoted(', '.join(columns))}"
            )
        outcomes += map(row.__getitem__, columns)
    return (tuple(rows), tuple(columns)), outcomes


def _choices(moves: object) -> dict[str, Any]:
    if not (named := nested.by_action(moves)):
        raise InputError("there are no actions here", hint="a state that ends the game is a number")
    return named


def _branches(outcome: object, path: Path) -> Iterator[tuple[Path, Term, Term]]:
    """Yield the path, probability and reward of each way in which chance may resolve an outcome."""
    try:
        if not isinstance(outcome, Draw):
            yield path, exact.ONE, _reward(outcome)
            return
        draws = nested.draws(outcome)
        chances = tuple(as_term(probability) for probability, _ in draws.values())
        if cause := fault(Lottery(tuple(draws), chances)):  # type: ignore[arg-type]
            has_floats = any(isinstance(probability, float) for probability, _ in draws.values())
            is_near = has_floats and abs(sum(chances) - 1) < 1e-9  # type: ignore[operator]
            raise InputError(
                cause, hint="floats are read exactly, so compute with Fractions" if is_near else ""
            )
    except InputError as error:
        raise (error.within(f"at {'/'.join(path)}") if path else error) from None
    for (action, (_, below)), chance in zip(draws.items(), chances):
        for way, probability, reward in _branches(below, (*path, action)):
            yield way, chance * probability if way[len(path) + 1 :] else chance, reward


def _reward(outcome: object) -> Term:
    if isinstance(outcome, Move | Simultaneous):
        raise InputError(
            "a move cannot follow within the same state", hint="give it a state of its own, and `goto` that"
        )
    payoff = outcome.reward if isinstance(outcome, Goto) else outcome
    if hasattr(payoff, "__len__") and not isinstance(payoff, str | Mapping) and len(payoff) == 2:
        raise InputError(
            f"{quoted(payoff)} is a pair of payoffs, but a game of states is zero-sum",
            hint="give the first player's payoff alone, or name a next state with `goto`",
        )
    try:
        return as_term(payoff)
    except InputError as error:
        hint = "" if isinstance(outcome, Goto) else "an outcome is a number, a `goto` or a `chance`"
        raise InputError(error.cause, hint=hint) from None
