"""What Gambit's two formats share: their tokens and their header."""

import re
from collections.abc import Iterable
from fractions import Fraction

from matrixgames import exact
from matrixgames.errors import InputError, quoted
from matrixgames.games.choices import Pair, distinct

_TOKEN = re.compile(r'"(?:\\"|[^"])*+"|[{}]|[^\s{},"]+|"')


class Tokens:
    """Quoted texts, braces and words. Commas and line breaks only separate them."""

    def __init__(self, text: str) -> None:
        self._text, self._matches = text, _TOKEN.finditer(text)
        self._numbers: dict[str, Fraction] = {}
        self.ahead, self._ahead_at, self.at = "", 0, 0
        self._advance()

    def _advance(self) -> None:
        match = next(self._matches, None)
        self.at = self._ahead_at
        self.ahead, self._ahead_at = (
            (match.group(), match.start()) if match else ("", len(self._text.rstrip()))
        )

    def place(self, at: int | None = None) -> str:
        """Of the token last taken, or of the one at this offset."""
        at = self.at if at is None else at
        line_start = self._text.rfind("\n", 0, at) + 1
        return f"line {self._text.count(chr(10), 0, at) + 1}, column {at - line_start + 1}"

    def error(self, cause: str, at: int | None = None) -> InputError:
        return InputError(f"{self.place(at)}: {cause}")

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
        return token[1:-1].replace('\\"', '"')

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
        """The rest of an outcome, up to its closing brace."""
        found = []
        while not self.skip("}"):
            found.append(self.number("a payoff"))
        if len(found) != 2:
            raise self.error(f"this outcome has {len(found)} payoffs where 2 are needed")
        return found[0], found[1]


def read_header(tokens: Tokens, kind: str, version: str) -> tuple[str, tuple[str, str]]:
    """The title and the players."""
    tokens.expect(kind)
    tokens.expect(version)
    tokens.expect("R", "D")
    title, players = tokens.text("the title"), tokens.texts("a player's name")
    if len(players) != 2:
        count = "1 player" if len(players) == 1 else f"{len(players)} players"
        raise tokens.error(f"the game has {count}, and only two-player games are supported")
    first, second = distinct(name or f"Player {number}" for number, name in enumerate(players, 1))
    return title, (first, second)


def quote(text: str) -> str:
    # The format has no way to end a text with a backslash.
    return '"' + text.replace('"', '\\"') + (' "' if text.endswith("\\") else '"')


def braced(texts: Iterable[str]) -> str:
    return "{ " + " ".join(map(quote, texts)) + " }"
