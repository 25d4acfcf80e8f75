"""How far to believe the optimum of a game from records: its spread over games drawn from the same plays.

The method is the percentile bootstrap of Efron, "Bootstrap Methods: Another Look at the Jackknife", 1979.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from matrixgames.checks.bootstrap import check_draws
from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import certify_equilibrium
from matrixgames.concepts import equilibrium, showing
from matrixgames.concepts.concept import Concept, require_size
from matrixgames.concepts.result import Chart, Presentation, Records, Request, Result, equilibria_json
from matrixgames.concepts.solution import Equilibrium, answer
from matrixgames.core import exact, limits, settings
from matrixgames.core.errors import InputError
from matrixgames.core.options import Option
from matrixgames.documents.blocks import Block, decimal, paragraph, sentence
from matrixgames.documents.display import Row, first_rows
from matrixgames.documents.lines import Part
from matrixgames.games.choices import Outline
from matrixgames.games.matrices.records import TIE, RecordedGame

STRATEGIES, CELLS, WEIGHTS = 200, 40_000, 10_000_000
LARGEST_PAYOFF = 1e300
PERCENTILES = 2.5, 97.5
SPECK = 1e-9  # a weight up to this is rounding, and the strategy is not played
REMARK = (
    "The intervals and shares are statistics, and no proof. An interval holds the middle 95% of the draws."
)
Interval = list[float]  # [low, high]: the middle 95% of the draws


@answer
class Bootstrap(Equilibrium):
    """An optimum of the records, with its spread over the draws. Each pair has an entry for each player."""

    value_interval: Interval
    intervals: tuple[dict[str, Interval], dict[str, Interval]]  # of each strategy's weight
    played: tuple[dict[str, float], dict[str, float]]  # the share of the draws that play each strategy


def _refuse(outline: Outline, request: Request) -> None:
    if not outline.has_plays:
        raise InputError(
            "bootstrap resamples recorded plays, and this game has none", hint="--records reads them"
        )
    equilibrium.require_constant_sum(outline.constant_sum, request)
    require_size(outline, request, STRATEGIES, CELLS)
    limits.require("draws times strategies", request.options["draws"] * sum(outline.shape or ()), WEIGHTS)


def _form(game: RecordedGame, request: Request) -> RecordedGame:
    outcomes = game.plays.outcomes.numerators
    if outcomes.shape[1] == 2 and len(set(outcomes.sum(axis=1).tolist())) > 1:
        raise InputError("bootstrap is for a constant-sum game, and the payoffs of these plays vary in sum")
    if max(map(abs, _span(game))) > LARGEST_PAYOFF:
        raise InputError(f"bootstrap works in floats, so a payoff may be up to {LARGEST_PAYOFF:g} in size")
    return game


def _span(game: RecordedGame) -> tuple[float, float]:
    """Return the least and the greatest payoff that a play can give the first player."""
    if game.plays.are_shares:
        return 0.0, 1.0
    payoffs, scale = game.plays.outcomes.numerators[:, 0], game.plays.outcomes.denominator
    least, greatest = (exact.to_float(Fraction(int(own), scale)) for own in (payoffs.min(), payoffs.max()))
    return least, greatest


def _search(game: RecordedGame, request: Request) -> Candidate:
    from matrixgames.solvers.bootstrap.draws import solved_draws

    values, rows, columns = solved_draws(game, request.options["draws"], request.options["seed"])
    evidence = {
        "values": values.clip(*_span(game)).tolist(),
        "rows": rows.tolist(),
        "columns": columns.tolist(),
    }
    return replace(equilibrium.one_equilibrium(game), evidence=evidence)


def _check(game: RecordedGame, candidate: Candidate, request: Request) -> list[Bootstrap]:
    profile = equilibrium.only_profile(candidate)
    values, *drawn = (
        np.array(candidate.evidence[name], dtype=float) for name in ("values", "rows", "columns")
    )
    check_draws(values, drawn, game.shape, request.options["draws"], _span(game))
    ends = [np.percentile(own, PERCENTILES, axis=0).T.tolist() for own in drawn]
    shares = [(own > SPECK).mean(axis=0).tolist() for own in drawn]
    details = {
        "value_interval": np.percentile(values, PERCENTILES).tolist(),
        "intervals": tuple(dict(zip(labels, own)) for labels, own in zip(game.strategy_labels, ends)),
        "played": tuple(dict(zip(labels, own)) for labels, own in zip(game.strategy_labels, shares)),
    }
    return [
        Bootstrap.of_profile(game, profile, certify_equilibrium(game, profile), candidate.method, **details)
    ]


def _strategies(result: Result[RecordedGame, Bootstrap], player: int) -> list[Row]:
    """Give a record for each of the player's strategies, with the most often played first."""
    solution = result.solution
    records = [
        {"strategy": name, "estimate": float(weight), "played": solution.played[player][name]}
        | dict(zip(("low", "high"), solution.intervals[player][name]))
        for name, weight in solution.mixes(player)[""].items()
    ]
    return sorted(records, key=lambda record: (-record["played"], -record["estimate"]))


