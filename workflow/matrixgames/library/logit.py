"""Fit one rationality to the observed play of several games."""

from collections.abc import Iterable
from typing import cast

from matrixgames.checks.logit import LOSSES, LogitGame, check_fit
from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request
from matrixgames.concepts.logit import LogitEquilibrium, candidate_of, observed_counts
from matrixgames.core import settings
from matrixgames.core.errors import InputError, at
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.library.files import given_game


def fit_logit(
    games: Iterable[object], observed: Iterable[object], loss: str = "likelihood"
) -> list[LogitEquilibrium]:
    """Fit one rationality to several games, and return the logit equilibrium of each.

    >>> import matrixgames as mg
    >>> games = [([[stake, 0], [0, 1]], [[0, 1], [1, 0]]) for stake in (4, 9)]
    >>> first, second = mg.fit_logit(games, [([60, 40], [33, 67]), ([65, 35], [25, 75])])
    >>> round(first.rationality, 2), first.rationality == second.rationality
    (4.57, True)

    Args:
        games: A list of games, each as `solve` takes its `A`, such as the tuple `(A, B)` or a path.
        observed: For each game, two lists of counts: how often each row and each column was played.
        loss: "likelihood" maximises the likelihood of the counts. "squares" minimises the sum of the squared
            differences between the observed frequencies and the probabilities.
    """
    from matrixgames.solvers import logit

    loss_of = LOSSES[settings.one_of(LOSSES, "loss")(loss)]
    if not (isinstance(games, Iterable) and isinstance(observed, Iterable)) or isinstance(games, str):
        raise InputError("fit_logit takes a list of games, and a list with the counts of each")
    games, observed = list(games), list(observed)
    if not 0 < len(games) == len(observed):
        raise InputError(
            f"each game needs its counts, but the lists have {len(games)} and {len(observed)} entries"
        )
    tables, counts = [], []
    for number, (given, seen) in enumerate(zip(games, observed), 1):
        with at(f"game {number}"):
            game, request = solving.prepared(
                given_game(given, None, None, {}), Request("logit", {"observed": seen})
            )
        tables.append(LogitGame(cast(MatrixGame, game)))
        counts.append(observed_counts(tables[-1].game, request))
    fit, best, neighbours = logit.fit(tables, counts, loss_of)
    check_fit(tables, counts, loss_of, fit, best, neighbours)
    request = solving.completed(Request("logit", {"rationality": best.rationality}), None)
    results = (solving.check(table.game, request, candidate_of(best, k)) for k, table in enumerate(tables))
    return [result.solution.fitted(seen, fit) for result, seen in zip(results, counts)]
