"""The diagrams of the textbooks' methods, each laid out as a `Scene`.

They are a chart of curves, the envelope of the graphical method, the best-response diagram of a 2 x 2 game,
and the phase portrait of the replicator dynamics.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise, product
from math import hypot, sqrt

import numpy as np

from matrixgames.core import exact
from matrixgames.core.polyhedra import vertices
from matrixgames.documents.blocks import Figure
from matrixgames.documents.lines import Line, line, math, numerals_for, say
from matrixgames.documents.scene import (
    PLAYER_COLOURS,
    SMALL,
    Area,
    Colour,
    Dot,
    Label,
    Labeller,
    Point,
    Scene,
    Shape,
    Stroke,
    apart,
)
from matrixgames.games.choices import Profile, Strategy
from matrixgames.games.matrices.matrix import MatrixGame, own_payoffs

# Labels along the sides of a diagram, which step aside where they would overlap; and a plain chart.

Tick = tuple[float, Label]  # where along the side it belongs
LEAD = 9


def beside(x: float, outward: int, ticks: Sequence[Tick], floor: float) -> Iterator[Shape]:
    """Place labels along a vertical side, above `floor`. `outward` is -1 for the left and 1 for the right."""
    ys = apart([y for y, _ in ticks], [label.height + 1 for _, label in ticks])
    for index in sorted(range(len(ys)), key=lambda index: -ys[index]):
        half = (ticks[index][1].height + 1) / 2
        ys[index] = min(ys[index], floor - half)
        floor = ys[index] - half
    for (wanted, label), y in zip(ticks, ys):
        yield Stroke([(x, wanted), (x + 3 * outward, wanted), (x + LEAD * outward, y)], "grey", 0.5)
        yield label.at(x + (LEAD + 2) * outward, y, (1 - outward) / 2)


def under(y: float, ticks: Sequence[Tick]) -> Iterator[Shape]:
    """Place labels under a horizontal side."""
    xs = apart([x for x, _ in ticks], [label.width + 8 for _, label in ticks])
    for (wanted, label), x in zip(ticks, xs):
        yield Stroke([(wanted, y), (wanted, y + 3), (x, y + LEAD)], "grey", 0.5)
        yield label.at(x, y + LEAD + 1, 0.5, 0)


CURVES_WIDTH, CURVES_HEIGHT = 280, 130


@dataclass(frozen=True)
class Curve:
    """One curve of a chart."""

    points: Sequence[Point]
    colour: Colour


def curves_picture(
    curves: Sequence[Curve],
    ticks: Sequence[tuple[float, Line]],
    titles: tuple[Line, Line],
    mathematics: bool = False,
) -> Scene:
    """Draw the curves, with `ticks` along the bottom and `titles` on the two axes."""
    from matplotlib.ticker import MaxNLocator

    label = Labeller(mathematics)
    xs, ys = zip(*(point for curve in curves for point in curve.points))
    levels = list(MaxNLocator(5).tick_values(min(ys), max(ys))) if min(ys) < max(ys) else [ys[0]]
    left, right = min(*xs, *(x for x, _ in ticks)), max(*xs, *(x for x, _ in ticks))

    def place(x: float, y: float) -> Point:
        share = (levels[-1] - y) / (levels[-1] - levels[0]) if len(levels) > 1 else 0.5
        return CURVES_WIDTH * (x - left) / (right - left or 1), (CURVES_HEIGHT - 8) * share

    shapes: list[Shape] = [Stroke([(0, 0), (0, CURVES_HEIGHT), (CURVES_WIDTH, CURVES_HEIGHT)])]
    shapes += [
        Stroke([(place(x, 0)[0], 0), (place(x, 0)[0], CURVES_HEIGHT)], "faint", 0.4, True) for x, _ in ticks
    ]
    shapes += [Stroke([place(*point) for point in curve.points], curve.colour, 1.6) for curve in curves]
    shapes += under(CURVES_HEIGHT, [(place(x, 0)[0], label(text)) for x, text in ticks])
    shapes += beside(0, -1, [(place(0, y)[1], label(math(f"{y + 0:.10g}"))) for y in levels], CURVES_HEIGHT)
    _, top, _, bottom = Scene(shapes).box
    across, up = (label(title, width=50) for title in titles)
    return Scene([*shapes, across.at(CURVES_WIDTH / 2, bottom, 0.5, 0), up.at(0, top, 0.5, 1)])


# Straight lines over a probability from 0 to 1, and their lower or upper envelope.

ENVELOPE_WIDTH, ENVELOPE_HEIGHT = 220, 135
Ends = tuple[Fraction, Fraction]  # a line's heights at 0 and at 1


@dataclass(frozen=True)
class Envelope:
    """What each response pays against a mixture of two strategies, of which the responder takes the best."""

    letter: str  # for the probability of the first of the two
    names: Sequence[str]
    lines: Sequence[Ends]
    is_upper: bool

    @staticmethod
    def of(
        letter: str, names: Sequence[str], payoffs: Sequence[Sequence[Fraction]], is_upper: bool
    ) -> "Envelope":
        """Make it from each response's payoffs against the first strategy and the second."""
        return Envelope(letter, names, [(second, first) for first, second in payoffs], is_upper)

    def heights(self, p: Fraction) -> list[Fraction]:
        return [start + (end - start) * p for start, end in self.lines]

    def height(self, p: Fraction) -> Fraction:
        return max(self.heights(p)) if self.is_upper else min(self.heights(p))

    def best(self, p: Fraction) -> list[int]:
        """List the lines that are on the envelope at p."""
        level = self.height(p)
        return [k for k, height in enumerate(self.heights(p)) if height == level]

    @property
    def corners(self) -> list[Fraction]:
        """The points at which the envelope bends, in order, with 0 and 1."""
        gaps = ((a - c, b - d) for (a, b), (c, d) in combinations(self.lines, 2))
        crossings = {start / (start - end) for start, end in gaps if start * end < 0}
        bends = (p for p in crossings if len({self.lines[k] for k in self.best(p)}) > 1)
        return [exact.ZERO, *sorted(bends), exact.ONE]

    @property
    def stretches(self) -> list[tuple[Fraction, Fraction, list[int]]]:
        """The ends of each straight part, with the lines that run along it."""
        return [(low, high, self.best((low + high) / 2)) for low, high in pairwise(self.corners)]


