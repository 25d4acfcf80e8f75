"""Who plays what in an equilibrium, and the equilibria in which that is the same wherever play goes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, pairwise, product
from string import ascii_uppercase
from typing import NamedTuple

from matrixgames.checks import signalling
from matrixgames.checks.claims import SymbolicProfile
from matrixgames.documents.lines import listed, plain
from matrixgames.games.choices import by_infoset
from matrixgames.games.templates.parametric_form import ParametricForm


@dataclass(frozen=True)
class Choice:
    """What a player does at one information set. A matrix game has one for each player, without a name."""

    player: int
    infoset: str
    mix: tuple[tuple[str, str], ...]  # the actions in use and their formulas; none if own moves avoid the set
    reached: bool

    def at(self, words: str) -> str:
        """Add the information set to the name of a player or an action."""
        return f"{words} at {self.infoset}" if self.infoset else words


class ActionsInUse(NamedTuple):
    player: int
    infoset: str
    actions: tuple[str, ...]


Support = tuple[ActionsInUse, ...]  # the actions in use at each information set that is reached


@dataclass(frozen=True)
class Outcome:
    """Extreme equilibria that use the same actions on the path of play. They may differ off it."""

    letter: str
    support: Support
    parts: list[SymbolicProfile]
    kind: str  # in a signalling game: pooling, separating or hybrid

    @property
    def name(self) -> str:
        return f"{self.letter} ({self.kind})" if self.kind else self.letter


def choices(form: ParametricForm, part: SymbolicProfile) -> list[Choice]:
    """List both players' choices, but for those of a tree that have only one action."""
    found, unreached = [], form.unreached(part.played)
    for player, infosets in enumerate(form.infosets):
        formulas, followed = part.probabilities(player), form.reached(player, part.played[player])
        avoided = set(unreached[player])
        for infoset, sequences in by_infoset(infosets, range(1, form.size(player))):
            if len(sequences) > 1 or form.is_matrix:
                pairs = zip(infoset.actions, sequences)
                mix = tuple((action, formulas[k - 1]) for action, k in pairs if k in followed)
                found.append(Choice(player, infoset.name, mix, infoset.name not in avoided))
    return found


def support(form: ParametricForm, part: SymbolicProfile) -> Support:
    reached = (choice for choice in choices(form, part) if choice.reached)
    return tuple(
        ActionsInUse(one.player, one.infoset, tuple(action for action, _ in one.mix)) for one in reached
    )


def outcomes(games: Iterable[tuple[ParametricForm, Sequence[SymbolicProfile]]]) -> list[list[Outcome]]:
    """Group each game's equilibria, the pure ones first. A letter means the same in all of the games."""
    grouped: list[tuple[ParametricForm, dict[Support, list[SymbolicProfile]]]] = []
    for form, parts in games:
        grouped.append((form, defaultdict(list)))
        for part in parts:
            grouped[-1][1][support(form, part)].append(part)
    supports = sorted({one for _, own in grouped for one in own}, key=_simplest_first)
    letters = dict(zip(supports, _letters()))
    return [
        [Outcome(letters[one], one, own[one], _kind(form, own[one][0])) for one in supports if one in own]
        for form, own in grouped
    ]


def distinct(grouped: Iterable[Sequence[Outcome]]) -> list[Outcome]:
    """List an outcome for each letter that any of the games has."""
    by_letter = {outcome.letter: outcome for own in grouped for outcome in own}
    return sorted(by_letter.values(), key=lambda outcome: _simplest_first(outcome.support))


def _simplest_first(moves: Support) -> tuple[int, int, Support]:
    return sum(len(move.actions) - 1 for move in moves), len(moves), moves


def _kind(form: ParametricForm, part: SymbolicProfile) -> str:
    if (game := form.signalling) is None:
        return ""
    first, second = (tuple(map(Fraction, flags)) for flags in part.played)  # only the zeros matter
    sends, _ = game.behaviour((first, second))
    return signalling.kind(sends)


def _letters() -> Iterator[str]:
    return ("".join(word) for length in count(1) for word in product(ascii_uppercase, repeat=length))


def who_plays_what(players: Sequence[str], moves: Support) -> list[tuple[str, list[str]]]:
    """Give each player who moves, with phrases such as `plays Study at high and low`."""
    infosets = defaultdict(list)
    for player, infoset, actions in moves:
        infosets[player, actions].append(infoset)
    phrases = defaultdict(list)
    for (player, actions), names in infosets.items():
        place = f" at {plain(listed(names))}" if all(names) else ""
        phrases[player].append(f"{'plays' if len(actions) == 1 else 'mixes'} {plain(listed(actions))}{place}")
    return [(players[player], own) for player, own in phrases.items()]


def sentences(players: Sequence[str], moves: Support) -> list[str]:
    """Say in a sentence for each player who plays what."""
    found = []
    for player, (first, *others) in who_plays_what(players, moves):
        pairs = pairwise([first, *others])
        rest = (new.removeprefix("plays ") if old.startswith("plays ") else new for old, new in pairs)
        found.append(f"{player} {', and '.join([first, *rest])}.")
    return found
