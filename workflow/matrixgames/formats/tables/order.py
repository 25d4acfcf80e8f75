"""Which player a caption or a heading stands for."""

import re
from collections.abc import Sequence

_RANKS = {
    **dict.fromkeys(("a", "1", "i", "one", "first", "row", "rows"), 0),
    **dict.fromkeys(
        ("b", "2", "ii", "j", "two", "second", "col", "cols", "column", "columns", "opponent"), 1
    ),
}


def are_players(first: str, second: str) -> bool:
    return is_reversed(first, second) or is_reversed(second, first)


def is_reversed(first: str, second: str) -> bool:
    """As in B and A, u2 and u1, or `Column player` and `Row player`. Words in both say nothing."""
    own, other = ({*_words(name)} for name in (first, second))
    ranks = [{_RANKS[word] for word in words if word in _RANKS} for words in (own - other, other - own)]
    return ranks[0] == {1} and (ranks[1] == {0} or (not ranks[1] and "opponent" in own))


def by_player(labels: Sequence[str]) -> list[list[int]]:
    """The positions of each player's labels, if one word tells them apart, as in A_L, A_R, B_L, B_R."""
    words = list(map(_words, labels))
    if len(labels) < 4 or not any(word.isalpha() for word in words[0]):
        return []
    for k in range(min(map(len, words))):
        players = sorted({own[k] for own in words})
        if len(players) != 2 or not are_players(*players):
            continue
        first, second = (
            {(*own[:k], *own[k + 1 :]): place for place, own in enumerate(words) if own[k] == player}
            for player in (players[::-1] if is_reversed(*players) else players)
        )
        if first.keys() == second.keys() and 2 * len(first) == len(labels):
            return [[block[strategy] for strategy in first] for block in (first, second)]
    return []


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", name.casefold())
