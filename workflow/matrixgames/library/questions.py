"""Questions about a game whose answer is not an equilibrium."""

from typing import Any

from matrixgames.concepts import solving
from matrixgames.concepts.result import Request
from matrixgames.concepts.solution import Solution
from matrixgames.games.inputs import convert


def evaluate(game: Any, row: Any = None, column: Any = None) -> Solution:
    """Say what a strategy secures, and what beats it.

    Args:
        game: A game, a table, or the tuple `(A, B)`, as `solve` takes them.
        row: The first player's strategy: a list of probabilities, a dict of them by label, or one label.
            In a tree, `{information set: {action: probability}}`, or a mixed strategy of the reduced normal
            form. Rounded probabilities are rescaled, with a notice.
        column: The second player's, likewise. One of the two may be left out.

    Returns:
        `payoffs`, `regrets`, `secured`, `best_payoffs` and `best_replies`, each a pair; and in a constant-sum
        game the bounds on the value, `lower` and `upper`. What needs a missing strategy is None.
    """
    return _answer(game, "evaluate", {"row": row, "column": column})


def undominated(game: Any, *, weak: bool = False) -> Solution:
    """Remove the strategies that a pure or mixed strategy dominates, round by round, until none is left.

    Args:
        game: A game, a table, or the tuple `(A, B)`, as `solve` takes them. A tree is put in normal form.
        weak: Remove weakly dominated strategies too. Each round removes all that it can, for both players.

    Returns:
        `game`, which is what is left, and `steps`, each with its `round`, `player`, `strategy` and the
        mixture that it is `dominated_by`.
    """
    return _answer(game, "undominated", "weak" if weak else "strict")


def _answer(game: Any, concept: str, option: Any) -> Solution:
    request = Request(concept, {concept: option})
    return solving.solve(convert.as_game(game), request).solutions[0]
