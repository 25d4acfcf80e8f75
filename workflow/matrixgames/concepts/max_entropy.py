"""The optimal strategies of greatest entropy: one canonical pair among many, and the ratings that it gives.

Rating by it is the Nash averaging of Balduzzi, Tuyls, Perolat and Graepel, "Re-evaluating Evaluation", 2018.
Entropy would favour a strategy that has copies, and so change the others' ratings. So exact copies are merged
first, and then share their weight equally.
"""

from collections.abc import Iterator
from dataclasses import asdict
from fractions import Fraction

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import certify_equilibrium
from matrixgames.checks.optimal_set import ERROR, advantages, check_entropy
from matrixgames.concepts import equilibrium
from matrixgames.concepts.concept import Chart, Concept, Presentation, Records, Request, Result
from matrixgames.concepts.solution import Equilibrium, answer
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.documents.blocks import Block, decimal, sentence
from matrixgames.documents.display import Row, first_rows
from matrixgames.documents.lines import Part
from matrixgames.games.choices import Outline, Profile, Strategy
from matrixgames.games.matrices.matrix import MatrixGame, WithoutCopies, own_payoffs, without_copies
from matrixgames.games.matrices.records import RecordedGame

STRATEGIES, CELLS = 2_000, 250_000
REMARK = f"Both strategies are exactly optimal, and within {ERROR:f} of the pair of greatest entropy."
# How the text writes each part of a strategy's standing.
STANDING_STYLES = {"plays": ",", "share_won": ".1%", "elo": ".0f"}


@answer
class MaxEntropy(Equilibrium):
    """The optimal pair of greatest entropy. A strategy's rating is its payoff against the other's optimum."""

    ratings: tuple[dict[str, Fraction], dict[str, Fraction]]


_Result = Result[MatrixGame, MaxEntropy]


def _refuse(outline: Outline, request: Request) -> None:
    equilibrium.require_constant_sum(outline.constant_sum, request)
    request.require_size(outline, STRATEGIES, CELLS)


def _search(game: MatrixGame, request: Request) -> Candidate:
    from matrixgames.solvers.max_entropy import greatest_entropy

    merged = without_copies(game)
    profile, duals = greatest_entropy(merged.game, equilibrium.any_profile(merged.game))
    evidence = {"duals": duals, "copies_merged": True}  # results of format 3 count each copy
    return Candidate("an interior-point method", (_shared(merged, profile),), evidence)


def _shared(merged: WithoutCopies, profile: Profile) -> Profile:
    """Share the weight of each merged strategy equally among its copies."""
    strategies = []
    for strategy, classes in zip(profile, merged.classes):
        weights = {k: weight / len(copies) for weight, copies in zip(strategy, classes) for k in copies}
        strategies.append(tuple(weights[k] for k in sorted(weights)))
    return strategies[0], strategies[1]


def _check(game: MatrixGame, candidate: Candidate, request: Request) -> list[MaxEntropy]:
    profile = equilibrium.only_profile(candidate)
    certificate = certify_equilibrium(game, profile)
    distinct, weights = game, profile
    if candidate.evidence.get("copies_merged"):
        merged = without_copies(game)
        distinct, weights = merged.game, merged.merged(profile)
        if _shared(merged, weights) != profile:
            raise CheckError("the copies of a strategy do not have equal weights")
    for player, value in enumerate(certificate.payoffs):
        duals = candidate.evidence["duals"][player]
        check_entropy(own_payoffs(distinct, player), value, weights[player], duals)
    ratings = tuple(ratings_against(game, player, profile[1 - player]) for player in (0, 1))
    return [MaxEntropy.of_profile(game, profile, certificate, candidate.method, ratings=ratings)]


def ratings_against(game: MatrixGame, player: int, opponent: Strategy) -> dict[str, Fraction]:
    """Return the payoff of each of the player's strategies against the opponent's mixture, by label."""
    payoffs = advantages(own_payoffs(game, player), exact.ZERO, opponent)
    return dict(zip(game.strategy_labels[player], payoffs))


