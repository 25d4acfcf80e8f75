"""Every concept, by its name."""

from matrixgames.concepts import (
    bootstrap,
    correlated,
    evaluate,
    find_the_square,
    implicit,
    max_entropy,
    nash,
    ranges,
    sequential,
    signalling,
    stackelberg,
    states,
    undominated,
)
from matrixgames.concepts.concept import Concept
from matrixgames.concepts.result import Records
from matrixgames.core.errors import InputError, unknown
from matrixgames.games.kinds import KINDS

CONCEPTS = {
    "nash": nash.CONCEPT,
    "ranges": ranges.CONCEPT,
    "max-entropy": max_entropy.CONCEPT,
    "bootstrap": bootstrap.CONCEPT,
    "correlated": correlated.CONCEPT,
    "stackelberg": stackelberg.CONCEPT,
    "sequential": sequential.CONCEPT,
    "signalling": signalling.CONCEPT,
    "evaluate": evaluate.CONCEPT,
    "undominated": undominated.CONCEPT,
    "states": states.CONCEPT,
    "find-the-square": find_the_square.CONCEPT,
    "implicit": implicit.CONCEPT,
}
NAMES = tuple(CONCEPTS)
# What users are offered. A concept with the name of a kind of game answers for `nash` there, unasked.
QUESTIONS = tuple(name for name in CONCEPTS if name not in KINDS)
# Each table that a concept gives, by the name of its file, with that concept's name.
TABLES = {
    records.name or name: (name, records)
    for name, own in CONCEPTS.items()
    for records in (own.presentation.records, *own.presentation.further)
}


def concept(name: str) -> Concept:
    if name not in NAMES:
        raise InputError(unknown("concept", name, QUESTIONS))
    return CONCEPTS[name]


def summaries(name: str) -> list[Records]:
    """Return the summary's further columns. For `nash`, a kind's own concept may answer and add its own."""
    names = [name, *(kind for kind in KINDS if name == "nash" and kind in CONCEPTS)]
    return [own for name in names if (own := concept(name).summary)]
