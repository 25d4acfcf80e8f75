"""Lemke's method: complementary pivoting from t = 0 to t = 1, in floats or exactly.

The probabilities are bounded and the start is the only solution with t = 0, so the path has nowhere else to
end. Ratios are compared power by power of e, and last by a random perturbation that is smaller than them all.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from flint import fmpq

from matrixgames.checks.sequential import Odds, chance_odds
from matrixgames.core import exact
from matrixgames.games.trees.sequence_form import DecisionPoint, node_sequences
from matrixgames.games.trees.structure import Chance, Decision, Leaf, Node
from matrixgames.games.trees.tree import GameTree
from matrixgames.runtime import progress
from matrixgames.runtime.compiled import compiled, is_worth_loading

# A tree as a linear complementarity problem, perturbed so that its limit is a sequential equilibrium.
#
# Each sequence of k own moves must have probability at least e^k (Miltersen and Sørensen), with e kept as a
# symbol. A sequence has a pair of variables, of which one must be 0: its probability above that floor, and its
# regret. One more pair, t and 1 - t, leads from a game with one known equilibrium (t = 0, where all but the
# first action of each information set are fined) to the true one (t = 1).

# A linear form. Key k from 0 up is the variable of pair k that starts at 0, and key ~k is the constant e^k.
Form = dict[int, fmpq]
T, ONE = 0, ~0


@dataclass(frozen=True)
class Player:
    """One player's sequences and payoffs, and where their pairs of variables stand in the problem."""

    decision_points: list[DecisionPoint]
    offset: int  # sequence s, from 1 up, has pair offset + s
    gains: list[dict[int, fmpq]]  # for each sequence, its payoff against each of the other player's
    severed: set[int]  # information sets that count for nothing above, as chance never leads on to them


@dataclass(frozen=True)
class Problem:
    """Each row is a linear form. It and the variable of its pair are from 0 up, and one of them is 0."""

    rows: list[Form]  # for each pair, the variable that starts above 0
    plans: list[list[Form]]  # for each player, the probability of each sequence
    degree: int  # the highest power of e
    players: list[Player]


def complementarity(tree: GameTree) -> Problem:
    players = _players(tree)
    rows: list[Form] = [{} for _ in range(players[1].offset + len(players[1].gains))]
    rows[T] = {ONE: fmpq(1), T: fmpq(-1)}
    plans = [_plan(player, rows) for player in players]
    for player, other in zip(players, plans[::-1]):
        _regrets(player, other, rows)
    degree = max(~key for plan in plans for form in plan for key in form)
    return Problem(rows, plans, degree, players)


def _plan(player: Player, rows: list[Form]) -> list[Form]:
    """The probability of each sequence, where the first action takes what the others leave.

    It also writes the first actions' rows.
    """
    # The root has enough weight to pay for the floors when t is 0.
    plan: list[Form] = [{T: fmpq(1), ~1: fmpq(len(player.gains))}] * len(player.gains)
    lengths = [0] * len(plan)
    for _, parent, (first, *others), _ in player.decision_points:
        length = lengths[first] = lengths[parent] + 1
        plan[first] = dict(plan[parent])
        for sequence in others:
            lengths[sequence] = length
            plan[sequence] = {player.offset + sequence: fmpq(1), ~length: fmpq(1)}
            _add(plan[first], plan[sequence], -1)
        rows[player.offset + first] = _add(dict(plan[first]), {~length: fmpq(1)}, -1)
    return plan


def _regrets(player: Player, other_plan: Sequence[Form], rows: list[Form]) -> None:
    """Write the rows of all but the first actions: how much each loses beside the best one."""
    values: list[Form] = [{} for _ in player.gains]
    for value, gains in zip(values, player.gains):
        for sequence, gain in gains.items():
            _add(value, other_plan[sequence], gain)
    fines = random.Random(0)  # uneven, so that ties are few
    for infoset, parent, (first, *others), _ in reversed(player.decision_points):
        best = values[first] | {player.offset + first: fmpq(1)}
        for sequence in others:
            regret = _add(dict(best), values[sequence], -1)
            rows[player.offset + sequence] = _add(regret, rows[T], fmpq(fines.randint(512, 1024), 1024))
        if infoset not in player.severed:
            _add(values[parent], best, 1)


def _add(form: Form, other: Form, factor: fmpq | int) -> Form:
    """Add a multiple of another form to a form, in place, and return it."""
    for key, entry in other.items():
        if total := form.pop(key, 0) + factor * entry:
            form[key] = total
    return form


def _players(tree: GameTree) -> list[Player]:
    nodes = list(tree.nodes)
    odds = {0: chance_odds(exact.ONE)}
    for index, node in enumerate(nodes):
        odds |= dict.fromkeys(node.children, odds[index])
        if isinstance(node, Chance):
            odds |= zip(node.children, map(odds[index].times, map(chance_odds, node.probabilities)))
    first = _player(tree, nodes, odds, 0, 0)
    return [first, _player(tree, nodes, odds, 1, len(first.gains) - 1)]


