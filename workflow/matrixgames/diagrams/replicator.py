"""The phase portrait of the replicator dynamics of a symmetric game, on a line or a triangle.

The share x[i] of a strategy changes at the rate x[i] ((A x)[i] - x A x) (Taylor and Jonker, 1978). The rest
points and their stability are exact. The trajectories between them are drawn in floats.
"""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise, product
from math import hypot, sqrt

import numpy as np

from matrixgames.core.polyhedra import vertices
from matrixgames.diagrams import axes
from matrixgames.documents.scene import SMALL, Colour, Dot, Labeller, Point, Scene, Shape, Stroke
from matrixgames.games.choices import Strategy
from matrixgames.games.matrices.matrix import MatrixGame

SIDE = 220
CORNERS = np.array([(0, 0), (SIDE, 0), (SIDE / 2, -SIDE * sqrt(3) / 2)])
STEP, SPACING, LONGEST = 1.5, 13, 700  # of trajectories: points in a step and between two, and the most steps
STABLE, UNSTABLE, NEUTRAL = "stable", "unstable", "neutral to first order"


def rest_sets(game: MatrixGame) -> dict[tuple[int, ...], list[Strategy]]:
    """For each set of strategies, list the corners of their mixtures in which they all earn the same."""
    A, size, sets = game.A.tolist(), game.shape[0], {}
    for played in (chosen for count in range(size) for chosen in combinations(range(size), count + 1)):
        ties = [([a - b for a, b in zip(A[played[0]], A[k])], 0) for k in played[1:]]
        sums = [([1] * size, 1), ([int(k in played) for k in range(size)], 1)]
        sets[played] = vertices(size, [*sums, *ties])
    return sets


