"""Gambit's file formats: their tokens and header, reading .nfg, and writing .nfg and .efg.

In an .nfg file the first player's strategy changes fastest. Gambit is stricter about labels than this
package, so written labels are tidied. `gambit_trees` reads .efg files.
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, at, quoted
from matrixgames.games.choices import Pair, distinct
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.trees.structure import Chance, Leaf, unfold
from matrixgames.games.trees.tree import GameTree

GAP = r"[\s,]*+"
INSIDE_QUOTES = r'[^"]*+(?:(?<=\\)"[^"]*+)*+'
_BLANKS = re.compile(r"[\s\0-\x1f\x7f-\x9f\ud800-\udfff]+")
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
        texts = []
        while not self.skip("}"):
            texts.append(self.text(wanted))
        return texts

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
        payoffs = []
        while not self.skip("}"):
            payoffs.append(self.number("a payoff"))
        if len(payoffs) != 2:
            raise self.error(f"this outcome has {len(payoffs)} payoffs where 2 are needed")
        return payoffs[0], payoffs[1]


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
    """Give the text that stands between two quotation marks."""
    return inside.replace('\\"', '"')


def read_nfg(text: str) -> MatrixGame:
    """Read a normal form, with a list of payoffs or of outcomes."""
    tokens = Tokens(text)
    title, players = read_header(tokens, "NFG", "1")
    tokens.expect("{")
    (m, rows), (n, columns) = _strategies(tokens), _strategies(tokens)
    tokens.expect("}")
    with at(tokens.place()):
        limits.require("cells", m * n, limits.CELLS)
    tokens.optional_text()
    flat = _by_outcome(tokens, m * n) if tokens.skip("{") else _listed(tokens, m * n)
    A, B = (Payoffs.of_fractions([flat[2 * i + player :: 2 * m] for i in range(m)]) for player in (0, 1))
    return MatrixGame(A, B, rows, columns, players, title)


def _strategies(tokens: Tokens) -> tuple[int, tuple[str, ...]]:
    if tokens.ahead == "{":
        labels = distinct(tokens.texts("a strategy's label"))
        count = len(labels)
    else:
        count, labels = tokens.integer("a number of strategies"), ()
    if not count:
        raise tokens.error("a player has no strategies")
    return count, labels


def _listed(tokens: Tokens, cells: int) -> list[Fraction]:
    flat = []
    while tokens.ahead:
        flat.append(tokens.number("a payoff"))
    _require_count(tokens, "payoffs", len(flat), 2 * cells)
    return flat


def _by_outcome(tokens: Tokens, cells: int) -> list[Fraction]:
    outcomes = [(exact.ZERO, exact.ZERO)]
    while not tokens.skip("}"):
        tokens.expect("{")
        tokens.optional_text()
        outcomes.append(tokens.payoffs())
    flat: list[Fraction] = []
    while tokens.ahead:
        if (number := tokens.integer("an outcome's number")) >= len(outcomes):
            raise tokens.error(f"there is no outcome {number}: the file defines {len(outcomes) - 1}")
        flat.extend(outcomes[number])
    _require_count(tokens, "outcome numbers", len(flat) // 2, cells)
    return flat


def _require_count(tokens: Tokens, what: str, count: int, needed: int) -> None:
    if count != needed:
        hint = "; is the file cut off?" if count < needed else ""
        raise tokens.error(f"{count} {what} where {needed} are needed{hint}")


def write_nfg(game: MatrixGame) -> str:
    """Write a normal form with a list of payoffs."""
    A, B = (payoffs.T.texts() for payoffs in game.payoffs)
    body = ("  ".join(f"{a} {b}" for a, b in zip(*pair)) for pair in zip(A, B))
    strategies = f"{{ {_braced(game.rows)} {_braced(game.columns)} }}"
    return "\n".join([_header("NFG 1", game), strategies, '""', "", *body, ""])


def write_efg(tree: GameTree) -> str:
    """Write a tree, with its nodes in prefix order."""
    tree = unfold(tree)
    labels = _node_labels(tree.labels)
    names = [_keys(infoset.name for infoset in infosets) for infosets in tree.infosets]
    lines = [_header("EFG 2", tree), '""', ""]
    stack, lotteries, outcomes = [0], 0, 0
    while stack:
        index = stack.pop()
        node, label = tree.nodes[index], labels[index]
        stack.extend(reversed(node.children))
        if isinstance(node, Leaf):
            outcomes += 1
            lines.append(f't {label} {outcomes} "" {{ {", ".join(map(exact.to_text, node.payoffs))} }}')
        elif isinstance(node, Chance):
            lotteries += 1
            moves = zip(_keys(node.actions), map(exact.to_text, node.probabilities))
            lines.append(f'c {label} {lotteries} "" {{ {" ".join(map(" ".join, moves))} }} 0')
        else:
            where = f"{node.player + 1} {node.infoset + 1} {names[node.player][node.infoset]}"
            lines.append(f"p {label} {where} {_braced(tree.actions(index))} 0")
    return "\n".join([*lines, ""])


def _header(kind: str, game: MatrixGame | GameTree) -> str:
    players = ("Chance (player)" if _tidy(name) == "Chance" else name for name in game.players)
    return f"{kind} R {_quoted(_tidy(game.title))} {_braced(players)}"


def _tidy(label: str) -> str:
    """Leave a label with single inner spaces and no control characters."""
    label = _BLANKS.sub(" ", label).strip()
    # The format has no way to end a text with a backslash, so a character without width follows it.
    return label + "\u200b" if label.endswith("\\") else label


def _quoted(label: str) -> str:
    return '"' + label.replace('"', '\\"') + '"'


def _keys(labels: Iterable[str]) -> list[str]:
    return [_quoted(label) for label in distinct(map(_tidy, labels))]


def _braced(labels: Iterable[str]) -> str:
    return "{ " + " ".join(_keys(labels)) + " }"


def _node_labels(labels: Sequence[str]) -> list[str]:
    """Any number of nodes may have no label, but no two may share one."""
    tidied = [_tidy(label) for label in labels]
    keys = iter(_keys(filter(None, tidied)))
    return [next(keys) if label else '""' for label in tidied]