def _standings(game: MatrixGame, player: int) -> dict[str, Row]:
    """Give each strategy's plays, share won and Elo rating, which only a game from records has."""
    if isinstance(game, RecordedGame):
        return {name: asdict(standing) for name, standing in game.standings(player).items()}
    return {name: {} for name in game.strategy_labels[player]}


def _ranking(result: _Result, player: int) -> Iterator[Row]:
    """Order the player's strategies by rating and then by weight. Equal ratings share a rank."""
    ratings, weights = result.solution.ratings[player], result.solution.mixes(player)[""]
    standings = _standings(result.game, player)
    ranks: dict[Fraction, int] = {}
    for place, name in enumerate(sorted(ratings, key=lambda name: (-ratings[name], -weights[name])), 1):
        rank = ranks.setdefault(ratings[name], place)
        record = {"rank": rank, "strategy": name, "rating": ratings[name], "weight": weights[name]}
        yield record | standings[name]


def _rankings(result: _Result) -> Iterator[Row]:
    for player in result.game.distinct_players:
        player_name = result.game.players[player]
        for record in _ranking(result, player):
            rounded = {name: exact.to_float(record[name]) for name in ("rating", "weight")}
            yield {"player": player_name, **record, **rounded, "rating_exact": record["rating"]}


def _every_action(result: _Result) -> Iterator[Row]:
    for player, ratings in enumerate(result.solution.ratings):
        standings = _standings(result.game, player)
        for action in result.solution.actions(player):
            yield action | {"rating": ratings[action["strategy"]]} | standings[action["strategy"]]


def _blocks(result: _Result) -> Iterator[Block]:
    return equilibrium.shown(result, _ranked_tables(result))


def _ranked_tables(result: _Result) -> Iterator[Block]:
    gets = "pays" if result.sign < 0 else "gets"
    yield sentence(f"A strategy's rating is what it {gets} against the other's optimum.")
    for player in result.game.distinct_players:
        ranking = list(_ranking(result, player))
        known = [name for name in STANDING_STYLES if any(record.get(name) is not None for record in ranking)]
        header = ["rank", result.game.name_for(player), "rating", "weight"]
        header += [name.replace("_", " ") for name in known]
        rows = [_cells(record, result.sign, known) for record in ranking]
        yield from first_rows(header, rows, "rlr", "row")
    yield sentence(REMARK)


def _cells(record: Row, sign: int, known: list[str]) -> list[Part]:
    standing = ("" if record[name] is None else format(record[name], STANDING_STYLES[name]) for name in known)
    numbers = decimal(sign * record["rating"]), decimal(record["weight"])
    return [str(record["rank"]), record["strategy"], *numbers, *standing]


def _json(result: _Result) -> Row:
    document = result.equilibria_json()
    document["equilibria"][0]["ratings"] = [
        {name: result.sign * rating for name, rating in ratings.items()}
        for ratings in result.solution.ratings
    ]
    return document


RATINGS = Records(
    {"player": str, "rank": int, "strategy": str, "rating": float, "weight": float, "rating_exact": Fraction}
    | {"plays": int, "share_won": float, "elo": float},
    _rankings,
    "ratings",
    shown=("player", "rank", "strategy", "rating", "weight", *STANDING_STYLES),
    title="Each strategy's rating against the optimum of greatest entropy",
    chart=Chart(
        of_game="matrixgames.charts.rankings:ratings_of_game",
        of_sweep="matrixgames.charts.rankings:ratings_figure",
        beside=("bootstrap",),
    ),
)
CONCEPT = Concept(
    "The optimum of greatest entropy",
    _search,
    _check,
    Presentation(equilibrium.STRATEGIES, _blocks, _every_action, _json, (RATINGS,), remark=REMARK),
    kinds=("matrix",),
    refuse=_refuse,
    seconds=lambda usual, request: 10 * usual,
)
