"""Nash outcomes: the equilibria of a general-sum game, grouped by who plays what on the path of play."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, groupby, product
from string import ascii_uppercase
from typing import NamedTuple

from matrixgames.checks import sequential
from matrixgames.checks.claims import Piece, Region, SymbolicProfile
from matrixgames.core.notation import FormulaText
from matrixgames.documents.lines import listed, plain
from matrixgames.games.choices import by_infoset
from matrixgames.games.templates.parametric_form import ParametricForm


@dataclass(frozen=True)
class Choice:
    """What a player does at one information set. A matrix game has one for each player, without a name."""

    player: int
    infoset: str
    actions: tuple[str, ...]
    probabilities: tuple[FormulaText, ...]  # none if the player's own moves avoid the set
    reached: bool

    @property
    def mix(self) -> dict[str, FormulaText]:
        """The actions in use, with their probabilities."""
        return {action: p for action, p in zip(self.actions, self.probabilities) if p != "0"}

    def at(self, words: str) -> str:
        """Add the information set to the name of a player or an action."""
        return f"{words} at {self.infoset}" if self.infoset else words


class ActionsInUse(NamedTuple):
    """The support of a player's choice at one information set."""

    player: int
    infoset: str
    actions: tuple[str, ...]


Support = tuple[ActionsInUse, ...]  # the actions in use at each information set that is reached


@dataclass(frozen=True)
class Outcome:
    """Extreme equilibria that use the same actions on the path of play. They may differ off it."""

    letter: str
    support: Support
    parts: list[Piece | Region]
    kind: str  # in a signalling game: pooling, separating or hybrid

    @property
    def name(self) -> str:
        return f"{self.letter} ({self.kind})" if self.kind else self.letter


def choices(form: ParametricForm, profile: SymbolicProfile) -> list[Choice]:
    """List both players' choices, but for those of a tree that have only one action."""
    listing, unreached = [], list(map(set, form.unreached(profile.played)))
    for player, infosets in enumerate(form.infosets):
        formulas, followed = profile.probabilities(player), form.reached(player, profile.played[player])
        for infoset, sequences in by_infoset(infosets, range(1, form.size(player))):
            if len(sequences) > 1 or form.is_matrix:
                probabilities = () if followed.isdisjoint(sequences) else [formulas[k - 1] for k in sequences]
                reached = infoset.name not in unreached[player]
                listing.append(Choice(player, infoset.name, infoset.actions, tuple(probabilities), reached))
    return listing


def support(form: ParametricForm, profile: SymbolicProfile) -> Support:
    """List the actions in use on the path of play."""
    reached = (choice for choice in choices(form, profile) if choice.reached)
    return tuple(ActionsInUse(choice.player, choice.infoset, tuple(choice.mix)) for choice in reached)


def outcomes(games: Sequence[tuple[ParametricForm, Sequence[Piece | Region]]]) -> list[list[Outcome]]:
    """Group each game's equilibria, the pure ones first. A letter means the same in all of the games."""
    by_support: list[dict[Support, list[Piece | Region]]] = [defaultdict(list) for _ in games]
    for groups, (form, parts) in zip(by_support, games):
        for part in parts:
            groups[support(form, part)].append(part)
    words = ("".join(word) for length in count(1) for word in product(ascii_uppercase, repeat=length))
    letters = list(zip(sorted(set[Support]().union(*by_support), key=_simplest_first), words))
    return [
        [
            Outcome(letter, key, groups[key], _kind(form, groups[key][0]))
            for key, letter in letters
            if key in groups
        ]
        for groups, (form, _) in zip(by_support, games)
    ]


def distinct(by_game: Iterable[Sequence[Outcome]]) -> list[Outcome]:
    """List an outcome for each letter that any of the games has."""
    by_letter = {outcome.letter: outcome for of_game in by_game for outcome in of_game}
    return sorted(by_letter.values(), key=lambda outcome: _simplest_first(outcome.support))


def _simplest_first(moves: Support) -> tuple[int, int, Support]:
    return sum(len(move.actions) - 1 for move in moves), len(moves), moves


def _kind(form: ParametricForm, profile: SymbolicProfile) -> str:
    if (game := form.signalling) is None:
        return ""
    first, second = (tuple(map(Fraction, flags)) for flags in profile.played)  # only the zeros matter
    sends, _ = game.behaviour((first, second))
    return sequential.kind(sends)


class Play(NamedTuple):
    """One player's use of the same actions at one or more information sets."""

    player: str
    verb: str  # plays or mixes
    what: str  # such as "Study at high and low"


def who_plays_what(players: Sequence[str], moves: Support) -> Iterator[Play]:
    """Put a support in words."""
    infosets = defaultdict(list)
    for player, infoset, actions in moves:
        infosets[player, actions].append(infoset)
    for (player, actions), names in infosets.items():
        place = f" at {plain(listed(names))}" if all(names) else ""
        yield Play(players[player], "plays" if len(actions) == 1 else "mixes", plain(listed(actions)) + place)


def sentences(players: Sequence[str], moves: Support) -> Iterator[str]:
    """Say in a sentence for each player who plays what."""
    for player, plays in groupby(who_plays_what(players, moves), lambda play: play.player):
        phrases, last_verb = [], ""
        for _, verb, what in plays:
            phrases.append(what if verb == last_verb == "plays" else f"{verb} {what}")
            last_verb = verb
        yield f"{player} {', and '.join(phrases)}."
