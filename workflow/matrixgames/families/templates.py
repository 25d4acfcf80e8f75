"""A source's game with formulas for some of its parameters.

A formula refuses whatever would need its value, but a generator may catch the refusal, or ask what type it
was given. So the template is also held against the games that the source makes from numbers.
"""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import InputError, at, quoted
from matrixgames.core.formula import names_in, noting_refusals, parameter
from matrixgames.families.sources import Parameters, Source
from matrixgames.games.forms import explicit
from matrixgames.games.parametric_form import require_size
from matrixgames.games.square import SquareGame
from matrixgames.games.template import ExplicitTemplate, MatrixTemplate, Template, Values, tree_or_template
from matrixgames.games.template_match import changed_label, distance

TRIALS = 8  # values of each parameter, with both ends among them
Ranges = Mapping[str, tuple[Fraction, Fraction]]


def template(
    source: Source, ranges: Ranges, others: Parameters, cases: Iterable[Values] = ()
) -> ExplicitTemplate | SquareGame:
    """Make the template, and hold it against the source's games at some trial values and at the `cases`.

    Find-the-square comes in its compact form, with formulas for its stakes.
    """
    made = _with_formulas(source, list(ranges), others)
    used = names_in([made.win, made.lose]) if isinstance(made, SquareGame) else getattr(made, "names", ())
    if unused := [name for name in ranges if name not in used]:
        raise InputError(f"{source.name}: no payoff or probability is arithmetic in {unused[0]}")
    if not isinstance(made, SquareGame):
        with at(source.name):
            made = made.unfolded()
            require_size(made)
    for values in (*_trials(ranges), *cases):
        with warnings.catch_warnings(action="ignore"):
            _compare(source, made, values, others)
    return made


def of_square(game: SquareGame, best_score: int | None) -> MatrixTemplate:
    """The best colouring does not depend on the stakes, so one pair of strategies is always optimal."""
    if best_score is None:
        raise InputError(f"the best colouring for n = {game.n} is not proved, so the value has no formula")
    return MatrixTemplate(
        np.zeros((1, 1), dtype=int),
        [(game.value(best_score),)],
        "the payoff".format,
        ("coins and a square at random",),
        ("a best colouring, translated and shifted at random",),
        game.players,
        f"Find-the-square with {game.n} squares",
    )


def _with_formulas(source: Source, names: list[str], others: Parameters) -> Template | SquareGame:
    with noting_refusals() as refusals:
        try:
            made = source.game({**others, **{name: parameter(name) for name in names}})
        except InputError as error:
            if refusals and str(refusals[0]) not in str(error):  # numpy puts words of its own in their place
                raise InputError(f"{error} ({refusals[0]})") from None
            if "Formula" in str(error) or "TypeError" in str(error):
                hint = f"a formula in {' and '.join(names)} allows only +, -, *, /, whole powers and abs"
                raise InputError(f"{error} ({hint})") from None
            raise
    if refusals:
        raise InputError(f"{source.name} catches this error: {refusals[0]}")
    return tree_or_template(made)


def _trials(ranges: Ranges) -> Iterator[Values]:
    """Give the least corner, the greatest, and inner points at which the parameters do not move together."""
    last = TRIALS - 1
    for trial in (0, last, *range(1, last)):
        steps = (trial if trial == last else trial * (k % (last - 1) + 1) % last for k in range(len(ranges)))
        yield {
            name: low + (high - low) * step / last for (name, (low, high)), step in zip(ranges.items(), steps)
        }


def _compare(
    source: Source,
    made: ExplicitTemplate | SquareGame,
    values: Values,
    others: Parameters,
) -> None:
    with at(source.name):
        if not isinstance(made, SquareGame) and made.if_defined(values) is None:
            return  # a pole, or a fault that the search will name
    place = ", ".join(f"{name} = {exact.shortened(value)}" for name, value in values.items())
    with at(f"at {place}"):
        game = source.game({**others, **values})
    if isinstance(made, SquareGame):
        return
    game = explicit(game)
    if distance(made, values, game) is None:
        raise InputError(
            f"its game at {place} is not the one that it makes from formulas",
            place=[source.name],
            hint="it must treat numbers and formulas alike, and make the same game each time",
        )
    if (label := changed_label(made, values, game)) is not None:
        raise InputError(
            f"the label {quoted(label)} at {place} is made from a parameter",
            place=[source.name],
            hint="formulas need labels that are the same for all values",
        )
