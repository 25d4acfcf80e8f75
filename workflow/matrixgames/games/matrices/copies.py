"""A constant-sum matrix game in which strategies that pay alike in every cell are one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from matrixgames.core import exact
from matrixgames.games.choices import Profile, Strategy
from matrixgames.games.matrices.matrix import MatrixGame

Classes = list[list[int]]  # for each strategy of the smaller game, the original ones that it stands for


@dataclass(frozen=True)
class WithoutCopies:
    game: MatrixGame
    classes: tuple[Classes, Classes]

    def merged(self, profile: Profile) -> Profile:
        """Turn a pair of the original game's strategies into a pair of this one's."""
        return _merged(profile[0], self.classes[0]), _merged(profile[1], self.classes[1])


def without_copies(game: MatrixGame) -> WithoutCopies:
    """Merge the copies of each strategy, under the label of the first."""
    classes = _classes(game.A.numerators.tolist()), _classes(game.A.numerators.T.tolist())
    rows, columns = ([copies[0] for copies in own] for own in classes)
    return WithoutCopies(game.restricted(rows, columns), classes)


def _classes(lines: Iterable[Sequence[int]]) -> Classes:
    found: dict[tuple[int, ...], list[int]] = {}
    for index, line in enumerate(lines):
        found.setdefault(tuple(line), []).append(index)
    return list(found.values())


def _merged(strategy: Sequence[Fraction], classes: Classes) -> Strategy:
    return tuple(sum((strategy[k] for k in copies), exact.ZERO) for copies in classes)
