"""Labels along the sides of a diagram. Those that would overlap step aside, and a line leads to each."""

from collections.abc import Iterator, Sequence

from matrixgames.documents.scene import Label, Shape, Stroke, apart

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
    xs = apart([x for x, _ in ticks], [label.width + 8 for _, label in ticks])
    for (wanted, label), x in zip(ticks, xs):
        yield Stroke([(wanted, y), (wanted, y + 3), (x, y + LEAD)], "grey", 0.5)
        yield label.at(x, y + LEAD + 1, 0.5, 0)