def velocity(A: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Return the rate at which each share changes."""
    payoffs = A @ x
    return x * (payoffs - x @ payoffs)


def linear_stability(A: np.ndarray, x: np.ndarray) -> str:
    """Judge a rest point by the signs of the trace and the determinant of the dynamics' Jacobian."""
    jacobian = np.diag(A @ x - x @ A @ x) + x[:, None] * (A - A @ x - x @ A)
    J = jacobian[:-1, :-1] - jacobian[:-1, -1:]  # within the simplex
    trace, determinant = J.trace(), J[0, 0] * J[1, 1] - J[0, 1] * J[1, 0] if len(J) == 2 else 1
    if trace > 0 or determinant < 0:
        return UNSTABLE
    return STABLE if trace < 0 < determinant else NEUTRAL


def picture(game: MatrixGame, stable: Collection[Strategy], mathematics: bool = False) -> Scene:
    """Draw a game with two or three strategies. `stable` has its evolutionarily stable strategies."""
    label, A = Labeller(mathematics), np.array(game.A.tolist())
    sets = rest_sets(game).values()
    kinds = {
        x: STABLE if x in stable else linear_stability(A, np.array(x)) for points in sets for x in points
    }
    floats = game.A.floats()
    shapes = [*(_line(game, floats, kinds, label) if len(A) == 2 else _triangle(game, floats, label))]
    for source, sink in _edge_flows(A, kinds):
        kinds[source] = UNSTABLE
        shapes.append(_arrow((_place(source) + _place(sink)) / 2, _place(sink) - _place(source), "ink"))
    continua = [Stroke(_points([*points, points[0]]), "grey", 3) for points in sets if len(points) > 1]
    shapes += [*continua, *(_dot(_points([x])[0], kind) for x, kind in kinds.items())]
    _, _, _, y = Scene(shapes).box
    x = 0.0
    for kind in (kind for kind in (STABLE, UNSTABLE, NEUTRAL) if kind in kinds.values()):
        text = label(kind, size=SMALL)
        shapes += [_dot((x, y + 6), kind), text.at(x + 8, y + 6, 0)]
        x += text.width + 24
    if continua:
        text = label("all at rest" if any(len(points) > 2 for points in sets) else "at rest", size=SMALL)
        shapes += [Stroke([(x, y + 6), (x + 12, y + 6)], "grey", 3), text.at(x + 18, y + 6, 0)]
    return Scene(shapes)


def _edge_flows(A: np.ndarray, rest_points: Collection[Strategy]) -> Iterator[tuple[Strategy, Strategy]]:
    """List the neighbouring rest points on each edge, in the order in which play flows between them."""
    for i, j in combinations(range(len(A)), 2):
        on_edge = sorted((x for x in rest_points if x[i] + x[j] == 1), key=lambda x: x[j])
        for before, after in pairwise(on_edge):
            if growth := velocity(A, np.array([before, after]).sum(axis=0) / 2)[j]:
                yield (before, after) if growth > 0 else (after, before)


def _line(
    game: MatrixGame, A: np.ndarray, rest_points: Collection[Strategy], label: Labeller
) -> Iterator[Shape]:
    """Draw the second strategy's share along a line, and over it the rate at which that changes."""
    first, second = game.row_labels or ("strategy 1", "strategy 2")
    shares = np.linspace(0, 1, 61)
    rates = np.array([velocity(A, np.array([1 - share, share]))[1] for share in shares])
    heights = -40 * rates / (abs(rates).max() or 1)
    top, bottom = min(heights.min(), -8), max(heights.max(), 8) + 6
    yield Stroke(list(zip(SIDE * shares, heights)), "first", 1.2)
    yield Stroke([(0, 0), (SIDE, 0)], width=1)
    ticks = [(SIDE * float(x[1]), label(x[1])) for x in rest_points]
    yield from (Stroke([(x, 0), (x, bottom)], "faint", 0.5, dashed=True) for x, _ in ticks)
    yield from axes.under(bottom, ticks)
    yield label("share of ", second, width=50).at(SIDE / 2, bottom + 24, 0.5, 0)
    yield label("rate of change of the share", colour="first", size=SMALL, width=50).at(
        SIDE / 2, top - 4, 0.5, 1
    )
    yield label("all ", first, width=14).at(-9, 0, 1)
    yield label("all ", second, width=14).at(SIDE + 9, 0, 0)


def _triangle(game: MatrixGame, A: np.ndarray, label: Labeller) -> Iterator[Shape]:
    """Draw the simplex, and trajectories through the points of a grid that no other trajectory comes near."""
    drawn = np.full((1, 2), np.inf)
    seeds = [np.array([i, j, 14 - i - j]) / 14 for i, j in product(range(1, 13), repeat=2) if i + j < 14]
    for seed in sorted(seeds, key=lambda seed: -seed.min()):
        is_free = np.linalg.norm(drawn - _place(seed), axis=1).min() > SPACING
        if is_free and len(ahead := _trajectory(A, seed)) > 1:
            is_closed = len(ahead) > 8 and (ahead[-1] == ahead[0]).all()
            path = ahead if is_closed else np.vstack([_trajectory(-A, seed)[::-1], ahead])
            drawn = np.vstack([drawn, path])
            yield Stroke([(x, y) for x, y in (*path[:-1:2], path[-1])], "first", 0.55)
            yield _arrow(ahead[0], _place(velocity(A, seed)), "first")
    yield Stroke([(x, y) for x, y in CORNERS[[0, 1, 2, 0]]], width=1)
    for name, (x, y), below in zip(game.rows, CORNERS, (True, True, False)):
        yield label(name, width=18).at(x, y + (7 if below else -7), 0.5, 0 if below else 1)


def _trajectory(A: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Follow the dynamics by Kutta's third-order method, to a rest point or an edge, or round an orbit."""

    def step(x: np.ndarray) -> np.ndarray:
        change = velocity(A, x)
        speed = hypot(*change @ CORNERS)
        return change * STEP / speed if speed > 1e-12 else 0 * change

    x, path = start, [start]
    while len(path) < LONGEST and x.min() > 1e-3:
        first = step(x)
        second = step(x + first / 2)
        third = step(x - first + 2 * second)
        if first @ third <= 0:  # it has come to a rest point
            break
        path.append(x := x + (first + 4 * second + third) / 6)
        if len(path) > 8 and hypot(*(x - start) @ CORNERS) < STEP * 0.6:
            path.append(start)
            break
    return np.array(path) @ CORNERS


def _place(x: Sequence[Fraction] | np.ndarray) -> np.ndarray:
    return np.array(x, dtype=float) @ CORNERS[: len(x)]


def _points(mixtures: Sequence[Strategy]) -> list[Point]:
    return [(x, y) for x, y in map(_place, mixtures)]


def _arrow(middle: np.ndarray, direction: np.ndarray, colour: Colour) -> Stroke:
    along = complex(*direction) / (hypot(*direction) or 1)
    corners = (complex(*middle) + along * offset for offset in (-2.5 + 2.5j, 2.5, -2.5 - 2.5j))
    return Stroke([(corner.real, corner.imag) for corner in corners], colour, 1)


def _dot(centre: Point, kind: str) -> Dot:
    return Dot(centre, "faint" if kind == NEUTRAL else "ink", 3.6, hollow=kind == UNSTABLE)
