"""A quasi-perfect equilibrium of a tree with perfect recall, which is also a sequential equilibrium.

In the perturbed game, each sequence of k moves of a player must have probability at least e^k. Its
equilibria solve a linear complementarity problem in sequence form, in which e is kept as a symbol. Their
limit as e tends to 0 is quasi-perfect.

Each sequence has a pair of variables, of which one must be 0: its probability above that floor, and its
regret. For the first action of an information set, z is the regret and w the probability, since that action
takes what the others leave. For any other action it is the other way round. One more pair, t and 1 - t,
leads from a game in which all but the first actions are penalised (t = 0) to the true one (t = 1).

Lemke's algorithm, below, solves the problem. In a zero-sum game it is a linear program and its dual, which is
quicker to solve.

Reference: Miltersen and Sørensen (2010), "Computing a quasi-perfect equilibrium of a two-player game".
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from flint import fmpq, fmpq_poly

from matrixgames.checks.sequential import LeadingTerm, Tremble, chance_term
from matrixgames.core import exact
from matrixgames.core.errors import CheckError
from matrixgames.games.choices import Profile
from matrixgames.games.forms import is_linear
from matrixgames.games.trees.sequence_form import DecisionPoint, node_sequences
from matrixgames.games.trees.structure import Chance, Decision, Leaf, Node
from matrixgames.games.trees.tree import GameTree
from matrixgames.runtime import progress
from matrixgames.runtime.compiled import compiled, is_worth_loading
from matrixgames.solvers.lp import exact_simplex
from matrixgames.solvers.lp.linear_systems import over_one_denominator, solve_sparse
from matrixgames.solvers.lp.programs import Basis, Program, Sparse

# A linear form. The key k from 0 up is the variable z[k], and the key ~k = -1 - k is the constant e^k.
Form = dict[int, fmpq]
T, ONE = 0, ~0  # the keys of t and of the constant 1

FEW_SEQUENCES = 200  # up to so many, Lemke's algorithm is quick even in a zero-sum game
# HiGHS sees one moderate e, with everything magnified so that its powers stand clear of the tolerances.
MODERATE_E, MAGNIFICATION = fmpq(1, 100), 1000


@dataclass(frozen=True)
class _Player:
    """One player's sequences and payoffs, and where their pairs of variables stand in the problem."""

    decision_points: list[DecisionPoint]
    offset: int  # sequence s, from 1 up, has the pair offset + s
    payoffs: list[dict[int, fmpq]]  # of each sequence against each of the opponent's
    unreached: set[int]  # information sets that only a chance move of probability 0 leads on to


@dataclass(frozen=True)
class _Problem:
    """The linear complementarity problem of a perturbed tree."""

    w: list[Form]  # for each pair
    plans: list[list[Form]]  # for each player, the probability of each sequence
    degree: int  # the highest power of e
    players: list[_Player]


def quasi_perfect(tree: GameTree) -> tuple[Profile, list[list[Tremble]], str]:
    """Return the equilibrium, the trembles that lead to it, and the method's name.

    The tree must have perfect recall, and share no nodes.
    """
    problem = _perturbed(tree if tree.total is None else tree.zero_sum(0))
    if is_linear(tree) and len(problem.w) > FEW_SEQUENCES:
        method, z = "perturbed sequence-form lp", _first_solution(problem, _optimal_bases(problem))
    else:
        bases = (follow(problem.w, problem.degree, numbers) for numbers in (FLOATS, EXACT))
        method, z = "Lemke's method", _first_solution(problem, bases)
    trembles = [
        list(_trembles(player.decision_points, [_evaluated(form, z) for form in plan]))
        for player, plan in zip(problem.players, problem.plans)
    ]
    first, second = (tuple(exact.ZERO if order else weight for order, weight in terms) for terms in trembles)
    return (first, second), trembles, method


# Stating the problem


