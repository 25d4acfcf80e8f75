"""Trees and games of states typed as YAML. docs/files.md and docs/states.md show the two forms.

Both become the nested moves that a user would write in Python.
An error gets the line and the path of its node.
"""

import difflib
import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from matrixgames.core import exact
from matrixgames.core.errors import InputError, NodePath, at, notice, quoted, unknown
from matrixgames.core.formula import Term
from matrixgames.formats import yaml_text
from matrixgames.formats.tables import cells
from matrixgames.formats.yaml_text import Section
from matrixgames.games.game import Game
from matrixgames.games.inputs import nested
from matrixgames.games.inputs.nested import Draw, Goto, Move, Simultaneous
from matrixgames.games.states.game import StateGame, StatesTemplate, game_or_template
from matrixgames.games.states.listing import listed
from matrixgames.games.templates.template import Template, TreeTemplate
from matrixgames.games.trees.structure import PLAYERS
from matrixgames.games.trees.tree import GameTree

NOTHING_AFTER = "a colon needs a space after it, and within {} a comma ends a value"
_TREE_KEYS = ("players", "tree", "title")
_NODE_KEYS = ("player", "infoset", "chance", "moves")
_SHAPE = "a node is a list of payoffs, or has `player` or `chance` and, indented alike, `moves`"
_STATES_KEYS = ("players", "start", "states", "discount", "title")
# By the key that marks each kind of node: the keys that it may have.
_NODES = {
    "goto": ("goto", "reward"),
    "chance": ("chance", "moves"),
    "player": ("player", "moves"),
    "simultaneous": ("simultaneous",),
}
DEEPEST = 100  # of chance moves within one state


def read(text: str, comma: str | None, names: Collection[str]) -> Game | Template:
    """Read a tree or a game of states, whose numbers may use the parameters `names`."""
    document = yaml_text.parse(text)
    if not isinstance(document, Section):
        raise InputError(
            "expected a YAML tree, which has the keys players and tree, or else start and states"
        )
    if "tree" not in document and ("experiments" in document or "papers" in document):
        raise InputError("this is a config and no game; give it to `matrixgames run`")
    has_states = "tree" not in document and ("states" in document or "start" in document)
    return (_read_states if has_states else _read_tree)(document, _Numbers(comma, names))


def _check_keys(document: Section, form: str, valid: Sequence[str], required: Sequence[str]) -> None:
    """Refuse a key of the file that is missing or unknown. Any key may hold anchors."""
    for key in document:
        if key not in valid and key not in document.anchored:
            raise InputError(
                f"in {form}, {unknown('key', key, valid)}", place=[f"line {document.lines[key]}"]
            )
    for key in required:
        if key not in document:
            raise InputError(f"the key {key} is missing")
    if not isinstance(document.get("title"), str | None):
        raise InputError("the title must be text", place=[f"line {document.lines['title']}"])


def _players(document: Section) -> tuple[str, str]:
    if (names := document.get("players")) is None:
        return PLAYERS
    with at(f"line {document.lines['players']}"):
        if isinstance(names, str):
            names = [name.strip() for name in names.split(",")]
        if not isinstance(names, list) or not all(name and isinstance(name, str) for name in names):
            raise InputError("players must be a list of two names")
        if len(names) != 2:
            raise InputError(f"players lists {len(names)}, and only two-player games are supported")
        if names[0] == names[1]:
            raise InputError("the two players have the same name")
    return names[0], names[1]


class _Numbers:
    """Reads a file's numbers, which may be arithmetic in the parameters `names`. Each text is read once."""

    def __init__(self, comma: str | None, names: Collection[str]) -> None:
        self._comma, self._names = comma, names
        self._read: dict[str, tuple[Term, ...]] = {}

    def probabilities(self, chance: Any, moves: Section) -> dict[str, Term]:
        if not isinstance(chance, Section):
            raise InputError(
                "`chance` must give a probability for each action, as in {heads: 1/2, tails: 1/2}"
            )
        for action, probability in chance.items():
            if probability is None:
                raise InputError(f"{quoted(action)} has no probability; {NOTHING_AFTER}")
            if action not in moves:
                raise InputError(f"{quoted(action)} has a probability, but is not among the moves")
        for action in moves:
            if action not in chance:
                raise InputError(f"the move {quoted(action)} has no probability")
        return {action: self.term(chance[action]) for action in moves}

    def term(self, text: Any) -> Term:
        if not isinstance(text, str):
            raise InputError(
                "a number is missing" if text is None else "expected a number, not a list or a move"
            )
        if len(terms := self.terms(text)) != 1:
            raise InputError(f"{quoted(text)} is a pair, where one number is needed")
        return terms[0]

    def terms(self, text: str) -> tuple[Term, ...]:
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


def _read_tree(document: Section, numbers: _Numbers) -> GameTree | TreeTemplate:
    _check_keys(document, "a YAML tree", _TREE_KEYS, required=["tree"])
    players, root = _players(document), _Spot(document, "tree")
    tree = _TreeConversion(numbers).of(root)
    try:
        return nested.build(tree, players, document.get("title") or "")
    except InputError as error:
        path = next((place.actions for place in error.place if isinstance(place, NodePath)), ())
        raise error.within(f"line {reduce(_Spot.after, path, root).line}") from None


