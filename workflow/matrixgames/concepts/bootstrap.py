"""How far to believe the optimum of a game from records: its spread over games drawn from the same plays.

The method is the percentile bootstrap of Efron, "Bootstrap Methods: Another Look at the Jackknife", 1979.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from matrixgames.checks.bootstrap import Draws, check_draws
from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import certify_equilibrium
from matrixgames.concepts import equilibrium
from matrixgames.concepts.concept import Chart, Concept, Presentation, Records, Request, Result
from matrixgames.concepts.max_entropy import ratings_against
from matrixgames.concepts.solution import Equilibrium, Otherwise, answer
from matrixgames.core import exact, limits, settings
from matrixgames.core.errors import InputError
from matrixgames.core.settings import Option
from matrixgames.documents.blocks import Block, decimal, paragraph, sentence
from matrixgames.documents.display import Row, first_rows
from matrixgames.documents.lines import Part
from matrixgames.games.choices import Outline, Profile
from matrixgames.games.matrices.records import TIE, RecordedGame

STRATEGIES, CELLS, WEIGHTS = 200, 40_000, 10_000_000
LARGEST_PAYOFF = 1e300
PERCENTILES = 2.5, 97.5
Z_SCORE = 1.96  # of the upper one, in a normal distribution
FEW_PLAYS = 20  # of one strategy; with fewer, the draws understate the doubt about its rating
LEAST_WEIGHT = 1e-9  # a weight up to this is rounding, and the strategy is not played
REMARK = (
    "The intervals and shares are statistics, and no proof. An interval holds the middle 95% of the draws."
)
Interval = list[float]  # [low, high]: the middle 95% of the draws
Intervals = dict[str, Interval]  # by strategy


@answer
class Bootstrap(Equilibrium):
    """An optimum of the records, with its spread over the draws. Each pair has an entry for each player."""

    value_interval: Interval
    intervals: tuple[Intervals, Intervals]  # of each strategy's weight
    played: tuple[dict[str, float], dict[str, float]]  # the share of the draws that play each strategy
    rating_intervals: tuple[Intervals, Intervals] | Otherwise  # of its payoff against the other's optimum


_Result = Result[RecordedGame, Bootstrap]


def _refuse(outline: Outline, request: Request) -> None:
    if not outline.has_plays:
        raise InputError(
            "bootstrap resamples recorded plays, and this game has none", hint="--records reads them"
        )
    equilibrium.require_constant_sum(outline.constant_sum, request)
    request.require_size(outline, STRATEGIES, CELLS)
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
    least, greatest = (exact.to_float(Fraction(int(end), scale)) for end in (payoffs.min(), payoffs.max()))
    return least, greatest


def _search(game: RecordedGame, request: Request) -> Candidate:
    from matrixgames.solvers.bootstrap import solved_draws

    draws = solved_draws(game, request.options["draws"], request.options["seed"])._asdict()
    for name in ("values", "by_row", "by_column"):  # rounding may have carried them past the payoffs
        draws[name] = draws[name].clip(*_span(game))
    return replace(equilibrium.one_equilibrium(game), evidence=draws)


def _check(game: RecordedGame, candidate: Candidate, request: Request) -> list[Bootstrap]:
    profile = equilibrium.only_profile(candidate)
    draws = Draws(**{name: np.asarray(numbers, dtype=float) for name, numbers in candidate.evidence.items()})
    check_draws(draws, game.shape, request.options["draws"], _span(game))

    def by_label(*per_player: np.ndarray) -> tuple[dict, ...]:
        return tuple(
            dict(zip(labels, entries.tolist())) for labels, entries in zip(game.strategy_labels, per_player)
        )

    rating_intervals = None
    if draws.by_row is not None and draws.by_column is not None:
        total = exact.to_float(game.total or exact.ZERO)
        ratings = enumerate((draws.by_row, total - draws.by_column))
        rating_intervals = by_label(*(_rating_intervals(game, profile, *drawn) for drawn in ratings))
    solution = Bootstrap.of_profile(
        game,
        profile,
        certify_equilibrium(game, profile),
        candidate.method,
        value_interval=_intervals(draws.values).tolist(),
        intervals=by_label(_intervals(draws.rows), _intervals(draws.columns)),
        played=by_label(
            (draws.rows > LEAST_WEIGHT).mean(axis=0), (draws.columns > LEAST_WEIGHT).mean(axis=0)
        ),
        rating_intervals=rating_intervals,
    )
    return [solution]


def _intervals(by_draw: np.ndarray) -> np.ndarray:
    return np.percentile(by_draw, PERCENTILES, axis=0).T


def _rating_intervals(game: RecordedGame, profile: Profile, player: int, by_draw: np.ndarray) -> np.ndarray:
    """Return each rating's interval, which is widened for a strategy that rests mostly on the prior.

    A few plays hardly vary when they are drawn again, so the least known strategy would look the surest.
    Its interval therefore includes Wilson's score interval for its rating as a share of its n plays, up to
    the best rating: (n rating + z^2 / 2 +- z sqrt(n rating (1 - rating) + z^2 / 4)) / (n + z^2).
    """
    intervals = _intervals(by_draw)
    if not game.plays.prior:
        return intervals
    n, z = game.plays.per_pair(game.shape).sum(axis=1 - player), Z_SCORE
    ratings = np.array(list(ratings_against(game, player, profile[1 - player]).values()), dtype=float)
    centre, reach = n * ratings + z**2 / 2, z * np.sqrt(n * ratings * (1 - ratings) + z**2 / 4)
    low, high = (np.array([centre - reach, centre + reach]) / (n + z**2)).clip(0, intervals.max())
    widened = np.column_stack([np.minimum(low, intervals[:, 0]), np.maximum(high, intervals[:, 1])])
    return np.where((n < FEW_PLAYS)[:, None], widened, intervals)


def _estimate(quantity: str, strategy: str | None, estimate: Fraction, interval: Interval) -> Row:
    numbers = {"estimate": exact.to_float(estimate), "low": interval[0], "high": interval[1]}
    return {"quantity": quantity, "strategy": strategy, **numbers, "played": None, "basis": "statistic"}


def _weights(solution: Bootstrap, player: int) -> list[Row]:
    """Give a record for each of the player's strategies, with the most often played first."""
    intervals, played = solution.intervals[player], solution.played[player]
    records = [
        _estimate("weight", name, weight, intervals[name]) | {"played": played[name]}
        for name, weight in solution.mixes(player)[""].items()
    ]
    return sorted(records, key=lambda record: (-record["played"], -record["estimate"]))


