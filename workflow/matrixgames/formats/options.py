"""The options for reading a file.

Each is declared once, as a field of `ReadOptions`. From `READING_OPTIONS` it becomes a flag of the commands,
a key of an experiment and a keyword of `mg.read`.
"""

# ruff: noqa: RUF009  (`_option` returns a field)

import csv
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any, Self

from matrixgames.core import exact, settings
from matrixgames.core.errors import InputError, at, quoted, unknown
from matrixgames.core.settings import Option, flag_of

# What a bare comma between digits can mean: 1,5 is 3/2, or the payoffs 1 and 5; 1,500 may also be 1500.
COMMAS = ("decimal", "pair", "thousands")
LABELS = ("none", "top", "left", "both")
LAYOUTS = ("matrix", "long", "blocks")
_FOR_RECORDS = ("outcomes", "counts", "prior", "min_plays")
_FOR_TABLES = ("layout", "scores", "symmetric", "usecols", "omit", "records")


def _text(given: object) -> str:
    if isinstance(given, list | tuple | Mapping | set):
        raise InputError(f"must be one name or number, not {quoted(given)}")
    return str(given)


def _names(given: object) -> list[str]:
    return list(map(_text, given if isinstance(given, list | tuple) else [given]))


def _listed(given: object) -> list[str]:
    """Read a list, or split a text at its commas. A name may hold a comma between quotation marks."""
    if isinstance(given, str):
        return next(csv.reader([" ".join(given.splitlines())], skipinitialspace=True), [])
    return _names(given)


def _headings(least: int, most: int) -> Callable[[object], list[str]]:
    def read(given: object) -> list[str]:
        if not least <= len(headings := _listed(given)) <= most:
            raise InputError(f"must list {least} to {most} headings, not {quoted(given)}")
        return headings

    return read


def _shares(given: object) -> dict[str, str]:
    """Read `H=1,D=1/2,A=0`, or the same as a mapping."""
    pairs = given.items() if isinstance(given, Mapping) else [s.rpartition("=")[::2] for s in _listed(given)]
    shares = {}
    for outcome, share in pairs:
        if not (name := str(outcome).strip()):
            raise InputError(f"must be like H=1,D=1/2,A=0, not {quoted(given)}")
        if not 0 <= exact.number(share) <= 1:
            raise InputError(f"the share won for {quoted(name)} must lie between 0 and 1, not {share}")
        shares[name] = exact.to_text(exact.number(share))
    return shares


def _amount(given: object) -> str:
    if exact.number(given) < 0:
        raise InputError(f"must be a number of plays, 0 or more, not {quoted(given)}")
    return given if isinstance(given, str) else exact.to_text(exact.number(given))


def _option(help: str, read: Callable[[Any], Any] = settings.flag, metavar: str = "", **more: bool) -> Any:
    option = Option(read, None if metavar else False, help, metavar, **more)
    return field(default=option.default, metadata={"option": option})


def _choice(help: str, names: tuple[str, ...]) -> Any:
    return _option(help, settings.one_of(names), "|".join(names))


@dataclass(frozen=True)
class ReadOptions:
    """What a user has said about how a file is to be read. Each value is checked when it is made."""

    comma: str | None = _choice("what the comma in 1,5 or 1,500 means", COMMAS)
    labels: str | None = _choice("where the labels are, if they are numbers or dates", LABELS)
    sheet: str | None = _option("the workbook's sheet", _text, "NAME")
    row_pays: bool = _option("the entries are costs, which a player pays")
    layout: str | None = _choice("one matrix as it is written, a line for each pair, or A and B", LAYOUTS)
    scores: bool = _option("6-4 is both players' payoffs; with --records, the score of one play")
    symmetric: bool = _option("the game is symmetric: the column player's payoffs are the transpose")
    keep_all: bool = _option("every row and column of payoffs is a strategy, whatever its label")
    omit: list[str] | None = _option(
        "leave out the row or column with this label, or with 'hidden' a workbook's hidden ones",
        _names,
        "LABEL",
        is_repeated=True,
    )
    usecols: list[str] | None = _option(
        "the columns of a long table or a log, by heading", _headings(2, 4), "ROW,COLUMN,PAYOFF[,PAYOFF]"
    )
    records: bool = _option("the file holds results of plays, and a payoff is their mean")
    outcomes: dict[str, str] | None = _option(
        "the row player's share for each result in a log, as in H=1,D=1/2,A=0", _shares, "RESULT=SHARE,..."
    )
    counts: list[str] | None = _option(
        "the columns of a log that count results, by heading", _headings(2, 3), "WINS,LOSSES[,TIES]"
    )
    prior: str | None = _option("add N plays to each pair, won as a Bradley-Terry fit predicts", _amount, "N")
    min_plays: int | None = _option("leave out strategies with fewer plays in all", settings.whole(0), "N")

    def __post_init__(self) -> None:
        for name, option in READING_OPTIONS.items():
            if (given := getattr(self, name)) is not option.default:
                with at(flag_of(name)):
                    object.__setattr__(self, name, option.default if given is None else option.read(given))
        self._check_together()

    @classmethod
    def of_keywords(cls, keywords: Mapping[str, object]) -> Self:
        """Make the options from a function's further keywords, and refuse an unknown one."""
        for keyword in keywords.keys() - READING_OPTIONS.keys():
            raise InputError(unknown("keyword", keyword, READING_OPTIONS))
        return cls(**keywords)  # type: ignore[arg-type]

    @property
    def for_tables(self) -> list[str]:
        """The flags that are given, of those that only a table can follow."""
        return [flag_of(name) for name in _FOR_TABLES if getattr(self, name)]

    @property
    def prior_plays(self) -> Fraction:
        """The prior as an exact number, which is 0 without one."""
        return exact.number(self.prior or 0)

    @property
    def takes_all(self) -> bool:
        """Whether no row or column may be left out or questioned for its label."""
        return self.keep_all or self.layout == "matrix"

    def _check_together(self) -> None:
        for name in _FOR_RECORDS:
            if getattr(self, name) is not None and not self.records:
                raise InputError(f"{flag_of(name)} is for results of plays, so it needs --records")
        for name in ("usecols", "outcomes", "counts"):
            if getattr(self, name) and self.layout not in (None, "long"):
                raise InputError(f"{flag_of(name)} is for lists, and cannot go with --layout {self.layout}")
        if self.records and self.layout == "blocks":
            raise InputError("--records cannot go with --layout blocks")
        if sum(map(bool, (self.outcomes, self.counts, self.scores))) > 1:
            raise InputError("give only one of --outcomes, --counts and --scores")
        if self.usecols and self.counts and len(self.usecols) > 2:
            raise InputError("beside --counts, --usecols names only the two strategies' columns")
        if self.usecols and not self.counts and len(self.usecols) == 2:
            raise InputError("--usecols needs three or four headings: the row, the column and the payoffs")


READING_OPTIONS: dict[str, Option] = {
    declared.name: declared.metadata["option"] for declared in fields(ReadOptions)
}
