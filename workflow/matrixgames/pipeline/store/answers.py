"""An answer as it is stored: its candidate, and the rows that its check gives."""

import json
from fractions import Fraction

import numpy as np

from matrixgames.checks.candidate import Candidate
from matrixgames.concepts import registry
from matrixgames.concepts.result import Result
from matrixgames.core import exact
from matrixgames.documents.display import Row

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
        found |= {"summary": result.summary(), "strategies": list(result.strategies())}
    return {table: json.dumps(own, default=exact.to_text) for table, own in found.items()}
