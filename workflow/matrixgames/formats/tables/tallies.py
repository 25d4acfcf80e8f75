"""One record of wins, losses and perhaps ties: `13-7`, `13-7-2` or `13W-7L`, alone or beside a percentage."""

import re
from fractions import Fraction
from typing import NamedTuple

from matrixgames.formats.tables import cells
from matrixgames.formats.tables.cells import Cell

_COUNT = r"(?:[1-9]\d{0,2}(?:,\d{3}){1,3}|[1-9]\d{0,11}|0)"
_BARE = re.compile(rf"({_COUNT}) *[-:] *({_COUNT})(?: *[-:] *({_COUNT}))?")
_LETTER = r"(?:w(?:ins?|on)?|l(?:oss(?:es)?|ost)?|t(?:ies?)?|d(?:raws?)?)"
_LETTERED = (
    re.compile(rf"(?P<count>{_COUNT}) ?(?P<letter>{_LETTER})[-:/, ]*"),
    re.compile(rf"(?P<letter>{_LETTER})[:= ]*(?P<count>{_COUNT})[-/, ]*"),
)
_PERCENTAGE = re.compile(r"(?<![\d.,])(\d{1,3}(?:[.,]\d{1,20})?) ?%")
_WITH_YEAR = re.compile(r"(19|20)\d\d\D.*|.*\D(19|20)\d\d")
_ROUNDING = 1  # in points, of a percentage


class Tally(NamedTuple):
    wins: int
    losses: int
    ties: int = 0

    @property
    def opposite(self) -> "Tally":
        """The same plays, as the other side counts them."""
        return Tally(self.losses, self.wins, self.ties)


def parse(cell: Cell) -> Tally | None:
    if not isinstance(cell, str):
        return None
    text = _PERCENTAGE.sub("", cells.plain(cell).lower(), count=1).strip(" ()[]|/,;")
    if bare := _BARE.fullmatch(text):
        is_date = cells.is_date(cell) and _WITH_YEAR.fullmatch(text)
        return None if is_date else Tally(*(_number(count) for count in bare.groups("0")))
    for pattern in _LETTERED:
        parts = list(pattern.finditer(text))
        counts = {part["letter"][0].replace("d", "t"): _number(part["count"]) for part in parts}
        is_whole = "".join(part[0] for part in parts) == text and len(counts) == len(parts)
        if is_whole and {"w", "l"} <= counts.keys():
            return Tally(counts["w"], counts["l"], counts.get("t", 0))
    return None


def fits_percentage(cell: str, tally: Tally) -> bool:
    """Tell whether the cell's percentage, if it has one, is the share won with ties counted in some way."""
    if not (match := _PERCENTAGE.search(cells.plain(cell))) or not any(tally):
        return True
    wins, losses, ties = tally
    shares = (
        Fraction(wins, sum(tally)),
        Fraction(2 * wins + ties, 2 * sum(tally)),
        Fraction(wins, wins + losses or 1),
    )
    return any(abs(100 * share - Fraction(match[1].replace(",", "."))) <= _ROUNDING for share in shares)


def _number(count: str) -> int:
    return int(count.replace(",", ""))
