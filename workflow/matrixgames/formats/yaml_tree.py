"""A game tree typed as YAML. docs/files.md shows the form."""

import re
import unicodedata
from dataclasses import dataclass
from functools import reduce
from typing import Any

from matrixgames.core.errors import InputError, NodePath, notice, quoted, unknown
from matrixgames.formats import yaml_parts
from matrixgames.formats.yaml_parts import NOTHING_AFTER, Numbers
from matrixgames.formats.yaml_text import Section
from matrixgames.games.inputs import nested
from matrixgames.games.templates.template import TreeTemplate
from matrixgames.games.trees.tree import GameTree

KEYS = ("players", "tree", "title")
_NODE_KEYS = ("player", "infoset", "chance", "moves")
_SHAPE = "a node is a list of payoffs, or has `player` or `chance` and, indented alike, `moves`"


@dataclass(frozen=True, slots=True)
class _Spot:
    """A node as it stands in the file: the value of a key."""

    section: Section
    key: str
    parent: "_Spot | None" = None

    @property
    def node(self) -> Any:
        return self.section[self.key]

    @property
    def path(self) -> list[str]:
        actions, spot = [], self
        while spot.parent is not None:
            actions.append(spot.key)
            spot = spot.parent
        return actions[::-1]

    @property
    def line(self) -> int:
        return self.section.lines[self.key]

    def below(self) -> list["_Spot"]:
        moves = self.node["moves"] if isinstance(self.node, Section) else ()
        return list(map(self.after, moves))

    def after(self, action: str) -> "_Spot":
        return _Spot(self.node["moves"], action, self)


def read(document: Section, numbers: Numbers) -> GameTree | TreeTemplate:
    yaml_parts.check_keys(document, "a YAML tree", KEYS, required=["tree"])
    players, root = yaml_parts.players(document), _Spot(document, "tree")
    tree = _Conversion(numbers).of(root)
    try:
        return nested.build(tree, players, document.get("title") or "")
    except InputError as error:
        path = next((place.actions for place in error.place if isinstance(place, NodePath)), ())
        raise error.within(f"line {reduce(_Spot.after, path, root).line}") from None


class _Conversion:
    """Turns sections and texts into moves and terms. What an alias repeats is converted once."""

    def __init__(self, numbers: Numbers) -> None:
        self._numbers = numbers
        self._made: dict[int, nested.Move | nested.Draw] = {}
        self._unfilled: list[tuple[_Spot, nested.Move | nested.Draw]] = []
        self._spellings: dict[tuple[str, str], str] = {}

    def of(self, root: _Spot) -> Any:
        tree = self._node(root)
        while self._unfilled:
            spot, node = self._unfilled.pop()
            for below in spot.below():
                subtree = self._node(below)
                is_draw = isinstance(node, nested.Draw)
                node.moves[below.key] = (node.moves[below.key], subtree) if is_draw else subtree
        return tree

    def _node(self, spot: _Spot) -> Any:
        """Give a leaf's payoffs, or a move whose subtrees are still to come."""
        try:
            if not isinstance(spot.node, Section):
                return self._leaf(spot.node)
            if id(spot.node) not in self._made:
                self._made[id(spot.node)] = self._move(spot.node)
                self._unfilled.append((spot, self._made[id(spot.node)]))
            return self._made[id(spot.node)]
        except InputError as error:
            raise error.within(NodePath(spot.path)).within(f"line {spot.line}") from None

    def _move(self, node: Section) -> nested.Move | nested.Draw:
        for key in node:
            if key not in _NODE_KEYS:
                hint = "" if "moves" in node and node[key] is not None else f"; {_SHAPE}"
                raise InputError(f"on line {node.lines[key]}, {unknown('key', key, _NODE_KEYS)}{hint}")
        if not isinstance(moves := node.get("moves"), Section):
            raise InputError(f"`moves` must give a subtree for each action; {_SHAPE}")
        if "infoset" in moves:
            raise InputError(
                f"on line {moves.lines['infoset']}, `infoset` is among the moves; indent it like `player`"
            )
        if ("player" in node) == ("chance" in node):
            raise InputError("a move needs either `player` or `chance`")
        if "player" in node:
            if node["player"] is None:
                raise InputError("`player` needs a name")
            if not isinstance(node.get("infoset"), str | None):
                raise InputError("`infoset` must be a name")
            self._note_infoset(node)
            return nested.Move(node["player"], {}, node.get("infoset"))
        if "infoset" in node:
            raise InputError("a chance move has no `infoset`; give it to the moves that look alike")
        return nested.Draw(self._numbers.probabilities(node["chance"], moves))

    def _note_infoset(self, node: Section) -> None:
        """A slip in a set's name would let a player see what is meant to be hidden."""
        name = node.get("infoset") or ""
        if name.casefold() in ("none", "false"):
            notice(f"line {node.lines['infoset']}: {quoted(name)} is read as the name of a set")
        folded = re.sub(r"[\s_]+|[.,;]$", "", unicodedata.normalize("NFKC", name).casefold())
        first = self._spellings.setdefault((str(node["player"]), folded), name)
        if first != name and len(folded) > 2:
            names = " and ".join(sorted(map(quoted, (first, name))))
            notice(f"line {node.lines['infoset']}: {names} are read as two information sets")

    def _leaf(self, node: Any) -> Any:
        if node is None:
            raise InputError(f"this action leads to nothing; {NOTHING_AFTER}")
        if isinstance(node, list):
            return [self._numbers.term(payoff) for payoff in node]
        terms = self._numbers.terms(node)
        return terms if len(terms) == 2 else terms[0]
