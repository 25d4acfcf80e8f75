"""The optimal strategies of greatest entropy: one canonical pair among many, and the ratings that it gives.

Rating by it is the Nash averaging of Balduzzi, Tuyls, Perolat and Graepel, "Re-evaluating Evaluation", 2018.
"""

from collections.abc import Iterator
from fractions import Fraction

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.entropy import ERROR, advantages, check_entropy
from matrixgames.checks.nash import certify_equilibrium
from matrixgames.concepts import equilibrium, showing
from matrixgames.concepts.concept import Concept, require_size
from matrixgames.concepts.result import Chart, Presentation, Records, Request, Result, equilibria_json
from matrixgames.concepts.solution import Equilibrium, answer
from matrixgames.core import exact
from matrixgames.documents.blocks import Block, decimal, sentence
from matrixgames.documents.display import Row, first_rows
from matrixgames.documents.lines import Part
from matrixgames.games.choices import Outline, Strategy
from matrixgames.games.matrices.matrix import MatrixGame, own_payoffs

STRATEGIES, CELLS = 2_000, 250_000
REMARK = f"Both strategies are exactly optimal, and within {ERROR:f} of the pair of greatest entropy."


@answer
class MaxEntropy(Equilibrium):
    """The optimal pair of greatest entropy. A strategy's rating is its payoff against the other's optimum."""

    ratings: tuple[dict[str, Fraction], dict[str, Fraction]]


def _refuse(outline: Outline, request: Request) -> None:
    equilibrium.require_constant_sum(outline.constant_sum, request)
    require_size(outline, request, STRATEGIES, CELLS)


def _search(game: MatrixGame, request: Request) -> Candidate:
    from matrixgames.solvers.max_entropy import greatest_entropy

    profile, duals = greatest_entropy(game, equilibrium.any_profile(game))
    return Candidate("an interior-point method", (profile,), {"duals": duals})


def _check(game: MatrixGame, candidate: Candidate, request: Request) -> list[MaxEntropy]:
    profile = equilibrium.only_profile(candidate)
    certificate = certify_equilibrium(game, profile)
    for player, value in enumerate(certificate.payoffs):
        check_entropy(own_payoffs(game, player), value, profile[player], candidate.evidence["duals"][player])
    ratings = tuple(_ratings(game, player, profile[1 - player]) for player in (0, 1))
    return [MaxEntropy.of_profile(game, profile, certificate, candidate.method, ratings=ratings)]


def _ratings(game: MatrixGame, player: int, other: Strategy) -> dict[str, Fraction]:
    gains = advantages(own_payoffs(game, player), exact.ZERO, other)
    return dict(zip(game.strategy_labels[player], gains))


def _ranking(result: Result[MatrixGame, MaxEntropy], player: int) -> Iterator[Row]:
    """Order the player's strategies by rating and then by weight. Equal ratings share a rank."""
    solution = result.solution
    ratings, weights = solution.ratings[player], solution.mixes(player)[""]
    ranks: dict[Fraction, int] = {}
    for place, name in enumerate(sorted(ratings, key=lambda name: (-ratings[name], -weights[name])), 1):
        rank = ranks.setdefault(ratings[name], place)
        yield {"rank": rank, "strategy": name, "rating": ratings[name], "weight": weights[name]}


def _rankings(result: Result[MatrixGame, MaxEntropy]) -> Iterator[Row]:
    for player in result.game.distinct_players:
        for record in _ranking(result, player):
            rounded = {name: exact.to_float(record[name]) for name in ("rating", "weight")}
            yield {
                "player": result.game.players[player],
                **record,
                **rounded,
                "rating_exact": record["rating"],
            }


def _every_action(result: Result[MatrixGame, MaxEntropy]) -> Iterator[Row]:
    solution = result.solution
    for player, ratings in enumerate(solution.ratings):
        yield from (record | {"rating": ratings[record["strategy"]]} for record in solution.actions(player))


def _blocks(result: Result[MatrixGame, MaxEntropy]) -> Iterator[Block]:
    return showing.equilibrium(result, _ranked_tables(result))


def _ranked_tables(result: Result[MatrixGame, MaxEntropy]) -> Iterator[Block]:
    gets = "pays" if result.sign < 0 else "gets"
    yield sentence(f"A strategy's rating is what it {gets} against the other's optimum.")
    for player in result.game.distinct_players:
        rows: list[list[Part]] = [
            [str(one["rank"]), one["strategy"], decimal(result.sign * one["rating"]), decimal(one["weight"])]
            for one in _ranking(result, player)
        ]
        yield from first_rows(["rank", result.game.name_for(player), "rating", "weight"], rows, "rlr", "row")
    yield sentence(REMARK)


def _json(result: Result[MatrixGame, MaxEntropy]) -> Row:
    document, ratings = equilibria_json(result), result.solution.ratings
    document["equilibria"][0]["ratings"] = [
        {name: result.sign * own[name] for name in own} for own in ratings
    ]
    return document


RATINGS = Records(
    {"player": str, "rank": int, "strategy": str, "rating": float, "weight": float, "rating_exact": Fraction},
    _rankings,
    "ratings",
    shown=("player", "rank", "strategy", "rating", "weight"),
    title="Each strategy's rating against the optimum of greatest entropy",
    chart=Chart(of_sweep="matrixgames.charts.rankings:ratings_figure"),
)
CONCEPT = Concept(
    "The optimum of greatest entropy",
    _search,
    _check,
    Presentation(showing.STRATEGIES, _blocks, _every_action, _json, (RATINGS,), remark=REMARK),
    kinds=("matrix",),
    refuse=_refuse,
    seconds=lambda usual, request: 10 * usual,
)