def envelope_picture(
    envelope: Envelope,
    marks: Sequence[Fraction],
    titles: tuple[Line, Line],
    colour: Colour,
    value: str = "",
    mathematics: bool = False,
) -> Scene:
    """Draw it with the points at `marks`, whose common height is labelled if `value` is a letter for it."""
    label, payoffs = Labeller(mathematics), [payoff for ends in envelope.lines for payoff in ends]
    low, high, write = min(payoffs), max(payoffs), numerals_for(payoffs)

    def place(p: Fraction | int, payoff: Fraction) -> Point:
        return ENVELOPE_WIDTH * float(p), (ENVELOPE_HEIGHT - 14) * float((high - payoff) / (high - low or 1))

    shapes: list[Shape] = [
        Stroke([(0, -8), (0, ENVELOPE_HEIGHT), (ENVELOPE_WIDTH, ENVELOPE_HEIGHT), (ENVELOPE_WIDTH, -8)])
    ]
    shapes += [Stroke([place(0, start), place(1, end)], "grey") for start, end in envelope.lines]
    shapes.append(Stroke([place(p, envelope.height(p)) for p in envelope.corners], colour, 2.4))
    left = [(place(0, start)[1], label(math(write(start)))) for start in sorted(set(payoffs[::2]))]
    below = [(0.0, label(0)), (ENVELOPE_WIDTH, label(1))]
    for p in marks:
        x, y = place(p, envelope.height(p))
        shapes += [Stroke([(x, y), (x, ENVELOPE_HEIGHT)], colour, dashed=True), Dot((x, y))]
        below.append((x, label(say("${} = {}$", envelope.letter, p), colour=colour)))
    if value:
        x, y = place(marks[0], level := envelope.height(marks[0]))
        shapes.append(Stroke([(0, y), (x, y)], colour, dashed=True))
        left.append((y, label(say("${} = {}$", value, write(level)), colour=colour)))
    # Of lines that end together, the one that comes from above has the upper label.
    named = sorted(zip(envelope.lines, envelope.names), key=lambda pair: -pair[0][0])
    right = [
        (place(1, end)[1], label(math(write(end)), " (", name, ")", width=32)) for (_, end), name in named
    ]
    shapes += [*beside(0, -1, left, ENVELOPE_HEIGHT), *beside(ENVELOPE_WIDTH, 1, right, ENVELOPE_HEIGHT)]
    shapes += under(ENVELOPE_HEIGHT, below)
    _, top, _, bottom = Scene(shapes).box
    across, up = (label(title, width=50) for title in titles)
    return Scene([*shapes, across.at(ENVELOPE_WIDTH / 2, bottom, 0.5, 0), up.at(0, top, 0.5, 1)])


# The best-response diagram of a 2 x 2 game.

SQUARE = 140
Corner = tuple[Fraction | int, Fraction | int]


def advantages(game: MatrixGame, player: int) -> tuple[Fraction, Fraction]:
    """Compute what the first strategy gains over the second, against the other's second and first."""
    (a, b), (c, d) = own_payoffs(game, player).tolist()
    return b - d, a - c


