"""Ask a question of one game: `solve`, `equilibria`, `evaluate` and `undominated`."""

import numbers
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Literal, cast, overload

import numpy as np

from matrixgames.checks.candidate import Candidate
from matrixgames.concepts import registry, solving
from matrixgames.concepts.bootstrap import Bootstrap
from matrixgames.concepts.concept import Request, Result
from matrixgames.concepts.correlated import CorrelatedEquilibrium
from matrixgames.concepts.evaluate import Evaluation
from matrixgames.concepts.implicit import ImplicitSolution
from matrixgames.concepts.logit import LogitEquilibrium
from matrixgames.concepts.max_entropy import MaxEntropy
from matrixgames.concepts.moran import Moran
from matrixgames.concepts.ranges import Ranges
from matrixgames.concepts.sequential import SequentialEquilibrium
from matrixgames.concepts.signalling import SignallingOutcome
from matrixgames.concepts.solution import Equilibria, Equilibrium, FloatEquilibrium, Solution
from matrixgames.concepts.states import StatesSolution
from matrixgames.concepts.symmetric import SymmetricEquilibrium
from matrixgames.concepts.undominated import Undominated
from matrixgames.core import settings
from matrixgames.core.errors import InputError, notice, quoted
from matrixgames.formats.options import READING_OPTIONS
from matrixgames.games.inputs import arrays, convert
from matrixgames.games.matrices import symmetric
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.library.files import Parameters, given_game, is_source, refuse_unknown
from matrixgames.runtime.progress import listening

_Nash = Literal["nash", "stackelberg"]


# The class of each concept's answer, for editors and type checkers.
@overload
def solve(
    A: object, B: object = None, *, exact: Literal[False], concept: _Nash = "nash", **options: Any
) -> FloatEquilibrium: ...
@overload
def solve(
    A: object,
    B: object = None,
    *,
    concept: _Nash = "nash",
    exact: bool = True,
    time_limit: float | None = None,
    parameters: Parameters | None = None,
    **options: Any,
) -> Equilibrium: ...
@overload
def solve(A: object, B: object = None, *, concept: Literal["bootstrap"], **options: Any) -> Bootstrap: ...
@overload
def solve(
    A: object, B: object = None, *, concept: Literal["correlated"], **options: Any
) -> CorrelatedEquilibrium: ...
@overload
def solve(
    A: object, B: object = None, *, concept: Literal["implicit"], **options: Any
) -> ImplicitSolution: ...
@overload
def solve(A: object, B: object = None, *, concept: Literal["max-entropy"], **options: Any) -> MaxEntropy: ...
@overload
def solve(A: object, B: object = None, *, concept: Literal["ranges"], **options: Any) -> Ranges: ...
@overload
def solve(
    A: object, B: object = None, *, concept: Literal["sequential"], **options: Any
) -> SequentialEquilibrium: ...
@overload
def solve(
    A: object, B: object = None, *, concept: Literal["signalling"], **options: Any
) -> SignallingOutcome: ...
@overload
def solve(A: object, B: object = None, *, concept: Literal["states"], **options: Any) -> StatesSolution: ...
@overload
def solve(
    A: object, B: object = None, *, concept: Literal["symmetric"], **options: Any
) -> SymmetricEquilibrium: ...
@overload
def solve(A: object, B: object = None, *, concept: Literal["moran"], **options: Any) -> Moran: ...
@overload
def solve(A: object, B: object = None, *, concept: Literal["logit"], **options: Any) -> LogitEquilibrium: ...
@overload
def solve(A: object, B: object = None, *, concept: str, **options: Any) -> Solution: ...
def solve(
    A: object,
    B: object = None,
    *,
    concept: str = "nash",
    exact: bool = True,
    time_limit: float | None = None,
    parameters: Parameters | None = None,
    options: Mapping[str, object] | None = None,
    **keywords: object,
) -> Solution:
    """Find one Nash equilibrium, or the answer to another question, and check it.

    >>> import matrixgames as mg
    >>> solution = mg.solve([[3, -1], [-2, 1]])
    >>> solution.value, solution.row
    (Fraction(1, 7), (Fraction(3, 7), Fraction(4, 7)))
    >>> mg.solve("poker", parameters={"cards": 3}).value
    Fraction(-1, 18)

    Args:
        A: What the row player receives, as lists, an array or a data frame. Or a table whose cells are
            pairs, the tuple `(A, B)`, a game from `game`, `tree` or `read`, or anything that `read` takes.
        B: What the column player receives. Without it, and without pairs, the game is zero-sum.
        concept: The question, such as "ranges" or "correlated". docs/questions.md lists them.
        exact: If False, the numbers are floats, and checked bounds that nearly meet will do for the value.
        time_limit: Seconds. Past them a constant-sum game gives bounds, with `exact` false, and any other
            game raises TimeoutError.
        parameters: The values of the parameters of a file, a family or a generator.
        options: The concept's options as a mapping.
        **keywords: The concept's options, such as `method="lp"` or `draws=200`, and those of `read`.
    """
    refuse_unknown(keywords, solve, registry.OPTIONS)
    if not isinstance(options, Mapping | None):
        raise InputError(f"options must map names to values, not {quoted(options)}")
    reading, chosen = _split_keywords({**(options or {}), **keywords})
    request = Request(concept, chosen, _time_limit(time_limit), exact, security=False)
    wants_floats = concept == "nash" and not exact and time_limit is None
    if wants_floats and B is None and not (parameters or reading or is_source(A)) and convert.is_table(A):
        method = solving.completed(request, None).options["method"]
        if in_floats := _solve_floats(A, method):
            return in_floats
    with symmetric.expected(concept in symmetric.CONCEPTS):
        game = given_game(A, B, parameters, reading)
    result = solving.solve(game, request)
    solution: Solution = result.solution
    if not result.candidate.complete and not solution.exact:
        notice(f"the time limit of {time_limit:g} s was reached, so these are only bounds")
    return solution if exact and (solution.exact or result.candidate.complete) else solution.in_floats()


