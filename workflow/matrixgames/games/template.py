"""Games whose payoffs or probabilities are formulas. Values for their parameters make them games."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from matrixgames.errors import InputError
from matrixgames.games import builder
from matrixgames.games.formula import Term, evaluate, names_in
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.payoffs import Payoffs
from matrixgames.games.tree import CHANCE, LEAF, GameTree, Lottery

Values = Mapping[str, Fraction]


@dataclass(frozen=True, eq=False)
class MatrixTemplate:
    cells: np.ndarray  # for each cell, an index into `outcomes`
    outcomes: Sequence[tuple[Term, ...]]  # the row player's payoff alone in a zero-sum game, else both
    describe: Callable[[int], str]  # an outcome, as the subject of an error
    row_labels: tuple[str, ...] = ()
    column_labels: tuple[str, ...] = ()
    players: tuple[str, str] = ("Row", "Column")
    title: str = ""

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(term for outcome in self.outcomes for term in outcome)

    def at(self, values: Values) -> MatrixGame:
        outcomes = _evaluated(self.outcomes, values, self.describe)
        A, *B = (Payoffs.of_table(own, self.cells) for own in zip(*outcomes))
        return MatrixGame(
            A, B[0] if B else None, self.row_labels, self.column_labels, self.players, self.title
        )


@dataclass(frozen=True, eq=False)
class TreeTemplate:
    tree: GameTree  # its outcomes and its lotteries' probabilities are terms

    @cached_property
    def names(self) -> frozenset[str]:
        return self.tree.names

    def at(self, values: Values) -> GameTree:
        tree = self.tree

        def subject(mover: int, what: str) -> Callable[[int], str]:
            return lambda entry: f"{tree.place(tree.first_node(mover, entry))}: {what}"

        outcomes = _evaluated(tree.outcomes, values, subject(LEAF, "a payoff"))
        chances = [lottery.probabilities for lottery in tree.lotteries]
        chances = _evaluated(chances, values, subject(CHANCE, "a probability"))
        lotteries = tuple(Lottery(old.actions, new) for old, new in zip(tree.lotteries, chances))
        return builder.validated(replace(tree, outcomes=tuple(outcomes), lotteries=lotteries))


Template = MatrixTemplate | TreeTemplate


def tree_or_template(tree: GameTree) -> GameTree | TreeTemplate:
    return TreeTemplate(tree) if tree.names else tree


def _evaluated(groups: Sequence[Sequence[Term]], values: Values, describe: Callable[[int], str]) -> list:
    found = []
    for index, terms in enumerate(groups):
        try:
            found.append(tuple(term if type(term) is Fraction else evaluate(term, values) for term in terms))
        except InputError as error:
            raise InputError(f"{describe(index)} {error}") from None
    return found
