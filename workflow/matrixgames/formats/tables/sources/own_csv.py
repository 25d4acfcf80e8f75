"""A game's CSV that we wrote. Nothing in it is guessed, so any label is a strategy."""

import csv
import io
import re
from dataclasses import replace
from itertools import chain

from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError
from matrixgames.formats.options import ReadOptions
from matrixgames.formats.tables import account, payoffs, writing
from matrixgames.formats.tables.commas import Outcomes
from matrixgames.formats.tables.table import Table, as_array
from matrixgames.games.templates.template import MatrixTemplate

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
        cells = dict.fromkeys(chain.from_iterable(row[1:] for row in body))
        outcomes: Outcomes = {cell: tuple(map(exact.parse, _parts(cell))) for cell in cells}
    except (csv.Error, InputError):
        return None
    if len(set(map(len, outcomes.values()))) > 1:
        return None
    corner, *columns = map(writing.as_given, header)
    limits.require("cells", len(body) * len(columns), limits.CELLS)
    first, second = (name.replace("\\\\", "\\") for name in corner.split(writing.BETWEEN_PLAYERS, 1))
    rows, entries = [writing.as_given(row[0]) for row in body], as_array([row[1:] for row in body])
    table = Table(entries, lambda i, j: f"line {i + 2}", rows, columns, (first, second), outcomes=outcomes)
    game = payoffs.game([table], is_symmetric=False)
    return replace(game, reading=account.line("a matrix", game, account.receivers(game, options)))


def _parts(cell: str) -> tuple[str, ...]:
    pair = re.fullmatch(r"\((\S+), (\S+)\)", cell)
    return pair.groups() if pair else (cell,)
