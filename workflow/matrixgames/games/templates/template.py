"""Games whose payoffs or probabilities are formulas. Values for their parameters make them games."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Generic, Self, TypeVar

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import InputError, LimitError
from matrixgames.core.formula import EXACT, SUBSTITUTION, Formula, Term, evaluate, names_in
from matrixgames.games.matrices.matrix import PLAYERS, MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.trees.structure import CHANCE, LEAF, Lottery, validated
from matrixgames.games.trees.tree import GameTree

Values = Mapping[str, Fraction]
Made = TypeVar("Made")


class Template(ABC, Generic[Made]):
    """A game in parameters. A kind of game that may have parameters has a subclass."""

    reading: str = ""  # the line on how its table was read, if it came from one

    @cached_property
    @abstractmethod
    def names(self) -> frozenset[str]:
        """The parameters that it depends on."""

    @abstractmethod
    def at(self, values: Values) -> Made:
        """Make the game in which the parameters have these values."""

    @abstractmethod
    def substituted(self, values: Mapping[str, Term]) -> "Template":
        """Put numbers, or formulas in other parameters, in the place of the parameters."""

    @abstractmethod
    def unfolded(self) -> "ExplicitTemplate":
        """Return the same game as a matrix or a tree, which are the forms in which formulas are sought."""

    def if_defined(self, values: Values) -> Made | None:
        """Make the game, unless a payoff divides by zero or a probability is out of range at these values."""
        try:
            return self.at(values)
        except LimitError:
            raise
        except InputError:
            return None


@dataclass(frozen=True, eq=False)
class MatrixTemplate(Template[MatrixGame]):
    """A matrix game whose payoffs are formulas. Cells with the same payoffs share an outcome."""

    cells: np.ndarray  # for each cell, an index into `outcomes`
    outcomes: Sequence[tuple[Term, ...]]  # the row player's payoff alone in a zero-sum game, else both
    describe: Callable[[int], str]  # an outcome, as the subject of an error
    row_labels: tuple[str, ...] = ()
    column_labels: tuple[str, ...] = ()
    players: tuple[str, str] = PLAYERS
    title: str = ""
    reading: str = ""

    @property
    def shape(self) -> tuple[int, int]:
        return self.cells.shape[0], self.cells.shape[1]

    @property
    def has_both_payoffs(self) -> bool:
        return len(self.outcomes[0]) == 2

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(term for outcome in self.outcomes for term in outcome)

    def substituted(self, values: Mapping[str, Term]) -> "MatrixTemplate":
        return replace(self, outcomes=evaluated(self.outcomes, values, self.describe))

    def unfolded(self) -> Self:
        return self

    def with_outcomes(self, outcomes: Sequence[tuple[Term, ...]]) -> Self:
        return replace(self, outcomes=outcomes)

    def negated(self) -> Self:
        return self.with_outcomes([tuple(-term for term in terms) for terms in self.outcomes])

    def zero_sum(self, player: int) -> "MatrixTemplate":
        """Make the zero-sum game in which the row player receives this player's payoff."""
        pairs = ((terms[0], terms[1] if terms[1:] else -terms[0]) for terms in self.outcomes)
        return replace(self, outcomes=[(pair[player],) for pair in pairs])

    def at(self, values: Values) -> MatrixGame:
        outcomes = evaluated(self.outcomes, values, self.describe)
        A, *B = (Payoffs.of_table(payoffs, self.cells) for payoffs in zip(*outcomes))
        names = self.row_labels, self.column_labels, self.players, self.title, self.reading
        return MatrixGame(A, B[0] if B else None, *names)


@dataclass(frozen=True, eq=False)
class TreeTemplate(Template[GameTree]):
    """A game tree whose payoffs and chance probabilities are formulas."""

    tree: GameTree  # its outcomes and its lotteries' probabilities are terms

    @cached_property
    def names(self) -> frozenset[str]:
        return self.tree.names

    @property
    def players(self) -> tuple[str, str]:
        return self.tree.players

    @property
    def title(self) -> str:
        return self.tree.title

    @property
    def outcomes(self) -> Sequence[tuple[Term, ...]]:
        return self.tree.outcomes

    @cached_property
    def skeleton(self) -> GameTree:
        """The same moves without payoffs, and with even chances for all that chance may ever do."""
        lotteries = tuple(
            Lottery(actions, exact.normalised(int(isinstance(p, Formula) or p != 0) for p in probabilities))
            for actions, probabilities in self.tree.lotteries
        )
        outcomes = ((exact.ZERO, exact.ZERO),) * len(self.tree.outcomes)
        return replace(self.tree, outcomes=outcomes, lotteries=lotteries)

    def describe(self, outcome: int) -> str:
        return f"{self.tree.place(self.tree.first_node(LEAF, outcome))}: a payoff"

    def lottery_place(self, lottery: int) -> str:
        return self.tree.place(self.tree.first_node(CHANCE, lottery))

    def substituted(self, values: Mapping[str, Term]) -> "TreeTemplate":
        return TreeTemplate(self._tree(values))

    def unfolded(self) -> Self:
        return self

    def with_outcomes(self, outcomes: Sequence[tuple]) -> "TreeTemplate":
        return TreeTemplate(replace(self.tree, outcomes=tuple(outcomes)))

    def zero_sum(self, player: int) -> "TreeTemplate":
        return TreeTemplate(self.tree.zero_sum(player))

    def at(self, values: Values) -> GameTree:
        return self._tree(values)

    def _tree(self, values: Mapping[str, Term]) -> GameTree:
        tree = self.tree
        outcomes = evaluated(tree.outcomes, values, self.describe)
        chances = [lottery.probabilities for lottery in tree.lotteries]
        chances = evaluated(chances, values, lambda lottery: f"{self.lottery_place(lottery)}: a probability")
        lotteries = tuple(Lottery(old.actions, new) for old, new in zip(tree.lotteries, chances))
        return validated(replace(tree, outcomes=tuple(outcomes), lotteries=lotteries))


ExplicitTemplate = MatrixTemplate | TreeTemplate


def tree_or_template(tree: GameTree) -> GameTree | TreeTemplate:
    """Return a tree as a template if it has any parameters."""
    return TreeTemplate(tree) if tree.names else tree


def said_of(subject: str, error: InputError) -> InputError:
    """Give a subject to an error of arithmetic, whose words are such as "divides by zero"."""
    return error.within(subject) if isinstance(error, LimitError) else InputError(f"{subject} {error}")


def evaluated(
    groups: Sequence[Sequence[Term]], values: Mapping[str, Term], describe: Callable[[int], str]
) -> list:
    """Put the values into each group of terms. `describe` names a group, as the subject of an error."""
    results, operations = [], SUBSTITUTION if names_in(values.values()) else EXACT
    for index, terms in enumerate(groups):
        try:
            results.append(
                tuple(t if type(t) is Fraction else evaluate(t, values, operations) for t in terms)
            )
        except InputError as error:
            raise said_of(describe(index), error) from None
    return results
