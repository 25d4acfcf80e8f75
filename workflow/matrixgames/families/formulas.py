"""Make a template from a source, by passing formulas in place of some of its parameters.

A formula raises an error at any use that needs its value, such as a comparison. But a generator may catch
that error, or test the type of its argument, and so make another game than it would from numbers. The
template is therefore compared with the games that the source makes from numbers.
"""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

from matrixgames.core import exact
from matrixgames.core.errors import InputError, at, held_notices, quoted
from matrixgames.core.formula import noting_refusals, parameter
from matrixgames.families.sources import Parameters, Source
from matrixgames.games.game import Game
from matrixgames.games.templates.generated import Summariser, as_template, changed_label, distance
from matrixgames.games.templates.parametric_form import require_size
from matrixgames.games.templates.template import ExplicitTemplate, Template, Values

TRIALS = 8  # values of each parameter at which the template is tried, with both ends among them
Ranges = Mapping[str, tuple[Fraction, Fraction]]


def template(
    source: Source, ranges: Ranges, fixed: Parameters, summarise: Summariser, cases: Iterable[Values] = ()
) -> ExplicitTemplate:
    """Make the template, and compare it with the source's games at some trial values and at the `cases`."""
    game = _with_formulas(source, list(ranges), fixed)
    with at(source.name):
        symbolic = as_template(game, summarise)
        unused = [name for name in ranges if symbolic is None or name not in symbolic.names]
        if symbolic is None or unused:
            raise InputError(f"no payoff or probability is arithmetic in {unused[0]}")
        require_size(symbolic)
    for values in (*_trials(ranges), *cases):
        with held_notices():
            _compare(source, symbolic, values, fixed)
    return symbolic


def _with_formulas(source: Source, names: list[str], fixed: Parameters) -> Game | Template:
    with noting_refusals() as refusals:
        try:
            game = source.game({**fixed, **{name: parameter(name) for name in names}})
        except InputError as error:
            raised = [cause for cause in _chain(error) if not isinstance(cause, InputError)]
            if raised and refusals:  # numpy puts an error of its own in the place of a refusal
                raise InputError(error.cause, place=error.place, hint=str(refusals[0])) from None
            if any(isinstance(cause, TypeError | AttributeError) for cause in raised):
                hint = f"a formula in {' and '.join(names)} allows only +, -, *, /, whole powers and abs"
                raise InputError(error.cause, place=error.place, hint=hint) from None
            raise
    if refusals:
        raise InputError(f"{source.name} catches this error: {refusals[0]}")
    return game


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """Yield an error, and those in whose handling it was raised."""
    while error:
        yield error
        error = error.__context__


def _trials(ranges: Ranges) -> Iterator[Values]:
    """Yield all the lower ends, all the upper ends, and inner points that are out of step in each range."""
    last = TRIALS - 1
    for trial in (0, last, *range(1, last)):
        steps = (trial if trial == last else trial * (k % (last - 1) + 1) % last for k in range(len(ranges)))
        yield {
            name: low + (high - low) * step / last for (name, (low, high)), step in zip(ranges.items(), steps)
        }


def _compare(source: Source, symbolic: ExplicitTemplate, values: Values, fixed: Parameters) -> None:
    """Refuse the template unless, at these values, it is the game that the source makes from numbers."""
    with at(source.name):
        if (expected := symbolic.if_defined(values)) is None:
            return  # a pole, or a fault that the search will name
    place = ", ".join(f"{name} = {exact.shortened(value)}" for name, value in values.items())
    with at(f"at {place}"):
        game = source.game({**fixed, **values})
    if distance(symbolic, values, expected, game) is None:
        raise InputError(
            f"its game at {place} is not the one that it makes from formulas",
            place=[source.name],
            hint="it must treat numbers and formulas alike, and make the same game each time",
        )
    if (label := changed_label(expected, game)) is not None:
        raise InputError(
            f"the label {quoted(label)} at {place} is made from a parameter",
            place=[source.name],
            hint="formulas need labels that are the same for all values",
        )
