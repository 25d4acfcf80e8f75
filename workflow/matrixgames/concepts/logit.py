"""The logit quantal response equilibrium, at a given rationality or at the one that best fits observed play.

checks/logit.py defines it, and solvers/logit.py follows its principal branch.
"""

import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.logit import (
    RESIDUAL,
    Counts,
    Fit,
    LogitGame,
    Play,
    check_equilibrium,
    check_fit,
    negative_log_likelihood,
)
from matrixgames.concepts import equilibrium
from matrixgames.concepts.concept import Chart, Concept, Presentation, Records, Request, Result
from matrixgames.concepts.solution import Otherwise, StrategyPair, answer
from matrixgames.core import exact, limits, settings
from matrixgames.core.errors import InputError, LimitError, quoted, unknown
from matrixgames.core.settings import Option
from matrixgames.documents.blocks import Block, listing, paragraph, sentence
from matrixgames.documents.display import Row
from matrixgames.documents.lines import line
from matrixgames.games.choices import Outline
from matrixgames.games.given import split_entries
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs, magnitude

STRATEGIES = 2_000  # of both players together
MOST_OBSERVED = 10**15
_BOUNDARIES = {
    "zero": "The fit is best at rationality 0: no logit equilibrium fits better than uniform play.",
    "unbounded": "The fit improves without end as the rationality grows. This is the play near its limit.",
    "flat": "Every rationality fits equally well, so the counts do not determine it.",
}


@answer
class LogitEquilibrium(StrategyPair):
    """A logit equilibrium, in floats. The last three attributes are None unless it was fitted to counts."""

    payoffs: tuple[float, float]
    row: np.ndarray | Otherwise
    column: np.ndarray | Otherwise
    rationality: float  # lambda; infinite if the fit improves without end
    log_likelihood: float | Otherwise = None
    fit: Fit | None = None
    observed: Counts | Otherwise = None

    def fitted(self, observed: Counts, fit: Fit) -> "LogitEquilibrium":
        """Return the same answer as the fit to these counts."""
        logarithms = LogitGame(self.game).log_responses(self.rationality, (self.row, self.column))
        log_likelihood = 0.0 - negative_log_likelihood(observed, logarithms)
        rationality = math.inf if fit == "unbounded" else self.rationality
        return replace(
            self, rationality=rationality, log_likelihood=log_likelihood, fit=fit, observed=observed
        )

    def frequencies(self, player: int) -> Sequence[float | None]:
        """Return each strategy's share of the player's counts, or None for each if there are none."""
        counts = self.observed[player] if self.observed else ()
        return [seen / sum(counts) for seen in counts] if any(counts) else [None] * self.game.shape[player]


def _read_counts(given: object) -> list[list[float] | dict[str, float]]:
    """Read both players' counts. At the prompt each player's are one word: 62,38 or Up=62,Down=38."""
    words = list(given) if settings.is_list(given) else []
    sides = [
        split_entries(word) if isinstance(word, str) and {",", "="} & {*word} else word for word in words
    ]
    if len(sides) != 2 or not all(settings.is_list(side) or isinstance(side, Mapping) for side in sides):
        raise InputError(f"must be two lists of counts, one for each player, not {quoted(given)}")
    return list(map(_read_side, sides))


def _read_side(side: Any) -> list[float] | dict[str, float]:
    """Read counts in order, or by label if they come as a mapping or as a series with labels."""
    pairs = side.items() if hasattr(side, "items") else enumerate(side)
    counts = {label: float(settings.number(seen, MOST_OBSERVED)) for label, seen in pairs}
    is_in_order = list(counts) == list(range(len(counts))) and not isinstance(side, Mapping)
    return list(counts.values()) if is_in_order else {str(label): seen for label, seen in counts.items()}


def observed_counts(game: MatrixGame, request: Request) -> list[list[float]]:
    """List each player's counts in the order of the game's strategies, or nothing if none are given."""
    lists = []
    for counts, labels in zip(request.options["observed"] or (), game.strategy_labels):
        if isinstance(counts, dict):
            for label in sorted(counts.keys() - set(labels)):
                raise InputError(unknown("strategy", label, labels), place=["observed"])
            counts = [counts.get(label, 0.0) for label in labels]
        lists.append(counts)
    if lists and not any(map(any, lists)):
        raise InputError("every count is 0", place=["observed"])
    return lists


def _refuse(outline: Outline, request: Request) -> None:
    observed = request.options["observed"]
    if (request.options["rationality"] is None) == (observed is None):
        raise InputError("logit takes one of `rationality` and `observed`, the counts to which it is fitted")
    if outline.shape:
        limits.require("strategies of both players for logit", sum(outline.shape), STRATEGIES)
        for counts, size, side in zip(observed or (), outline.shape, ("rows", "columns")):
            if isinstance(counts, list) and len(counts) != size:
                cause = f"the {side} need a count each, which makes {size}, but there are {len(counts)}"
                raise InputError(cause, place=["observed"])


def _form(game: MatrixGame, request: Request) -> MatrixGame:
    observed_counts(game, request)  # refuses an unknown label
    table = LogitGame(game)
    if not 1e-100 < table.stakes < 1e100:
        raise LimitError("logit works in floats, so the payoffs must differ by between 1e-100 and 1e100")
    highest = table.highest
    if (request.options["rationality"] or 0) > highest:
        cause = (
            f"for payoffs of this size the limit is {highest:g}, past which floats cannot check the answer"
        )
        raise LimitError(cause, place=["rationality"], hint="the concept nash gives an exact equilibrium")
    return game


