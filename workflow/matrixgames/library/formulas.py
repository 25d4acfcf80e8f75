"""A game's solution as formulas in its parameters."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from os import PathLike
from typing import Any

from matrixgames.checks.formulas.claims import Box
from matrixgames.concepts import solving
from matrixgames.concepts.result import Request
from matrixgames.core import exact, limits
from matrixgames.core.algebra.polynomials import Point
from matrixgames.core.errors import InputError, at, quoted, unknown
from matrixgames.documents import markdown, text
from matrixgames.families import sources, templates
from matrixgames.formats.options import ReadOptions
from matrixgames.games.parametric_form import parametric_form
from matrixgames.games.square import SquareGame
from matrixgames.games.template import ExplicitTemplate
from matrixgames.parametric import result
from matrixgames.parametric.presentation import rows, tex
from matrixgames.parametric.presentation.description import describe
from matrixgames.parametric.presentation.document import document
from matrixgames.parametric.search import MOST_PARAMETERS, search


@dataclass(frozen=True, kw_only=True, repr=False)
class Formulas(result.Formulas):
    """docs/formulas.md describes the attributes."""

    def __repr__(self) -> str:
        return text.write(document([("", self)])).rstrip()

    def _repr_html_(self) -> str:
        from matrixgames.documents import html

        return html.fragment(document([("", self)]).blocks)

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each piece or region."""
        import pandas

        return pandas.DataFrame(rows.rows(self.to_json()))

    def to_markdown(self) -> str:
        """A table of the value or the payoffs, and then the strategies."""
        return markdown.write(document([("", self)]), save=str)

    def to_latex(self) -> str:
        """A `cases` block, and then the strategies. It needs amsmath."""
        return tex.text(describe(self))

    def figure(self) -> Any:
        """A matplotlib figure: the exact curves for one parameter, or the map of the regions."""
        import matplotlib

        from matrixgames.charts.formulas.figures import figure

        with matplotlib.rc_context():
            return figure([("", self)])


def formulas(
    source: str | PathLike[str] | Callable[..., Any],
    over: Mapping[str, tuple[Any, Any]],
    parameters: Mapping[str, Any] | None = None,
    **reading: Any,
) -> Formulas:
    """The value and the strategies as rational functions, with exact thresholds, after their check.

    Args:
        source: A file's path, a family's name, `model.py:function`, or a function that takes the parameters
            as keywords and returns what `solve` accepts.
        over: For each parameter that the formulas are in, its least and its greatest value.
        parameters: Values for the other parameters.
        reading: How to read a file, as in `read`.
    """
    for key in reading:
        if key not in vars(ReadOptions()):
            raise InputError(unknown("keyword", key, vars(ReadOptions())))
    box, others = _box(over), dict(parameters or {})
    if both := [name for name in box if name in others]:
        raise InputError(f"{both[0]} has both a range and a value")
    opened = sources.open_source(source, [*box, *others], ReadOptions(**reading))
    made = templates.template(opened, box, others)
    with at(opened.name):
        if isinstance(made, SquareGame):
            (best,) = solving.solve(SquareGame(made.n, exact.ONE, exact.ONE), Request("nash", {})).solutions
            made = templates.of_square(made, best.best_found if best.proved else None)
        return of_template(made, box)


def of_template(
    template: ExplicitTemplate, box: Box, points: Iterable[Point] = (), normal: bool = False
) -> Formulas:
    form = parametric_form(template, normal)
    return Formulas(**vars(result.checked(form, search(form, box, points))))


def _box(over: Any) -> Box:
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


def _range(ends: Any) -> tuple[Fraction, Fraction]:
    if not isinstance(ends, tuple | list) or len(ends) != 2:
        raise InputError(f"expected its two ends, but found {quoted(ends)}")
    low, high = map(exact.number, ends)
    if max(abs(low), abs(high)) > 10**300:
        raise InputError("its ends must lie between -1e300 and 1e300")
    if low >= high:
        raise InputError(f"it must rise, but goes from {exact.shortened(low)} to {exact.shortened(high)}")
    return low, high
