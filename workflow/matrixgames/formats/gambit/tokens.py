"""What Gambit's two formats share: their tokens and their header."""

import re
from fractions import Fraction

from matrixgames.core import exact
from matrixgames.core.errors import InputError, quoted
from matrixgames.games.choices import Pair, distinct

GAP = r"[\s,]*+"
INSIDE_QUOTES = r'[^"]*+(?:(?<=\\)"[^"]*+)*+'
_TOKEN = re.compile(rf'"{INSIDE_QUOTES}"|[{{}}]|[^\s{{}},"]+|"')


class Tokens:
    """Quoted texts, braces and words. Commas and line breaks only separate them."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._numbers: dict[str, Fraction] = {}
        self.seek(0)

    def seek(self, offset: int) -> "Tokens":
        self._matches, self.ahead_at = _TOKEN.finditer(self.source, offset), offset
        self._advance()
        return self

    def _advance(self) -> None:
        self.at = self.ahead_at
        match = next(self._matches, None)
        self.ahead, self.ahead_at = (match[0], match.start()) if match else ("", self.at)

    def place(self, at: int | None = None) -> str:
        """Name the line and column of the token last taken, or of the one at this offset."""
        at = self.at if at is None else at
        line_start = self.source.rfind("\n", 0, at) + 1
        return f"line {self.source.count(chr(10), 0, at) + 1}, column {at - line_start + 1}"

    def error(self, cause: str, at: int | None = None) -> InputError:
        return InputError(cause, place=[self.place(at)])

    def take(self, wanted: str) -> str:
        token = self.ahead
        self._advance()
        if not token:
            raise self.error(f"the file ends where {wanted} should follow; is it cut off?")
        if token == '"':
            raise self.error("this quotation mark is never closed; is the file cut off?")
        return token

    def expect(self, *allowed: str) -> str:
        wanted = " or ".join(map(repr, allowed))
        if (token := self.take(wanted)) not in allowed:
            raise self.error(f"expected {wanted}, but found {quoted(token)}")
        return token

    def skip(self, token: str) -> bool:
        return self.ahead == token and bool(self.take(token))

    def text(self, wanted: str) -> str:
        if not (token := self.take(wanted)).startswith('"'):
            raise self.error(f"expected {wanted} in quotation marks, but found {quoted(token)}")
        return unquoted(token[1:-1])

    def optional_text(self) -> str:
        return self.text("a label") if self.ahead.startswith('"') else ""

    def texts(self, wanted: str) -> list[str]:
        self.expect("{")
        found = []
        while not self.skip("}"):
            found.append(self.text(wanted))
        return found

    def integer(self, wanted: str) -> int:
        token = self.take(wanted)
        if not (token.isascii() and token.isdigit() and len(token) < 19):
            raise self.error(f"expected {wanted}, but found {quoted(token)}")
        return int(token)

    def number(self, wanted: str) -> Fraction:
        token = self.take(wanted)
        if token not in self._numbers:
            try:
                self._numbers[token] = exact.parse(token.replace("\u2212", "-"))
            except InputError as error:
                raise self.error(f"expected {wanted}, but {error}") from None
        return self._numbers[token]

    def payoffs(self) -> Pair:
        """Take the rest of an outcome, up to its closing brace."""
        found = []
        while not self.skip("}"):
            found.append(self.number("a payoff"))
        if len(found) != 2:
            raise self.error(f"this outcome has {len(found)} payoffs where 2 are needed")
        return found[0], found[1]


def read_header(tokens: Tokens, kind: str, version: str) -> tuple[str, tuple[str, str]]:
    """Take the header, and give the title and the players."""
    tokens.expect(kind)
    tokens.expect(version)
    tokens.expect("R", "D")
    title, players = tokens.text("the title"), tokens.texts("a player's name")
    if len(players) != 2:
        count = "1 player" if len(players) == 1 else f"{len(players)} players"
        raise tokens.error(f"the game has {count}, and only two-player games are supported")
    first, second = distinct(name or f"Player {number}" for number, name in enumerate(players, 1))
    return title, (first, second)


def unquoted(inside: str) -> str:
    return inside.replace('\\"', '"')
