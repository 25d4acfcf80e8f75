"""Every concept, by its name."""

from matrixgames.concepts import (
    bootstrap,
    correlated,
    evaluate,
    find_the_square,
    implicit,
    logit,
    max_entropy,
    moran,
    nash,
    ranges,
    sequential,
    signalling,
    stackelberg,
    states,
    symmetric,
    undominated,
)
from matrixgames.concepts.concept import Concept, Records
from matrixgames.core.errors import InputError, unknown
from matrixgames.core.settings import Option

CONCEPTS = {
    "nash": nash.CONCEPT,
    "ranges": ranges.CONCEPT,
    "max-entropy": max_entropy.CONCEPT,
    "bootstrap": bootstrap.CONCEPT,
    "correlated": correlated.CONCEPT,
    "stackelberg": stackelberg.CONCEPT,
    "sequential": sequential.CONCEPT,
    "signalling": signalling.CONCEPT,
    "symmetric": symmetric.CONCEPT,
    "moran": moran.CONCEPT,
    "logit": logit.CONCEPT,
    "evaluate": evaluate.CONCEPT,
    "undominated": undominated.CONCEPT,
    "states": states.CONCEPT,
    "find-the-square": find_the_square.CONCEPT,
    "implicit": implicit.CONCEPT,
}
NAMES = tuple(CONCEPTS)
# The concept that answers `nash` for each kind of game that is neither a matrix nor a tree.
NASH_BY_KIND = {"states": "states", "find-the-square": "find-the-square", "implicit": "implicit"}
# What users are offered.
QUESTIONS = tuple(name for name in CONCEPTS if name not in NASH_BY_KIND.values())
# Each table that a concept gives, by the name of its file, with that concept's name.
TABLES = {
    records.name or name: (name, records)
    for name, declared in CONCEPTS.items()
    for records in (declared.presentation.records, *declared.presentation.further)
}


def _options() -> dict[str, dict[str, Option]]:
    options: dict[str, dict[str, Option]] = {}
    for name, declared in CONCEPTS.items():
        for key, option in declared.options.items():
            options.setdefault(key, {})[name] = option
    return options


OPTIONS = _options()  # each option's name, with its declaration in each concept that has it


def concept(name: str) -> Concept:
    """Return the concept of this name, or refuse the name."""
    if name not in NAMES:
        raise InputError(unknown("concept", name, QUESTIONS))
    return CONCEPTS[name]


def summaries(name: str) -> list[Records]:
    """Return the summary's further columns. For `nash`, they include those of the concepts that answer it."""
    names = [name, *NASH_BY_KIND.values()] if name == "nash" else [name]
    return [summary for name in names if (summary := concept(name).presentation.summary)]
