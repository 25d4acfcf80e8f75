"""Which player a caption or a heading stands for."""

import re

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
    own, other = ({*re.findall(r"[^\W\d_]+|\d+", name.casefold())} for name in (first, second))
    ranks = [{_RANKS[word] for word in words if word in _RANKS} for words in (own - other, other - own)]
    return ranks[0] == {1} and (ranks[1] == {0} or (not ranks[1] and "opponent" in own))
