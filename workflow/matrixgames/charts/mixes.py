"""A sweep's equilibria, arranged for drawing, and the choice of the actions that a figure has room for."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from matrixgames.charts.sweep import are_numbers, drawable
from matrixgames.documents.display import Row

ROLES = ("equilibrium", "commitment")  # of the strategies that are drawn
MOST_ACTIONS = 40
MOST_SETS = 20_000  # of a player, from the start on, among which those actions are chosen
# What stands in a table of probabilities in place of one. NaN stands for a case with no equilibrium.
NOT_PLAYED, NOT_REACHED = -math.inf, math.inf


class Action(NamedTuple):
    """A row of a figure of strategies."""

    infoset: str  # empty in a matrix game
    name: str  # empty if it stands for a whole information set

    @property
    def label(self) -> str:
        return ": ".join(filter(None, self))


@dataclass(frozen=True)
class Mix:
    """One player's strategy. At an information set that play never reaches, it may be arbitrary."""

    played: dict[Action, float] = field(default_factory=dict)
    unreached: set[str] = field(default_factory=set)

    def cell(self, action: Action) -> float:
        """Return the action's probability, or NOT_PLAYED or NOT_REACHED."""
        return NOT_REACHED if action.infoset in self.unreached else self.played.get(action, NOT_PLAYED)

    @property
    def reached(self) -> dict[Action, float]:
        return {action: p for action, p in self.played.items() if action.infoset not in self.unreached}

    @property
    def freedom(self) -> int:
        """How many of its probabilities can vary while the same actions are played."""
        reached = self.reached
        return len(reached) - len({action.infoset for action in reached})


Equilibrium = tuple[Mix, Mix]


@dataclass(frozen=True)
class SweptEquilibria:
    """The equilibria that a sweep has found."""

    by_case: Mapping[str, Sequence[Equilibrium]]
    note: str  # on the equilibria that are not shown; empty if there are no others

    @classmethod
    def of(cls, strategies: Iterable[Row], note: str) -> "SweptEquilibria":
        """Gather the rows of the table `strategies`."""
        numbered: dict[str, dict[int, Equilibrium]] = defaultdict(lambda: defaultdict(lambda: (Mix(), Mix())))
        kept: tuple[set[str], set[str]] = set(), set()
        for row in (row for row in strategies if row["role"] in ROLES):
            mix, sets = numbered[row["case"]][row["number"]][row["player"] - 1], kept[row["player"] - 1]
            if len(sets) < MOST_SETS:
                sets.add(row["infoset"])
            if row["infoset"] in sets:
                mix.played[Action(row["infoset"] or "", row["strategy"])] = row["probability"]
                if not row["reached"]:
                    mix.unreached.add(row["infoset"])
        return cls(
            {case: [listed[number] for number in sorted(listed)] for case, listed in numbered.items()}, note
        )

    def branch(self, case: str) -> Hashable:
        """Return what two cases must share for a line to join their equilibria.

        The actions that are played give the equations of indifference, which fix the probabilities. But if
        one player mixes more than the other, the solver chose from a continuum, and in each case anew.
        """
        if case not in self.by_case:
            return case
        first, second = self.by_case[case][0]
        is_fixed = first.freedom == second.freedom or not self.note
        return tuple(frozenset(mix.played if is_fixed else mix.played.items()) for mix in (first, second))


@dataclass(frozen=True)
class Played:
    """What one player ever plays, as far as a figure has room."""

    player: str
    actions: list[Action]
    heading: str

    @classmethod
    def of(cls, player: str, mixes: Sequence[Mix]) -> "Played":
        """Choose the actions to show of a player who plays these mixes."""
        ranked = _ranked(mixes)
        reached = {action.infoset for action in ranked}
        never_reached = {name for mix in mixes for name in mix.unreached} - reached
        if len(ranked) + len(never_reached) <= MOST_ACTIONS:
            ranked += [Action(name, "") for name in never_reached]
            heading = player if ranked else f"{player} has no move"
        elif len(ranked) <= MOST_ACTIONS:
            heading = f"{player}, where play is reached"
        elif ranked[0].infoset:
            may_be_cut = len(reached) + len(never_reached) == MOST_SETS
            count = f"{'at least ' if may_be_cut else ''}{len(ranked):,}"
            heading = f"{player}: {MOST_ACTIONS} of {count} actions, mixed first"
        else:
            heading = f"{player}: the {MOST_ACTIONS} most played of {len(ranked):,}"
        return cls(player, _in_order(set(ranked[:MOST_ACTIONS]), mixes), heading)


def _ranked(mixes: Sequence[Mix]) -> list[Action]:
    """Put the most played strategies first. In a tree, sure actions say little, so mixed ones go first."""
    totals: Counter[Action] = Counter()
    mixed = set[Action]()
    for reached in (mix.reached for mix in mixes):
        totals.update(reached)
        mixed.update(action for action, p in reached.items() if p < 1)
    if any(action.infoset for action in totals):  # its sets stay together, from the start of the game on
        return sorted(totals, key=lambda action: action not in mixed)
    return [action for action, _ in totals.most_common()]


def _in_order(actions: set[Action], mixes: Iterable[Mix]) -> list[Action]:
    """Use the game's own order if one equilibrium has them all. Else sort them, with card 2 before 10."""
    for mix in mixes:
        played = (action if action in actions else Action(action.infoset, "") for action in mix.played)
        if len(ordered := [action for action in dict.fromkeys(played) if action in actions]) == len(actions):
            return ordered
    if are_numbers([action.label for action in actions]):
        return sorted(sorted(actions), key=lambda action: drawable(action.label))
    return sorted(sorted(actions), key=lambda action: [_padded(part) for part in action])


def _padded(text: str) -> str:
    return re.sub("[0-9]+", lambda digits: digits[0].rjust(12), text)
