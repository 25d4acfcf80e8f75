"""What a user can say about how a file is to be read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from matrixgames.core import exact
from matrixgames.core.errors import InputError, at, quoted, unknown

# What a bare comma between digits can mean: 1,5 is 3/2, or the payoffs 1 and 5; 1,500 may also be 1500.
COMMAS = ("decimal", "pair", "thousands")
LABELS = ("none", "top", "left", "both")
LAYOUTS = ("matrix", "long", "blocks")
_FOR_TABLES = ("layout", "scores", "symmetric", "usecols", "records")


@dataclass(frozen=True)
class ReadOptions:
    comma: str | None = None
    labels: str | None = None
    sheet: str | None = None
    row_pays: bool = False
    layout: str | None = None
    scores: bool = False
    symmetric: bool = False
    keep_all: bool = False
    usecols: Sequence[str] | None = None  # headings: the row, the column, and one payoff or two
    records: bool = False
    prior: Fraction | float | str | None = None  # ties that are added to every pair

    def __post_init__(self) -> None:
        for name, valid in (("comma", COMMAS), ("labels", LABELS), ("layout", LAYOUTS)):
            if (value := getattr(self, name)) is not None and value not in valid:
                raise InputError(unknown(f"value for {name}", value, valid))
        self._check_usecols()
        self._check_records()

    @classmethod
    def of_keywords(cls, given: Mapping[str, Any]) -> Self:
        """Make the options from a function's further keywords."""
        for key in given.keys() - vars(cls()):
            raise InputError(unknown("keyword", key, vars(cls())))
        return cls(**given)

    @property
    def for_tables(self) -> list[str]:
        """The options that are given, of those that only a table can follow."""
        return [name for name in _FOR_TABLES if getattr(self, name)]

    @property
    def ties(self) -> Fraction:
        """The prior, as an exact number."""
        with at("--prior"):
            return exact.number(self.prior or 0)

    def _check_usecols(self) -> None:
        if self.usecols is None:
            return
        if not isinstance(self.usecols, list | tuple) or len(self.usecols) not in (3, 4):
            raise InputError(
                "--usecols needs a list of three or four headings: the row, the column, and one payoff or "
                f"two; found {quoted(self.usecols)}"
            )
        if self.layout not in (None, "long"):
            raise InputError(f"--usecols is for long tables, so it cannot go with --layout {self.layout}")

    def _check_records(self) -> None:
        if self.prior is not None and not self.records:
            raise InputError("--prior adds ties to records, so it needs --records")
        if self.ties < 0:
            raise InputError(f"--prior is a number of ties, so it cannot be {self.prior}")
        if self.records and (self.scores or self.layout == "blocks"):
            raise InputError(f"--records cannot go with {'--scores' if self.scores else '--layout blocks'}")