@overload
def equilibria(
    A: object, B: object = None, *, concept: Literal["signalling"], **options: Any
) -> Equilibria[SignallingOutcome]: ...
@overload
def equilibria(
    A: object, B: object = None, *, concept: Literal["symmetric"], **options: Any
) -> Equilibria[SymmetricEquilibrium]: ...
@overload
def equilibria(
    A: object, B: object = None, *, concept: str = "nash", **options: Any
) -> Equilibria[Equilibrium]: ...
def equilibria(
    A: object,
    B: object = None,
    *,
    concept: str = "nash",
    time_limit: float | None = None,
    progress: Callable[[str], None] | None = None,
    parameters: Parameters | None = None,
    **keywords: object,
) -> Equilibria:
    """List every extreme equilibrium once; for a tree, those of its reduced normal form.

    >>> import matrixgames as mg
    >>> for equilibrium in mg.equilibria([[2, 0], [0, 1]], [[1, 0], [0, 2]]):
    ...     print(*equilibrium.payoffs)
    2 1
    2/3 2/3
    1 2

    Args:
        A: As in `solve`.
        B: As in `solve`.
        concept: "signalling" lists the sequential outcomes of a signalling game, and "symmetric" the
            symmetric equilibria of a symmetric game.
        time_limit: Seconds. Past them the list is cut short, and its `complete` is false.
        progress: It is called with a line of text every two seconds.
        parameters: As in `solve`.
        **keywords: As in `solve`.
    """
    refuse_unknown(keywords, equilibria, registry.OPTIONS)
    reading, chosen = _split_keywords(keywords)
    request = Request(concept, chosen | {"all": True}, _time_limit(time_limit), security=False)
    with symmetric.expected(concept in symmetric.CONCEPTS):
        game = given_game(A, B, parameters, reading)
    with listening(progress):
        guarded = registry.concept(concept).watches_clock(request)
        result = solving.solve(game, request, guarded=guarded)
    return Equilibria(result.solutions, result.candidate.complete)


