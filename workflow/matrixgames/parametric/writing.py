"""What the search has found, as the text that is published."""

from collections.abc import Sequence
from typing import Any

from matrixgames.core import notation
from matrixgames.core.polynomials import Point, Quotient
from matrixgames.games.choices import by_name
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mixes


class Writer:
    """A formula is written for the place where it is first met, and in the same way ever after."""

    def __init__(self, form: ParametricForm, names: Sequence[str], constant_sum: bool) -> None:
        self.form, self.names, self.constant_sum = form, names, constant_sum
        self._texts: dict[Quotient, str] = {}

    def profile(self, mixes: Mixes, payoffs: Sequence[Quotient], point: Point) -> dict[str, Any]:
        """Write an equilibrium as the fields of a `SymbolicProfile`."""
        amounts, row, column = (tuple(self._text(one, point) for one in own) for own in (payoffs, *mixes))
        fields = {"value": amounts[0] if self.constant_sum else None, "payoffs": amounts}
        if self.form.is_matrix:
            return fields | {"row": row, "column": column}
        return fields | {"behaviour": tuple(map(by_name, self.form.infosets, (row, column)))}

    def _text(self, formula: Quotient, point: Point) -> str:
        if formula not in self._texts:
            self._texts[formula] = notation.write(formula, self.names, point)
        return self._texts[formula]
