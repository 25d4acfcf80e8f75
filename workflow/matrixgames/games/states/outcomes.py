"""What a rule may return, and the refusal of anything else."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

from matrixgames.core import exact
from matrixgames.core.errors import InputError, quoted
from matrixgames.core.formula import Term, as_term
from matrixgames.games.inputs import nested
from matrixgames.games.inputs.nested import Draw, Goto, Move, Simultaneous
from matrixgames.games.states.structure import Menu
from matrixgames.games.trees.structure import Lottery
from matrixgames.games.trees.validation import fault

Path = tuple[str, ...]  # the actions that lead to an outcome within its state


def read_cells(result: object, players: tuple[str, str]) -> tuple[Menu, list[object]]:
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


def read_branches(outcome: object, path: Path) -> Iterator[tuple[Path, Term, Term]]:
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
        for way, probability, reward in read_branches(below, (*path, action)):
            yield way, chance * probability if way[len(path) + 1 :] else chance, reward


def _reward(outcome: object) -> Term:
    if isinstance(outcome, Move | Simultaneous):
        raise InputError(
            "a move cannot follow within the same state", hint="give it a state of its own, and `goto` that"
        )
    if isinstance(outcome, Goto):
        require_hashable(outcome.state)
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


def require_hashable(state: Hashable) -> None:
    try:
        hash(state)
    except TypeError:
        raise InputError(
            f"the state {quoted(state)} is not hashable", hint="use a tuple for a list, a frozenset for a set"
        ) from None
