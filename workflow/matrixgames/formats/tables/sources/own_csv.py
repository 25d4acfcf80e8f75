"""A game's CSV that we wrote. Nothing in it is guessed, so any label is a strategy."""

import csv
import io
import re
from dataclasses import replace
from itertools import chain

import numpy as np

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError, quoted
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import account, writing
from matrixgames.games.choices import distinct
from matrixgames.games.template import MatrixTemplate

_CORNER = r'"(?:[^"]|"")* \\ (?:[^"]|"")*",'


def read(text: str, options: ReadOptions) -> MatrixTemplate | None:
    """Give None for any other text, or if the options ask for another reading."""
    if options.labels or options.for_tables:
        return None
    if not re.match(_CORNER, text[:10_000]) or text.count(",") > 3 * limits.CELLS:
        return None
    try:
        header, *body = filter(None, csv.reader(io.StringIO(text), strict=True))
        if not text.startswith(writing.header(header)) or {len(row) for row in body} != {len(header)}:
            return None
        cells = list(dict.fromkeys(chain.from_iterable(row[1:] for row in body)))
        outcomes = [tuple(map(exact.parse, _parts(cell))) for cell in cells]
    except (csv.Error, InputError):
        return None
    if len(set(map(len, outcomes))) > 1:
        return None
    corner, *columns = map(writing.as_given, header)
    limits.require("cells", len(body) * len(columns), limits.CELLS)
    first, second = distinct(name.replace("\\\\", "\\") for name in corner.split(writing.BETWEEN_PLAYERS, 1))
    index = {cell: k for k, cell in enumerate(cells)}
    game = MatrixTemplate(
        cells=np.array([[index[cell] for cell in row[1:]] for row in body]),
        outcomes=outcomes,
        describe=lambda k: quoted(cells[k]),
        row_labels=distinct(writing.as_given(row[0]) for row in body),
        column_labels=distinct(columns),
        players=(first, second),
    )
    return replace(game, reading=account.line("a matrix", game, account.receivers(game, options)))


def _parts(cell: str) -> tuple[str, ...]:
    pair = re.fullmatch(r"\((\S+), (\S+)\)", cell)
    return pair.groups() if pair else (cell,)
