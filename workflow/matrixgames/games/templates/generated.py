"""The template that a generator makes from formulas, and whether its games from numbers agree with it.

A generator may compute in floats, so each payoff may be off by what its own arithmetic can lose to rounding.
That is bounded by a first-order running error analysis. No allowance is taken from another payoff.
"""

import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from itertools import compress
from typing import NamedTuple

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import InputError
from matrixgames.core.formula import EXACT, Operations, Term, evaluate
from matrixgames.documents.display import Row
from matrixgames.games.forms import ExplicitGame, explicit
from matrixgames.games.game import Game
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.square import SquareGame
from matrixgames.games.templates.template import (
    ExplicitTemplate,
    MatrixTemplate,
    Template,
    TreeTemplate,
    Values,
)
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.games.trees.structure import CHANCE, LEAF, unfold
from matrixgames.games.trees.tree import GameTree, extensive_form

Summariser = Callable[[Game], Row]  # gives what a summary says of a game's solution


def as_template(made: Game | Template, summarise: Summariser) -> ExplicitTemplate | None:
    """Return the matrix or tree in which formulas are sought, or None if the game has no parameters."""
    if isinstance(made, Template):
        return made.unfolded()
    if isinstance(made, GameTree):  # a family fills its arrays with whatever it is given
        return TreeTemplate(made)
    if isinstance(made, SquareGame):
        return _of_square(made, summarise(SquareGame(made.n, exact.ONE, exact.ONE)))
    return None


def _of_square(game: SquareGame, summary: Row) -> MatrixTemplate:
    """Make find-the-square a template of one cell, since one colouring is the best for all stakes."""
    if not summary.get("proved"):
        raise InputError(f"the best colouring for n = {game.n} is not proved, so the value has no formula")
    return MatrixTemplate(
        np.zeros((1, 1), dtype=int),
        [(game.value(summary["best_found"]),)],
        "the payoff".format,
        ("coins and a square at random",),
        ("a best colouring, translated and shifted at random",),
        game.players,
        f"Find-the-square with {game.n} squares",
    )


# The relative error of one operation: twice the distance within which a float is read as a simple fraction.
ROUNDING = Fraction(2 * exact.LAST_PLACES, 2**52)
CHANCE_ROUNDING = Fraction(1, 10**12)


def distance(template: ExplicitTemplate, values: Values, ideal: ExplicitGame, made: Game) -> Fraction | None:
    """Bound how far rounding has moved the game's value from that of `ideal`, the template at these values.

    The game may be in another form. Return None if rounding does not explain how the two differ.
    """
    if isinstance(made, SquareGame):  # its template is the one cell that both play, and it has no floats
        return exact.ZERO
    game = explicit(made)
    actual, expected = _contents(game), _contents(_in_form_of(game, ideal))
    if actual == expected:
        return exact.ZERO
    errors = _contents(_in_form_of(game, _rounding_errors(template, values))).payoffs
    in_payoffs = [abs(a - b) for a, b in zip(actual.payoffs, expected.payoffs)]
    in_chances = [abs(a - b) for a, b in zip(actual.probabilities, expected.probabilities)]
    are_averages = isinstance(game, MatrixGame) and isinstance(template, TreeTemplate)
    if (
        actual.shape == expected.shape
        and all(difference <= abs(error) for difference, error in zip(in_payoffs, errors))
        and all(difference <= CHANCE_ROUNDING for difference in in_chances)
        and (are_averages or all(map(_may_be_float, compress(actual.payoffs, in_payoffs))))
    ):
        return max(in_payoffs) + sum(in_chances) * max(map(abs, actual.payoffs))
    return None


def changed_label(ideal: ExplicitGame, made: Game) -> str | None:
    """Find a name of a player, an information set or an action that differs from the template's."""
    if isinstance(made, SquareGame):
        return None
    pairs = zip(_labels(explicit(made)), _labels(ideal))
    return next((label for label, expected in pairs if label != expected), None)


def _labels(game: ExplicitGame) -> list[str]:
    infosets = (infoset for of_player in game.infosets for infoset in of_player)
    return [*game.players, *(name for infoset in infosets for name in (infoset.name, *infoset.actions))]


class _Contents(NamedTuple):
    """A game without its labels."""

    shape: object
    payoffs: list[Fraction]
    probabilities: list[Fraction]


def _contents(game: ExplicitGame) -> _Contents:
    if isinstance(game, MatrixGame):
        entries = [entry for payoffs in game.payoffs for row in payoffs.tolist() for entry in row]
        return _Contents(game.shape, entries, [])
    shape = game.movers, game.starts, game.children, game.entries[game.movers < CHANCE]
    leaves, draws = (game.entries[game.movers == mover].tolist() for mover in (LEAF, CHANCE))
    return _Contents(
        [array.tolist() for array in shape],
        [payoff for outcome in leaves for payoff in game.outcomes[outcome]],
        [probability for lottery in draws for probability in game.lotteries[lottery].probabilities],
    )


def _in_form_of(model: ExplicitGame, game: ExplicitGame) -> ExplicitGame:
    if isinstance(model, MatrixGame):
        return normal_form(game)
    tree = extensive_form(game)
    return tree if model.shares_nodes else unfold(tree)


def _may_be_float(number: Fraction) -> bool:
    """Tell whether some float is read as this number. For example, no float is read as 10^20 + 1."""
    return abs(number) < sys.float_info.max and exact.computed(float(number)) == number


def _rounding_errors(template: ExplicitTemplate, values: Values) -> ExplicitGame:
    """Make the template's game with each payoff replaced by a bound on its error in floats."""
    given = {name: _rounded(value) for name, value in values.items()}

    def error(term: Term) -> Fraction:
        return evaluate(term, given, _WITH_ERRORS).error

    return template.with_outcomes([tuple(map(error, terms)) for terms in template.outcomes]).at(values)


class _Inexact(NamedTuple):
    """An exact value, and how far from it a computation in floats may end, to first order."""

    value: Fraction
    error: Fraction


def _rounded(value: Fraction, inherited: Fraction = exact.ZERO) -> _Inexact:
    return _Inexact(value, inherited + ROUNDING * abs(value))


def _adding_errors(operation: Callable[..., Fraction]) -> Callable[..., _Inexact]:
    return lambda *operands: _rounded(
        operation(*(x.value for x in operands)), sum((x.error for x in operands), exact.ZERO)
    )


def _product(first: _Inexact, second: _Inexact) -> _Inexact:
    inherited = first.error * (abs(second.value) + second.error) + second.error * abs(first.value)
    return _rounded(first.value * second.value, inherited)


def _quotient(top: _Inexact, bottom: _Inexact) -> _Inexact:
    value = top.value / bottom.value
    return _rounded(value, (top.error + abs(value) * bottom.error) / abs(bottom.value))


def _power(base: _Inexact, exponent: _Inexact) -> _Inexact:
    value = EXACT["^"](base.value, exponent.value)
    slope = abs(exponent.value * value / base.value) if base.value else exact.ONE
    return _rounded(value, slope * base.error)


_WITH_ERRORS: Operations = {
    "number": _rounded,
    "+": _adding_errors(operator.add),
    "-": _adding_errors(operator.sub),
    "*": _product,
    "/": _quotient,
    "^": _power,
    "min": _adding_errors(min),
    "max": _adding_errors(max),
    "abs": _adding_errors(abs),
}
