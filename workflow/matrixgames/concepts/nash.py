"""One Nash equilibrium, or every extreme one, with the security levels. The other concepts build on it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from matrixgames import limits, progress, settings
from matrixgames.candidate import Candidate
from matrixgames.checks.components import components
from matrixgames.checks.nash import Certificate, against, certify, certify_equilibrium, secured
from matrixgames.concepts import wording
from matrixgames.concepts.concept import Concept, Option, Request, Result, Row, Table
from matrixgames.errors import CheckError, InputError, at
from matrixgames.games.choices import Outline, Pair, Profile
from matrixgames.games.forms import FlattenedTree, Game, solvable_form
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.plans import uniform
from matrixgames.games.tree import GameTree
from matrixgames.solution import Solution, mixes, of_profile


def _refuse(outline: Outline, request: Request) -> None:
    if request.options["all"] and outline.kind == "tree" and outline.shape:
        with at("listing all equilibria needs the normal form"):
            limits.require("strategies in the normal form", max(outline.shape), limits.STRATEGIES)
            limits.require("cells in the normal form", outline.shape[0] * outline.shape[1], limits.CELLS)


def _form(game: Game, request: Request) -> Game:
    return solvable_form(game, request.options["all"], request.options["method"] == "lp")


def _search(game: Game, request: Request) -> Candidate:
    method = request.options["method"]
    if request.options["all"]:
        from matrixgames.solvers.bimatrix import enumeration

        assert isinstance(game, MatrixGame)
        listed = enumeration.extreme_equilibria(game, request.time_limit)
        found = Candidate("vertex enumeration", tuple(listed.profiles), complete=listed.complete)
        progress.offer(lambda: found)
    else:
        found = one_equilibrium(game, method, request.exact)
    return with_threats(game, found, request)


def _search_many(games: Sequence[Game], request: Request) -> Sequence[Candidate | None]:
    from matrixgames.solvers.zero_sum import bulk

    matrices = [game for game in games if isinstance(game, MatrixGame)]
    if request.options["all"] or request.options["method"] == "lp" or len(matrices) < len(games):
        return [None] * len(games)
    return bulk.candidates(matrices)


def one_equilibrium(game: Game, method: str = "auto", exact: bool = True) -> Candidate:
    """Which solver suits which game, in its `solvable_form`."""
    from matrixgames.solvers.backward_induction import backward_induction
    from matrixgames.solvers.bimatrix import lemke_howson
    from matrixgames.solvers.zero_sum import optimum

    forced = method == "lp" and game.total is not None
    if isinstance(game, GameTree) and game.perfect_information and not forced:
        return Candidate("backward induction", (backward_induction(game),))
    if game.total is not None:
        return (None if exact else optimum.solve_roughly(game, forced)) or optimum.solve(game, forced)
    if isinstance(game, GameTree):
        from matrixgames.solvers.perturbed.limit import quasi_perfect

        return Candidate("Lemke's method", quasi_perfect(game)[:1])
    if profile := lemke_howson.pure_equilibrium(game):
        return Candidate("pure best replies", (profile,))
    return Candidate("Lemke-Howson", (lemke_howson.lemke_howson(game),))


def equilibrium(game: Game, method: str = "auto") -> Profile:
    """As a step in another search, for which its bounds are no offer."""
    with progress.listening(progress.report):
        return one_equilibrium(game, method).profiles[0]


def with_threats(game: Game, found: Candidate, request: Request) -> Candidate:
    """With the evidence for the security levels, where they are wanted and are not just the value."""
    if game.total is not None or not request.security:
        return found
    return replace(found, evidence={**found.evidence, "security": _threats(game, request)})


def _threats(game: Game, request: Request) -> list[Profile]:
    """For each player, the solution of the game played against that player."""
    return [equilibrium(against(game, player), request.options.get("method", "auto")) for player in (0, 1)]


def require_constant_sum(is_so: bool | None, request: Request) -> None:
    if is_so is False:
        raise InputError(f"{request.concept} is for a constant-sum game, and this one is general-sum")


def only_profile(candidate: Candidate) -> Profile:
    if len(candidate.profiles) != 1:
        raise CheckError(f"expected one pair of strategies, but found {len(candidate.profiles)}")
    return candidate.profiles[0]


def solution(
    game: Game, profile: Profile, payoffs: Pair, candidate: Candidate, request: Request, **details: Any
) -> Solution:
    """For a concept whose checked payoffs are, in a constant-sum game, the value."""
    found = of_profile(game, profile, Certificate(payoffs, payoffs, game.total), candidate.method, **details)
    return replace(found, find_security=found.find_security or _security(game, candidate, request))


def _fallback(game: Game, request: Request) -> Candidate | None:
    """Any strategies bound the value of a constant-sum game."""
    if request.options["all"]:
        return Candidate("vertex enumeration")
    if game.total is None:
        return None
    row, column = map(uniform, game.infosets)
    return Candidate("uniform play", ((row, column),))


def _check(game: Game, candidate: Candidate, request: Request) -> list[Solution]:
    profiles, listing = candidate.profiles, request.options["all"]
    if candidate.complete and not profiles:
        raise CheckError("no equilibrium is given")
    if len(profiles) > 1 and not listing:
        raise CheckError("one equilibrium was asked for, and several are given")
    if game.total is not None and not listing and not (candidate.complete and request.exact):
        bounded = of_profile(game, profiles[0], certify(game, profiles[0]), candidate.method)
        levels = partial(tuple, bounded.payoffs) if candidate.complete else bounded.find_security
        return [replace(bounded, exact=bounded.value is not None, find_security=levels)]
    solutions = [of_profile(game, one, certify_equilibrium(game, one), candidate.method) for one in profiles]
    if game.total is None:
        security = _security(game, candidate, request)
        solutions = [replace(solution, find_security=security) for solution in solutions]
    if not listing:
        return solutions
    if len(set(profiles)) < len(profiles):
        raise CheckError("an equilibrium is listed twice")
    numbered = [replace(one, component=k) for one, k in zip(solutions, components(list(profiles)))]
    return sorted(numbered, key=lambda solution: solution.component or 0)


def _security(game: Game, candidate: Candidate, request: Request) -> partial | None:
    if threats := candidate.evidence.get("security"):
        return partial(tuple, _levels(game, threats))
    return None if request.security else partial(_found_levels, game, request, [])


def _found_levels(game: Game, request: Request, known: list[Fraction]) -> tuple[Fraction, ...]:
    """`known` keeps them for the other equilibria of a list."""
    if not known:
        known += _levels(game, _threats(game, request))
    return tuple(known)


def _levels(game: Game, threats: Sequence[Profile]) -> Pair:
    first, second = (secured(game, k, (tuple(threats[k][0]), tuple(threats[k][1]))) for k in (0, 1))
    return first, second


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


def _describe(result: Result, sign: int) -> Iterator[str]:
    """What else there is to ask."""
    game = result.game
    if result.request.options["all"] or not result.candidate.complete:
        return
    (found,) = result.solutions
    if isinstance(game, FlattenedTree):
        for player, names in enumerate(found.unreached):
            if names:
                yield f"{game.players[player]} never gets to move"
                rename = wording.places(game.tree, player)
                yield from wording.listing(((name, "") for name in names), rename=rename)
    if any(found.unreached) and result.candidate.method not in ("backward induction", "Lemke's method"):
        yield "Where play is not reached, a move may be foolish: --concept sequential gives one that is not."
    if game.total is None and (isinstance(game, MatrixGame) or game.perfect_information):
        yield "There may be other equilibria, with other payoffs: --all lists the extreme ones."
    elif game.total is None:
        yield "There may be other equilibria, but the normal form is too large for --all to list them."


# Each action that is played. It serves any concept whose answer is a pair of strategies.
STRATEGIES = Table(
    {"number": int, "player": str, "infoset": str, "strategy": str}
    | {"probability": Fraction, "payoff": Fraction},
    _rows,
)
_PAYOFFS = ("row_payoff", "column_payoff", "row_security", "column_security")
PAYOFFS = Table(dict.fromkeys(_PAYOFFS, Fraction), _summary, shown=_PAYOFFS)

CONCEPT = Concept(
    "Nash equilibrium",
    _search,
    _check,
    STRATEGIES,
    options={
        "all": Option(settings.flag, False, "list every extreme equilibrium"),
        "method": Option(settings.one_of(("auto", "lp"), "method"), "auto", "lp forces the plain Pyomo LP"),
    },
    refuse=_refuse,
    form=_form,
    search_many=_search_many,
    summary=Table(
        {**PAYOFFS.columns, "equilibria": int, "components": int, "complete": bool},
        _summary,
        shown=(*_PAYOFFS, "equilibria", "components"),
    ),
    describe=_describe,
    fallback=_fallback,
    watches_clock=lambda request: request.options["all"],
    seconds=lambda usual, request: usual * (10 if request.options["all"] else 1),
)
