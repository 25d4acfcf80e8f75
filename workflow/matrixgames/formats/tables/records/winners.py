"""What a log says of who won a play."""

import re
from collections.abc import Collection

from matrixgames.formats.tables import cells, players, tallies
from matrixgames.formats.tables.layouts.listing import is_tie
from matrixgames.formats.tables.tallies import Tally

WIN, LOSS, TIE = Tally(1, 0), Tally(0, 1), Tally(0, 0, 1)
WORDS = {
    **dict.fromkeys(("w", "win", "won"), WIN),
    **dict.fromkeys(("l", "loss", "lose", "lost"), LOSS),
    **dict.fromkeys(("t", "d"), TIE),
}


def result(
    winner: str, pair: tuple[str, str], headings: tuple[str, str], strategies: Collection[str] = ()
) -> Tally | None:
    """Read a winner, as the row sees it. `strategies` are all of the log's names, in lower case.

    The winner is a strategy of the pair, the heading of a side's column, a word for a tie, or a word or a
    record for the row's result.
    """
    folded = winner.casefold()
    for text, (row, column) in ((winner, pair), (folded, map(str.casefold, pair))):
        if text in (row, column):
            return TIE if row == column else WIN if text == row else LOSS
    own, other = (set(players.words(heading)) for heading in headings)
    said = set(players.words(winner))
    if said and own != other and said in (own, other):
        return WIN if said == own else LOSS
    if folded in strategies and folded not in ("tie", "draw"):
        return None  # a strategy that did not play here
    if said and said in (own - other, other - own):  # `home` for `home team`
        return WIN if said <= own else LOSS
    if is_tie(winner) or re.fullmatch(r"(1/2|0\.5) *[-:] *\1", cells.plain(winner)):
        return TIE
    return WORDS.get(folded) or tallies.parse(winner)