def _perturbed(tree: GameTree) -> _Problem:
    nodes = list(tree.nodes)
    chances = {0: chance_term(exact.ONE)}  # the probability with which chance alone leads to each node
    for index, node in enumerate(nodes):
        chances |= dict.fromkeys(node.children, chances[index])
        if isinstance(node, Chance):
            chances |= zip(node.children, map(chances[index].times, map(chance_term, node.probabilities)))
    first = _player(tree, nodes, chances, 0, offset=0)
    second = _player(tree, nodes, chances, 1, offset=len(first.payoffs) - 1)

    w: list[Form] = [{} for _ in range(second.offset + len(second.payoffs))]
    w[T] = {ONE: fmpq(1), T: fmpq(-1)}
    plans = [_write_plan(first, w), _write_plan(second, w)]
    _write_regrets(first, plans[1], w)
    _write_regrets(second, plans[0], w)
    degree = max(~key for plan in plans for form in plan for key in form)
    return _Problem(w, plans, degree, [first, second])


def _player(
    tree: GameTree, nodes: list[Node], chances: dict[int, LeadingTerm], player: int, offset: int
) -> _Player:
    """Collect a player's payoffs, scaled into [-1, 1].

    Where chance has moves of probability 0, an information set counts only the nodes behind fewest of them.
    """
    decision_points, sequence_of_node = node_sequences(tree, player)
    sequences = zip(sequence_of_node.tolist(), node_sequences(tree, 1 - player)[1].tolist())
    rarities = defaultdict(list)
    for index, node in enumerate(nodes):
        if isinstance(node, Decision) and node.player == player:
            rarities[node.infoset].append(chances[index].rarity)
    counted = [chances[0].rarity]  # the rarity that counts after each sequence
    for decision in decision_points:
        counted += [min(rarities[decision.infoset])] * len(decision.sequences)

    payoffs: list[dict[int, fmpq]] = [{} for _ in counted]
    for index, (node, (s, opponent_s)) in enumerate(zip(nodes, sequences)):
        if isinstance(node, Leaf) and chances[index].rarity == counted[s]:
            payoff = fmpq(*(chances[index].weight * node.payoffs[player]).as_integer_ratio())
            payoffs[s][opponent_s] = payoffs[s].get(opponent_s, 0) + payoff
    largest = max((abs(payoff) for row in payoffs for payoff in row.values()), default=0) or 1
    scaled = [{opponent_s: payoff / largest for opponent_s, payoff in row.items()} for row in payoffs]
    unreached = {h for h, parent, (first, *_), _ in decision_points if counted[first] != counted[parent]}
    return _Player(decision_points, offset, scaled, unreached)


def _write_plan(player: _Player, w: list[Form]) -> list[Form]:
    """Return the probability of each sequence, and write w for the first action of each information set."""
    # The empty sequence has t + (number of sequences) e, which is enough to pay for the floors when t is 0.
    plan: list[Form] = [{T: fmpq(1), ~1: fmpq(len(player.payoffs))}] * len(player.payoffs)
    lengths = [0] * len(plan)
    for _, parent, (first, *later), _ in player.decision_points:
        length = lengths[first] = lengths[parent] + 1
        plan[first] = dict(plan[parent])
        for s in later:
            lengths[s] = length
            plan[s] = {player.offset + s: fmpq(1), ~length: fmpq(1)}  # z + e^length
            _add(plan[first], plan[s], -1)
        w[player.offset + first] = _add(dict(plan[first]), {~length: fmpq(1)}, -1)
    return plan


def _write_regrets(player: _Player, opponent_plan: Sequence[Form], w: list[Form]) -> None:
    """Write w for all but the first actions: how much each loses beside the best, plus a penalty (1 - t)."""
    values: list[Form] = [{} for _ in player.payoffs]  # of each sequence, with the best play after it
    for value, payoffs in zip(values, player.payoffs):
        for opponent_s, payoff in payoffs.items():
            _add(value, opponent_plan[opponent_s], payoff)
    draw = random.Random(0)  # the penalties are uneven, so that ties are few
    for infoset, parent, (first, *later), _ in reversed(player.decision_points):
        best = values[first] | {player.offset + first: fmpq(1)}  # the first action's value plus its regret
        for s in later:
            regret = _add(dict(best), values[s], -1)
            w[player.offset + s] = _add(regret, w[T], fmpq(draw.randint(512, 1024), 1024))
        if infoset not in player.unreached:
            _add(values[parent], best, 1)


def _add(form: Form, term: Form, factor: fmpq | int) -> Form:
    """Add a multiple of `term` to a form, in place, and return the form."""
    for key, coefficient in term.items():
        if total := form.pop(key, 0) + factor * coefficient:
            form[key] = total
    return form


