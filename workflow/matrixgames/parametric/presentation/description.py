"""What is said about formulas, whatever the layout."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from matrixgames.checks.formulas.claims import Piece, SymbolicProfile
from matrixgames.core import exact
from matrixgames.documents.lines import Line, displayed, joined, line, say
from matrixgames.parametric.presentation import places
from matrixgames.parametric.presentation.notes import notes
from matrixgames.parametric.presentation.outcomes import Choice, Outcome, choices, outcomes, who_plays_what
from matrixgames.parametric.presentation.places import Place
from matrixgames.parametric.result import Formulas

MOST_AVOIDED = 8  # information sets that a sentence names
Labelled = Sequence[tuple[Line, Formulas]]  # each with the settings that tell its game from the others
Fact = TypeVar("Fact")


@dataclass(frozen=True)
class Passage:
    """What is said of a piece or a region of a constant-sum game, or of an outcome of a general-sum one."""

    name: str
    place: Place
    play: list[str]  # in an outcome, who plays what
    amounts: dict[tuple[str, ...], Place]  # the formulas of the value or of both payoffs, and where they hold
    changes: list[str]  # what happens at its start
    choices: list[Choice]  # those in which all of its equilibria agree
    variants: dict[tuple[Choice, ...], Place]  # the ways in which they differ, and where each holds
    avoided: list[Choice]  # the information sets to which the players' own moves never lead

    def alternatives(self) -> Iterator[tuple[tuple[Choice, ...], Line]]:
        """Give each variant with words such as `Or, if c <= 2`, which leave out what holds throughout."""
        widest_first = sorted(self.variants.items(), key=lambda pair: pair[1] != self.place)
        for k, (variant, place) in enumerate(widest_first):
            throughout = set(self.place[0]) if len(self.place) == 1 else set()
            rest = tuple(tuple(one for one in own if one not in throughout) for own in place)
            condition = say(", if {}", where(rest)) if all(rest) and place != self.place else ()
            yield variant, line("Or" if k else "Either", condition)


@dataclass(frozen=True)
class Description:
    label: Line  # which of several games it is about
    heading: Line
    players: tuple[str, str]
    amounts: list[str]  # what the sections' amounts are
    sections: list[Passage]
    notes: list[Line]

    def who(self, choice: Choice) -> str:
        return choice.at(self.players[choice.player]) + ("" if choice.reached else " (not reached)")

    def on_avoided(self, section: Passage) -> Line:
        """Name the information sets that have no strategy worth giving, if there are any."""
        names = [choice.at(self.players[choice.player]) for choice in section.avoided]
        if len(names) > MOST_AVOIDED:
            names[MOST_AVOIDED:] = [f"and {len(names) - MOST_AVOIDED:,} more"]
        return say("Not reached, by the player's own moves: {}.", joined(names, "; ")) if names else ()


def describe(found: Formulas) -> Description:
    return describe_all([((), found)])[0]


def describe_all(results: Labelled) -> list[Description]:
    return [
        Description(
            label,
            _heading(found),
            found.form.players,
            amount_names(found),
            _sections(found, own),
            notes(found),
        )
        for (label, found), own in zip(results, outcomes_of(results))
    ]


def outcomes_of(results: Labelled) -> list[list[Outcome]]:
    """Group each game's equilibria, unless all of the games are constant-sum."""
    has_outcomes = not all(found.constant_sum for _, found in results)
    return outcomes((found.form, found.parts if has_outcomes else ()) for _, found in results)


def amount_names(found: Formulas) -> list[str]:
    players = found.form.players
    if found.constant_sum:
        return [f"{'Value paid by' if found.sign < 0 else 'Value to'} {players[0]}"]
    return [f"{'Payment by' if found.sign < 0 else 'Payoff to'} {player}" for player in players]


def where(place: Place) -> Line:
    alternatives = (joined(map(displayed, own)) or line("in the whole ranges") for own in place)
    return joined(alternatives, "; or ")


def ranges(found: Formulas) -> Line:
    ends = {name: map(exact.to_text, own) for name, own in found.over.items()}
    return joined(displayed(f"{low} <= {name} <= {high}") for name, (low, high) in ends.items())


def _heading(found: Formulas) -> Line:
    total = "constant" if found.constant_sum else "general"
    kind = f"{total}-sum {'game' if found.form.is_matrix else 'tree'}"
    name = line(found.form.title, f" ({kind})") if found.form.title else kind.capitalize()
    return say("{}, for {}", name, ranges(found))


def _sections(found: Formulas, grouped: Sequence[Outcome]) -> list[Passage]:
    symbols = places.threshold_symbols(found)

    def place(parts: Sequence[SymbolicProfile]) -> Place:
        return places.place(found, parts, symbols)

    if found.constant_sum:
        noun = "Region" if found.regions else "Piece"
        return [_section(found, f"{noun} {k}", [], [part], place) for k, part in enumerate(found.parts, 1)]
    return [_section(found, f"Outcome {one.name}", _play(found, one), one.parts, place) for one in grouped]


def _play(found: Formulas, outcome: Outcome) -> list[str]:
    phrases = who_plays_what(found.form.players, outcome.support)
    return [f"{player} {phrase}" for player, own in phrases for phrase in own] or ["Nobody has a choice"]


def _section(
    found: Formulas,
    name: str,
    play: list[str],
    parts: Sequence[SymbolicProfile],
    place: Callable[[Sequence[SymbolicProfile]], Place],
) -> Passage:
    def by_place(facts: Iterable[Fact]) -> dict[Fact, Place]:
        """Take a fact of each part, and say where each holds."""
        grouped = defaultdict(list)
        for fact, part in zip(facts, parts):
            grouped[fact].append(part)
        return {fact: place(own) for fact, own in grouped.items()}

    each = [choices(found.form, part) for part in parts]
    shared = set(each[0]).intersection(*each[1:])
    variants = by_place(tuple(one for one in own if one.mix and one not in shared) for own in each)
    return Passage(
        name,
        place(parts),
        play,
        amounts=by_place(part.payoffs[: len(amount_names(found))] for part in parts),
        changes=list(_changes(found, parts[0])),
        choices=[one for one in each[0] if one.mix and one in shared],
        variants=variants if len(variants) > 1 else {},
        avoided=[one for one in each[0] if not one.mix and one in shared],
    )


def _changes(found: Formulas, part: SymbolicProfile) -> Iterator[str]:
    """Say what changes at a piece's start, but not in a general-sum tree, where that names whole plans."""
    if isinstance(part, Piece) and part.changes and (found.constant_sum or found.form.is_matrix):
        yield from part.changes.split("; ")
