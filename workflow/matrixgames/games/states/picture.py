"""A game of states as a graph. A state is a box with a line for each branch, from which an arrow leads on."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, islice

import numpy as np

from matrixgames.documents.blocks import mixture
from matrixgames.documents.lines import Line, line, say, written
from matrixgames.documents.scene import (
    PLAYER_COLOURS,
    SMALL,
    Area,
    Box,
    Colour,
    Label,
    Labeller,
    Point,
    Scene,
    Shape,
    Stroke,
)
from matrixgames.games.choices import Profile
from matrixgames.games.states.graph import END
from matrixgames.games.states.structure import States

MOST_STATES, MOST_BRANCHES = 60, 400
STATES_ON_A_PAGE, BRANCHES_ON_A_PAGE = 10, 40
PADDING, GAP, LANE = 3.0, 12.0, 5.0  # within a box; between boxes; between arrows that run side by side
CHANNEL = 40.0  # between two columns, beside the lanes
Mixes = list[dict[str, Fraction]]  # of one state: each player's probabilities, which are empty if not known


@dataclass(frozen=True)
class _Line:
    left: Label
    right: Label
    target: int = END


@dataclass(frozen=True)
class _Card:
    """A state's box, before it has a place. The first line is its name."""

    lines: list[_Line]

    @property
    def width(self) -> float:
        return max(row.left.width + row.right.width for row in self.lines) + GAP + 2 * PADDING

    @property
    def tops(self) -> list[float]:
        """Where each line starts, and where the last one ends."""
        return [0, *accumulate(max(row.left.height, row.right.height) + PADDING for row in self.lines)]


def picture(game: States, profile: Profile | None, mathematics: bool) -> Scene:
    """Draw the states in columns, by their distance from the start. What `profile` never plays is faint."""
    label, strategies = Labeller(mathematics), [iter(strategy) for strategy in profile or ((), ())]
    cards = []
    for state in range(len(game.states)):
        mixes = [
            dict(zip(actions, islice(p, len(actions)))) for actions, p in zip(game.menu(state), strategies)
        ]
        cards.append(_Card(list(_lines(game, state, mixes, label))))
    columns = _distances(cards)
    # An arrow to an earlier column runs over the top, in a lane that all arrows to its target share.
    links = (
        (state, row.target) for state, card in enumerate(cards) for row in card.lines if row.target != END
    )
    returns = sorted({target for state, target in links if columns[target] < columns[state]}, reverse=True)
    lanes = {target: LANE * (k + 2) for k, target in enumerate(returns)}
    boxes = _boxes(cards, columns, CHANNEL + 2 * LANE * len(lanes))
    headers = [(*box[:3], box[1] + card.tops[1]) for card, box in zip(cards, boxes)]
    arrows, shapes = [], list[Shape]()
    for state, (card, (left, top, right, bottom)) in enumerate(zip(cards, boxes)):
        shapes.append(Area(headers[state], "firstshade" if state == 0 else "shade"))
        shapes.append(
            Stroke([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], "grey")
        )
        for row, above, below in zip(card.lines, card.tops, card.tops[1:]):
            y = top + (above + below) / 2
            shapes += [row.left.at(left + PADDING, y, 0), row.right.at(right - PADDING, y, 1)]
            if row.target != END:
                lane = lanes[row.target] if columns[row.target] < columns[state] else None
                arrows += _arrow(_route((right, y), headers[row.target], lane), row.left.colour)
    arrows.sort(key=lambda arrow: arrow.colour != "faint")
    note = label(say("The start. Payoffs go to {}.", game.players[0]), colour="grey", size=SMALL)
    return Scene([*arrows, *shapes, note.at(boxes[0][0], boxes[0][3] + PADDING, 0, 0)])


def _lines(game: States, state: int, mixes: Mixes, label: Labeller) -> Iterator[_Line]:
    """Yield the state's name, who chooses there and how, and then its branches."""
    yield _Line(label(str(game.states[state])), label())
    for player, (name, actions, mix) in enumerate(zip(game.players, game.menu(state), mixes)):
        if actions:
            choice = say("{}: {}", name, mixture(mix)) if mix else say("{} chooses", name)
            yield _Line(label(choice, colour=PLAYER_COLOURS[player], size=SMALL, width=36), label())
    for cell in game.written_graph.cells(state):
        chosen, (draws, probabilities, rewards) = game.cell_name(cell), game.lottery(cell)
        is_played = all(mix[action] for mix, action in zip(mixes, game.cell_actions(cell)) if mix and action)
        colour: Colour = "ink" if is_played else "faint"
        for k, target in enumerate(game.written_graph.cell_targets(cell)):
            draw = say("{} ({})", draws[k], written(probabilities[k])) if draws else ()
            way = line(chosen, ": " if chosen and draws else "", draw)
            left, right = (
                label(text, colour=colour, size=SMALL, width=36)
                for text in (way, _payment(rewards[k], target))
            )
            yield _Line(left, right, target)


def _payment(reward: Fraction, target: int) -> Line:
    if target == END:
        return say("ends with {}", written(reward))
    return say("pays {}", written(reward)) if reward else ()


def _distances(cards: list[_Card]) -> dict[int, int]:
    """Return each state's distance from the start. The states are numbered breadth first."""
    distances = {0: 0}
    for state, card in enumerate(cards):
        for row in card.lines:
            if row.target != END:
                distances.setdefault(row.target, distances[state] + 1)
    return distances


def _boxes(cards: list[_Card], columns: dict[int, int], channel: float) -> list[Box]:
    """Stack the cards of each column, with the columns centred on one line and the tallest starting at 0."""
    stacks = [
        [cards[k] for k in columns if columns[k] == column] for column in range(max(columns.values()) + 1)
    ]
    heights = [sum(card.tops[-1] + GAP for card in stack) for stack in stacks]
    boxes, left = [], 0.0
    for stack, height in zip(stacks, heights):
        top, width = (max(heights) - height) / 2, max(card.width for card in stack)
        for card in stack:
            boxes.append((left, top, left + width, top + card.tops[-1]))
            top += card.tops[-1] + GAP
        left += width + channel
    return boxes


def _route(start: Point, header: Box, lane: float | None) -> list[Point]:
    """Return the way from a line's right end to the header of a box."""
    (x, y), (left, top, right, bottom) = start, header
    level = (top + bottom) / 2
    if lane is not None:
        return [
            start,
            (x + lane, y),
            (x + lane, -lane),
            (left - lane, -lane),
            (left - lane, level),
            (left, level),
        ]
    if left > x:
        middle = (x + left) / 2
        return [*_curve(start, (middle, y), (middle, level), (left - LANE, level)), (left, level)]
    bulge = x + min(GAP + abs(level - y) / 4, CHANNEL)  # to the same column, and so to the box's right side
    return [*_curve(start, (bulge, y), (bulge, level), (right + LANE, level)), (right, level)]


def _curve(*controls: Point) -> list[Point]:
    """Return points on a cubic Bezier curve."""
    t = np.linspace(0, 1, 21)[:, None]
    weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return [(x, y) for x, y in (weights @ np.array(controls)).tolist()]


def _arrow(points: list[Point], colour: Colour) -> list[Stroke]:
    """Return a line and its head. The line's last piece is level."""
    (before, _), (x, y) = points[-2:]
    back = x - 4 if before < x else x + 4
    return [Stroke(points, colour, 0.6), Stroke([(back, y - 2), (x, y), (back, y + 2)], colour, 0.6)]
