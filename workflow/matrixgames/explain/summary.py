"""An answer without its steps: for a game that is too large to work through, and for a notebook."""

from collections.abc import Iterator, Sequence

from matrixgames.concepts import wording
from matrixgames.concepts.solution import Behaviour, Solution, mixes
from matrixgames.documents.blocks import Block, heading, paragraph, table
from matrixgames.documents.lines import Line, Part, line, say
from matrixgames.explain.tables import mixture, size, value_sentence
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.square import SquareGame
from matrixgames.games.trees.tree import GameTree

MOST_ROWS = 40


def summary(game: ExplicitGame | SquareGame, solution: Solution) -> Iterator[Block]:
    yield heading("Summary")
    if isinstance(game, GameTree):
        extent = line(
            "The tree has ", wording.count(len(game.nodes), "position" if game.shares_nodes else "node")
        )
        missing = "its picture, its normal form"
    else:
        extent, missing = say("The game is {}", size(game.outline.shape or ())), "its table"
    yield paragraph(
        "{}. It is too large to work through, so {} and the steps of its solution are left out.",
        extent,
        missing,
    )
    yield paragraph("{}{}", "Here is one equilibrium. " * (solution.lower is None), outcome(solution))
    yield from strategies(solution)
    yield paragraph("This was found by {}, and checked in exact arithmetic.", solution.method)


def outcome(solution: Solution) -> Line:
    first, second = solution.game.players
    if solution.exact and solution.value is not None:
        return value_sentence((first, second), solution.payoffs)
    if solution.value is not None:
        return say("The value is about {} to {}.", solution.value, first)
    if solution.lower is not None:
        return say("The value to {} lies between {} and {}.", first, solution.lower, solution.upper)
    return say("{} expects {}, and {} expects {}.", first, solution.payoffs[0], second, solution.payoffs[1])


def strategies(solution: Solution) -> Iterator[Block]:
    for player, name in enumerate(solution.game.players):
        yield from behaviour_table(name, mixes(solution, player), bool(solution.behaviour))


def behaviour_table(player: str, behaviour: Behaviour, in_tree: bool) -> Iterator[Block]:
    if in_tree:
        rows: list[list[Part]] = [[name, mixture(mix, mix.values())] for name, mix in behaviour.items()]
        yield from first_rows([say("{} at", player), "plays"], rows, "l", "information set")
    elif behaviour:
        played = [[action, p] for action, p in behaviour[""].items() if p]
        yield from first_rows([player, "probability"], played, "lr", "row")


def first_rows(
    header: Sequence[Part], rows: Sequence[Sequence[Part]], align: str, kind: str
) -> Iterator[Block]:
    """A table of the first rows, and how many of this kind it leaves out."""
    if rows:
        yield table(header, rows[:MOST_ROWS], align)
    if len(rows) > MOST_ROWS:
        yield paragraph("The table leaves out {}.", wording.count(len(rows) - MOST_ROWS, f"more {kind}"))
