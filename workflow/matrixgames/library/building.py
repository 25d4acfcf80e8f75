"""Games with names, built in Python."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import fields, replace
from typing import Any

from matrixgames.core.errors import InputError, quoted
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import files as tables
from matrixgames.games.choices import distinct
from matrixgames.games.game import Game
from matrixgames.games.inputs import convert, nested
from matrixgames.games.inputs.arrays import is_frame
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.templates.template import MatrixTemplate, TreeTemplate
from matrixgames.games.trees.structure import PLAYERS


def game(
    A: Any,
    B: Any = None,
    *,
    rows: Iterable[Any] | None = None,
    columns: Iterable[Any] | None = None,
    players: Iterable[str] | None = None,
    title: str = "",
    records: bool = False,
    **reading: Any,
) -> Any:
    """Make a game in normal form, with names.

    >>> import matrixgames as mg
    >>> pennies = mg.game([[1, -1], [-1, 1]], rows=["Heads", "Tails"], players=["Even", "Odd"])
    >>> mg.solve(pennies).rows
    ('Heads', 'Tails')

    Args:
        A: What the row player receives, as lists, an array or a data frame. Or a table whose cells are
            pairs, the tuple `(A, B)`, or an OpenSpiel game of two players.
        B: What the column player receives. Without it, and without pairs, the game is zero-sum.
        rows: A name for each row.
        columns: A name for each column.
        players: The names of the row player and the column player.
        title: What the game is called in output.
        records: `A` is a data frame that holds a chart of wins and losses, or a log of plays.
        **reading: For records, the options of `read`, such as `symmetric`, `prior` and `usecols`.
    """
    if reading and not records:
        raise InputError(f"the keyword {next(iter(reading))} is unknown, or needs records=True")
    names: dict[str, Any] = {"title": str(title)} if title else {}
    if players is not None:
        names["players"] = player_names(players)
    sides = names.get("players", MatrixGame.players)
    made = _of_records(A, B, reading, sides) if records else convert.computed_game(A, B)
    for key, labels, axis in (("row", rows, 0), ("column", columns, 1)):
        if labels is None:
            continue
        if not isinstance(made, MatrixGame | MatrixTemplate):
            noun = made.noun if isinstance(made, Game) else "a tree"
            raise InputError(f"{key}s names a matrix's {key}s, and this is {noun}")
        names[f"{key}_labels"] = distinct(_names(f"{key}s", labels, made.shape[axis]))
    if isinstance(made, TreeTemplate):
        return TreeTemplate(replace(made.tree, **names))
    if fixed := sorted(names.keys() - {field.name for field in fields(made)}):
        raise InputError(f"this game's {fixed[0]} cannot be changed")
    return replace(made, **names) if names else made


def _of_records(frame: object, B: object, reading: Mapping[str, Any], players: tuple[str, str]) -> Any:
    if B is not None or not is_frame(frame):
        raise InputError("records=True needs one data frame or Arrow table", hint="mg.read opens files")
    return tables.read_records(frame, ReadOptions.of_keywords({**reading, "records": True}), players)


def tree(root: Any, *, players: Iterable[str] = PLAYERS, title: str = "") -> Any:
    """Make a game in extensive form. A mistake in it is refused with the path to its node.

    >>> import matrixgames as mg
    >>> response = mg.move("Incumbent", {"fight": (-1, -1), "share": (1, 1)})
    >>> entry = mg.tree(mg.move("Entrant", {"in": response, "out": (0, 2)}), players=["Entrant", "Incumbent"])
    >>> mg.solve(entry).payoffs
    (Fraction(1, 1), Fraction(1, 1))

    Args:
        root: A `move`, a `chance` or a leaf. A leaf is a pair of payoffs, or in a zero-sum game one number,
            which the first player receives.
        players: The two players' names, in the order of their payoffs.
        title: What the game is called in output.
    """
    return nested.build(root, player_names(players), str(title))


def move(player: str, moves: Mapping[Any, Any], infoset: Hashable = None) -> nested.Move:
    """Make a node of a `tree` at which a player chooses.

    Here the second player does not see the first one's coin:

    >>> import matrixgames as mg
    >>> heads = mg.move("Player 2", {"heads": -1, "tails": 1}, infoset="guess")
    >>> tails = mg.move("Player 2", {"heads": 1, "tails": -1}, infoset="guess")
    >>> mg.solve(mg.tree(mg.move("Player 1", {"heads": heads, "tails": tails}))).behaviour[1]
    {'guess': {'heads': Fraction(1, 2), 'tails': Fraction(1, 2)}}

    Args:
        player: One of the tree's players, by name.
        moves: The subtree that follows each action.
        infoset: Nodes with the same one look alike to their player. Without it, this node stands alone.
    """
    return nested.Move(player, copied(moves), infoset)


def chance(moves: Mapping[Any, tuple[Any, Any]]) -> nested.Draw:
    """Make a node of a `tree` at which chance chooses.

    >>> import matrixgames as mg
    >>> gamble = mg.chance({"win": ("1/3", 6), "lose": ("2/3", -1)})
    >>> mg.solve(mg.tree(mg.move("Player 1", {"bet": gamble, "pass": 0}))).value
    Fraction(4, 3)

    Args:
        moves: For each action, its probability and the subtree that follows.
    """
    return nested.Draw(copied(moves))


def copied(moves: object) -> Any:
    """Copy a node's moves, since a user's loop may fill the same dict again for its next node."""
    return dict(moves) if isinstance(moves, Mapping) else moves


def player_names(players: Iterable[str]) -> tuple[str, str]:
    """Return the two players' names, which must differ."""
    first, second = _names("players", players, 2)
    if first == second:
        raise InputError(f"players: both are called {quoted(first)}")
    return first, second


def _names(what: str, given: object, count: int) -> list[str]:
    if isinstance(given, str | set) or not isinstance(given, Iterable):
        raise InputError(f"{what}: expected a list of names, but found {quoted(given)}")
    names = [str(name) for name in given]
    if len(names) != count:
        raise InputError(f"{what}: {len(names)} names are given, but the game has {count} {what}")
    return names
