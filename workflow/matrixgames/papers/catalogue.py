"""Which experiments each paper needs, and which tables and pictures it gives.

`refuse_change` rejects a config that alters one of those experiments so that the tables cannot be built.
The rule files import this module, so it imports nothing heavy.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from matrixgames.core.errors import InputError


@dataclass(frozen=True)
class Paper:
    """A paper that is regenerated. NAME.yaml beside this file has what it prints."""

    name: str
    citation: str
    experiments: tuple[str, ...]
    tables: dict[str, str]  # titles, by file name
    pictures: dict[str, str]  # captions, by file name


SLIDES = Paper(
    "slides",
    'Nguyen Huu Hoan, "Matrix games - Optimal Strategies" (2022)',
    tuple(
        f"slides-{name}"
        for name in (
            "example-1",
            "example-2",
            "poker",
            "poker-matrix",
            "square",
            "square-matrix",
            "square-program",
        )
    ),
    {
        "rock_paper_scissors": "Examples 1 and 2: what the row player pays, with optimal strategies",
        "best_reply": "Example 3: the row player's best responses to the uniform strategy",
        "linear_programs": "Example 2: programs (3) and (4), with their solutions",
        "poker_payments": "Poker: what A pays, by deal and by the lines of A and B",
        "poker_example": "Poker: (2, 0, 1) against (2, 1, 3)",
        "poker_matrix": "Poker: what A pays on average, by pure strategies",
        "poker_solution": "Poker: optimal strategies, and what each guarantees that A pays",
        "poker_by_card": "Poker: the optimal strategies, card by card",
        "find_the_square": "Find-the-square, question 1: the best colourings",
        "find_the_square_values": "Find-the-square, question 2: the gain of B and C",
        "find_the_square_game": "Find-the-square, n = 3: optimal strategies of the explicit matrix",
    },
    {"cube": "Best colourings of the 3-cube. A colouring lists the colours of the vertices 0 to 7."},
)
NIM = Paper(
    "nim",
    'S. C. Sharma and Ganesh Kumar, "On 2-2 Nim Extensive Form Game" (2015)',
    tuple(f"nim-paper-{name}" for name in ("matrix", "tree", "bimatrix", "unprimed", "primed")),
    {
        "nim_table_1": "Table 1: pure strategies",
        "nim_table_2": "Table 2: normal form",
        "nim_table_3": "Table 3: matrix form",
        "nim_table_4": "Table 4: payoffs",
        "nim_table_5": "Table 5: bimatrix form",
        "nim_table_6": "Table 6: expectations of player 1",
        "nim_table_7": "Table 7: expectations of player 2",
        "nim_table_8": "Table 8: value intervals",
        "nim_table_9": "Table 9: strategies of player 1",
        "nim_table_10": "Table 10: strategies of player 2",
        "nim_correct_run": "The unprimed run with correct choices: ties go to the lowest index",
        "nim_conclusion": "Conclusion: the best bounds of each run, and the exact values",
        "nim_equilibria": "The extreme equilibria of Table 5, and the security levels",
    },
    {
        "nim_tree": "The tree of 2-2 Nim, in which the last match loses. Thick moves are subgame perfect.",
        "nim_bounds": "The bounds of fictitious play, closing on the exact values.",
    },
)
# The runs of fictitious play in the Nim paper's tables, as their column `run` names them.
REPLAYED, CORRECT, PRIMED = "unprimed, replay of the printed choices", "unprimed, played correctly", "primed"
PAPERS = (SLIDES, NIM)
FORMULATIONS = ("formulation-slides", "formulation-proof")
OF_TABLES = (*SLIDES.experiments, *NIM.experiments)
EXPERIMENTS = (*OF_TABLES, *FORMULATIONS)


# The changes to a paper's experiments that leave its tables unbuildable. Any other shows as mismatches.

MOST_MATCHES = 5  # in Nim. With six, the normal form may have over 200,000 columns.
_TREE_FAMILIES = ("poker", "leduc", "nim", "find-the-square")
# Each experiment's family, and whether its game must be a matrix.
_GAMES = {
    "slides-poker": ("poker", False),
    "slides-poker-matrix": ("poker", True),
    "slides-square-matrix": ("find-the-square", True),
    "nim-paper-tree": ("nim", False),
    **dict.fromkeys(("slides-square", "slides-square-program", *FORMULATIONS), ("find-the-square", False)),
    **{f"nim-paper-{name}": ("nim", True) for name in ("matrix", "bimatrix", "unprimed", "primed")},
}


def refuse_change(name: str, keys: Mapping[str, Any], cases: Sequence[Mapping[str, Any]]) -> None:
    """Raise an InputError, whose place is the key at fault, if a paper cannot use this experiment.

    Args:
        name: the experiment's name. An experiment that belongs to no paper is never refused.
        keys: its keys in the config, validated.
        cases: each case's parameters, defaults included.
    """
    # One at a time: a later need reads parameters that only the right game has.
    for key, holds, needed in _needs(name, keys, cases) if name in EXPERIMENTS else ():
        if not holds:
            raise InputError(
                f"the paper's tables are built from this experiment, and need {needed}",
                place=[key],
                hint="give your own experiment another name, or set papers: false",
            )


def _needs(
    name: str, keys: Mapping[str, Any], cases: Sequence[Mapping[str, Any]]
) -> Iterator[tuple[str, bool, str]]:
    """Yield each requirement: the key, whether it is met, and its wording. The tables use the first case."""
    is_matrix, case = keys.get("form") == "normal" or bool(keys.get("all")), cases[0]
    family, as_matrix = _GAMES.get(name, (None, True))
    if family is None:
        yield "game", is_matrix or keys.get("game") not in _TREE_FAMILIES, "a matrix game"
    else:
        yield "game", keys.get("game") == family, f"game: {family}"
        needed = "form: normal" if as_matrix else "the game in its natural form"
        yield "all" if keys.get("all") else "form", is_matrix == as_matrix, needed
    if as_matrix or family != "find-the-square":
        yield "concept", _listed(keys.get("concept"))[:1] in ([], ["nash"]), "nash as the first concept"
    if family == "poker":
        yield "parameters.cards", case["cards"] == 3, f"3 cards, not {case['cards']}"
    if name in ("slides-square", "slides-square-matrix"):
        yield "parameters.n", any(case["n"] == 3 for case in cases), "n = 3 among its cases"
    if family == "nim":
        piles = [int(pile) for pile in case["piles"].split("-") if int(pile)]
        yield "parameters.piles", sum(piles) <= MOST_MATCHES, f"at most {MOST_MATCHES} matches"
    if name.endswith("primed"):
        yield "parameters.piles", piles == [2, 2], "the piles 2-2, in which the printed choices were made"
        is_constant_sum = case["a_win"] + case["b_loss"] == case["a_loss"] + case["b_win"]
        is_zero_sum = bool(keys.get("zero_sum_on")) or (is_constant_sum and not case["terminals"])
        yield "zero_sum_on", is_zero_sum, "a zero-sum game"
        methods = [run.get("method", "fictitious") for run in _listed(keys.get("play"))]
        yield "play", methods[:1] == ["fictitious"], "fictitious play as the first run"


def _listed(given: object) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given] if given else []