# The zero-sum case


def _optimal_bases(problem: _Problem) -> Iterator[list[int]]:
    """Solve the problem as a linear program for ever smaller e. Yield the k whose z[k] is basic each time."""
    from matrixgames.solvers.lp import highs

    firsts, later = [], []  # each player's pairs
    for player in problem.players:
        firsts.append({player.offset + decision.sequences[0] for decision in player.decision_points})
        later.append(
            {player.offset + s for decision in player.decision_points for s in decision.sequences[1:]}
        )
    # The first player's probabilities and the second's regrets are the variables. The rest are their duals.
    variables, constraints = sorted(later[0] | firsts[1]), sorted(later[1] | firsts[0])
    row_of = {k: i for i, k in enumerate(constraints)}
    columns = [{row_of[key]: a for key, a in problem.w[k].items() if key in row_of} for k in variables]
    transposed = Sparse.of_rows(columns, len(constraints))
    numerators, denominator = over_one_denominator(transposed.entries.tolist())
    transposed.entries[:] = numerators
    M = Sparse(transposed.shape[::-1], transposed.columns, transposed.rows, transposed.entries)

    def bounds_and_costs(e: fmpq) -> tuple[list[fmpq], list[fmpq]]:
        constants = [MAGNIFICATION * _constant(form, e) for form in problem.w]
        return [constants[k] for k in constraints], [-constants[k] for k in variables]

    b, c = (list(map(float, vector)) for vector in bounds_and_costs(MODERATE_E))
    vertex = highs.simplex(Program(replace(M, entries=(M.entries / denominator).astype(float)), b, c))
    basis = (vertex and vertex.basis) or Basis([], [])
    for doubling in count(2):
        progress.report(f"trembles of 10^-{2 * 2**doubling}")
        # A positive factor on the matrix, the bounds or the costs leaves the optimal bases as they are.
        e = MODERATE_E ** (2**doubling)
        bounds, costs = (over_one_denominator(vector)[0] for vector in bounds_and_costs(e))
        basis = exact_simplex.optimal_basis(Program(M, bounds, costs), basis)
        yield [T, *(constraints[i] for i in basis.rows), *(variables[j] for j in basis.columns)]


def _constant(form: Form, e: fmpq) -> fmpq:
    """A form's value when t is 1 and the other variables are 0."""
    return sum((coefficient * e**~key for key, coefficient in form.items() if key < 0), fmpq(form.get(T, 0)))


# Taking the limit


def _first_solution(problem: _Problem, bases: Iterator[list[int] | None]) -> dict[int, fmpq_poly]:
    """The z at the first basis that is feasible for all small e, as polynomials in e."""
    for basic in filter(None, bases):
        with suppress(ZeroDivisionError):
            z = _at_basis(problem, basic)
            variables = [*z.values(), *(_evaluated(form, z) for form in problem.w)]
            if all(_leading_term(variable)[1] >= 0 for variable in variables):
                return z
    raise CheckError("Lemke's path did not end in an equilibrium")


def _at_basis(problem: _Problem, basic: list[int]) -> dict[int, fmpq_poly]:
    """Solve w[k] = 0 for the basic z[k], one power of e at a time. The result has the keys of a `Form`."""
    unknowns, equations = {k: number for number, k in enumerate(basic)}, [problem.w[k] for k in basic]
    powers = range(problem.degree + 1)
    by_power = [
        solve_sparse(
            [{unknowns[key]: a for key, a in form.items() if key in unknowns} for form in equations],
            [-form.get(~power, 0) for form in equations],
        )
        for power in powers
    ]
    constants = {~power: fmpq_poly([0] * power + [1]) for power in powers}
    return constants | {k: fmpq_poly(list(coefficients)) for k, coefficients in zip(basic, zip(*by_power))}


def _evaluated(form: Form, z: dict[int, fmpq_poly]) -> fmpq_poly:
    return sum((z[key] * coefficient for key, coefficient in form.items() if key in z), fmpq_poly())


def _leading_term(polynomial: fmpq_poly) -> Tremble:
    """The power and the coefficient of the term that outweighs the others for small e."""
    terms = ((power, exact.from_flint(a)) for power, a in enumerate(polynomial.coeffs()) if a)
    return next(terms, (0, exact.ZERO))


