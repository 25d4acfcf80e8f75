"""The records of any answer that is a pair of strategies."""

from collections.abc import Iterator
from fractions import Fraction

from matrixgames.concepts.result import Records, Result
from matrixgames.concepts.solution import actions
from matrixgames.documents.display import Row


def _summary(result: Result) -> Iterator[Row]:
    solutions, row = result.solutions, Row()
    if solutions and solutions[0].exact and result.game.has_both_payoffs:
        row |= zip(("row_payoff", "column_payoff"), solutions[0].payoffs)
        row |= zip(("row_security", "column_security"), solutions[0].security or ())
    if result.request.options.get("all"):
        row["equilibria"] = len(solutions)
        row["components"] = len({solution.component for solution in solutions})
        row["complete"] = result.candidate.complete
    yield row


def _played(result: Result) -> Iterator[Row]:
    for number, solution in enumerate(result.solutions, 1):
        for player in (0, 1):
            played = (record for record in actions(solution, player) if record["probability"])
            yield from ({"number": number, **record, "payoff": solution.payoffs[player]} for record in played)


def every_action(result: Result) -> Iterator[Row]:
    """Give a solution's data frame, which has the actions that are not played too."""
    return (record for player in (0, 1) for record in actions(result.solutions[0], player))


# Each action that is played.
STRATEGIES = Records(
    {"number": int, "player": str, "infoset": str, "reached": bool, "strategy": str}
    | {"probability": Fraction, "payoff": Fraction},
    _played,
)
_PAYOFFS = ("row_payoff", "column_payoff", "row_security", "column_security")
PAYOFFS = Records(dict.fromkeys(_PAYOFFS, Fraction), _summary, shown=_PAYOFFS)

LISTED = Records(
    {**PAYOFFS.columns, "equilibria": int, "components": int, "complete": bool},
    _summary,
    shown=(*_PAYOFFS, "equilibria", "components"),
)
