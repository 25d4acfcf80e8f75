"""Tables as we write them, and the reading back of a game's CSV, which needs no guessing."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from matrixgames import exact, limits
from matrixgames.errors import InputError, quoted
from matrixgames.games.choices import distinct
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.template import MatrixTemplate

LIVE = ("=", "+", "-", "@", "\t", "\r")  # a spreadsheet runs a cell that starts with one of these
_BETWEEN_PLAYERS = " \\ "
_CORNER = r'"(?:[^"]|"")* \\ (?:[^"]|"")*",'
_CONTROL = r"[\0-\x08\x0b-\x1f\x7f\ud800-\udfff]"


def texts(game: MatrixGame) -> list[list[str]]:
    """Each cell as text: one payoff in a zero-sum game, else a pair."""
    A, B = (own.texts() for own in game.payoffs)
    return A if game.total == 0 else [[f"({a}, {b})" for a, b in zip(*rows)] for rows in zip(A, B)]


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    """With no cell that a spreadsheet would run."""
    return _joined(map(_inert, row) for row in rows)


def game_csv(game: MatrixGame) -> str:
    players, rows, columns = (
        distinct(re.sub(_CONTROL, " ", name) for name in names)
        for names in (game.players, game.rows, game.columns)
    )
    corner = _BETWEEN_PLAYERS.join(player.replace("\\", "\\\\") for player in players)
    body = ([_inert(label), *row] for label, row in zip(rows, texts(game)))
    return _header([_inert(cell) for cell in (corner, *columns)]) + _joined(body)


def read_back(text: str) -> MatrixTemplate | None:
    """The game that `game_csv` wrote, whatever its labels look like. None for any other text."""
    if not re.match(_CORNER, text[:10_000]) or text.count(",") > 3 * limits.CELLS:
        return None
    try:
        header, *body = filter(None, csv.reader(io.StringIO(text), strict=True))
        if not text.startswith(_header(header)) or {len(row) for row in body} != {len(header)}:
            return None
        cells = list(dict.fromkeys(chain.from_iterable(row[1:] for row in body)))
        outcomes = [tuple(map(exact.parse, _parts(cell))) for cell in cells]
    except (csv.Error, InputError):
        return None
    corner, *columns = map(_as_given, header)
    if len(set(map(len, outcomes))) > 1:
        return None
    limits.require("cells", len(body) * len(columns), limits.CELLS)
    first, second = distinct(name.replace("\\\\", "\\") for name in corner.split(_BETWEEN_PLAYERS, 1))
    index = {cell: k for k, cell in enumerate(cells)}
    return MatrixTemplate(
        cells=np.array([[index[cell] for cell in row[1:]] for row in body]),
        outcomes=outcomes,
        describe=lambda k: quoted(cells[k]),
        row_labels=distinct(_as_given(row[0]) for row in body),
        column_labels=distinct(columns),
        players=(first, second),
    )


def _header(cells: list[str]) -> str:
    """Quotation marks around the corner alone mark the file as ours: other programs quote all or none."""
    return '"' + cells[0].replace('"', '""') + '",' + _joined([cells[1:]])


def _joined(rows: Iterable[Iterable[str]]) -> str:
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(rows)
    return output.getvalue()


def _parts(cell: str) -> list[str]:
    return (
        cell[1:-1].split(", ", 1) if cell.startswith("(") and cell.endswith(")") and ", " in cell else [cell]
    )


def _is_live(cell: str) -> bool:
    return cell.lstrip("' ").startswith(LIVE) and not exact.NUMBER.fullmatch(cell)


def _inert(cell: str) -> str:
    return "'" + cell if _is_live(cell) else cell


def _as_given(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _is_live(cell) else cell
