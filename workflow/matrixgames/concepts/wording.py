"""The phrases that the concepts and the terminal share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from matrixgames.core import exact
from matrixgames.games.trees.tree import GameTree

SHOWN = 60  # lines of a long list
LONGEST_NODE_NAME = 40


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def probability(value: Fraction) -> str:
    return exact.with_decimal(value) if value.denominator < 10**12 else f"about {exact.to_decimal(value)}"


def briefly(value: Fraction) -> str:
    return exact.to_text(value) if value.denominator < 1000 else probability(value)


def per_player(game: Any, amounts: Sequence[Fraction], sign: int) -> str:
    return ", ".join(
        f"{player} {exact.with_decimal(sign * amount)}" for player, amount in zip(game.players, amounts)
    )


def mixture(mix: Mapping[str, Fraction], show: Callable[[Fraction], str] = briefly) -> str:
    return ", ".join(action if p == 1 else f"{action} {show(p)}" for action, p in mix.items() if p)


def listing(
    entries: Iterable[tuple[str, str]], kind: str = "information sets", rename: Callable[[str], str] = str
) -> Iterator[str]:
    """Two aligned columns, cut short where they would fill the screen."""
    entries = list(entries)
    shown = [(rename(name), text) for name, text in entries[:SHOWN]]
    width = max((len(name) for name, _ in shown), default=0)
    yield from (f"  {name:<{width}}  {text}".rstrip() for name, text in shown)
    if len(entries) > SHOWN:
        yield f"  ... and {len(entries) - SHOWN:,} more {kind}; --json lists them all"


def infoset_names(game: Any, player: int) -> Callable[[str], str]:
    """How an information set is shown. One that has only a number gains the name of its first node."""

    def place(name: str) -> str:
        if not (isinstance(game, GameTree) and name.isdigit()):
            return f"at {name}"
        infoset = next(k for k, infoset in enumerate(game.infosets[player]) if infoset.name == name)
        label = game.labels[game.first_node(player, infoset)].strip()
        label = label if len(label) <= LONGEST_NODE_NAME else "..." + label[3 - LONGEST_NODE_NAME :]
        return f"at {name} (node {label})" if label and label != name else f"at {name}"

    return place
