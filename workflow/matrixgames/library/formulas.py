"""A game's solution as formulas in its parameters."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from os import PathLike
from typing import TYPE_CHECKING, Any

from matrixgames.checks.claims import Box
from matrixgames.checks.formulas import check
from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request
from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, at, quoted
from matrixgames.core.polynomials import Point
from matrixgames.documents import markdown, terminal
from matrixgames.documents.blocks import Block, Paragraph, sentence
from matrixgames.documents.display import Displayable, Row
from matrixgames.families import formulas as templates
from matrixgames.families import sources
from matrixgames.formats.options import ReadOptions
from matrixgames.games.game import Game
from matrixgames.games.templates.parametric_form import parametric_form
from matrixgames.games.templates.template import ExplicitTemplate
from matrixgames.parametric import result
from matrixgames.parametric.presentation import document, to_latex
from matrixgames.parametric.result import records
from matrixgames.parametric.search import MOST_PARAMETERS, search

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True, repr=False)
class Formulas(result.Formulas, Displayable):
    """A game's solution as formulas. docs/formulas.md describes the attributes."""

    def blocks(self) -> list[Block]:
        shown = document([((), self)])
        reading = [sentence(self.form.template.reading)] if self.form.template.reading else []
        return [*reading, Paragraph(shown.title), *shown.blocks]

    def records(self) -> Iterator[Row]:
        return records(self)

    def __repr__(self) -> str:
        return terminal.write(self.blocks())

    def to_json(self) -> Row:
        reading = self.form.template.reading
        return super().to_json() | ({"reading": reading} if reading else {})

    def to_markdown(self) -> str:
        """Write a table of the value or the payoffs, and then the strategies."""
        return markdown.write(document([((), self)]), save=str)

    def to_latex(self) -> str:
        """Write the value in `cases`, or a table of the outcomes, and the strategies. It needs amsmath."""
        return to_latex([((), self)])

    def figure(self) -> "Figure":
        """Draw the exact curves for one parameter, or the map of the regions."""
        from matrixgames.charts import style
        from matrixgames.charts.formulas import figure

        with style.applied():
            return figure([((), self)])


def formulas(
    source: str | PathLike[str] | Callable[..., Any],
    over: Mapping[str, tuple[Any, Any]],
    parameters: Mapping[str, Any] | None = None,
    **reading: Any,
) -> Formulas:
    """Find and prove the value and the strategies as rational functions, with exact thresholds.

    >>> import matrixgames as mg
    >>> solution = mg.formulas(lambda x: [[x, -1], [-2, 1]], {"x": (0, 5)})
    >>> solution.at(x=3).value
    Fraction(1, 7)

    Args:
        source: A file's path, a family's name, `model.py:function`, or a function that takes the parameters
            as keywords and returns what `solve` accepts.
        over: For each parameter that the formulas are in, its least and its greatest value.
        parameters: Values for the other parameters.
        reading: How to read a file, as in `read`.
    """
    options = ReadOptions.of_keywords(reading)
    box, fixed = _box(over), dict(parameters or {})
    if both := [name for name in box if name in fixed]:
        raise InputError(f"{both[0]} has both a range and a value")
    opened = sources.open_source(source, [*box, *fixed], options)
    made = templates.template(opened, box, fixed, _summary)
    with at(opened.name):
        return replace(of_template(made, box), from_generator=opened.is_generator)


def _summary(game: Game) -> Row:
    return dict(solving.solve(game, Request("nash", {})).solutions[0].details)


def of_template(
    template: ExplicitTemplate, box: Box, points: Iterable[Point] = (), normal: bool = False
) -> Formulas:
    """Find and check a template's formulas. If `normal`, a tree's are for its normal form."""
    form = parametric_form(template, normal)
    check(form, claim := search(form, box, points))
    return Formulas(form=form, **vars(claim))


def _box(over: object) -> Box:
    if not isinstance(over, Mapping) or not over:
        raise InputError(f"over: expected ranges such as {{'x': (0, 5)}}, but found {quoted(over)}")
    limits.require("parameters for formulas", len(over), MOST_PARAMETERS)
    box = {}
    for name, ends in over.items():
        if not isinstance(name, str) or not exact.NAME.fullmatch(name):
            raise InputError(f"{quoted(name)} cannot stand in a formula: a name has letters, digits and _")
        with at(f"the range of {name}"):
            box[name] = _range(ends)
    return box


def _range(ends: object) -> tuple[Fraction, Fraction]:
    if not isinstance(ends, tuple | list) or len(ends) != 2:
        raise InputError(f"expected its two ends, but found {quoted(ends)}")
    low, high = map(exact.number, ends)
    if max(abs(low), abs(high)) > 10**300:
        raise InputError("its ends must lie between -1e300 and 1e300")
    if low >= high:
        raise InputError(f"it must rise, but goes from {exact.shortened(low)} to {exact.shortened(high)}")
    return low, high