def evaluate(
    game: object,
    row: object = None,
    column: object = None,
    *,
    parameters: Parameters | None = None,
    **reading: object,
) -> Evaluation:
    """Say what a strategy secures, and what beats it.

    >>> import matrixgames as mg
    >>> evaluation = mg.evaluate([[3, -1], [-2, 1]], row=[0.5, 0.5])
    >>> evaluation.secured, evaluation.best_replies
    ((Fraction(0, 1), None), (None, ('2',)))

    Args:
        game: Anything that `solve` takes as `A`.
        row: The first player's strategy: a list of probabilities, a dict of them by label, or one label.
            In a tree, `{information set: {action: probability}}`, or a mixed strategy of the reduced normal
            form. Rounded probabilities are rescaled, with a notice. A solution or a trace gives both.
        column: The second player's, likewise. One of the two may be left out.
        parameters: As in `solve`.
        **reading: The options of `read`.
    """
    refuse_unknown(reading, evaluate)
    if column is None and hasattr(row, "profile"):
        row, column = _strategies_of(row)
    request = Request("evaluate", {"evaluate": {"row": row, "column": column}})
    return cast(Evaluation, solving.solve(given_game(game, None, parameters, reading), request).solution)


def _strategies_of(played: Any) -> tuple[object, object]:
    """Return both strategies of a solution or a trace."""
    return getattr(played, "behaviour", None) or (played.row, played.column)


def undominated(
    game: object, *, weak: bool = False, parameters: Parameters | None = None, **reading: object
) -> Undominated:
    """Remove the strategies that a pure or mixed strategy dominates, round by round, until none is left.

    >>> import matrixgames as mg
    >>> left = mg.undominated([[3, 0], [0, 3], [1, 1]])
    >>> left.rows, left.steps[0].dominated_by
    (('1', '2'), {'1': Fraction(1, 2), '2': Fraction(1, 2)})

    Args:
        game: Anything that `solve` takes as `A`. A tree is put in normal form.
        weak: Remove weakly dominated strategies too. Each round removes all that it can, for both players.
        parameters: As in `solve`.
        **reading: The options of `read`.
    """
    refuse_unknown(reading, undominated)
    request = Request("undominated", {"undominated": "weak" if weak else "strict"})
    return cast(Undominated, solving.solve(given_game(game, None, parameters, reading), request).solution)


def _split_keywords(keywords: Mapping[str, object]) -> tuple[dict[str, object], dict[str, object]]:
    """Part the keywords into the options for reading a file, and those of the concept."""
    reading = {name: value for name, value in keywords.items() if name in READING_OPTIONS}
    return reading, {name: value for name, value in keywords.items() if name not in reading}


def _time_limit(seconds: object) -> float | None:
    if seconds is None:
        return None
    if not (isinstance(seconds, numbers.Real) and float(seconds) >= 0):
        raise InputError(f"time_limit must be a number of seconds from 0 up, not {quoted(seconds)}")
    return min(float(seconds), settings.LONGEST_WAIT)


def _solve_floats(table: Any, method: str) -> Equilibrium | None:
    """Solve a matrix without ever making it exact. Return None if floats cannot hold it, or settle it."""
    from matrixgames.solvers.zero_sum import matrix_program

    (array, *others), labels = arrays.tables(table)
    if others or (array.dtype.kind not in "iu" and array.dtype != np.float64):
        return None
    if not (optimum := matrix_program.solve_in_floats(np.asarray(array, dtype=float), method == "lp")):
        return None
    method, x, y, lower, upper = optimum
    value = (lower + upper) / 2
    rows, columns = (given or None for given in labels)
    payoffs = value, -value
    return Equilibrium(
        game=None,
        method=method,
        exact=False,
        value=value,
        lower=lower,
        upper=upper,
        payoffs=payoffs,
        row=x,
        column=y,
        rows=rows,
        columns=columns,
        find_security=partial(tuple, payoffs),
        present=_present_floats,
    )


def _present_floats(solutions: list[Equilibrium]) -> Result:
    """Such a solution keeps no game, so it is shown with one that has its labels and no payoffs."""
    (solution,) = solutions
    blank = Payoffs(np.broadcast_to(0, (len(solution.row), len(solution.column))))
    rows, columns = (tuple(map(str, labels or ())) for labels in (solution.rows, solution.columns))
    game = MatrixGame(blank, None, rows, columns)
    request = solving.completed(Request(exact=False), None)
    return Result(
        solving.NASH.presentation, game, request, Candidate(solution.method), [replace(solution, game=game)]
    )