def best_responses(game: MatrixGame, player: int) -> list[Corner]:
    """List the corners of the path of best responses as (p, q), or none if every strategy always is one."""
    start, end = advantages(game, player)
    if start == end == 0:
        return []
    path: list[Corner]
    if start * end > 0:
        path = [(int(start > 0), 0), (int(start > 0), 1)]
    else:
        turn, rising = start / (start - end), int(end > start)
        path = [(1 - rising, 0), (1 - rising, turn), (rising, turn), (rising, 1)]
    return [(against, response) if player else (response, against) for response, against in path]


def best_response_figure(game: MatrixGame, equilibria: Sequence[Profile], letters: str = "pq") -> Figure:
    """Give the diagram with a caption. `letters` are for the probabilities of the first strategies."""
    return Figure(
        partial(_best_response_picture, game, equilibria, letters),
        line("The equilibria are where the best responses meet."),
    )


def _best_response_picture(
    game: MatrixGame, equilibria: Sequence[Profile], letters: str, mathematics: bool = False
) -> Scene:
    """Draw both players' best responses in the unit square, and circle the equilibria."""
    label = Labeller(mathematics)
    paths = [best_responses(game, player) for player in (0, 1)]
    shapes: list[Shape] = [
        Area((0, 0, SQUARE, SQUARE), "secondshade" if player else "firstshade")
        for player in (0, 1)
        if not paths[player]
    ]
    shapes.append(Stroke([(0, 0), (0, SQUARE), (SQUARE, SQUARE), (SQUARE, 0), (0, 0)], "faint"))
    shapes += [_path(player, list(map(_in_square, path))) for player, path in enumerate(paths) if path]
    shapes += [Dot(_in_square((x[0], y[0])), radius=4, hollow=True) for x, y in equilibria]
    ps, qs = (sorted({0, 1, *(corner[axis] for path in paths for corner in path)}) for axis in (0, 1))
    shapes += under(SQUARE + 5, [(_in_square((p, 0))[0], label(p)) for p in ps])
    shapes += beside(-5, -1, [(_in_square((0, q))[1], label(q)) for q in qs], SQUARE + 7)
    left, _, right, bottom = Scene(shapes).box
    across = label(say("${}$, the probability of {}", letters[0], game.rows[0]), colour="first", width=40)
    up = label(say("${}$, the probability of {}", letters[1], game.columns[0]), colour="second", width=18)
    shapes += [
        across.at(SQUARE / 2, max(bottom, (SQUARE + up.height) / 2), 0.5, 0),
        up.at(left - 2, SQUARE / 2, 1),
    ]
    return Scene([*shapes, *_key(game, paths, right + 16, label)])


def _in_square(corner: Corner) -> Point:
    return SQUARE * float(corner[0]), SQUARE * float(1 - corner[1])


def _path(player: int, points: Sequence[Point]) -> Stroke:
    """Draw a player's path, so that the two differ in more than colour and both show where they coincide."""
    return Stroke(points, PLAYER_COLOURS[player], 1.6 if player else 3.2, dashed=bool(player))


def _key(game: MatrixGame, paths: Sequence[Sequence[Corner]], x: float, label: Labeller) -> Iterator[Shape]:
    """Draw the key, which grows upwards from the middle of the square."""
    y = SQUARE * 0.7
    yield from (Dot((x + 9, y), radius=4, hollow=True), label("equilibrium").at(x + 25, y, 0))
    y -= 12
    for player in (1, 0):
        text = label("best responses of ", game.players[player], "" if paths[player] else ": all")
        middle = y - text.height / 2
        if paths[player]:
            yield _path(player, [(x, middle), (x + 18, middle)])
        else:
            yield Area((x, middle - 5, x + 18, middle + 5), "secondshade" if player else "firstshade")
        yield text.at(x + 25, middle, 0)
        y -= text.height + 6


# The phase portrait of the replicator dynamics of a symmetric game, on a line or a triangle.
#
# The share x[i] of a strategy changes at the rate x[i] ((A x)[i] - x A x) (Taylor and Jonker, 1978). The rest
# points and their stability are exact. The trajectories between them are drawn in floats.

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


def phase_portrait(game: MatrixGame, stable: Collection[Strategy], mathematics: bool = False) -> Scene:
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
    yield from under(bottom, ticks)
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
        change = velocity(A, x / x.sum())  # off the simplex, rounding errors would grow
        speed = hypot(*change @ CORNERS)
        return change * STEP / speed if speed > 1e-12 else 0 * change

    x, path = start, [start]
    while len(path) < LONGEST and x.min() > 1e-3:
        first = step(x)
        second = step(x + first / 2)
        third = step(x - first + 2 * second)
        if first @ third <= 0:  # it has come to a rest point
            break
        x = np.maximum(x + (first + 4 * second + third) / 6, 0)
        path.append(x := x / x.sum())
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
