"""The line that tells how a table was read, and the notices that go with it."""

from collections.abc import Iterable, Sequence

from matrixgames.core.errors import cut, notice
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables.grid import Remark
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.templates.template import MatrixTemplate

_SHOWN, _LONGEST = 2, 24  # labels of one side, and characters of one label


def give_notices(remarks: Iterable[Remark]) -> None:
    for text in dict.fromkeys(remark.notice for remark in remarks if remark.notice):
        notice(text)


def line(layout: str, game: MatrixGame | MatrixTemplate, entries: str, remarks: Iterable[Remark] = ()) -> str:
    """Give the layout, the size, the labels, who receives the `entries`, and what was left out."""
    m, n = game.shape
    sides = {"row": game.row_labels, "column": game.column_labels}
    labels = " and ".join(
        f"{side}s {_listed(own)}" if own else f"no {side} labels" for side, own in sides.items()
    )
    sentences = [
        f"Read as {layout}, {m} x {n}, with {labels if any(sides.values()) else 'no labels'}",
        entries,
    ]
    if left_out := dict.fromkeys(remark.left_out for remark in remarks if remark.left_out):
        sentences.append(f"Left out: {'; '.join(left_out)}")
    return " ".join(f"{sentence}." for sentence in sentences)


def receivers(game: MatrixTemplate, options: ReadOptions, tables: int = 1) -> str:
    """Say who receives the entries of a game that was read from one table or two."""
    row, column = map(shortened, game.players)
    own, opposite = ("pays", "receives") if options.row_pays else ("receives", "pays")
    if not game.has_both_payoffs:
        return f"{row} {own} the entries, and {column} {opposite} them"
    if options.symmetric:
        return f"{row} {own} the entries, and {column} their transpose"
    return (
        f"{row} {own} A, and {column} B"
        if tables == 2
        else f"{row} {own} the first of each pair, and {column} the second"
    )


def shortened(label: str) -> str:
    return cut(" ".join(label.split()), _LONGEST)


def _listed(labels: Sequence[str]) -> str:
    shown = labels if len(labels) <= _SHOWN else [*labels[:_SHOWN], "..."]
    return f"({', '.join(map(shortened, shown))})"
