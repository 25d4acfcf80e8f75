"""The steps for a game of states: each state is one matrix game, given the values of the others."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from operator import itemgetter
from typing import Any

from matrixgames.concepts.states import StatesSolution
from matrixgames.documents.blocks import Block, Number, heading, paragraph, table
from matrixgames.documents.lines import Line, joined, line, listed, say
from matrixgames.games.states.game import StateGame
from matrixgames.games.states.graph import END
from matrixgames.teaching.matrices import Worked
from matrixgames.teaching.notation import Letters, fits, mixture, named
from matrixgames.teaching.sheets import Exercise, solved

QUESTION = line("Find the value of each state, and optimal strategies for both players.")


def worked(game: StateGame, letters: Letters) -> Worked | None:
    """Pose a game of states and work it through, or return None if it is too large."""
    if not (game.fits_a_page and fits(game.written_graph.shapes.ravel().tolist())):
        return None
    discount = say(" What follows a move to a state counts {} times as much.", game.discount)
    opening = paragraph(
        "Play begins in the state {start}, and both players always see the state. A payoff or a reward is "
        "what {first} receives and {second} pays.{discount}",
        start=named(game.state_names[0]),
        first=game.players[0],
        second=game.players[1],
        discount=discount if game.discount < 1 else (),
    )
    return Exercise(
        [opening, replace(game.figure(), outline=tuple(_outline(game)))],
        QUESTION,
        list(_steps(game, solved(game).solutions[0], letters)),
    ), None


def _outline(game: StateGame) -> Iterator[Line]:
    """Write the game as text, with a line for each way to leave each state."""
    for name, branches in groupby(game.records(), itemgetter("state")):
        yield line(name)
        for branch in branches:
            draw = say("{} ({})", branch["chance"], branch["probability"]) if branch["chance"] else ()
            way = joined(filter(None, [branch["row"], branch["column"], draw]))
            yield say(
                "    {way} -> {reward}{following}",
                way=way,
                reward=branch["reward"],
                following=say(", then {}", branch["goto"]) if branch["goto"] else (),
            )


def _steps(game: StateGame, solution: StatesSolution, letters: Letters) -> Iterator[Block]:
    values = [solution.values[state] for state in game.states]
    has_cycle = game.written_graph.is_on_cycle.any()
    yield heading("State by state")
    yield paragraph(
        "An outcome is worth its expected reward plus the {discounted}value of the state that follows. The "
        "table of these worths is a matrix game, whose value is the state's. {order}{rounding}",
        discounted="discounted " if game.discount < 1 else "",
        order="Play can return to a state, so the values are found together, and each table confirms one."
        if has_cycle
        else "No state comes twice, so they can be solved from the last to the first.",
        rounding="" if solution.exact else " The numbers are rounded, from bounds that have been checked.",
    )
    for state in _last_first(game):
        yield from _state(game, solution, state, values)
    yield heading("The solution")
    value = say("${} = {}$" if solution.exact else "${} ≈ {}$", letters.value, values[0])
    yield paragraph("The value of the game is that of its first state: {} to {}.", value, game.players[0])


def _last_first(game: StateGame) -> list[int]:
    """Order the states so that each comes after those that it leads to, unless they lead back to it."""
    graph, order, seen = game.written_graph, list[int](), {END}

    def visit(state: int) -> None:
        if state not in seen:
            seen.add(state)
            for cell in graph.cells(state):
                for target in graph.cell_targets(cell):
                    visit(target)
            order.append(state)

    visit(0)
    return order


def _state(
    game: StateGame, solution: StatesSolution, state: int, values: Sequence[Number]
) -> Iterator[Block]:
    menu, name = game.menu(state), named(game.state_names[state])
    worths = iter([_worth(game, cell, values) for cell in game.written_graph.cells(state)])
    movers = [player for player in (0, 1) if menu[player]]
    if not movers:
        yield paragraph("In {} nobody chooses, and its value is {}.", name, values[state])
        return
    plays = listed(_play(game, solution, state, player) for player in movers)
    yield paragraph("In {state} the value is {value}: {plays}.", state=name, value=values[state], plays=plays)
    rows, columns = menu if len(movers) == 2 else (["worth"], menu[movers[0]])
    corner = joined((game.players[player] for player in movers), " \\ ")
    yield table([corner, *columns], [[row, *(next(worths) for _ in columns)] for row in rows])


def _play(game: StateGame, solution: StatesSolution, state: int, player: int) -> Line:
    mix: Mapping[str, Any] = solution.answer.mix(player, state)
    return line(game.players[player], " plays ", mixture(mix, mix.values()))


def _worth(game: StateGame, cell: int, values: Sequence[Number]) -> Number:
    _, probabilities, rewards = game.lottery(cell)
    later = (0 if target == END else values[target] for target in game.written_graph.cell_targets(cell))
    branches = zip(probabilities, rewards, later)
    return sum((p * (reward + game.discount * value) for p, reward, value in branches), Fraction())