def _player(tree: GameTree, nodes: list[Node], odds: dict[int, Odds], who: int, offset: int) -> Player:
    """Collect a player's payoffs. An information set counts only the nodes with fewest chance trembles."""
    decision_points, own = node_sequences(tree, who)
    sequences = zip(own.tolist(), node_sequences(tree, 1 - who)[1].tolist())
    rarities = defaultdict(list)
    for index, node in enumerate(nodes):
        if isinstance(node, Decision) and node.player == who:
            rarities[node.infoset].append(odds[index].rarity)
    believed = [odds[0].rarity]
    for decision in decision_points:
        believed += [min(rarities[decision.infoset])] * len(decision.sequences)
    gains: list[dict[int, fmpq]] = [{} for _ in believed]
    for index, (node, (sequence, reply)) in enumerate(zip(nodes, sequences)):
        if isinstance(node, Leaf) and odds[index].rarity == believed[sequence]:
            gain = fmpq(*(odds[index].weight * node.payoffs[who]).as_integer_ratio())
            gains[sequence][reply] = gains[sequence].get(reply, 0) + gain
    largest = max((abs(gain) for row in gains for gain in row.values()), default=0) or 1
    scaled = [{reply: gain / largest for reply, gain in row.items()} for row in gains]
    severed = {
        decision.infoset
        for decision in decision_points
        if believed[decision.sequences[0]] != believed[decision.parent]
    }
    return Player(decision_points, offset, scaled, severed)


@dataclass(frozen=True)
class Arithmetic:
    """The numbers that a path is followed in."""

    number: Callable[[fmpq | int], float | fmpq]
    dtype: type
    tolerance: float  # below which two ratios are equal, and an entry is no pivot
    noise: float  # below which an entry is 0
    pivots_per_pair: int | None  # after which the path is taken to have gone astray


FLOATS = Arithmetic(float, float, 1e-8, 1e-14, 50)
EXACT = Arithmetic(fmpq, object, 0, 0, None)
CELL_SECONDS = 8e-9  # what numpy takes for one cell in one pivot; a path has about one pivot for each pair


@np.errstate(all="ignore")
def follow(problem: Problem, arithmetic: Arithmetic) -> list[int] | None:
    """Return the pairs whose variables have changed places at the path's end, or None if the way is lost."""
    size, tableau = len(problem.rows), _tableau(problem, arithmetic)
    # Pair k's variables are known as k, which starts as a column, and ~k.
    basic, columns = [~pair for pair in range(size)], {pair: pair for pair in range(size)}
    entering = T
    is_compiled = arithmetic is FLOATS and is_worth_loading("Lemke", size**3 * CELL_SECONDS)
    for pivots in range(arithmetic.pivots_per_pair * size) if arithmetic.pivots_per_pair else count():
        progress.report(f"Lemke's method: {pivots:,} pivots")
        column = columns.pop(entering)
        row = _leaving(tableau, column, arithmetic.tolerance)
        if row is None:
            break
        _pivot(tableau, row, column, arithmetic.noise, is_compiled)
        leaving, basic[row] = basic[row], entering
        if leaving == ~T:
            return [variable for variable in basic if variable >= 0]
        if leaving == T:
            break
        columns[leaving], entering = column, ~leaving
    return None


def _tableau(problem: Problem, arithmetic: Arithmetic) -> np.ndarray:
    """The first tableau, whose columns are the variables, the perturbation, and the powers of e down to 1."""
    size, perturbations = len(problem.rows), random.Random(0)
    shape = size, size + problem.degree + 2
    tableau: np.ndarray = np.full(shape, arithmetic.number(0), dtype=arithmetic.dtype)
    for row, form in zip(tableau, problem.rows):
        row[list(form)] = [arithmetic.number(entry) for entry in form.values()]
        row[size] = arithmetic.number(fmpq(2**62 + perturbations.getrandbits(62), 2**62))
    return tableau


def _leaving(tableau: np.ndarray, column: int, tolerance: float) -> int | None:
    """The row of the lexicographic minimum ratio, or None if nothing blocks the entering variable."""
    rows = np.flatnonzero(tableau[:, column] < -tolerance)
    for constant in reversed(range(len(tableau), tableau.shape[1])):
        if len(rows) < 2:
            break
        values, rates = tableau[rows, constant], -tableau[rows, column]
        rows = rows[values / rates <= ((values + tolerance) / rates).min()]
    return int(rows[0]) if len(rows) else None


def _pivot(tableau: np.ndarray, row: int, column: int, noise: float, is_compiled: bool) -> None:
    """Pivot in place. Most entries are 0, so only the others are touched."""
    pivot, rates = tableau[row, column], tableau[:, column].copy()
    tableau[:, column] *= 0
    tableau[row, column] -= 1
    solved = tableau[row] / -pivot
    rows, columns = (np.flatnonzero(abs(line) > noise) for line in (rates, solved))
    if is_compiled:
        compiled(_add_multiples)(tableau, rows, rates, np.where(abs(solved) > noise, solved, 0))
    else:
        tableau[np.ix_(rows, columns)] += np.outer(rates[rows], solved[columns])
    tableau[row] = solved


def _add_multiples(tableau: np.ndarray, rows: np.ndarray, factors: np.ndarray, line: np.ndarray) -> None:
    for row in rows:
        factor = factors[row]
        for column in range(len(line)):
            tableau[row, column] += factor * line[column]