def _ratings(solution: Bootstrap, player: int) -> list[Row]:
    """Give a record for each of the player's strategies, with the best rating first."""
    if solution.rating_intervals is None:
        return []
    ratings = ratings_against(solution.game, player, solution.profile[1 - player])
    intervals = solution.rating_intervals[player]
    records = [_estimate("rating", name, rating, intervals[name]) for name, rating in ratings.items()]
    return sorted(records, key=lambda record: (-record["estimate"], -record["low"]))


def _rows(result: _Result) -> Iterator[Row]:
    solution, players = result.solution, result.game.players
    yield {"player": players[0]} | _estimate("value", None, solution.value, solution.value_interval)
    for records in (_weights, _ratings):
        for player in result.game.distinct_players:
            yield from ({"player": players[player]} | record for record in records(solution, player))


def _summary(result: _Result) -> Iterator[Row]:
    yield dict(zip(SUMMARY, result.solution.value_interval))


def _as_shown(result: _Result, interval: Interval) -> Interval:
    return sorted(result.sign * end for end in interval)


def _blocks(result: _Result) -> Iterator[Block]:
    game, solution, options = result.game, result.solution, result.request.options
    yield from equilibrium.value_or_security(result, solution)
    draws = f"{options['draws']:,} games drawn from the plays, with seed {options['seed']}"
    if game.plays.is_symmetric:
        yield paragraph("The game is symmetric, so its value is {} in all {}.", result.sign * TIE, draws)
    else:
        low, high = map(decimal, _as_shown(result, solution.value_interval))
        yield paragraph(
            "In 95% of {draws}, the value lies from {low} to {high}.", draws=draws, low=low, high=high
        )
    for player in game.distinct_players:
        header = [game.name_for(player), "weight", "low", "high", "played in"]
        yield from first_rows(header, list(map(_weight_cells, _weights(solution, player))), "lr", "row")
        ratings = [_rating_cells(result, record) for record in _ratings(solution, player)]
        yield from first_rows([game.name_for(player), "rating", "low", "high"], ratings, "lr", "row")
    yield sentence(REMARK)
    yield sentence(
        "The value and the weights are checked in exact arithmetic, and each draw's solution in floats."
    )


def _weight_cells(record: Row) -> list[Part]:
    weights = (f"{record[name]:.3f}" for name in ("estimate", "low", "high"))
    return [record["strategy"], *weights, f"{record['played']:.1%}"]


def _rating_cells(result: _Result, record: Row) -> list[Part]:
    numbers = result.sign * record["estimate"], *_as_shown(result, [record["low"], record["high"]])
    style = ".3f" if result.game.plays.are_shares else ".4g"
    return [record["strategy"], *(format(number + 0.0, style) for number in numbers)]


def _json(result: _Result) -> Row:
    document, solution = result.equilibria_json(), result.solution
    document["equilibria"][0] |= {
        "value_interval": _as_shown(result, solution.value_interval),
        "rating_intervals": [
            {name: _as_shown(result, interval) for name, interval in intervals.items()}
            for intervals in solution.rating_intervals or ()
        ],
    }
    return document | {**result.request.options, "note": REMARK}


SUMMARY = ("bootstrap_low", "bootstrap_high")
RECORDS = Records(
    {"player": str, "quantity": str, "strategy": str}
    | dict.fromkeys(("estimate", "low", "high", "played"), float)
    | {"basis": str},
    _rows,
    chart=Chart(
        of_game="matrixgames.charts.rankings:bootstrap_of_game",
        of_sweep="matrixgames.charts.rankings:bootstrap_figure",
    ),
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
