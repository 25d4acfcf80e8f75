"""Information sets and strategies, as matrix games and trees share them.

A strategy is flat: the probabilities of the first information set's actions, then those of the second, and so
on. A matrix game gives each player one information set, so there a strategy is a mixed strategy.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

from matrixgames.core import exact

Entry = TypeVar("Entry")
Pair = tuple[Fraction, Fraction]
# A probability for each action of each of a player's information sets, in order.
Strategy = tuple[Fraction, ...]
Profile = tuple[Strategy, Strategy]


@dataclass(frozen=True, slots=True)
class Infoset:
    """A point at which a player chooses. In a matrix game each player has one."""

    name: str
    actions: tuple[str, ...]


@dataclass(frozen=True)
class Outline:
    """What can be told of a game without making it. None stands for "not known"."""

    kind: str  # such as "matrix" or "tree"
    shape: tuple[int, int] | None = None  # of its normal form
    constant_sum: bool | None = None
    has_plays: bool = False  # its payoffs are the means of recorded plays


def in_order(player: int, of_player: Entry, of_opponent: Entry) -> tuple[Entry, Entry]:
    """Put a player's entry and the opponent's in a pair, with the first player's first."""
    return (of_opponent, of_player) if player else (of_player, of_opponent)


def by_infoset(
    infosets: Iterable[Infoset], flat: Sequence[Entry]
) -> Iterator[tuple[Infoset, Sequence[Entry]]]:
    """Yield each information set with its part of a flat strategy, or of any list like one."""
    start = 0
    for infoset in infosets:
        yield infoset, flat[start : start + len(infoset.actions)]
        start += len(infoset.actions)


def by_name(infosets: Iterable[Infoset], flat: Sequence[Entry]) -> dict[str, dict[str, Entry]]:
    """Arrange an entry for each action as {information set: {action: entry}}."""
    return {infoset.name: dict(zip(infoset.actions, block)) for infoset, block in by_infoset(infosets, flat)}


def action_count(infosets: Iterable[Infoset]) -> int:
    """Count the actions of all these information sets, which is the length of a strategy."""
    return sum(len(infoset.actions) for infoset in infosets)


def strategy_from_weights(infosets: Iterable[Infoset], weights: Sequence[Any]) -> Strategy:
    """Scale the weights in each information set to probabilities. If they are all 0, play is uniform."""
    return tuple(p for _, block in by_infoset(infosets, weights) for p in exact.normalised(block))


def pure(size: int, chosen: int) -> Strategy:
    """Return the mixed strategy over `size` pure strategies that always plays the `chosen` one."""
    return tuple(exact.ONE if index == chosen else exact.ZERO for index in range(size))


def numbered(count: int) -> tuple[str, ...]:
    """Return the labels "1", "2" and so on."""
    return tuple(map(str, range(1, count + 1)))


def distinct(labels: Iterable[str]) -> tuple[str, ...]:
    """Make labels unique: an empty one becomes its position, and a repeated one has that appended."""
    filled = [label or str(position) for position, label in enumerate(labels, 1)]
    counts = Counter(filled)
    if len(counts) == len(filled):
        return tuple(filled)
    return distinct(label if counts[label] == 1 else f"{label} #{k}" for k, label in enumerate(filled, 1))


def named_apart(infosets: Sequence[Infoset]) -> tuple[Infoset, ...]:
    """Rename information sets as `distinct` does, so that no two share a name."""
    names = distinct(infoset.name for infoset in infosets)
    return tuple(
        infoset if name == infoset.name else Infoset(name, infoset.actions)
        for name, infoset in zip(names, infosets)
    )


def widened(strategy: Strategy, kept: list[int], size: int) -> Strategy:
    """Turn a mixture of the `kept` strategies into one of all `size` strategies."""
    probabilities = dict(zip(kept, strategy))
    return tuple(probabilities.get(k, exact.ZERO) for k in range(size))
