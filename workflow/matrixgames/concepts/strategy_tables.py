"""The tables of any concept whose answer is a pair of strategies."""

from collections.abc import Iterator
from fractions import Fraction

from matrixgames.concepts.concept import Result, Row, Table
from matrixgames.concepts.solution import mixes
from matrixgames.games.matrices.matrix import MatrixGame


def _summary(result: Result) -> Iterator[Row]:
    game, solutions, row = result.game, result.solutions, Row()
    # A table of pairs keeps its payoff columns even where a sweep happens to make it zero-sum.
    if solutions and solutions[0].exact and (game.total != 0 or (isinstance(game, MatrixGame) and game.B)):
        row |= zip(("row_payoff", "column_payoff"), solutions[0].payoffs)
        row |= zip(("row_security", "column_security"), solutions[0].security or ())
    if result.request.options.get("all"):
        row["equilibria"] = len(solutions)
        row["components"] = len({solution.component for solution in solutions})
        row["complete"] = result.candidate.complete
    yield row


def _rows(result: Result) -> Iterator[Row]:
    for number, solution in enumerate(result.solutions, 1):
        for player, name in enumerate(result.game.players):
            for infoset, mix in mixes(solution, player).items():
                where = {"number": number, "player": name, "infoset": infoset or None}
                payoff = solution.payoffs[player]
                yield from (
                    where | {"strategy": action, "probability": p, "payoff": payoff}
                    for action, p in mix.items()
                    if p
                )


# Each action that is played.
STRATEGIES = Table(
    {"number": int, "player": str, "infoset": str, "strategy": str}
    | {"probability": Fraction, "payoff": Fraction},
    _rows,
)
_PAYOFFS = ("row_payoff", "column_payoff", "row_security", "column_security")
PAYOFFS = Table(dict.fromkeys(_PAYOFFS, Fraction), _summary, shown=_PAYOFFS)

LISTED = Table(
    {**PAYOFFS.columns, "equilibria": int, "components": int, "complete": bool},
    _summary,
    shown=(*_PAYOFFS, "equilibria", "components"),
)
