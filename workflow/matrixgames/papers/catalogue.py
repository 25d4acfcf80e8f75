"""What each paper's stage reads and writes. The rule files import this, so it imports nothing heavy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Paper:
    name: str
    citation: str
    experiments: tuple[str, ...]
    tables: dict[str, str]  # titles, by file name
    pictures: dict[str, str]


SLIDES = Paper(
    "slides",
    'Nguyen Huu Hoan, "Matrix games - Optimal Strategies" (2022)',
    tuple(
        f"slides-{name}"
        for name in ("example-1", "example-2", "poker", "poker-matrix", "square", "square-matrix")
    ),
    {
        "rock_paper_scissors": "Examples 1 and 2: what the row player pays, with optimal strategies",
        "best_reply": "Example 3: the row player's replies to the uniform strategy",
        "linear_programs": "Example 2: programs (3) and (4), each solved on its own",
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
        "nim_conclusion": "Conclusion: the best bounds of each run, and the exact values",
        "nim_equilibria": "The extreme equilibria of Table 5, and the security levels",
    },
    {
        "nim_tree": "The tree of 2-2 Nim, in which the last match loses. Thick moves are subgame perfect.",
        "nim_bounds": "The bounds of fictitious play, closing on the exact values.",
    },
)
PAPERS = (SLIDES, NIM)
FORMULATIONS = ("formulation-slides", "formulation-proof")
EXPERIMENTS = (*SLIDES.experiments, *NIM.experiments, *FORMULATIONS)
