"""An answer as it is stored: its candidate, and the rows that its check gives."""

import json
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from matrixgames.checks.candidate import Candidate
from matrixgames.concepts import registry
from matrixgames.concepts.result import Result
from matrixgames.core import exact
from matrixgames.documents.display import Row
from matrixgames.games.choices import Profile, by_infoset
from matrixgames.games.forms import ExplicitGame

_FRACTION = "$fraction"


def to_text(candidate: Candidate) -> str:
    profiles = [[list(map(exact.to_text, strategy)) for strategy in one] for one in candidate.profiles]
    document = {"method": candidate.method, "complete": candidate.complete, "profiles": profiles}
    return json.dumps(document | {"evidence": candidate.evidence}, default=_plain)


def _plain(thing: np.ndarray | Fraction) -> object:
    return thing.tolist() if isinstance(thing, np.ndarray) else {_FRACTION: exact.to_text(thing)}


def from_text(text: str) -> Candidate:
    def revived(found: Row) -> Fraction | Row:
        return exact.from_text(found[_FRACTION]) if _FRACTION in found else found

    document = json.loads(text, object_hook=revived)
    profiles = tuple(
        (tuple(map(exact.from_text, row)), tuple(map(exact.from_text, column)))
        for row, column in document["profiles"]
    )
    return Candidate(document["method"], profiles, document["evidence"], complete=document["complete"])


def rows(result: Result, asked: str, is_first: bool) -> dict[str, str]:
    """Give the answer's rows by the name of their table, as JSON, which takes less memory than they do.

    `asked` is the concept in the config, for which a kind's own may have answered. An experiment's first
    concept also fills `summary` and `strategies`.
    """
    concept, own = registry.concept(asked), result.presentation.records
    found: dict[str, object] = {own.name: list(own.rows(result))} if own.name else {}
    if not concept.presentation.records.name and not (is_first and asked == "nash"):
        found[asked] = list(concept.presentation.records.rows(result))
    found |= {further.name: list(further.rows(result)) for further in concept.presentation.further}
    if is_first:
        found |= {"summary": _summary(result), "strategies": list(_strategies(result))}
    return {table: json.dumps(own, default=exact.to_text) for table, own in found.items()}


def _summary(result: Result) -> Row:
    further = registry.concept(result.request.concept).summary
    (row,) = further.rows(result) if further else [Row()]
    first = result.solutions[0] if result.solutions else None
    is_exact = first is not None and first.exact and row.get("complete") is not False
    if first is not None and first.lower is not None:
        row |= _bounds(Fraction(first.lower), Fraction(first.upper))
    return row | {"method": result.candidate.method, "status": "exact" if is_exact else "bounded"}


def _bounds(lower: Fraction, upper: Fraction) -> Row:
    texts = {"lower_exact": lower, "upper_exact": upper}
    if lower < upper:
        return texts | {"lower": exact.round_down(lower), "upper": exact.round_up(upper)}
    return texts | dict.fromkeys(("value", "lower", "upper"), exact.to_float(lower)) | {"value_exact": lower}


def _strategies(result: Result) -> Iterator[Row]:
    candidate, concept = result.candidate, registry.concept(result.request.concept)
    if concept.strategies:
        yield from concept.strategies(result)
    elif (role := concept.role) and candidate.profiles:
        first, profiles = result.solutions[0], candidate.profiles[: len(result.solutions)]
        is_bound = not candidate.complete and first.component is None
        yield from _played(first.game, "bound" if is_bound else role, profiles)
        yield from _played(first.game, "security", candidate.evidence.get("security", ()))


def _played(game: ExplicitGame, role: str, profiles: Sequence[Profile]) -> Iterator[Row]:
    """Give a row for each action that is played."""
    for number, profile in enumerate(profiles, 1):
        for player, unreached in enumerate(map(set, game.unreached(profile))):
            for infoset, mix in by_infoset(game.infosets[player], profile[player]):
                where = {"role": role, "number": number, "player": player + 1, "infoset": infoset.name}
                where["reached"] = infoset.name not in unreached
                yield from (
                    where | {"strategy": action, "probability": float(p), "probability_exact": Fraction(p)}
                    for action, p in zip(infoset.actions, mix)
                    if p
                )
