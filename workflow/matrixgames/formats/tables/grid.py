"""A file's cells as text with their places, and the words in them that bear on how they are read."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

import numpy as np

from matrixgames.core.errors import InputError
from matrixgames.formats.tables.cells import Kind, kind_of
from matrixgames.formats.tables.writing import as_given

Cells = Sequence[str]  # of one line
NOTE = re.compile(r"#|//|[*\u2020]|(notes?|sources?)\b", re.IGNORECASE)  # how a note may start
PHRASE = re.compile(r"[A-Z]\S* [a-z]{2}")  # as a title starts, and a header seldom does
AS_WRITTEN = "; --layout matrix takes every cell as written"  # ends the refusal of an ambiguous table
RECORDS_HINT = "if these are results of plays, add --records"
_COMMENT = re.compile(r"# |//|% |#[^\0]*$")
_RULE = re.compile(r"```.*|(?=.*(---|===|:-|-:))[-=+: ]+|[\u2500-\u257f ]*")  # as Markdown draws one
_FIRST_PLAYER = {"a", "1", "i", "one", "first", "row", "rows"}
_SECOND_PLAYER = {"b", "2", "ii", "j", "two", "second", "col", "cols", "column", "columns", "opponent"}


class Groups(NamedTuple):
    """The lines of a list that agree in some columns. Each array has an entry for each group."""

    texts: list[list[str]]  # for each column, the cells that occur in it
    codes: np.ndarray  # for each column, the groups' cells as indices into its texts
    counts: np.ndarray
    lines: np.ndarray  # the first of each group

    def cells(self, group: int) -> Cells:
        return [texts[code] for texts, code in zip(self.texts, self.codes[:, group])]

    def only(self, chosen: np.ndarray) -> "Groups":
        """Keep the groups that a mask or a list of indices chooses."""
        return Groups(self.texts, self.codes[:, chosen], self.counts[chosen], self.lines[chosen])

    def have(self, cells: Cells) -> np.ndarray:
        """Tell of each group whether these are its cells."""
        columns = zip(self.texts, self.codes, cells)
        return np.all([(np.array(texts, object) == cell)[codes] for texts, codes, cell in columns], axis=0)


class Bulk(Protocol):
    """Lines of a long log, which are counted without being made into cells."""

    def sample(self) -> list[Cells]:
        """Give lines from all over the log."""

    def grouped(self, columns: Sequence[int]) -> Groups:
        """Group the lines by their cells in these columns."""


@dataclass(frozen=True, eq=False)
class Grid:
    """The cells of a file. Lines count from 1, and columns from 0."""

    rows: Mapping[int, Cells]  # by line, without empty lines or empty cells at the end
    separator: str = ""  # of a text file
    unit: str = "line"  # what stands before a line's number in a message
    names: frozenset[str] = frozenset()  # the parameters that cells may use
    entries: tuple[Kind, ...] = (Kind.PAYOFF,)  # the kinds of cell that fill the table
    comments: Mapping[int, str] = field(default_factory=dict)  # by line
    remarks: tuple[str, ...] = ()  # sentences for the line on how the file was read
    has_header: bool = False  # whether the first line is known to be one
    bulk: Bulk | None = None  # most lines of a long log, which `rows` then lacks

    def kind(self, cell: str) -> Kind:
        return kind_of(cell, self.names)

    def is_entry(self, cell: str) -> bool:
        return kind_of(cell, self.names) in self.entries

    def has_entry(self, line: int) -> bool:
        """Tell whether the line holds a payoff. A known header holds none, even if it is 0, 1, 2."""
        return not (self.has_header and line == 1) and any(map(self.is_entry, self.rows[line]))

    def count_entries(self, line: int) -> int:
        return sum(map(self.is_entry, self.rows[line]))

    def is_text(self, lines: Iterable[int], column: int) -> bool:
        return not any(self.is_entry(self.cell(line, column)) for line in lines)

    def cell(self, line: int, column: int) -> str:
        return self.rows[line][column] if column < len(self.rows[line]) else ""

    def label(self, line: int, column: int) -> str:
        return label_of(self.cell(line, column))

    def labels(self, lines: Iterable[int], column: int) -> list[str]:
        return [self.label(line, column) for line in lines]

    def filled(self, *lines: int) -> list[int]:
        """List the columns in which one of these lines has something."""
        width = max((len(self.rows[line]) for line in lines), default=0)
        return [column for column in range(width) if any(self.cell(line, column) for line in lines)]

    def only_lines(self, lines: Iterable[int]) -> "Grid":
        return replace(self, rows={line: self.rows[line] for line in lines})

    def without_columns(self, columns: Collection[int]) -> "Grid":
        """Empty these columns. The other cells keep their places."""
        rows = (["" if k in columns else cell for k, cell in enumerate(row)] for row in self.rows.values())
        return replace(self, rows=tidied(zip(self.rows, rows)))

    def without_comments(self) -> "Grid":
        """Drop drawn lines, and comments that have fewer figures than a row."""
        rows, comments = {}, {}
        plain = [line for line, row in self.rows.items() if not _COMMENT.match("\0".join(row[:2]))]
        usual = max(map(self.count_entries, plain[:10]), default=0) if len(plain) < len(self.rows) else 0
        for line in sorted(self.rows.keys() - plain) if plain else ():
            is_beside_log = not usual and (line < plain[0] or len(self.rows[line]) < 3)
            if is_beside_log or self.count_entries(line) < usual:
                comments[line] = " ".join(self.rows[line])
        short = {"-", "--"} if self.separator == "|" else set()
        for line, row in self.rows.items():
            is_rule = not row[-1][-1].isalnum() and all(map(_RULE.fullmatch, set(row) - short))
            if not is_rule and line not in comments:
                rows[line] = row
        if not rows:
            raise InputError("the table is empty")
        return replace(self, rows=rows, comments=comments)

    def place(self, line: int, column: int) -> str:
        """Name a cell for a message."""
        return f"{self.unit} {line}, column {column + 1} (cell {letters(column)}{line})"

    def error(self, line: int, column: int, cause: str, hint: str = "") -> InputError:
        return InputError(cause, place=[self.place(line, column)], hint=hint)


def tidied(rows: Iterable[tuple[int, Iterable[str]]]) -> dict[int, Cells]:
    """Drop the empty cells at the end of each line, and the empty lines."""
    kept: dict[int, Cells] = {}
    for line, row in rows:
        cells = list(row)
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            kept[line] = tuple(cells)
    return kept


def letters(column: int) -> str:
    """Give a spreadsheet's name for a column that is counted from 0."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def label_of(cell: str) -> str:
    """Give a cell's text with single spaces, in one Unicode form."""
    return unicodedata.normalize("NFC", " ".join(as_given(cell).split()))


def is_corner(cell: str) -> bool:
    """Tell whether the cell is empty or like `Ann \\ Bob`, so that labels stand beside it and below it."""
    return not cell or "\\" in cell


def counts_up(labels: Sequence[str]) -> bool:
    """Tell whether these are 0, 1, 2, ... or 1, 2, 3, ..."""
    return any(all(label == str(k) for k, label in enumerate(labels, start)) for start in (0, 1))


def words(text: str) -> list[str]:
    """Split a text into runs of letters and runs of digits, in lower case."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())


def is_reversed(first: str, second: str) -> bool:
    """Tell whether two captions put the column player first, as B and A do, or u2 and u1."""
    former, latter = set(words(first)) - set(words(second)), set(words(second)) - set(words(first))
    if former & _FIRST_PLAYER or latter & _SECOND_PLAYER:
        return False
    return "opponent" in former or bool(former & _SECOND_PLAYER and latter & _FIRST_PLAYER)
