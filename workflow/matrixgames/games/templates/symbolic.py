"""A template's payoffs as polynomials over a common denominator.

`min`, `max` and `abs` are resolved at a given point. The polynomials then hold only where the same choices
would be made, and the *guards* say where that is: they are the polynomials that must not turn negative.
"""

import operator
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, partial, reduce

from flint import fmpq, fmpq_mpoly

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, at
from matrixgames.core.formula import Term, evaluate, require_digits
from matrixgames.core.notation import Names, write
from matrixgames.core.polynomials import (
    Inequality,
    Point,
    Polynomial,
    Quotient,
    Ring,
    oriented,
    over_common_denominator,
    over_fractions,
    ring,
    sign,
    times,
    to_flint,
    univariate,
)
from matrixgames.core.roots import Interval, Real, around, cover, is_root, split
from matrixgames.games.templates.parametric_form import Moves, ParametricForm
from matrixgames.games.templates.template import TreeTemplate, said_of

MOST_DEGREE = 100
MOST_TERMS = 10_000  # in a payoff, once it is multiplied out

Mix = tuple[Quotient, ...]  # a strategy: a probability for each action of each information set
Mixes = tuple[Mix, Mix]
# A player's payoffs weighted by chance: for each own sequence, by the other player's sequence.
Rows = list[dict[int, Polynomial]]


@dataclass(frozen=True, eq=False)
class SymbolicGame:
    """Polynomial payoffs, which are the template's wherever no guard is negative and no divisor is zero."""

    form: ParametricForm
    payoffs: tuple[Rows, Rows]
    denominators: tuple[Polynomial, Polynomial]  # of each player's payoffs; their roots are the divisors'
    guards: list[Polynomial]
    divisors: list[Polynomial]
    constant_sum: bool  # the sum may depend on the parameters

    @property
    def ring(self) -> Ring:
        return self.denominators[0].context()

    @cached_property
    def domain(self) -> list[Inequality]:
        """Inequalities inside which this is the template's game, and its denominators are positive."""
        return [Inequality(polynomial, strict=True) for polynomial in (*self.guards, *self.denominators)]

    def payoffs_at(self, player: int, point: Point, opposing: Collection[int]) -> list[list[fmpq]]:
        """Evaluate the payoffs of each of the player's sequences against these of the opponent's."""
        arguments = list(map(to_flint, point))
        rows = self._functions[player]
        return [[row[k](*arguments) if k in row else fmpq() for k in opposing] for row in rows]

    @cached_property
    def _functions(self) -> list[list[dict[int, fmpq_mpoly]]]:
        return [[{k: over_fractions(row[k]) for k in row} for row in rows] for rows in self.payoffs]


class _Arithmetic:
    """Evaluates terms as quotients of polynomials near a point, and records the guards and divisors."""

    def __init__(self, names: Names, point: Point, pinned: bool) -> None:
        self.point, self.ring = point, ring(len(names))
        self.guards: dict[str, Polynomial] = {}
        self.divisors: dict[str, Polynomial] = {}
        constant = partial(Quotient.constant, within=self.ring)
        self.one = constant(exact.ONE)
        free = (Quotient(parameter, self.one.top) for parameter in self.ring.gens())
        self.values = dict(zip(names, map(constant, point) if pinned else free))
        self.operations: dict[str, Callable[..., Quotient]] = {
            "number": constant,
            "+": lambda first, second: _short(first + second),
            "-": lambda first, second: _short(first - second),
            "*": lambda first, second: _of_low_degree(first * second),
            "/": lambda top, bottom: _of_low_degree(top / self._divisor(bottom)),
            "^": self._power,
            "min": lambda *terms: reduce(lambda a, b: b if self.is_nonnegative(a - b) else a, terms),
            "max": lambda *terms: reduce(lambda a, b: a if self.is_nonnegative(a - b) else b, terms),
            "abs": lambda a: a if self.is_nonnegative(a) else -a,
        }

    def evaluate(self, term: Term) -> Quotient:
        return evaluate(term, self.values, self.operations)

    def is_nonnegative(self, quotient: Quotient) -> bool:
        """Test the sign at the point, and note as a guard that it must stay so."""
        alike = times(quotient.top, quotient.bottom)
        if not alike.is_constant():
            guard = oriented(alike, self.point)
            self.guards[str(guard)] = guard
        return sign(alike, self.point) >= 0

    def _divisor(self, quotient: Quotient) -> Quotient:
        if not quotient.top.is_constant():
            self.divisors[str(quotient.top)] = quotient.top
        return quotient

    def _power(self, base: Quotient, exponent: Quotient) -> Quotient:
        if exponent.degree:
            raise InputError("has a parameter in an exponent, so it is no quotient of polynomials")
        if not exponent.bottom.is_one():
            raise InputError(
                "has an exponent that is not a whole number, so it is no quotient of polynomials"
            )
        power = int(exponent.at(self.point))
        limits.require("powers of a parameter", base.degree * abs(power), MOST_DEGREE)
        require_digits("a power", base.bits * abs(power))
        return _short((self._divisor(base) if power < 0 else base) ** power)