class _TreeConversion:
    """Turns sections and texts into moves and terms. What an alias repeats is converted once."""

    def __init__(self, numbers: _Numbers) -> None:
        self._numbers = numbers
        self._made: dict[int, Move | Draw] = {}
        self._unfilled: list[tuple[_Spot, Move | Draw]] = []
        self._spellings: dict[tuple[str, str], str] = {}

    def of(self, root: _Spot) -> Any:
        tree = self._node(root)
        while self._unfilled:
            spot, node = self._unfilled.pop()
            for below in spot.below():
                subtree = self._node(below)
                is_draw = isinstance(node, Draw)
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

    def _move(self, node: Section) -> Move | Draw:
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
            return Move(node["player"], {}, node.get("infoset"))
        if "infoset" in node:
            raise InputError("a chance move has no `infoset`; give it to the moves that look alike")
        return Draw(self._numbers.probabilities(node["chance"], moves))

    def _note_infoset(self, node: Section) -> None:
        """Give notice of a likely slip in a set's name, which would let a player see what is hidden."""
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


def _read_states(document: Section, numbers: _Numbers) -> StateGame | StatesTemplate:
    _check_keys(document, "a game of states", _STATES_KEYS, required=["states", "start"])
    players, written = _players(document), document["states"]
    if not isinstance(written, Section) or not written:
        with at(f"line {document.lines['states']}"):
            raise InputError("`states` must give each state's name, and after a colon what happens there")
    conversion, discount = _StatesConversion(written, numbers), exact.ONE
    with at(f"line {document.lines['start']}"), at("start"):
        start = conversion.state(document["start"])
    if "discount" in document:
        with at(f"line {document.lines['discount']}"), at("discount"):
            discount = numbers.term(document["discount"])  # type: ignore[assignment]
    results = {name: conversion.node(written, name, [name]) for name in written}
    asked: list[str] = []

    def rule(state: str) -> object:
        asked.append(state)
        return results[state]

    try:
        game = listed(start, rule, players, discount, document.get("title") or "")
    except InputError as error:
        raise error.within(
            f"line {written.lines[asked[-1]] if asked else document.lines['discount']}"
        ) from None
    if unused := [name for name in written if name not in game.numbers]:
        others = f", or to {len(unused) - 1:,} more" if unused[1:] else ""
        notice(f"line {written.lines[unused[0]]}: nothing leads to the state {quoted(unused[0])}{others}")
    return game_or_template(game)


class _StatesConversion:
    """From sections and texts to what a rule returns."""

    def __init__(self, states: Section, numbers: _Numbers) -> None:
        self._states, self._numbers = states, numbers

    def state(self, name: object) -> str:
        if not isinstance(name, str):
            raise InputError("expected the name of a state")
        if name not in self._states:
            folded = {known.casefold(): known for known in self._states}
            (nearest,) = difflib.get_close_matches(name.casefold(), folded, n=1, cutoff=0)
            raise InputError(f"unknown state {quoted(name)}; the nearest is {quoted(folded[nearest])}")
        return name

    def node(self, section: Section, key: str, path: list[str]) -> object:
        """Convert the value of a key. `path` is its state, and the actions that lead to it there."""
        try:
            return self._converted(section[key], path)
        except InputError as error:
            if error.place:  # a node further in has named itself
                raise
            state, *actions = path
            place = [f"line {section.lines[key]}", f"state {quoted(state)}"]
            place += [f"at {'/'.join(actions)}"] if actions else []
            raise InputError(error.cause, place=place, hint=error.hint) from None

    def _converted(self, node: Any, path: list[str]) -> object:
        if not isinstance(node, Section):
            return self._payoff(node)
        kind = _kind(node)
        if kind == "goto":
            return Goto(self.state(node["goto"]), self._numbers.term(node.get("reward", "0")))
        if kind == "simultaneous":
            rows = _entries(node, "simultaneous", "the first player's actions")
            columns = {row: _entries(rows, row, "the second player's actions") for row in rows}
            return Simultaneous({row: self._below(moves, [*path, row]) for row, moves in columns.items()})
        moves = _entries(node, "moves", "the actions")
        if kind == "player":
            return Move(node["player"], self._below(moves, path))
        chances, outcomes = self._numbers.probabilities(node["chance"], moves), self._below(moves, path)
        return Draw({action: (chances[action], outcome) for action, outcome in outcomes.items()})

    def _below(self, moves: Section, path: list[str]) -> dict[str, object]:
        if len(path) > DEEPEST:
            raise InputError(f"moves are nested over {DEEPEST} deep", hint="give some a state of their own")
        return {action: self.node(moves, action, [*path, action]) for action in moves}

    def _payoff(self, node: str | list | None) -> object:
        if node is None:
            raise InputError("this leads to nothing", hint=NOTHING_AFTER)
        try:
            terms = node if isinstance(node, list) else self._numbers.terms(node)
        except InputError as error:
            hint = f"to go to that state, write {{goto: {node}}}" if node in self._states else error.hint
            raise InputError(error.cause, hint=hint) from None
        if len(terms) != 1 or isinstance(node, list):
            raise InputError(
                "this is a list or a pair of payoffs, but a game of states is zero-sum",
                hint="give the first player's payoff alone",
            )
        return terms[0]


def _kind(node: Section) -> str:
    """Return the key that says what kind of node this is, and refuse any key that does not go with it."""
    if "infoset" in node:
        raise InputError("a game of states has no `infoset`, since both players see the state")
    kind = next((key for key in _NODES if key in node), None)
    for key in node:
        if key not in (valid := _NODES[kind] if kind else (*_NODES, "moves", "reward")):
            hint = NOTHING_AFTER if node[key] is None else ""
            raise InputError(unknown(f"key beside `{kind}`" if kind else "key", key, valid), hint=hint)
    if kind is None:
        raise InputError("expected a number, or one of the keys goto, chance, player and simultaneous")
    return kind


def _entries(section: Section, key: str, what: str) -> Section:
    if not isinstance(entries := section.get(key), Section):
        raise InputError(f"`{key}` must list {what}, each with a colon and what follows it")
    return entries
