"""A game of states typed as YAML. docs/states.md shows the form."""

import difflib
from typing import Any

from matrixgames.core import exact
from matrixgames.core.errors import InputError, at, notice, quoted, unknown
from matrixgames.formats import yaml_parts
from matrixgames.formats.yaml_parts import NOTHING_AFTER, Numbers
from matrixgames.formats.yaml_text import Section
from matrixgames.games.inputs.nested import Draw, Goto, Move, Simultaneous
from matrixgames.games.states.game import StateGame, StatesTemplate, game_or_template
from matrixgames.games.states.listing import listed

KEYS = ("players", "start", "states", "discount", "title")
# By the key that marks each kind of node: the keys that it may have.
_NODES = {
    "goto": ("goto", "reward"),
    "chance": ("chance", "moves"),
    "player": ("player", "moves"),
    "simultaneous": ("simultaneous",),
}
DEEPEST = 100  # of chance moves within one state


def read(document: Section, numbers: Numbers) -> StateGame | StatesTemplate:
    yaml_parts.check_keys(document, "a game of states", KEYS, required=["states", "start"])
    players, written = yaml_parts.players(document), document["states"]
    if not isinstance(written, Section) or not written:
        with at(f"line {document.lines['states']}"):
            raise InputError("`states` must give each state's name, and after a colon what happens there")
    conversion, discount = _Conversion(written, numbers), exact.ONE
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


class _Conversion:
    """From sections and texts to what a rule returns."""

    def __init__(self, states: Section, numbers: Numbers) -> None:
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
            return Simultaneous({row: self._below(own, [*path, row]) for row, own in columns.items()})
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
    if not isinstance(found := section.get(key), Section):
        raise InputError(f"`{key}` must list {what}, each with a colon and what follows it")
    return found
