"""The best-response diagram of a 2 x 2 game."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from matrixgames.diagrams import axes
from matrixgames.documents.blocks import Figure
from matrixgames.documents.lines import line, say
from matrixgames.documents.scene import PLAYER_COLOURS, Area, Dot, Labeller, Point, Scene, Shape, Stroke
from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame, own_payoffs

SIDE = 140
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


def figure(game: MatrixGame, equilibria: Sequence[Profile], letters: str = "pq") -> Figure:
    """Give the diagram with a caption. `letters` are for the probabilities of the first strategies."""
    return Figure(
        partial(picture, game, equilibria, letters), line("The equilibria are where the best responses meet.")
    )


def picture(
    game: MatrixGame, equilibria: Sequence[Profile], letters: str, mathematics: bool = False
) -> Scene:
    """Draw both players' best responses in the unit square, and circle the equilibria."""
    label = Labeller(mathematics)
    paths = [best_responses(game, player) for player in (0, 1)]
    shapes: list[Shape] = [
        Area((0, 0, SIDE, SIDE), "secondshade" if player else "firstshade")
        for player in (0, 1)
        if not paths[player]
    ]
    shapes.append(Stroke([(0, 0), (0, SIDE), (SIDE, SIDE), (SIDE, 0), (0, 0)], "faint"))
    shapes += [_path(player, list(map(_place, path))) for player, path in enumerate(paths) if path]
    shapes += [Dot(_place((x[0], y[0])), radius=4, hollow=True) for x, y in equilibria]
    ps, qs = (sorted({0, 1, *(corner[axis] for path in paths for corner in path)}) for axis in (0, 1))
    shapes += axes.under(SIDE + 5, [(_place((p, 0))[0], label(p)) for p in ps])
    shapes += axes.beside(-5, -1, [(_place((0, q))[1], label(q)) for q in qs], SIDE + 7)
    left, _, right, bottom = Scene(shapes).box
    across = label(say("${}$, the probability of {}", letters[0], game.rows[0]), colour="first", width=40)
    up = label(say("${}$, the probability of {}", letters[1], game.columns[0]), colour="second", width=18)
    shapes += [across.at(SIDE / 2, max(bottom, (SIDE + up.height) / 2), 0.5, 0), up.at(left - 2, SIDE / 2, 1)]
    return Scene([*shapes, *_key(game, paths, right + 16, label)])


def _place(corner: Corner) -> Point:
    return SIDE * float(corner[0]), SIDE * float(1 - corner[1])


def _path(player: int, points: Sequence[Point]) -> Stroke:
    """Draw a player's path, so that the two differ in more than colour and both show where they coincide."""
    return Stroke(points, PLAYER_COLOURS[player], 1.6 if player else 3.2, dashed=bool(player))


def _key(game: MatrixGame, paths: Sequence[Sequence[Corner]], x: float, label: Labeller) -> Iterator[Shape]:
    """Draw the key, which grows upwards from the middle of the square."""
    y = SIDE * 0.7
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
