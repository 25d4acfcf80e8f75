import random
from fractions import Fraction
from itertools import combinations, pairwise, product

import matplotlib.style
import pytest

import matrixgames as mg
from helpers import random_tree
from matrixgames import diagrams
from matrixgames.documents import images
from matrixgames.documents.blocks import Figure
from matrixgames.documents.lines import plain
from matrixgames.documents.scene import Dot, Label, Stroke
from matrixgames.teaching.exercises import exercise
from matrixgames.teaching.sheets import portrait, sheet

pytestmark = pytest.mark.filterwarnings("ignore:Glyph", "ignore::matrixgames.core.errors.Notice")


def shapes(scene, kind):
    return [shape for shape in scene.shapes if isinstance(shape, kind)]


def meet(one, other, slack=0.01):
    return all(min(one[k + 2], other[k + 2]) - max(one[k], other[k]) > slack for k in (0, 1))


def check_clear(scene):
    """No label meets another, nor the box around any segment of a line."""
    boxes = [label.box for label in shapes(scene, Label) if label.rows]
    assert not [pair for pair in combinations(boxes, 2) if meet(*pair)]
    for (x, y), (u, v) in (ends for stroke in shapes(scene, Stroke) for ends in pairwise(stroke.points)):
        around = min(x, u) - 0.1, min(y, v) - 0.1, max(x, u) + 0.1, max(y, v) + 0.1
        assert not any(meet(box, around) for box in boxes)


def scenes(game):
    yield portrait(game, True, False)
    yield from (block.draw() for block in sheet(exercise(game)).blocks if isinstance(block, Figure))


def test_long_labels_are_clear_of_each_other_and_of_the_lines(awkward_games):
    for game in awkward_games:
        for scene in scenes(game):
            check_clear(scene)


@pytest.mark.slow
@matplotlib.style.context(images.STYLE)
def test_the_text_that_is_painted_does_not_overlap_either(awkward_games):
    for scene in (scene for game in awkward_games for scene in scenes(game)):
        figure = images.figure(scene)
        figure.set_dpi(300)
        boxes = [text.get_window_extent().extents for text in figure.axes[0].texts]
        assert not [pair for pair in combinations(boxes, 2) if meet(*pair, slack=3)]
        assert all(box[0] >= -3 and box[2] <= figure.bbox.x1 + 3 for box in boxes)


@pytest.mark.parametrize(
    "game",
    [
        mg.game([[1000, 0, 1, 1], [0, 1, 1, 2]]),
        mg.game([[1, 0], [0, 1000], [0, 0]]),
        mg.game([[1000, 0], [0, 1]], [[1, 0], [0, 1000]]),
        mg.game([[1, 1], [1, 1]], [[1, 0], [0, 1]]),
        mg.game([[10**400, 0], [0, 10**400]]),
    ],
)
def test_crowded_ticks_step_aside(game):
    for scene in scenes(game):
        check_clear(scene)


@pytest.mark.parametrize("seed", range(12))
def test_a_dashed_line_joins_the_nodes_of_a_set_and_no_others(seed):
    tree = random_tree(random.Random(seed), forgetful=seed % 3 == 0)
    scene = portrait(tree, False, False)
    check_clear(scene)
    places = [dot.centre for dot in shapes(scene, Dot)]
    for stroke in (stroke for stroke in shapes(scene, Stroke) if stroke.dashed):
        (x, top), (_, bottom) = stroke.points[0], stroke.points[-1]
        passed = [node for node, (u, v) in enumerate(places) if u == x and top <= v <= bottom]
        own = (tree.movers == tree.movers[passed[0]]) & (tree.entries == tree.entries[passed[0]])
        assert passed == own.nonzero()[0].tolist()


def test_sets_that_have_no_order_in_time_are_named():
    later = mg.move("Player 1", {"exit": 4, "go on": 1}, infoset="junction")
    scene = portrait(
        mg.tree(mg.move("Player 1", {"exit": 0, "go on": later}, infoset="junction")), False, False
    )
    check_clear(scene)
    assert [plain(row) for one in shapes(scene, Label) for row in one.rows].count("Player 1 [junction]") == 2


def test_the_path_of_best_responses_is_right_in_every_kind_of_game():
    for a, b in product((-2, 0, 1), repeat=2):
        path = diagrams.best_responses(mg.game([[a, b], [0, 0]], [[0, 0], [0, 0]]), 0)
        assert bool(path) == bool(a or b)
        for p, q in product((0, Fraction(1, 2), 1), (Fraction(k, 6) for k in range(7))) if path else ():
            gain = a * q + b * (1 - q)
            on_path = any(min(u, x) <= p <= max(u, x) and v <= q <= y for (u, v), (x, y) in pairwise(path))
            assert on_path == (p * gain == max(gain, 0))


@pytest.mark.slow
def test_draw_writes_each_format_and_the_equilibrium_on_request(cli, saved, tmp_path):
    for name, start in (("a.png", b"\x89PNG"), ("a.pdf", b"%PDF")):
        assert cli("draw", saved("3,-1\n-2,1"), tmp_path / name)[0] == 0
        assert (tmp_path / name).read_bytes().startswith(start)
    cli("draw", "poker", tmp_path / "game.svg")
    cli("draw", "poker", tmp_path / "solved.svg", "--equilibrium")
    game, solved = ((tmp_path / f"{name}.svg").read_text() for name in ("game", "solved"))
    assert "0 1 (1/6)" in game and "B [card 1, bet]" in game
    assert "bet (1/3)" in solved and "bet (1/3)" not in game
