"""The information sets of an .efg file, which a later node may give by number alone."""

import re
from fractions import Fraction

from matrixgames.core import exact
from matrixgames.core.errors import notice
from matrixgames.formats.gambit.tokens import GAP, INSIDE_QUOTES, Tokens, unquoted
from matrixgames.games.choices import Infoset, distinct
from matrixgames.games.trees.structure import CHANCE, LEAF, Lottery

ROUNDING = Fraction(1, 10**9)
_PARTS = re.compile(rf'(?:(\d++){GAP})?(\d++){GAP}(?:"({INSIDE_QUOTES})"{GAP})?(.*)', re.DOTALL)
Choice = tuple[int, int, int]  # a mover, an index into its table, and the number of actions


class Choices:
    """What stands between a node's label and its outcome. Each distinct text is parsed once."""

    def __init__(self, tokens: Tokens) -> None:
        self.found: list[Choice] = [(LEAF, 0, 0)]
        self.by_text: dict[str | None, int] = {None: 0}  # indices into `found`
        self.infosets: tuple[list[Infoset], list[Infoset]] = ([], [])
        self.lotteries: list[Lottery] = []
        self._tokens = tokens
        self._by_number: tuple[dict[int, Choice], ...] = ({}, {}, {})  # for each mover
        self._actions: dict[str, tuple[str, ...]] = {}
        self._draws: dict[str, int] = {}
        self._mended_any = False

    def add(self, text: str, end: int) -> int:
        """Parse a new text that ends at `end` in the file, and give its index in `found`."""
        parts = _PARTS.match(text)
        assert parts is not None
        player, number, name, actions = parts.groups()
        if player and int(player) not in (1, 2):
            raise self._tokens.error(f"there is no player {player}", end - len(text))
        mover, number = int(player) - 1 if player else CHANCE, int(number)
        if actions and mover == CHANCE:
            choice = self._draw(number, actions, end - len(actions))
        elif actions:
            choice = self._move(mover, number, name, actions, end - len(actions))
        elif number in self._by_number[mover]:
            choice = self._by_number[mover][number]
        else:
            what = "information set" if player else "chance's information set"
            raise self._tokens.error(f"{what} {number} is used before it is defined", end - len(text))
        self.found.append(choice)
        return self.by_text.setdefault(text, len(self.found) - 1)

    def _move(self, player: int, number: int, name: str | None, text: str, start: int) -> Choice:
        if text not in self._actions:
            self._actions[text] = distinct(self._tokens.seek(start).texts("an action's label"))
        if not (actions := self._actions[text]):
            raise self._tokens.error("this node has no actions", start)
        infosets = self.infosets[player]
        choice = self._by_number[player].setdefault(number, (player, len(infosets), len(actions)))
        if choice[1] == len(infosets):
            infosets.append(Infoset(unquoted(name) if name else str(number), actions))
        elif infosets[choice[1]].actions != actions:
            raise self._tokens.error(f"information set {number} had other actions before", start)
        return choice

    def _draw(self, number: int, text: str, start: int) -> Choice:
        if text not in self._draws:
            self._draws[text] = len(self.lotteries)
            self.lotteries.append(self._exact(read_lottery(self._tokens.seek(start)), start))
        lottery = self.lotteries[self._draws[text]]
        choice = CHANCE, self._draws[text], len(lottery.actions)
        first = self._by_number[CHANCE].setdefault(number, choice)
        if self.lotteries[first[1]].probabilities != lottery.probabilities:
            cause = f"chance's information set {number} had other probabilities before"
            raise self._tokens.error(cause, start)
        return choice

    def _exact(self, lottery: Lottery, start: int) -> Lottery:
        if sum(lottery.probabilities) == 1:
            return lottery
        if not self._mended_any:
            message = "rounded chance probabilities, here and below, are read as simple fractions"
            notice(f"{self._tokens.place(start)}: {message}")
        self._mended_any = True
        return Lottery(lottery.actions, _mended(lottery.probabilities))


def read_lottery(tokens: Tokens) -> Lottery:
    tokens.expect("{")
    start, actions, probabilities = tokens.at, [], []
    while not tokens.skip("}"):
        actions.append(tokens.text("an action's label"))
        probabilities.append(tokens.number("a probability"))
        if probabilities[-1] < 0:
            raise tokens.error("a probability is negative")
    total = sum(probabilities, exact.ZERO)
    if abs(total - 1) > ROUNDING:
        raise tokens.error(f"the probabilities add up to {exact.shortened(total)}, not 1", start)
    return Lottery(distinct(actions), tuple(probabilities))


def _mended(probabilities: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
    """Find the simplest nearby fractions that add up to 1; failing that, rescale the given ones."""
    for digits in range(1, 10):
        simple = tuple(p.limit_denominator(10**digits) for p in probabilities)
        close = (
            abs(new - old) <= ROUNDING and bool(new) == bool(old) for new, old in zip(simple, probabilities)
        )
        if sum(simple) == 1 and all(close):
            return simple
    return exact.normalised(probabilities)