def _rows(result: Result[RecordedGame, Bootstrap]) -> Iterator[Row]:
    solution, players = result.solution, result.game.players
    basis = {"basis": "statistic"}
    value = {"player": players[0], "quantity": "value", "strategy": None, "estimate": float(solution.value)}
    yield value | dict(zip(("low", "high"), solution.value_interval)) | {"played": None} | basis
    for player in result.game.distinct_players:
        where = {"player": players[player], "quantity": "weight"}
        yield from (where | record | basis for record in _strategies(result, player))


def _summary(result: Result[RecordedGame, Bootstrap]) -> Iterator[Row]:
    yield dict(zip(SUMMARY, result.solution.value_interval))


def _value_interval(result: Result[RecordedGame, Bootstrap]) -> list[float]:
    return sorted(result.sign * end for end in result.solution.value_interval)


def _blocks(result: Result[RecordedGame, Bootstrap]) -> Iterator[Block]:
    game, solution, options = result.game, result.solution, result.request.options
    yield from showing.value_or_security(result, solution)
    draws = f"{options['draws']:,} games drawn from the plays, with seed {options['seed']}"
    if game.plays.is_symmetric:
        yield paragraph("The game is symmetric, so its value is {} in all {}.", result.sign * TIE, draws)
    else:
        yield paragraph(
            "In 95% of {}, the value lies from {} to {}.", draws, *map(decimal, _value_interval(result))
        )
    for player in game.distinct_players:
        header = [game.name_for(player), "weight", "low", "high", "played in"]
        yield from first_rows(header, list(map(_cells, _strategies(result, player))), "lr", "row")
    yield sentence(REMARK)
    yield sentence(
        "The value and the weights are checked in exact arithmetic, and each draw's solution in floats."
    )


def _cells(record: Row) -> list[Part]:
    weights = (f"{record[name]:.3f}" for name in ("estimate", "low", "high"))
    return [record["strategy"], *weights, f"{record['played']:.1%}"]


def _json(result: Result[RecordedGame, Bootstrap]) -> Row:
    document = equilibria_json(result)
    document["equilibria"][0]["value_interval"] = _value_interval(result)
    return document | {**result.request.options, "note": REMARK}


SUMMARY = ("bootstrap_low", "bootstrap_high")
RECORDS = Records(
    {"player": str, "quantity": str, "strategy": str}
    | dict.fromkeys(("estimate", "low", "high", "played"), float)
    | {"basis": str},
    _rows,
    chart=Chart(of_sweep="matrixgames.charts.rankings:bootstrap_figure"),
)
CONCEPT = Concept(
    "The optimum's spread over resampled plays",
    _search,
    _check,
    Presentation(
        RECORDS,
        _blocks,
        json=_json,
        summary=Records(dict.fromkeys(SUMMARY, float), _summary, shown=SUMMARY),
        remark=REMARK,
        unverified=lambda request: (
            "the bootstrap's intervals are those of its stored draws; it does not draw again"
        ),
    ),
    options={
        "draws": Option(settings.whole(1), 1000, "how many games to draw from the plays"),
        "seed": Option(settings.whole(0), 0, "the seed of the draws"),
    },
    kinds=("matrix",),
    refuse=_refuse,
    form=_form,
    seconds=lambda usual, request: usual * request.options["draws"] / 100,
)
