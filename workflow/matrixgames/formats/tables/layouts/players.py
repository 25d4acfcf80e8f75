"""Which player a caption or a heading stands for."""

import re
from collections.abc import Sequence

from matrixgames.core.errors import notice

_RANKS = {
    **dict.fromkeys(("a", "1", "i", "one", "first", "row", "rows"), 0),
    **dict.fromkeys(
        ("b", "2", "ii", "j", "two", "second", "col", "cols", "column", "columns", "opponent"), 1
    ),
}
# As textbooks call their players, and the moves that they most often put together.
_NAMES = (
    r"ann[ae]?|alice|amy|adam|bob|ben|beth|bill|rose|rowena|colin|tom|john|mary|husband|wife|buyer|seller"
    r"|attacker|defender|leader|follower|entrant|incumbent|sender|receiver|kicker|keeper|home|away|own|other"
)
_MOVES = (
    r"[^\W\d]|in|out|up|down|top|bottom|left|right|high|low|big|small|early|late|yes|no|stay|go|stop|enter|exit"
    r"|bet|check|call|fold|raise|pass|accept|reject|fight|yield|cooperate|defect|hawk|dove|heads|tails"
)


def report(own: str, other: str) -> None:
    notice(f"{own} is read as the row player's payoffs, and {other} as the column player's")


def are_players(first: str, second: str) -> bool:
    return is_reversed(first, second) or is_reversed(second, first)


def is_reversed(first: str, second: str) -> bool:
    """As in B and A, u2 and u1, or `Column player` and `Row player`. Words in both say nothing."""
    own, other = set(_words(first)), set(_words(second))
    own_ranks, other_ranks = _ranks(own - other), _ranks(other - own)
    return own_ranks == {1} and (other_ranks == {0} or (not other_ranks and "opponent" in own))


def is_move(label: str) -> bool:
    """Whether this is a single letter, or a word such as Left."""
    return bool(re.fullmatch(_MOVES, label, re.IGNORECASE))


def by_player(labels: Sequence[str], known: Sequence[str]) -> list[list[int]]:
    """The positions of each player's labels, if one word tells them apart, as in A_L, A_R, B_L, B_R."""
    words = list(map(_words, labels))
    if len(labels) < 4 or not any(word.isalpha() for word in words[0]):
        return []
    splits = [split for k in range(min(map(len, words))) if (split := _split_by_word(words, k))]
    for split in splits:
        for order in (list(split), list(split)[::-1]):
            if is_reversed(*order[::-1]) or order == [name.casefold() for name in known]:
                return _in_order(*(split[name] for name in order))
    # Only a program's headings are joined like Ann_L or L (Ann). Two moves are more often a space apart.
    are_joined = all(re.search(r"[_.:(]|'s ", label) for label in labels)
    for split in splits:
        if any(re.fullmatch(_NAMES, name) for name in split) or (
            are_joined and all(name.isalpha() and not is_move(name) for name in split)
        ):
            return list(split.values())
    return []


def _split_by_word(words: list[list[str]], k: int) -> dict[str, list[int]]:
    """The places of the labels by their k-th word, if it is one of two and the rest is the same for both."""
    places: dict[str, dict[tuple[str, ...], int]] = {}
    for place, own in enumerate(words):
        places.setdefault(own[k], {})[*own[:k], *own[k + 1 :]] = place
    first, *others = places.values()
    if len(others) != 1 or first.keys() != others[0].keys() or 2 * len(first) != len(words):
        return {}
    return {word: [own[rest] for rest in first] for word, own in places.items()}


def _in_order(own: list[int], other: list[int]) -> list[list[int]]:
    """With the strategies in the order of the row player's block."""
    return [list(places) for places in zip(*sorted(zip(own, other)))]


def _ranks(words: set[str]) -> set[int]:
    return {_RANKS[word] for word in words if word in _RANKS}


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", name.casefold())
