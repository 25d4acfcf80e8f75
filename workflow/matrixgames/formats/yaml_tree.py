"""A game tree typed as YAML. docs/files.md shows the form."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from matrixgames.core.errors import InputError, at, notice, quoted, shortened_path, unknown
from matrixgames.core.formula import Term
from matrixgames.formats import yaml_text
from matrixgames.formats.tables import cells
from matrixgames.formats.yaml_text import Section
from matrixgames.games.template import TreeTemplate
from matrixgames.games.trees import nested
from matrixgames.games.trees.structure import PLAYERS
from matrixgames.games.trees.tree import GameTree

_FILE_KEYS = ("players", "tree", "title")
_NODE_KEYS = ("player", "infoset", "chance", "moves")
_SHAPE = "a node is a list of payoffs, or has `player` or `chance` and, indented alike, `moves`"
_NOTHING_AFTER = "a colon needs a space after it, and within {} a comma ends a value"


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
        return [_Spot(self.node["moves"], action, self) for action in moves]


def read(text: str, comma: str | None, names: Collection[str]) -> GameTree | TreeTemplate:
    document = yaml_text.parse(text)
    _check_keys(document)
    players, root = _players(document), _Spot(document, "tree")
    tree = _Conversion(comma, names).of(root)
    try:
        return nested.build(tree, players, document.get("title") or "")
    except InputError as error:
        raise InputError(f"line {_blamed(root, str(error)).line}: {error}") from None


def _check_keys(document: Any) -> None:
    if not isinstance(document, Section):
        raise InputError("expected a YAML tree, which has the keys players and tree")
    if "tree" not in document and ("experiments" in document or "papers" in document):
        raise InputError("this is a config and no game; give it to `matrixgames run`")
    for key in document:
        if key not in _FILE_KEYS and key not in document.anchored:
            raise InputError(f"line {document.lines[key]}: in a YAML tree, {unknown('key', key, _FILE_KEYS)}")
    if "tree" not in document:
        raise InputError("the key tree is missing")
    if not isinstance(document.get("title"), str | None):
        raise InputError(f"line {document.lines['title']}: the title must be text")


def _players(document: Section) -> tuple[str, str]:
    if (players := document.get("players")) is None:
        return PLAYERS
    with at(f"line {document.lines['players']}"):
        if isinstance(players, str):
            players = [name.strip() for name in players.split(",")]
        if not isinstance(players, list) or not all(name and isinstance(name, str) for name in players):
            raise InputError("players must be a list of two names")
        if len(players) != 2:
            raise InputError(f"players lists {len(players)}, and only two-player games are supported")
        if players[0] == players[1]:
            raise InputError("the two players have the same name")
    return players[0], players[1]


def _blamed(root: _Spot, message: str) -> _Spot:
    """The node with whose path the message starts."""
    stack = [(root, list[str]())] if message.startswith("at ") else []
    while stack:
        spot, path = stack.pop()
        if message.startswith(f"{shortened_path(path)}: "):
            return spot
        stack += [(below, [*path[:4], *path[4:][-9:], below.key]) for below in reversed(spot.below())]
    return root


class _Conversion:
    """From sections and texts to moves and terms. What an alias repeats is converted once."""

    def __init__(self, comma: str | None, names: Collection[str]) -> None:
        self._comma, self._names = comma, names
        self._made: dict[int, nested.Move | nested.Draw] = {}
        self._unfilled: list[tuple[_Spot, nested.Move | nested.Draw]] = []
        self._spellings: dict[tuple[str, str], str] = {}
        self._read: dict[str, tuple[Term, ...]] = {}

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
        """A leaf's payoffs, or a move whose subtrees are still to come."""
        try:
            if not isinstance(spot.node, Section):
                return self._leaf(spot.node)
            if id(spot.node) not in self._made:
                self._made[id(spot.node)] = self._move(spot.node)
                self._unfilled.append((spot, self._made[id(spot.node)]))
            return self._made[id(spot.node)]
        except InputError as error:
            raise InputError(f"line {spot.line}: {shortened_path(spot.path)}: {error}") from None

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
        return nested.Draw(self._probabilities(node["chance"], moves))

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

    def _probabilities(self, chance: Any, moves: Section) -> dict[str, Term]:
        if not isinstance(chance, Section):
            raise InputError(
                "`chance` must give a probability for each action, as in {heads: 1/2, tails: 1/2}"
            )
        for action, probability in chance.items():
            if probability is None:
                raise InputError(f"{quoted(action)} has no probability; {_NOTHING_AFTER}")
            if action not in moves:
                raise InputError(f"{quoted(action)} has a probability, but is not among the moves")
        for action in moves:
            if action not in chance:
                raise InputError(f"the move {quoted(action)} has no probability")
        return {action: self._term(chance[action]) for action in moves}

    def _leaf(self, node: Any) -> Any:
        if node is None:
            raise InputError(f"this action leads to nothing; {_NOTHING_AFTER}")
        if isinstance(node, list):
            return [self._term(payoff) for payoff in node]
        terms = self._terms(node)
        return terms if len(terms) == 2 else terms[0]

    def _term(self, text: Any) -> Term:
        if not isinstance(text, str):
            raise InputError(
                "a number is missing" if text is None else "expected a number, not a list or a move"
            )
        if len(terms := self._terms(text)) != 1:
            raise InputError(f"{quoted(text)} is a pair, where one number is needed")
        return terms[0]

    def _terms(self, text: str) -> tuple[Term, ...]:
        if text not in self._read:
            if self._comma is None and re.fullmatch(r"[^(]*\d,\d[^)]*", text):
                raise InputError(
                    f"{quoted(text)} is ambiguous: write [a, b] for a pair, or add {cells.COMMA_FLAGS}"
                )
            if re.fullmatch(r"\(?[-+]?[\d./]+ +[-+][\d./]+\)?", text):
                raise InputError(
                    f"{quoted(text)} is ambiguous: write [a, b] for a pair, or a - b for a difference"
                )
            self._read[text] = cells.parse(text, self._comma or "pair", self._names)
        return self._read[text]
