"""The certified columns of a summary, from a game and what was found. A run and `verify` both use this."""

from collections.abc import Sequence
from fractions import Fraction

from matrixgames import exact
from matrixgames.checks.components import components
from matrixgames.checks.nash import certify, certify_equilibrium, secured
from matrixgames.errors import CheckError
from matrixgames.games.forms import Game
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.square import SquareGame, score
from matrixgames.pipeline import records
from matrixgames.pipeline.records import Row


def of_strategies(game: Game, rows: Sequence[Row], complete: bool | None) -> Row:
    """`complete` is None unless every extreme equilibrium was asked for."""
    if fallback := records.profiles_of(game, "bound", rows):
        return _value(*certify(game, fallback[0]).bounds or ()) | {"status": "bounded"}
    if not (profiles := records.profiles_of(game, "equilibrium", rows)):
        raise CheckError("no equilibrium is stored")
    payoffs, *_ = (certify_equilibrium(game, profile).payoffs for profile in profiles)
    columns = {"status": "exact"} if game.total is None else _value(payoffs[0], payoffs[0])
    # A table of pairs keeps its payoff columns even where a sweep happens to make it zero-sum.
    if game.total != 0 or (isinstance(game, MatrixGame) and game.B):
        threats = records.profiles_of(game, "security", rows) or [((), ())] * 2
        for player, name in enumerate(("row", "column")):
            level = secured(game, player, threats[player]) if game.total is None else payoffs[player]
            columns |= {
                f"{name}_payoff": exact.to_text(payoffs[player]),
                f"{name}_security": exact.to_text(level),
            }
    if complete is None:
        return columns
    if len(set(profiles)) < len(profiles):
        raise CheckError("an equilibrium is listed twice")
    counts = {"equilibria": len(profiles), "components": max(components(profiles)), "complete": complete}
    return columns | counts | ({} if complete else {"status": "bounded"})


def of_colouring(game: SquareGame, colouring: Sequence[int], evidence: Row | None) -> Row:
    """Without evidence, the only bound is that every vertex sees every colour."""
    n = game.n
    if len(colouring) != 1 << n or not set(colouring) <= set(range(n)):
        raise CheckError(f"the colouring does not give each of {1 << n} vertices one of {n} colours")
    found, most = score(colouring, n), evidence["upper_bound"] if evidence else n << n
    if found > most:
        raise CheckError(f"the colouring scores {found}, above the bound of {most}")
    scores = {"best_found": found, "upper_bound": most, "proved": found == most, "colouring": list(colouring)}
    return (
        _value(game.value(most), game.value(found)) | scores | {"probability": float(game.probability(found))}
    )


def of_trace(last: Row) -> Row:
    regret = max(last["row_regret"], last["column_regret"])
    return {"play_lower": last["lower"], "play_upper": last["upper"], "play_regret": regret}


def _value(lower: Fraction, upper: Fraction) -> Row:
    texts = {"lower_exact": exact.to_text(lower), "upper_exact": exact.to_text(upper)}
    if lower < upper:
        return texts | {"lower": exact.round_down(lower), "upper": exact.round_up(upper), "status": "bounded"}
    floats = dict.fromkeys(("value", "lower", "upper"), exact.to_float(lower))
    return texts | floats | {"value_exact": texts["lower_exact"], "status": "exact"}
