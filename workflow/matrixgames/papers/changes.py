"""Which changes to a paper's experiments leave its tables unbuildable. They are refused with the config.

Any other change is allowed, and shows in the comparison as mismatches.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from matrixgames.core.errors import InputError

MOST_MATCHES = 5  # with six, the normal form may have over 200,000 columns
TREE_FAMILIES = ("poker", "leduc", "nim", "find-the-square")
Needs = Iterator[tuple[str, bool, str]]  # the key, whether it will do, and what is needed


@dataclass(frozen=True)
class Setup:
    settings: Mapping[str, Any]
    cases: Sequence[Mapping[str, Any]]

    @property
    def is_matrix(self) -> bool:
        return self.settings.get("form") == "normal" or bool(self.settings.get("all"))

    @property
    def first(self) -> Mapping[str, Any]:
        """The first case, which gives the tables where a paper has one game."""
        return self.cases[0]


def refuse_change(name: str, settings: Mapping[str, Any], cases: Sequence[Mapping[str, Any]]) -> None:
    """Raise an InputError whose place is the key at fault.

    Args:
        name: the experiment's. One that belongs to no paper passes.
        settings: its keys in the config, validated.
        cases: each case's parameters, defaults included.
    """
    if name not in _NEEDS:
        return
    # One at a time: a later need reads parameters that only the right game has.
    for key, holds, needed in _NEEDS[name](Setup(settings, cases)):
        if not holds:
            raise InputError(
                f"the paper's tables are built from this experiment, and need {needed}",
                place=[key],
                hint="give your own experiment another name, or set papers: false",
            )


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value] if value else []


def _family(one: Setup, game: str, as_matrix: bool) -> Needs:
    yield "game", one.settings.get("game") == game, f"game: {game}"
    if as_matrix:
        yield "form", one.is_matrix, "form: normal"
    else:
        yield "all" if one.settings.get("all") else "form", not one.is_matrix, "the game in its natural form"


def _nash(one: Setup) -> Needs:
    yield "concept", _listed(one.settings.get("concept"))[:1] in ([], ["nash"]), "nash as the first concept"


def _example(one: Setup) -> Needs:
    yield "game", one.is_matrix or one.settings.get("game") not in TREE_FAMILIES, "a matrix game"
    yield from _nash(one)


def _poker(one: Setup, as_matrix: bool) -> Needs:
    yield from _family(one, "poker", as_matrix)
    yield "parameters.cards", one.first["cards"] == 3, f"3 cards, not {one.first['cards']}"
    yield from _nash(one)


def _square(one: Setup, as_matrix: bool) -> Needs:
    yield from _family(one, "find-the-square", as_matrix)
    yield "parameters.n", any(case["n"] == 3 for case in one.cases), "n = 3 among its cases"
    yield from _nash(one) if as_matrix else ()


def _nim(one: Setup, as_matrix: bool) -> Needs:
    yield from _family(one, "nim", as_matrix)
    yield "parameters.piles", sum(_piles(one)) <= MOST_MATCHES, f"at most {MOST_MATCHES} matches"
    yield from _nash(one)


def _piles(one: Setup) -> list[int]:
    return [int(pile) for pile in one.first["piles"].split("-") if int(pile)]


def _nim_run(one: Setup) -> Needs:
    yield from _nim(one, as_matrix=True)
    yield "parameters.piles", _piles(one) == [2, 2], "the piles 2-2, in which the printed choices were made"
    case = one.first
    is_constant_sum = (
        not case["terminals"] and case["a_win"] + case["b_loss"] == case["a_loss"] + case["b_win"]
    )
    yield "zero_sum_on", is_constant_sum or bool(one.settings.get("zero_sum_on")), "a zero-sum game"
    methods = [run.get("method", "fictitious") for run in _listed(one.settings.get("play"))]
    yield "play", methods[:1] == ["fictitious"], "fictitious play as the first run"


_NEEDS: dict[str, Callable[[Setup], Needs]] = {
    "slides-example-1": _example,
    "slides-example-2": _example,
    "slides-poker": partial(_poker, as_matrix=False),
    "slides-poker-matrix": partial(_poker, as_matrix=True),
    "slides-square": partial(_square, as_matrix=False),
    "slides-square-matrix": partial(_square, as_matrix=True),
    "nim-paper-matrix": partial(_nim, as_matrix=True),
    "nim-paper-tree": partial(_nim, as_matrix=False),
    "nim-paper-bimatrix": partial(_nim, as_matrix=True),
    "nim-paper-unprimed": _nim_run,
    "nim-paper-primed": _nim_run,
    "formulation-slides": partial(_family, game="find-the-square", as_matrix=False),
    "formulation-proof": partial(_family, game="find-the-square", as_matrix=False),
}
