"""Which player a caption or a heading stands for. Only marks such as A and B, or u1 and u2, can tell."""

import re
from collections.abc import Sequence

from matrixgames.formats.tables.grid import Remark

_FIRST = {"a", "1", "i", "one", "first", "row", "rows"}
_SECOND = {"b", "2", "ii", "j", "two", "second", "col", "cols", "column", "columns", "opponent"}


def are_players(first: str, second: str) -> bool:
    return is_reversed(first, second) or is_reversed(second, first)


def is_reversed(first: str, second: str) -> bool:
    """Tell whether the column player comes first, as in B and A, or u2 and u1. Words in both say nothing."""
    own, other = set(words(first)), set(words(second))
    own, other = own - other, other - own
    if own & _FIRST or other & _SECOND:
        return False
    return "opponent" in own or bool(own & _SECOND and other & _FIRST)


def assignment(own: str, other: str, hint: str = "") -> Remark:
    """Say which of two headings is read as whose payoffs."""
    notice = f"{own} is read as the row player's payoffs, and {other} as the column player's"
    return Remark(f"{notice}; {hint}" if hint else notice)


def by_player(labels: Sequence[str], players: Sequence[str], strategies: Sequence[str]) -> list[list[int]]:
    """Give the positions of each player's labels, if one word tells them apart, as in A_L, A_R, B_L, B_R.

    Where several words do, the players are those that the table names or marks. Else they are the first that
    are neither the other side's `strategies` nor single letters.
    """
    parts = list(map(words, labels))
    if len(labels) < 4 or not any(word.isalpha() for word in parts[0]):
        return []
    splits = [split for k in range(min(map(len, parts))) if (split := _split_by_word(parts, k))]
    for split in splits:
        for own, other in (list(split), list(split)[::-1]):
            if is_reversed(other, own) or [own, other] == [name.casefold() for name in players]:
                return [list(places) for places in zip(*sorted(zip(split[own], split[other])))]
    moves = {label.casefold() for label in strategies}

    def are_moves(split: dict[str, list[int]]) -> bool:
        return all(word in moves or len(word) == 1 for word in split)

    def are_set_off(split: dict[str, list[int]]) -> bool:
        return all(
            re.search(rf"\({word}\)|{word}'s", labels[own[0]].casefold()) for word, own in split.items()
        )

    likeliest = min(splits, key=lambda split: (not are_set_off(split), are_moves(split)), default={})
    return list(likeliest.values())


def _split_by_word(parts: list[list[str]], k: int) -> dict[str, list[int]]:
    """Group the labels' places by their k-th word, if it is one of two and the rest is the same for both."""
    places: dict[str, dict[tuple[str, ...], int]] = {}
    for place, own in enumerate(parts):
        places.setdefault(own[k], {})[*own[:k], *own[k + 1 :]] = place
    first, *others = places.values()
    if len(others) != 1 or first.keys() != others[0].keys() or 2 * len(first) != len(parts):
        return {}
    return {word: [own[rest] for rest in first] for word, own in places.items()}


def words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", name.casefold())
