"""A game in extensive form: `GameTree`, the `TreeBuilder` that makes one, and how it is stored.

`GameTree` adds what every `Game` can do to the arrays in `structure`. `extensive_form` makes one of a
matrix.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from matrixgames.core import exact, limits
from matrixgames.core.errors import CheckError, InputError, quoted
from matrixgames.core.formula import Formula, Term
from matrixgames.documents.blocks import Block, Figure, count, paragraph
from matrixgames.documents.display import Row
from matrixgames.documents.lines import line
from matrixgames.documents.scene import Scene
from matrixgames.games.choices import Entry, Infoset, Profile, by_name, named_apart
from matrixgames.games.game import Game
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees import picture
from matrixgames.games.trees.normal_form import unreached_infosets
from matrixgames.games.trees.structure import (
    CHANCE,
    LEAF,
    PLAYERS,
    Chance,
    Decision,
    Leaf,
    Lottery,
    Tree,
    offsets,
    unfold,
    unfolded_profile,
    unfolded_size,
    validated,
)

MOST_LEAVES, MOST_LEVELS = 48, 11  # of a picture on a page
LONGEST_NODE_NAME = 40


@dataclass(frozen=True, eq=False, repr=False)
class GameTree(Tree, Game):
    """A game in extensive form."""

    kind: ClassVar = "tree"
    noun: ClassVar = "a tree"

    def __repr__(self) -> str:
        return f"GameTree({len(self.movers):,} nodes, players={self.players!r})"

    def explicit(self) -> Self:
        return self

    def even_share(self, sign: int = 1) -> Fraction | None:
        has_baseline = self.total != 0 or any(first < 0 for first, _ in self.outcomes)
        return super().even_share() if has_baseline else None

    def unreached(self, profile: Profile) -> tuple[tuple[str, ...], ...]:
        return unreached_infosets(self, profile)

    def strategies_of(self, profile: Profile) -> Row:
        """Give a profile as the attributes of a solution."""
        return {"behaviour": tuple(map(by_name, self.infosets, profile))}

    def by_choice(self, entries: Mapping[str, Entry]) -> Mapping[str, Entry]:
        """Return the entries by information set unchanged, since the library shows a tree's sets by name."""
        return entries

    def place_of(self, player: int, name: str) -> str:
        """Say where an information set is. One that has only a number gains the name of its first node."""
        if not name.isdigit():
            return f"at {name}"
        infoset = next(k for k, infoset in enumerate(self.infosets[player]) if infoset.name == name)
        label = self.labels[self.first_node(player, infoset)].strip()
        label = label if len(label) <= LONGEST_NODE_NAME else "..." + label[3 - LONGEST_NODE_NAME :]
        return f"at {name} (node {label})" if label and label != name else f"at {name}"

    def extent(self, sum_kind: str) -> str:
        return f"{sum_kind} tree with {count(len(self.movers), 'node')}"

    def blocks(self) -> Iterator[Block]:
        yield from self.introduction()
        yield self.figure() or paragraph("It is too large to draw here.")

    @property
    def fits_a_page(self) -> bool:
        """Whether its picture is small enough for a page."""
        if len(self.movers) > picture.MOST_NODES or unfolded_size(self) > picture.MOST_NODES:
            return False
        whole = unfold(self)
        return (whole.movers == LEAF).sum() <= MOST_LEAVES and len(list(whole.levels())) <= MOST_LEVELS

    def figure(self, profile: Profile | None = None) -> Figure | None:
        """Return its picture with a caption, if that fits a page."""
        if not self.fits_a_page:
            return None
        whole = unfold(self)
        if profile:
            caption = "The actions that are chosen are bold, with their probabilities where a player mixes."
            return Figure(partial(whole.picture, unfolded_profile(self, profile)), line(caption))
        caption = (
            "Play runs from left to right. The player to move is named under the branch that leads to a node."
        )
        if not self.perfect_information:
            caption += (
                " A player cannot tell apart the nodes of an information set, which a dashed line joins."
            )
        return Figure(whole.picture, line(caption), picture.outline(whole))

    def drawable(self) -> Self:
        limits.require("nodes to draw", unfolded_size(self), picture.MOST_NODES)
        return unfold(self)

    def picture(self, profile: Profile | None = None, mathematics: bool = False) -> Scene:
        return picture.picture(self, profile, mathematics)

    def records(self) -> Iterator[Row]:
        for index, node in enumerate(self.nodes):
            record: Row = {"node": index, "label": node.label, "player": None, "infoset": None}
            record |= {"actions": self.actions(index), "children": node.children, "probabilities": None}
            match node:
                case Decision():
                    name = self.infosets[node.player][node.infoset].name
                    yield record | {"player": self.players[node.player], "infoset": name}
                case Chance():
                    yield record | {"probabilities": node.probabilities}
                case Leaf():
                    yield record | dict(zip(("row_payoff", "column_payoff"), node.payoffs))

    def stored(self) -> Row:
        """Return the tree's cells of the table `games`, with its nodes. Players count from 1 there."""
        return {
            "infosets": [
                {"player": player + 1, "name": infoset.name, "actions": list(infoset.actions)}
                for player in (0, 1)
                for infoset in self.infosets[player]
            ],
            "lotteries": [
                {"actions": list(lottery.actions), "probabilities": _texts(lottery.probabilities)}
                for lottery in self.lotteries
            ],
            "outcomes": list(map(_texts, self.outcomes)),
            "nodes": NodeArrays(self.movers, self.entries, self.starts, self.children, self.labels),
        }

    @classmethod
    def restored(cls, row: Row) -> Self:
        """Make a tree again from what `stored` gave, and validate it."""
        if row.get("nodes") is None:
            raise CheckError("its nodes are not stored")
        first, second = (
            tuple(
                Infoset(infoset["name"], tuple(infoset["actions"]))
                for infoset in row["infosets"]
                if infoset["player"] == player
            )
            for player in (1, 2)
        )
        lotteries = tuple(
            Lottery(tuple(lottery["actions"]), tuple(map(exact.from_text, lottery["probabilities"])))
            for lottery in row["lotteries"]
        )
        outcomes = tuple((exact.from_text(x), exact.from_text(y)) for x, y in row["outcomes"])
        nodes: NodeArrays = row["nodes"]
        return validated(
            cls(*nodes, (first, second), lotteries, outcomes, tuple(row["players"]), row["title"])
        )

    def content(self) -> int:
        """Hash all that matters to a solution, whatever order the nodes are in."""
        tables = {0: self.infosets[0], 1: self.infosets[1], CHANCE: self.lotteries, LEAF: self.outcomes}
        # As text, because Python hashes -1 and -2 alike.
        hashes = {mover: [hash((mover, repr(entry))) for entry in table] for mover, table in tables.items()}
        movers, entries, starts, children = (
            array.tolist() for array in (self.movers, self.entries, self.starts, self.children)
        )
        below = [0] * len(movers)
        for node in reversed(range(len(movers))):
            subtrees = (below[child] for child in children[starts[node] : starts[node + 1]])
            below[node] = hash((hashes[movers[node]][entries[node]], *subtrees))
        return hash((below[0], self.players))


