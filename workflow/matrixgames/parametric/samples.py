"""The points at which the search for regions looks."""

from matrixgames.core.notation import Inequality
from matrixgames.core.polynomials import Point, to_flint


class Sample:
    """A point that remembers each polynomial's sign there, since regions share their boundaries."""

    def __init__(self, point: Point) -> None:
        self.point, self._arguments = point, list(map(to_flint, point))
        self._signs: dict[str, int] = {}

    def sign(self, inequality: Inequality) -> int:
        """Return the sign of the inequality's polynomial."""
        if (sign := self._signs.get(inequality.key)) is None:
            value = inequality.function(*self._arguments)
            sign = self._signs[inequality.key] = (value > 0) - (value < 0)
        return sign

    def meets(self, inequality: Inequality) -> bool:
        return self.sign(inequality) >= (1 if inequality.strict else 0)
