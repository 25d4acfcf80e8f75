"""Whether printed figures are those of another equilibrium than the one that the solver chose.

A search, in `witnesses`, proposes an equilibrium: the witness. It counts only if it passes the concept's
exact check and agrees with every printed figure. Witnesses are stored, so that `verify` needs no solver.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from matrixgames.checks.candidate import Candidate
from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request, Result
from matrixgames.games.choices import Profile
from matrixgames.games.game import Game
from matrixgames.tables.comparison import AGREEING, agreement


class Quantity(NamedTuple):
    """The probability of a player's action, or without an action that player's payoff."""

    player: int  # 0 or 1
    infoset: str = ""
    action: str | None = None


Printed = Mapping[Quantity, str]
Search = Callable[[Game, Request, Printed, Profile | None], Candidate | None]


@dataclass
class Witnesses:
    """The witnesses of one comparison, each under a name. Without a `search`, only the known ones count."""

    known: dict[str, Candidate] = field(default_factory=dict)
    search: Search | None = None

    def confirm(
        self, name: str, game: Game, concept: str, printed: Printed, optimum: Profile | None = None
    ) -> bool:
        """Tell whether some equilibrium agrees with all printed figures. A known `optimum` saves a search."""
        is_listed = concept != "nash" or game.total is None
        game, request = solving.prepared(game, Request(concept, {"all": True} if is_listed else {}))
        candidate = self.search(game, request, printed, optimum) if self.search else self.known.get(name)
        if candidate is None or not _agrees(solving.check(game, request, candidate), printed):
            return False
        self.known[name] = candidate
        return True


def _agrees(result: Result, printed: Printed) -> bool:
    equilibria: list[dict[Quantity, Fraction]] = [
        {Quantity(player): payoff for player, payoff in enumerate(solution.payoffs)}
        for solution in result.solutions
    ]
    for row in result.strategies():
        if row["role"] != "security":
            action = Quantity(row["player"] - 1, row["infoset"], row["strategy"])
            equilibria[row["number"] - 1][action] = row["probability_exact"]
    return any(
        all(agreement(text, computed.get(quantity, 0)) in AGREEING for quantity, text in printed.items())
        for computed in equilibria
    )
