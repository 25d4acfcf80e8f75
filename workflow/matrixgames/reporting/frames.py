"""Games and results as rows of a table."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from fractions import Fraction
from typing import Any

import numpy as np

from matrixgames.concepts.concept import Row
from matrixgames.concepts.solution import Equilibria, Solution, mixes
from matrixgames.core import exact
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.trees.structure import Chance, Decision, Leaf
from matrixgames.games.trees.tree import GameTree


def frame(thing: MatrixGame | GameTree | Solution | Equilibria) -> Any:
    """A matrix keeps its Fractions. Elsewhere a number is a float, with its exact text in `NAME_exact`."""
    import pandas

    if isinstance(thing, MatrixGame):
        A, B = (payoffs.tolist() for payoffs in thing.payoffs)
        cells = A if thing.B is None else [list(zip(*rows)) for rows in zip(A, B)]
        index, columns = map(pandas.Index, (thing.rows, thing.columns))
        return pandas.DataFrame(cells, index.rename(thing.players[0]), columns.rename(thing.players[1]))
    if isinstance(thing, GameTree):
        rows = _nodes(thing)
    else:
        rows = _equilibria(thing) if isinstance(thing, Equilibria) else records(labelled(thing))
    return pandas.DataFrame(map(_in_floats, rows))


def labelled(solution: Solution) -> Solution:
    """A solution in floats may keep no game. It gets one that has its labels, and no payoffs."""
    if solution.game is not None:
        return solution
    blank = Payoffs(np.broadcast_to(0, (len(solution.row), len(solution.column))))
    return replace(solution, game=MatrixGame(blank, None, solution.rows or (), solution.columns or ()))


def records(solution: Solution) -> Iterator[Row]:
    """What the concept's answer consists of."""
    details = solution.details
    if "steps" in details:
        yield from map(asdict, solution.steps)
    elif "regrets" in details:
        pairs = {"payoff": solution.payoffs, "regret": solution.regrets, "secured": solution.secured}
        pairs |= {"best_payoff": solution.best_payoffs, "best_replies": solution.best_replies}
        for player, name in enumerate(solution.game.players):
            yield {"player": name} | {key: pair and pair[player] for key, pair in pairs.items()}
    elif "colouring" in details:
        yield from ({"vertex": vertex, "colour": colour} for vertex, colour in enumerate(solution.colouring))
    elif "distribution" in details:
        for row, probabilities in zip(solution.game.rows, solution.distribution):
            for column, p in zip(solution.game.columns, probabilities):
                yield {"row": row, "column": column, "probability": p}
    else:
        yield from (record for player in (0, 1) for record in _actions(solution, player))


def _actions(solution: Solution, player: int) -> Iterator[Row]:
    ranges = solution.details.get("ranges", ({}, {}))[player]
    for infoset, mix in mixes(solution, player).items():
        place = {"infoset": infoset} if solution.behaviour else {}
        spans = ranges.get(infoset, {}) if solution.behaviour else ranges
        for action, p in mix.items():
            record = {"player": solution.game.players[player], **place, "strategy": action, "probability": p}
            yield record | dict(zip(("least", "greatest"), spans.get(action, ())))


def _equilibria(found: Equilibria) -> Iterator[Row]:
    for number, solution in enumerate(found, 1):
        for player in (0, 1):
            for record in _actions(solution, player):
                place = {"equilibrium": number, "component": solution.component}
                yield place | record | {"payoff": solution.payoffs[player]}


def _nodes(tree: GameTree) -> Iterator[Row]:
    for index, node in enumerate(tree.nodes):
        record: Row = {"node": index, "label": node.label, "player": None, "infoset": None}
        record |= {"actions": tree.actions(index), "children": node.children, "probabilities": None}
        match node:
            case Decision():
                name = tree.infosets[node.player][node.infoset].name
                yield record | {"player": tree.players[node.player], "infoset": name}
            case Chance():
                yield record | {"probabilities": node.probabilities}
            case Leaf():
                yield record | dict(zip(("row_payoff", "column_payoff"), node.payoffs))


def _in_floats(record: Row) -> Row:
    fractions = {key: value for key, value in record.items() if isinstance(value, Fraction)}
    floats = {key: exact.to_float(value) for key, value in fractions.items()}
    return record | floats | {f"{key}_exact": exact.to_text(value) for key, value in fractions.items()}