def _of_low_degree(quotient: Quotient) -> Quotient:
    limits.require("powers of a parameter", quotient.degree, MOST_DEGREE)
    return _short(quotient)


def _short(quotient: Quotient) -> Quotient:
    limits.require(
        "terms when it is multiplied out", max(len(quotient.top), len(quotient.bottom)), MOST_TERMS
    )
    require_digits("a coefficient", quotient.bits)
    return quotient


def symbolic(form: ParametricForm, names: Names, point: Point, pinned: bool = False) -> SymbolicGame:
    """Make the game near a point. If `pinned`, the parameters are its numbers, and all else is constant."""
    arithmetic = _Arithmetic(names, point, pinned)
    outcomes = []
    for index, terms in enumerate(form.template.outcomes):
        try:
            first, *second = map(arithmetic.evaluate, terms)
        except InputError as error:
            raise said_of(form.template.describe(index), error) from None
        outcomes.append((first, second[0] if second else -first))
    chance = _chances(form, names, arithmetic)
    rows, denominators = zip(*(_payoffs(form, player, outcomes, chance, point) for player in (0, 1)))
    return SymbolicGame(
        form,
        payoffs=rows,
        denominators=denominators,
        guards=list(arithmetic.guards.values()),
        divisors=list(arithmetic.divisors.values()),
        constant_sum=len({first + second for first, second in outcomes}) == 1,
    )


def _chances(form: ParametricForm, names: Names, arithmetic: _Arithmetic) -> Callable[[Moves], Quotient]:
    """Make the function that gives the probability of a series of chance's moves."""
    lotteries = []
    if isinstance(template := form.template, TreeTemplate):
        for index, (actions, terms) in enumerate(template.tree.lotteries):
            try:
                lotteries.append(_lottery(actions, terms, names, arithmetic))
            except InputError as error:
                raise error.within(template.lottery_place(index)) from None
    return cache(lambda draws: reduce(operator.mul, (lotteries[k][a] for k, a in draws), arithmetic.one))


def _lottery(
    actions: Sequence[str], terms: Sequence[Term], names: Names, arithmetic: _Arithmetic
) -> list[Quotient]:
    try:
        probabilities = list(map(arithmetic.evaluate, terms))
    except InputError as error:
        raise said_of("a probability", error) from None
    if (total := reduce(operator.add, probabilities)) != arithmetic.one:
        raise InputError(f"the probabilities add up to {write(total, names, arithmetic.point)}, not 1")
    for action, probability in zip(actions, probabilities):
        if not arithmetic.is_nonnegative(probability):
            raise InputError(f"the probability of {action!r} is negative")
    return probabilities


def _payoffs(
    form: ParametricForm,
    player: int,
    outcomes: Sequence[tuple[Quotient, Quotient]],
    chance: Callable[[Moves], Quotient],
    point: Point,
) -> tuple[Rows, Polynomial]:
    weighted = cache(lambda draws, outcome: chance(draws) * outcomes[outcome][player])
    amounts = [weighted(ending.draws, ending.outcome) for ending in form.endings]
    numerators, denominator = over_common_denominator(amounts, point)
    rows: Rows = [{} for _ in range(form.size(player))]
    for ending, numerator in zip(form.endings, numerators):
        row, column = rows[ending.sequences[player]], ending.sequences[1 - player]
        row[column] = row.get(column, 0) + numerator
    return rows, denominator


@dataclass(frozen=True, eq=False)
class PiecewiseGame:
    """A game in one parameter, whose range is cut at each pole and wherever a payoff changes its formula."""

    span: Interval
    parts: list[tuple[Interval, SymbolicGame]]
    poles: list[Real]

    @property
    def constant_sum(self) -> bool:
        return all(game.constant_sum for _, game in self.parts)


def piecewise(form: ParametricForm, name: str, span: Interval) -> PiecewiseGame:
    """Find the game's payoffs as polynomials on each part of one parameter's range."""

    def attempt(point: Fraction, gap: Interval) -> tuple[Interval, SymbolicGame] | None:
        with at(f"near {name} = {exact.to_decimal(point, 3)}"):
            game = symbolic(form, (name,), (point,))
        if not all(sign(divisor, (point,)) for divisor in game.divisors):
            return None
        (free,) = (part for part in split(gap, game.divisors) if part.start < point < part.end)
        interval = around(point, game.guards, free)
        return interval and (interval, game)

    parts = cover(span, attempt)
    poles = {
        end
        for interval, game in parts
        for end in interval
        if any(is_root(univariate(divisor), end) for divisor in game.divisors)
    }
    return PiecewiseGame(span, parts, sorted(poles))
