"""A source's game with formulas for some of its parameters.

A formula refuses whatever would need its value, but a generator may catch the refusal, or ask what type it
was given. So the template is also held against the games that the source makes from numbers.
"""

import warnings
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from matrixgames.core import exact
from matrixgames.core.errors import InputError, at
from matrixgames.core.formula import names_in, noting_refusals, parameter
from matrixgames.families.sources import Parameters, Source
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.square import SquareGame
from matrixgames.games.template import MatrixTemplate, Template, TreeTemplate
from matrixgames.games.trees.structure import Chance, Leaf
from matrixgames.games.trees.tree import GameTree

TRIALS = 8  # values of each parameter, with both ends among them
ROUNDING = Fraction(1, 10**9)  # of the largest number: what a generator's floats may be off by


def template(
    source: Source, ranges: Mapping[str, tuple[Fraction, Fraction]], others: Parameters
) -> Template | SquareGame:
    """Find-the-square comes in its compact form, with formulas for its stakes."""
    made = _with_formulas(source, list(ranges), others)
    used = names_in([made.win, made.lose]) if isinstance(made, SquareGame) else getattr(made, "names", ())
    if unused := [name for name in ranges if name not in used]:
        raise InputError(f"{source.name}: no payoff or probability is arithmetic in {unused[0]}")
    for values in _trials(ranges):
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


def _with_formulas(source: Source, names: list[str], others: Parameters) -> Any:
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
    return TreeTemplate(made) if isinstance(made, GameTree) else made


def _trials(ranges: Mapping[str, tuple[Fraction, Fraction]]) -> Iterator[dict[str, Fraction]]:
    """The least corner, the greatest, and points between in which the parameters do not move together."""
    last = TRIALS - 1
    for trial in (0, last, *range(1, last)):
        steps = (trial if trial == last else trial * (k % (last - 1) + 1) % last for k in range(len(ranges)))
        yield {
            name: low + (high - low) * step / last for (name, (low, high)), step in zip(ranges.items(), steps)
        }


def _compare(
    source: Source, made: Template | SquareGame, values: dict[str, Fraction], others: Parameters
) -> None:
    try:
        expected = None if isinstance(made, SquareGame) else made.at(values)
    except InputError:  # a pole, or a fault that the search will name
        return
    place = ", ".join(f"{name} = {exact.shortened(value)}" for name, value in values.items())
    with at(f"at {place}"):
        actual = source.game({**others, **values})
    if expected is not None and not alike(expected, actual):
        raise InputError(
            f"{source.name}: its game at {place} is not the one that it makes from formulas; it must treat "
            "numbers and formulas alike, and make the same game each time"
        )


def alike(first: MatrixGame | GameTree, second: Any, rounding: Fraction = ROUNDING) -> bool:
    if not isinstance(second, MatrixGame | GameTree):
        return False
    (shape, numbers), (other_shape, other_numbers) = _contents(first), _contents(second)
    if shape != other_shape or numbers == other_numbers:
        return shape == other_shape
    tolerance = rounding * max(map(abs, numbers))
    return all(abs(one - other) <= tolerance for one, other in zip(numbers, other_numbers))


def _contents(game: MatrixGame | GameTree) -> tuple[Any, list[Fraction]]:
    """Its structure and its numbers. Labels may show a parameter, and so may differ."""
    if isinstance(game, MatrixGame):
        return game.shape, [entry for payoffs in game.payoffs for row in payoffs.tolist() for entry in row]
    shape: list[Any] = []
    numbers: list[Fraction] = []
    for node in game.nodes:
        if isinstance(node, Leaf | Chance):
            shape.append(node.children)
            numbers += node.payoffs if isinstance(node, Leaf) else node.probabilities
        else:
            shape.append((node.player, node.infoset, node.children))
    return shape, numbers