# The making of trees, node by node.


class TreeBuilder:
    """Takes a tree node by node, each before its children. Large sources fill the arrays themselves."""

    def __init__(self) -> None:
        self._movers: list[int] = []
        self._entries: list[int] = []
        self._labels: list[str] = []
        self._parents: list[int] = []
        self._children: list[int] = []
        # For each mover: its information sets, lotteries or outcomes by key, with their indices.
        self._tables: list[dict[Hashable, tuple[int, Any]]] = [{}, {}, {}, {}]

    def infoset(self, player: int, key: Hashable, name: str, actions: tuple[str, ...]) -> int:
        """Return the index of the player's information set with this key. The first call declares it."""
        index, first = self._entry(player, key, Infoset(name, actions))
        if first.actions != actions:
            raise InputError(
                f"the information set {quoted(first.name)} has the actions {quoted(', '.join(actions))} "
                f"here, but {quoted(', '.join(first.actions))} elsewhere"
            )
        return index

    def decision(self, player: int, infoset: int, label: str = "") -> int:
        """Add a node of this information set, and return its index."""
        return self._add(player, infoset, label)

    def chance(self, actions: tuple[str, ...], probabilities: Sequence[Term], label: str = "") -> int:
        """Add a node of chance, and return its index."""
        lottery = Lottery(actions, tuple(probabilities))  # type: ignore[arg-type]
        return self._add(CHANCE, self._entry(CHANCE, (actions, _key(probabilities)), lottery)[0], label)

    def leaf(self, payoffs: Sequence[Term], label: str = "") -> int:
        """Add a leaf with both players' payoffs, and return its index."""
        return self._add(LEAF, self._entry(LEAF, _key(payoffs), tuple(payoffs))[0], label)

    def attach(self, parent: int, child: int) -> None:
        """Make `child` the result of the parent's next action."""
        self._parents.append(parent)
        self._children.append(child)

    def finish(self, players: tuple[str, str] = PLAYERS, title: str = "") -> GameTree:
        """Return the tree, or refuse a mistake in it with the path to its node."""
        first, second, lotteries, outcomes = (
            tuple(entry for _, entry in table.values()) for table in self._tables
        )
        parents = np.array(self._parents, dtype=np.int64)
        tree = GameTree(
            movers=np.array(self._movers, dtype=np.int8),
            entries=np.array(self._entries, dtype=np.int32),
            starts=offsets(np.bincount(parents, minlength=len(self._movers))),
            children=np.array(self._children, dtype=np.int32)[np.argsort(parents, kind="stable")],
            labels=self._labels,
            infosets=(named_apart(first), named_apart(second)),
            lotteries=lotteries,
            outcomes=outcomes,
            players=players,
            title=title,
        )
        return validated(tree)

    def _entry(self, mover: int, key: Hashable, entry: Any) -> tuple[int, Any]:
        table = self._tables[mover]
        return table.setdefault(key, (len(table), entry))

    def _add(self, mover: int, entry: int, label: str) -> int:
        self._movers.append(mover)
        self._entries.append(entry)
        self._labels.append(label)
        return len(self._movers) - 1


def _key(terms: Sequence[Term]) -> tuple:
    # Integers hash far faster than Fractions do.
    return tuple(id(term) if isinstance(term, Formula) else term.as_integer_ratio() for term in terms)


def extensive_form(game: MatrixGame | GameTree) -> GameTree:
    """Write a matrix game as a tree in which the second player does not see the first move."""
    if isinstance(game, GameTree):
        return game
    m, n = game.shape
    limits.require("nodes in the tree", 1 + m + m * n, limits.TREE_NODES)
    tree = TreeBuilder()
    root = tree.decision(0, tree.infoset(0, 0, "", game.rows))
    for i in range(m):
        response = tree.decision(1, tree.infoset(1, 0, "", game.columns))
        tree.attach(root, response)
        for j in range(n):
            tree.attach(response, tree.leaf([payoffs[i, j] for payoffs in game.payoffs]))
    return tree.finish(game.players, game.title)


class NodeArrays(NamedTuple):
    """The first fields of a `Tree`, which have a table of their own."""

    movers: np.ndarray
    entries: np.ndarray
    starts: np.ndarray
    children: np.ndarray
    labels: Sequence[str]


def _texts(numbers: Sequence[Fraction]) -> list[str]:
    return [exact.to_text(number) for number in numbers]
