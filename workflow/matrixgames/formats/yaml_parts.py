"""What a tree and a game of states have in common in YAML: their keys, players, numbers and chance moves."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from matrixgames.core.errors import InputError, at, quoted, unknown
from matrixgames.core.formula import Term
from matrixgames.formats.tables import cells
from matrixgames.formats.yaml_text import Section
from matrixgames.games.trees.structure import PLAYERS

NOTHING_AFTER = "a colon needs a space after it, and within {} a comma ends a value"


def check_keys(document: Section, form: str, valid: Sequence[str], required: Sequence[str]) -> None:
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


def players(document: Section) -> tuple[str, str]:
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


class Numbers:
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