def _search(game: MatrixGame, request: Request) -> Candidate:
    from matrixgames.solvers import logit

    if not (observed := observed_counts(game, request)):
        return candidate_of(logit.equilibrium(LogitGame(game), request.options["rationality"]), 0)
    fit, best, neighbours = logit.fit([LogitGame(game)], [observed], negative_log_likelihood)
    evidence = {"fit": fit, "rationality": best.rationality, "neighbours": list(map(tuple, neighbours))}
    return replace(candidate_of(best, 0), evidence=evidence)


def candidate_of(play: Play, index: int) -> Candidate:
    """Return the equilibrium of one of the games as a candidate."""
    row, column = (tuple(map(Fraction, mix)) for mix in play.profiles[index])
    return Candidate("following the principal branch", ((row, column),))


def _check(game: MatrixGame, candidate: Candidate, request: Request) -> list[LogitEquilibrium]:
    observed, evidence = observed_counts(game, request), candidate.evidence
    rationality = evidence["rationality"] if observed else request.options["rationality"]
    x, y = (np.array(mix, dtype=float) for mix in equilibrium.only_profile(candidate))
    check_equilibrium(LogitGame(game), rationality, (x, y))
    first, second = (_expected(table, x, y) for table in game.payoffs)
    labels: Row = game.strategies_of(candidate.profiles[0]) | {"row": x, "column": y}
    solution = LogitEquilibrium(
        game=game,
        method=candidate.method,
        exact=False,
        payoffs=(first, second),
        rationality=rationality,
        **labels,
    )
    if not observed:
        return [solution]
    neighbours = [Play(*neighbour) for neighbour in evidence["neighbours"]]
    best = Play(rationality, [(x.tolist(), y.tolist())])
    check_fit([LogitGame(game)], [observed], negative_log_likelihood, evidence["fit"], best, neighbours)
    return [solution.fitted(observed, evidence["fit"])]


def _expected(payoffs: Payoffs, x: np.ndarray, y: np.ndarray) -> float:
    largest = magnitude(payoffs.numerators) or 1
    share = x @ np.asarray(payoffs.numerators / largest, dtype=float) @ y
    return exact.to_float(Fraction(share) * largest / payoffs.denominator)


def _blocks(result: Result[MatrixGame, LogitEquilibrium]) -> Iterator[Block]:
    solution = result.solution
    if solution.fit in _BOUNDARIES:
        yield sentence(_BOUNDARIES[solution.fit])
    else:
        yield paragraph(
            "{}: {}", "Fitted rationality" if solution.fit else "Rationality", solution.rationality
        )
    if solution.fit:
        yield sentence(f"Log-likelihood: {solution.log_likelihood:.9g}")
    yield equilibrium.payoffs(result, solution)
    for player, name in enumerate(result.game.players):
        yield listing(line(name, " plays"), list(_player_rows(solution, player)), _cells, "strategy")
    yield sentence(
        f"Found by {solution.method}; each probability is within {RESIDUAL:g} of its logit response."
    )


def _cells(row: Mapping[str, object]) -> tuple[str, str]:
    seen = "" if row["observed"] is None else f" (observed {row['observed']:.6g})"
    return str(row["strategy"]), f"{row['probability']:.6g}{seen}"


def _player_rows(solution: LogitEquilibrium, player: int) -> Iterator[Row]:
    for action, frequency in zip(solution.actions(player), solution.frequencies(player)):
        yield action | {"probability": float(action["probability"]), "observed": frequency}


def _rows(result: Result[MatrixGame, LogitEquilibrium]) -> Iterator[Row]:
    return (row for player in (0, 1) for row in _player_rows(result.solution, player))


def _summary(result: Result[MatrixGame, LogitEquilibrium]) -> Iterator[Row]:
    solution = result.solution
    fitted = solution.rationality if solution.fit in ("interior", "zero") else None
    payoffs = dict(zip(("row_payoff", "column_payoff"), solution.payoffs))
    yield payoffs | {
        "fitted_rationality": fitted,
        "log_likelihood": solution.log_likelihood,
        "fit": solution.fit,
    }


def _json(result: Result[MatrixGame, LogitEquilibrium]) -> Row:
    document = result.equilibria_json(beside=tuple(result.solution.details))
    return document | ({"rationality": None} if result.solution.fit == "unbounded" else {})


_CHART = Chart("matrixgames.charts.evolution:logit_branch", "matrixgames.charts.evolution:logit_curves")
_SUMMARY: dict[str, type] = {"fitted_rationality": float, "log_likelihood": float, "fit": str}
_SUMMARY |= {"row_payoff": float, "column_payoff": float}
CONCEPT = Concept(
    "Logit equilibrium",
    _search,
    _check,
    Presentation(
        Records(
            {"player": str, "strategy": str, "probability": float, "observed": float}, _rows, chart=_CHART
        ),
        _blocks,
        json=_json,
        summary=Records(_SUMMARY, _summary, shown=tuple(_SUMMARY)),
        unverified=lambda request: "each answer is a logit equilibrium, but its branch cannot be checked",
    ),
    options={
        "rationality": Option(
            lambda given: min(exact.to_float(settings.number(given)), sys.float_info.max),
            None,
            "play each strategy in proportion to exp(LAMBDA x its expected payoff)",
            "LAMBDA",
        ),
        "observed": Option(
            _read_counts,
            None,
            "fit the rationality to each player's counts, such as 67,61 47,81 or Up=67,Down=61 47,81",
            "ROWS COLUMNS",
        ),
    },
    kinds=("matrix",),
    refuse=_refuse,
    form=_form,
)
