"""How games and results show in a notebook. Only the beginning of a large one is shown."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from matrixgames.concepts import wording
from matrixgames.concepts.solution import Equilibria, Solution
from matrixgames.core import exact
from matrixgames.core.sampling import evenly
from matrixgames.diagrams import curves
from matrixgames.documents.blocks import Block, Figure, paragraph, table
from matrixgames.documents.html import fragment
from matrixgames.documents.lines import Line, joined, line, say
from matrixgames.documents.pictures.scene import PLAYER_COLOURS
from matrixgames.explain import bimatrix, trees
from matrixgames.explain.summary import behaviour_table, first_rows, outcome, strategies
from matrixgames.explain.tables import fits, mixture, payoff_table, size
from matrixgames.games.choices import by_name
from matrixgames.games.matrices import picture as drawn_table
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.tree import GameTree
from matrixgames.games.trees.unfolding import unfold, unfolded_size
from matrixgames.learning import dynamic
from matrixgames.learning.trace import Trace
from matrixgames.reporting.frames import labelled, records

LONGEST_SIDE = 20
MOST_NODES = 200  # past which a tree is not even unfolded
CHECKPOINTS_SHOWN = 8


def html(thing: MatrixGame | GameTree | Solution | Equilibria | Trace) -> str:
    match thing:
        case MatrixGame():
            return fragment(_matrix(thing))
        case GameTree():
            return fragment(_tree(thing))
        case Equilibria():
            return fragment(_equilibria(thing))
        case Trace():
            return fragment(_trace(thing))
    return fragment(_solution(labelled(thing)))


def _titled(game: MatrixGame | GameTree) -> Line:
    return line(game.title, ": ") if game.title else ()


def _matrix(game: MatrixGame) -> Iterator[Block]:
    rows, columns = (range(min(count, LONGEST_SIDE)) for count in game.shape)
    shown = game.restricted(rows, columns)
    receivers = joined(game.players[: 1 if game.B is None else 2], " and ")
    yield paragraph("{}{}, with the payoffs to {}.", _titled(game), size(game.shape), receivers)
    yield payoff_table(shown)
    if shown.shape != game.shape:
        yield paragraph("These are its first {}; to_frame() has all of it.", size(shown.shape))


def _can_be_drawn(tree: GameTree) -> bool:
    is_small = len(tree.nodes) <= MOST_NODES and unfolded_size(tree) <= MOST_NODES
    return is_small and trees.can_be_shown(unfold(tree))


def _tree(tree: GameTree) -> Iterator[Block]:
    yield paragraph(
        "{}A tree for {} and {} with {}.",
        _titled(tree),
        *tree.players,
        wording.count(len(tree.nodes), "node"),
    )
    yield trees.figure(unfold(tree)) if _can_be_drawn(tree) else paragraph("It is too large to draw here.")


def _solution(solution: Solution) -> Iterator[Block]:
    details = solution.details
    if "steps" in details:
        yield from _undominated(solution)
        return
    if "regrets" in details:
        yield from _evaluation(solution)
        return
    yield paragraph("{}", outcome(solution))
    if "distribution" in details:
        yield paragraph("A mediator draws a cell, and tells each player their own part of it:")
        cells = [list(record.values()) for record in records(solution) if record["probability"]]
        yield from first_rows([*solution.game.players, "probability"], cells, "llr", "cell")
    elif "ranges" in details:
        rows = [record for record in records(solution) if "least" in record]
        yield paragraph("Each probability, with its least and greatest over all optimal play:")
        yield from first_rows(list(rows[0]) if rows else [], [list(row.values()) for row in rows], "l", "row")
    else:
        yield from _picture(solution)
        yield from strategies(solution)
    for name, beliefs in zip(solution.game.players, details.get("beliefs", ())):
        uncertain = [
            [infoset, mixture(one, one.values())] for infoset, one in beliefs.items() if len(one) > 1
        ]
        yield from first_rows([say("{} at", name), "believes"], uncertain, "l", "information set")
    yield paragraph("Found by {}{}.", solution.method, "; checked in exact arithmetic" * solution.exact)


def _picture(solution: Solution) -> Iterator[Figure]:
    game = solution.game
    if not solution.exact:
        return
    if isinstance(game, MatrixGame) and fits(game.shape):
        draw = partial(drawn_table.picture, game, (solution.row, solution.column))
        yield Figure(draw, line("The cells that are played are shaded."))
    elif isinstance(game, GameTree) and solution.behaviour and _can_be_drawn(game):
        mixes = [list(own.values()) for own in solution.behaviour]
        yield trees.solved_figure(unfold(game), _on_unfolded(game, mixes))


def _on_unfolded(tree: GameTree, mixes: list[list[dict[str, Any]]]) -> Any:
    """Each copy of a shared node plays as that node does."""
    if tree.shares_nodes:
        originals = [node for level in tree.levels() for node in level.tolist()]
        mixes = [
            [mixes[k][tree.entries[node]] for node in originals if tree.movers[node] == k] for k in (0, 1)
        ]
    return tuple(tuple(p for mix in own for p in mix.values()) for own in mixes)


def _undominated(found: Solution) -> Iterator[Block]:
    steps = [
        [step.round, step.player, step.strategy, mixture(step.dominated_by, step.dominated_by.values())]
        for step in found.steps
    ]
    yield from first_rows(["round", "player", "strategy", "is dominated by"], steps, "rl", "step")
    yield paragraph("This is left:" if steps else "No strategy is dominated.")
    yield from _matrix(replace(found.game, title=""))


def _evaluation(found: Solution) -> Iterator[Block]:
    first, second = records(found)
    names = {"payoff": "payoff", "regret": "regret", "secured": "the strategy secures"}
    names |= {"best_payoff": "a best reply gets"}
    rows = [
        [name, *("" if own[key] is None else own[key] for own in (first, second))]
        for key, name in names.items()
    ]
    yield table(["", *found.game.players], [row for row in rows if row[1:] != ["", ""]])
    for name, best in zip(found.game.players, found.best_replies):
        if isinstance(best, dict):
            choices = [[infoset, joined(actions, " or ")] for infoset, actions in best.items()]
            yield from first_rows([say("{} at", name), "best reply"], choices, "l", "information set")
        elif best:
            yield from first_rows(
                [say("best replies of {}", name)], [[action] for action in best], "l", "row"
            )


def _equilibria(found: Equilibria) -> Iterator[Block]:
    components = len({solution.component for solution in found})
    count = wording.count(len(found), "extreme equilibrium", "extreme equilibria")
    within = f" in {wording.count(components, 'component')}" if found and found[0].component else ""
    yield paragraph("{}{}{}.", count, within, "" if found.complete else "; the list may be incomplete")
    if not found:
        return
    game = found[0].game
    if not isinstance(game, MatrixGame):
        yield from (block for solution in found[:LONGEST_SIDE] for block in _solution(solution))
    else:
        yield bimatrix.equilibrium_table(game, found[:LONGEST_SIDE], bool(within))
        if game.shape == (2, 2) and found.complete:
            yield bimatrix.diagram(game, [(one.row, one.column) for one in found])
    if len(found) > LONGEST_SIDE:
        yield paragraph("These are the first {}; to_frame() has all.", LONGEST_SIDE)


def _curves(checkpoints: list[dict[str, Any]], names: dict[str, Line], quantity: str) -> Figure:
    """The named figures against the logarithm of the iteration."""
    lines = [
        curves.Curve([(math.log10(one["iteration"]), one[key]) for one in checkpoints], colour, name)
        for (key, name), colour in zip(names.items(), PLAYER_COLOURS)
    ]
    powers = range(len(str(checkpoints[-1]["iteration"])))
    ticks = [(float(k), line(f"{10**k:,}" if k < 5 else f"1e{k}")) for k in powers]
    titles = line("iteration"), line(quantity)
    return Figure(partial(curves.picture, lines, ticks, titles), line("Of the average strategies."))


def _trace(trace: Trace) -> Iterator[Block]:
    game, checkpoints = trace.game, trace.records()
    if game.total is None:
        names = dict(zip(("row_regret", "column_regret"), (say("regret of {}", one) for one in game.players)))
    else:
        names = {"lower": line("lower bound"), "upper": line("upper bound")}
    yield paragraph(
        "{} of {}.", wording.count(trace.iterations[-1], "iteration"), dynamic.title(trace.method)
    )
    if len(checkpoints) > 1 and all(abs(record[key]) < 1e100 for record in checkpoints for key in names):
        yield _curves(checkpoints, names, "regret" if game.total is None else "value")
    shown = evenly(checkpoints, CHECKPOINTS_SHOWN)
    rows = ([f"{record['iteration']:,}", *(record[key] for key in names)] for record in shown)
    yield table(["iteration", *names.values()], rows, "r")
    for name, infosets, strategy in zip(game.players, game.infosets, trace.profile()):
        mixes = by_name(infosets, list(map(exact.to_float, strategy)))
        yield from behaviour_table(name, mixes, isinstance(game, GameTree))