def _trembles(decision_points: Sequence[DecisionPoint], plan: Sequence[fmpq_poly]) -> Iterator[Tremble]:
    """Yield the leading term of each action's probability, in the order of a strategy."""
    for decision in sorted(decision_points):
        parent_order, parent_weight = _leading_term(plan[decision.parent])
        for s in decision.sequences:
            order, weight = _leading_term(plan[s])
            yield order - parent_order, weight / parent_weight


# Lemke's algorithm for a linear complementarity problem whose constants are polynomials in a tiny e.
#
# The problem has pairs of variables z[k] and w[k], all from 0 up, with z[k] * w[k] = 0. Each w[k] is a linear
# form in the z. Pair 0 is the parameter t = z[0], with w[0] = 1 - t. At t = 0 the only solution is z = 0.
# Complementary pivoting lets t enter the basis, and then always the complement of the variable that left,
# until t = 1. Where the variables are bounded, the path has nowhere else to end.
#
# Ratios are compared power by power of e, and last by a random perturbation that is smaller than them all. So
# the final basis is feasible for all small e.
#
# Reference: Lemke (1965), "Bimatrix Equilibrium Points and Mathematical Programming".

CELL_SECONDS = 8e-9  # what NumPy takes for one cell in one pivot; a path has about one pivot for each pair


@dataclass(frozen=True)
class Arithmetic:
    """The numbers in which a path is followed."""

    number: Callable[[fmpq | int], float | fmpq]
    dtype: type
    tolerance: float  # below which two ratios are equal, and an entry is no pivot
    noise: float  # below which an entry is 0
    pivots_per_pair: int | None  # after which the path is taken to have gone astray


FLOATS = Arithmetic(float, float, 1e-8, 1e-14, 50)
EXACT = Arithmetic(fmpq, object, 0, 0, None)


@np.errstate(all="ignore")
def follow(w: Sequence[Form], degree: int, arithmetic: Arithmetic) -> list[int] | None:
    """Return the k whose z[k] is basic at the path's end, or None if rounding leads the path astray.

    `degree` is the highest power of e.
    """
    size, tableau = len(w), _tableau(w, degree, arithmetic)
    # z[k] has the label k, and w[k] the label ~k. `columns` says where each nonbasic variable stands.
    basic, columns = [~k for k in range(size)], {k: k for k in range(size)}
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
        if leaving == ~T:  # 1 - t has fallen to 0
            return [label for label in basic if label >= 0]
        if leaving == T:
            break
        columns[leaving], entering = column, ~leaving
    return None


def _tableau(w: Sequence[Form], degree: int, arithmetic: Arithmetic) -> np.ndarray:
    """The first tableau. Its columns are the z, the perturbation, and the powers of e down to 1.

    So a form's keys are its columns, with the negative ones counted from the end.
    """
    size, draw = len(w), random.Random(0)
    tableau: np.ndarray = np.full((size, size + degree + 2), arithmetic.number(0), dtype=arithmetic.dtype)
    for row, form in zip(tableau, w):
        row[list(form)] = [arithmetic.number(coefficient) for coefficient in form.values()]
        row[size] = arithmetic.number(fmpq(2**62 + draw.getrandbits(62), 2**62))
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
    """Solve the row for the column's variable, and substitute that in the others. Most entries are 0."""
    pivot, rates = tableau[row, column], tableau[:, column].copy()
    tableau[:, column] *= 0  # the column now stands for the leaving variable
    tableau[row, column] -= 1
    solved = tableau[row] / -pivot
    rows, columns = (np.flatnonzero(abs(vector) > noise) for vector in (rates, solved))
    if is_compiled:
        compiled(_add_multiples)(tableau, rows, rates, np.where(abs(solved) > noise, solved, 0))
    else:
        tableau[np.ix_(rows, columns)] += np.outer(rates[rows], solved[columns])
    tableau[row] = solved


def _add_multiples(tableau: np.ndarray, rows: np.ndarray, factors: np.ndarray, vector: np.ndarray) -> None:
    for row in rows:
        factor = factors[row]
        for column in range(len(vector)):
            tableau[row, column] += factor * vector[column]
