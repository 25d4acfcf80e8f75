"""Games whose payoffs or probabilities are formulas. Values for their parameters make them games."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import InputError
from matrixgames.core.formula import EXACT, SUBSTITUTION, Term, evaluate, names_in
from matrixgames.games.matrices.matrix import PLAYERS, MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.trees.structure import CHANCE, LEAF, Lottery
from matrixgames.games.trees.tree import GameTree
from matrixgames.games.trees.validation import validated

Values = Mapping[str, Fraction]


@dataclass(frozen=True, eq=False)
class MatrixTemplate:
    cells: np.ndarray  # for each cell, an index into `outcomes`
    outcomes: Sequence[tuple[Term, ...]]  # the row player's payoff alone in a zero-sum game, else both
    describe: Callable[[int], str]  # an outcome, as the subject of an error
    row_labels: tuple[str, ...] = ()
    column_labels: tuple[str, ...] = ()
    players: tuple[str, str] = PLAYERS
    title: str = ""

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(term for outcome in self.outcomes for term in outcome)

    def substituted(self, values: Mapping[str, Term]) -> "MatrixTemplate":
        return replace(self, outcomes=_evaluated(self.outcomes, values, self.describe))

    def zero_sum(self, player: int) -> "MatrixTemplate":
        """The zero-sum game in which the row player receives this player's payoff."""
        pairs = ((terms[0], terms[1] if terms[1:] else -terms[0]) for terms in self.outcomes)
        return replace(self, outcomes=[(pair[player],) for pair in pairs])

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

    @cached_property
    def skeleton(self) -> GameTree:
        """The same moves with no payoffs and even chances: enough to find sequences and pure strategies."""
        lotteries = tuple(
            Lottery(actions, exact.normalised([1] * len(actions))) for actions, _ in self.tree.lotteries
        )
        outcomes = ((exact.ZERO, exact.ZERO),) * len(self.tree.outcomes)
        return replace(self.tree, outcomes=outcomes, lotteries=lotteries)

    def describe(self, outcome: int) -> str:
        return f"{self.tree.place(self.tree.first_node(LEAF, outcome))}: a payoff"

    def lottery_place(self, lottery: int) -> str:
        return self.tree.place(self.tree.first_node(CHANCE, lottery))

    def substituted(self, values: Mapping[str, Term]) -> "TreeTemplate":
        return TreeTemplate(self._tree(values))

    def zero_sum(self, player: int) -> "TreeTemplate":
        return TreeTemplate(self.tree.zero_sum(player))

    def at(self, values: Values) -> GameTree:
        return self._tree(values)

    def _tree(self, values: Mapping[str, Term]) -> GameTree:
        tree = self.tree
        outcomes = _evaluated(tree.outcomes, values, self.describe)
        chances = [lottery.probabilities for lottery in tree.lotteries]
        chances = _evaluated(chances, values, lambda lottery: f"{self.lottery_place(lottery)}: a probability")
        lotteries = tuple(Lottery(old.actions, new) for old, new in zip(tree.lotteries, chances))
        return validated(replace(tree, outcomes=tuple(outcomes), lotteries=lotteries))


Template = MatrixTemplate | TreeTemplate


def tree_or_template(tree: GameTree) -> GameTree | TreeTemplate:
    return TreeTemplate(tree) if tree.names else tree


def _evaluated(
    groups: Sequence[Sequence[Term]], values: Mapping[str, Term], describe: Callable[[int], str]
) -> list:
    found, operations = [], SUBSTITUTION if names_in(values.values()) else EXACT
    for index, terms in enumerate(groups):
        try:
            found.append(
                tuple(
                    term if type(term) is Fraction else evaluate(term, values, operations) for term in terms
                )
            )
        except InputError as error:
            raise InputError(f"{describe(index)} {error}") from None
    return found
