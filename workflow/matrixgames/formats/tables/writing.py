"""Tables as CSV, with no cell that a spreadsheet would run."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from matrixgames.core import exact
from matrixgames.games.choices import distinct
from matrixgames.games.matrices.matrix import MatrixGame

BETWEEN_PLAYERS = " \\ "
_LIVE = ("=", "+", "-", "@", "\t", "\r")  # a spreadsheet runs a cell that starts with one of these
_CONTROL = r"[\0-\x08\x0b-\x1f\x7f\ud800-\udfff]"


def texts(game: MatrixGame) -> list[list[str]]:
    """Write each cell: one payoff in a zero-sum game, else a pair."""
    A, B = (payoffs.texts() for payoffs in game.payoffs)
    return A if game.total == 0 else [[f"({a}, {b})" for a, b in zip(*rows)] for rows in zip(A, B)]


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    """Write rows of text as CSV."""
    return _joined(map(_inert, row) for row in rows)


def game_csv(game: MatrixGame) -> str:
    """Write a game as CSV that reads back as the same game, whatever its labels."""
    players, rows, columns = (
        distinct(re.sub(_CONTROL, " ", name) for name in names)
        for names in (game.players, game.rows, game.columns)
    )
    corner = BETWEEN_PLAYERS.join(player.replace("\\", "\\\\") for player in players)
    body = ([_inert(label), *row] for label, row in zip(rows, texts(game)))
    return header([_inert(cell) for cell in (corner, *columns)]) + _joined(body)


def header(cells: list[str]) -> str:
    """Quotation marks around the corner alone mark a game as ours: other programs quote all text or none."""
    return '"' + cells[0].replace('"', '""') + '",' + _joined([cells[1:]])


def as_given(cell: str) -> str:
    """Drop the apostrophe that keeps a label from being a formula."""
    return cell[1:] if cell.startswith("'") and _is_live(cell) else cell


def _inert(cell: str) -> str:
    return "'" + cell if _is_live(cell) else cell


def _is_live(cell: str) -> bool:
    return cell.lstrip("' ").startswith(_LIVE) and not exact.NUMBER.fullmatch(cell.removesuffix("%"))


def _joined(rows: Iterable[Iterable[str]]) -> str:
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(rows)
    return output.getvalue()
