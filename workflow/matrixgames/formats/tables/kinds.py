"""What kind of thing a cell holds. Each cell is classified once, and layouts look at nothing but its kind."""

import re
from collections.abc import Collection
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache

from matrixgames.core import exact
from matrixgames.core.errors import InputError, LimitError
from matrixgames.formats.options import COMMAS
from matrixgames.formats.tables import cells, tallies
from matrixgames.formats.tables.cells import Cell

_DASHES = re.compile(r"'?[-\u2010-\u2015\u2212_.*=/\\\u00b7\u2022\u00d7 ]*")
_TUPLE = re.compile(r"\(?[-+.\d/]+([,;] +[-+.\d/]+)+\)?|\([-+.\d/]+(,[-+.\d/]+)+\)")
_LONG_NAME = re.compile(r"(?!(min|max|abs)\()[^\W\d]{3}")


class Kind(Enum):
    BLANK = auto()  # empty, or dashes
    PAYOFF = auto()  # meant as a payoff or a pair, even a faulty one such as NaN
    SCORE = auto()  # 6-4 or 6:4
    RECORD = auto()  # 13-7-2 or 65% (13W-7L)
    DATE = auto()
    FORMULA = auto()  # arithmetic in short names that have no values: `1 - 4x`, but also `L`
    WORD = auto()


FIGURES = (Kind.PAYOFF, Kind.SCORE, Kind.RECORD)


@lru_cache(maxsize=2**16)
def kind_of(cell: Cell, names: frozenset[str]) -> Kind:
    """Classify a cell. `names` are the parameters that have values."""
    if isinstance(cell, Fraction) or exact.NUMBER.fullmatch(cell):
        return Kind.PAYOFF
    if _DASHES.fullmatch(cell):
        return Kind.BLANK
    used = exact.NAME.findall(cell)
    # A product is arithmetic whatever its names, while tit-for-tat is a label.
    if cells.FAULT.fullmatch(cell) or _TUPLE.fullmatch(cell) or _parses(cell, used if "*" in cell else names):
        return Kind.PAYOFF
    if cells.is_date(cell):
        return Kind.DATE
    if cells.score(cell):
        return Kind.SCORE
    if tallies.parse(cell):
        return Kind.RECORD
    return Kind.FORMULA if not _LONG_NAME.search(cell) and _parses(cell, used) else Kind.WORD


def _parses(cell: str, names: Collection[str]) -> bool:
    for comma in COMMAS if "," in cell else ("pair",):
        try:
            cells.parse(cell, comma, names)
        except LimitError:
            return True  # it is refused when it is read
        except InputError:
            continue
        return True
    return False
