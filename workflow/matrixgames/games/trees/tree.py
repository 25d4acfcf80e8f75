"""A game in extensive form. `builder` makes it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import ClassVar, Self

from matrixgames.core import limits
from matrixgames.documents.answers import count
from matrixgames.documents.blocks import Block, Figure, paragraph
from matrixgames.documents.display import Row
from matrixgames.documents.lines import line
from matrixgames.documents.pictures.scene import Scene
from matrixgames.games.choices import Entry, Profile, by_name
from matrixgames.games.game import Game
from matrixgames.games.trees import picture
from matrixgames.games.trees.reach import unreached_infosets
from matrixgames.games.trees.storing import content_hash, from_cells, stored_cells
from matrixgames.games.trees.structure import LEAF, Chance, Decision, Leaf, Tree
from matrixgames.games.trees.unfolding import unfold, unfolded_profile, unfolded_size

MOST_LEAVES, MOST_LEVELS = 48, 11  # of a picture on a page
LONGEST_NODE_NAME = 40


@dataclass(frozen=True, eq=False, repr=False)
class GameTree(Tree, Game):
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
        """Give entries by information set as the library shows them, which in a tree is as they are."""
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
        return stored_cells(self)

    @classmethod
    def restored(cls, row: Row) -> Self:
        return from_cells(cls, row)

    def content(self) -> int:
        return content_hash(self)
