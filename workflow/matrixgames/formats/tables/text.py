"""Tables as text: find the separator, and split the lines into cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from matrixgames.core import limits
from matrixgames.core.errors import InputError
from matrixgames.formats.tables.cells import FIGURES, kind_of
from matrixgames.formats.tables.grid import PHRASE, Cells, Grid, counts_up, tidied

_SAMPLE = 40  # lines, and cells of a line, that show how a text is laid out
_AFTER_CORNER = re.compile(r"(?!.*(  |[;|\t])),[^\W\d].*,[^\W\d]|[^,;|\t\n]* \\ ((?!  )[^,;|\t\n])*,")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\u200b\ufeff]")  # a terminal's colours, and spaces of no width
_EMPHASIS = re.compile(r"(?<![^|\n]) *(\*{1,3}|__|`)([^|*\n]+)\1 *(?![^|\n])")  # of a whole cell in Markdown
_AXES = re.compile(r"(?m)^(\w+)(  .*)\n(\w+)(  +)$")  # pandas prints the name of each axis on its own line
_QUOTED = re.compile(r'"[^"]*"|\S+')
_OPENING = re.compile(r"^[(\[]|(min|max)\(", re.IGNORECASE)
_TWO_FIGURES = re.compile(r"[-+\w./]+( (?!\d{3}\b)|  +)[-+]?[\w.]+")  # as in `3,1 -2,5`, but not 1 500
_SPACED_FIGURE = re.compile(r"\S( [-+*/]|,|%) \S")  # 1 - 4x, or 3, 1
_MARKED = re.compile(r"^(#|//|%|\*|---|\w+:) |[^\W\d]{3}\.$|[:=]$| = ")  # as no row is
_SIZES = re.compile(r"\d+ [x\u00d7] \d+ [A-Za-z]{4}")  # 3 x 3 game
_PROSE = re.compile(r" (in|of|the|are|is|by|from|for|to|and|per|on|at|with|not|as) ")
Rows = dict[int, Cells]
IsFigure = Callable[[str], bool]


def read(text: str, names: frozenset[str] = frozenset()) -> Grid:
    """Split a text into cells. `names` are the parameters that they may use."""

    def is_figure(cell: str) -> bool:
        return kind_of(cell, names) in FIGURES

    if "\x1b" in text or not text.isascii():
        text = _INVISIBLE.sub("", text).replace("\u2502", "|")
    if declared := re.match(r'"?sep=([^"\n])"?[;,]*(?=\n)', text, re.IGNORECASE):  # Excel's convention
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = "," if _AFTER_CORNER.match(text[:1000]) else _separator(text[:200_000], is_figure)
    if len(text) > 2 * limits.CELLS:  # it may be past the limit, so its size is estimated from its start
        head = text[:100_000]
        figures = sum(is_figure(cell) for row in _lenient(head, separator) for cell in row)
        estimate = figures * text.count(separator) // (head.count(separator) + 1)
        limits.require("cells, by an estimate", estimate * 9 // 10, limits.CELLS)
    if separator == " ":
        return Grid(tidied(_SpacedText(text, is_figure).rows().items()), " ", names=names)
    if separator == "|":
        text = _EMPHASIS.sub(r"\2", text)
    if separator == "\t":  # lrsnash's sizes are typed by hand above pasted blocks
        text = re.sub(r"\A(\s*\d{1,2}) +(\d{1,2}) *\n", "\\1\t\\2\n", text, count=1)
    return Grid(tidied(_split(text, separator)), separator, names=names)


def _separator(head: str, is_figure: IsFigure) -> str:
    """Each line votes, with the weight of its figures, for the first separator that sets figures free."""

    def is_miscut(cell: str, separator: str) -> bool:
        if separator == ",":
            return bool(_TWO_FIGURES.fullmatch(cell)) and all(map(is_figure, cell.split()))
        return separator == " " and bool(re.search(r"^[^(\[]*[,;]", cell)) and not is_figure(cell)

    votes = Counter({",": 0})
    for line in islice(filter(str.strip, head.split("\n")), _SAMPLE):
        marks = "\t;|," if _PROSE.search(line[:200]) and "  " not in line else "\t;|, "
        splits = {mark: row[:_SAMPLE] for mark in marks for row in _lenient(line[:2000], mark) if row[1:]}
        for separator, row in splits.items():
            if any(map(is_figure, row)) and not any(is_miscut(cell, separator) for cell in row):
                votes[separator] += 1 + 2 * sum(map(is_figure, row))
                break
        else:  # a line of words
            votes.update({separator: 1 + (separator != " ") for separator in list(splits)[:1]})
    return votes.most_common(1)[0][0]


def _lenient(text: str, separator: str) -> Iterator[Cells]:
    """Split some lines, up to one that cannot be split in this way."""
    if separator == " ":
        yield from ([cell for group in _groups(line) for cell in group] for line in text.split("\n"))
        return
    with suppress(InputError):
        yield from (row for _, row in _split(text, separator))


def _split(text: str, separator: str) -> Iterator[tuple[int, Cells]]:
    # Strict reading finds a cut-off, but would also refuse harmless spaces after a closing quotation mark.
    if '"' in text:
        text = re.sub(f'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    lines = (f"{line}\n" for line in text.split("\n"))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line, has_brackets = 1, "(" in text or "[" in text
    has_spaces = not text.isascii() or any(mark in text for mark in ' \t"')
    try:
        for row in reader:
            row = list(_rejoined(row, separator)) if has_brackets else row
            yield line, list(map(str.strip, row)) if has_spaces else row
            line = reader.line_num + 1
    except csv.Error as error:
        is_open = "end of data" in str(error)
        cause = "a quotation mark is never closed; is the file cut off?" if is_open else str(error)
        raise InputError(cause, place=[f"line {line}"]) from None


def _rejoined(row: list[str], separator: str) -> Iterator[str]:
    """Mend (3, 1) and max(x, 0) where they were typed without quotation marks."""

    def is_open(text: str) -> bool:
        return text.count("(") + text.count("[") > text.count(")") + text.count("]")

    start = 0
    while start < len(row):
        ends = range(start + 1, min(start + 12, len(row)) + 1) if _OPENING.search(row[start]) else ()
        end = next((end for end in ends if not is_open("".join(row[start:end]))), start + 1)
        yield (separator.strip() + " ").join(row[start:end])
        start = end


def _groups(line: str) -> list[list[str]]:
    """Split a line at gaps of two spaces, and each part at single spaces, unless it is like `1 - 4x`."""
    parts, groups = re.split(r"\s\s+|\t", line.strip()) if "  " in line or "\t" in line else [line], []
    for part in filter(str.strip, parts):
        tokens = [cell.strip('"') for cell in _QUOTED.findall(part)] if '"' in part else part.split()
        tokens = list(_rejoined(tokens, " ")) if "(" in part or "[" in part else tokens
        is_whole = len(parts) > 1 and _SPACED_FIGURE.search(part) and not re.match(r"[^\W\d]+ - \d", part)
        groups.append([part] if is_whole else tokens)
    return groups


class _Shape(NamedTuple):
    """What one way to split makes of a text. The better of two is the greater."""

    fits_header: bool
    votes: int
    body: list[int]  # the first lines that have the usual width
    width: int


class _SpacedText:
    """A table that is set apart by spaces. Its labels may hold spaces too, and its empty cells are unseen."""

    def __init__(self, text: str, is_figure: IsFigure) -> None:
        text = re.sub(r"(?<=[\d.)]) +(# |//).*", "", text) if "#" in text or "//" in text else text
        if (axes := _AXES.search(text[:100_000])) and len(axes[1] + axes[2]) == len(axes[3] + axes[4]):
            text = text.replace(axes[0], f"{axes[3]} \\ {axes[1]}{axes[2]}\n", 1)
        text = re.sub(r"(?m)^ *(\w+( \w+)? \\ \w+( \w+(?=  ))?)", r'"\1"', text) if "\\" in text else text
        self.lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
        self.is_figure = is_figure

    def rows(self) -> Rows:
        """Split the lines at wide gaps or at all spaces, whichever suits the header and more rows."""
        wide, narrow = self._shape(self._wide), self._shape(self._narrow)
        split, shape = (self._wide, wide) if wide[:2] >= narrow[:2] else (self._narrow, narrow)
        fits_header, _, body, width = shape
        header = max((number for number in self.lines if number < body[0]), default=0)
        names, numbers = ([(self._narrow(number) * 2)[k] for number in body] for k in (0, 1))
        has_labels = 2 * sum(map(self.is_figure, names)) < len(names)
        if has_labels and not fits_header and len(set(names)) > 1 and all(map(self.is_figure, numbers)):
            lacks_heading = header and counts_up(numbers) and len(self._narrow(header)) == width - 2
            if lacks_heading or (wide.body == narrow.body and 1 < wide.width < narrow.width):
                cause = f"the number in '{names[0]} {numbers[0]}' may belong to the label, or be a payoff"
                raise InputError(cause, place=[f"line {body[0]}"], hint="separate the cells by commas")
        rows: Rows = {number: split(number) for number in self.lines}
        for number, line in self.lines.items():
            is_text = line[-1] == ":" or (len(rows[number]) != width and _PROSE.search(line[:200]))
            is_text = is_text or _SIZES.match(line)
            if number <= header or is_text or self._figures(rows[number]) < width - has_labels:
                rows[number] = self._other_line(number, rows, header, body[0], has_labels)
        return rows | self._chart(header or body[0])

    def _other_line(self, number: int, rows: Rows, header: int, first: int, has_labels: bool) -> Cells:
        """Split a header and a faulty row, and make one cell of a title, a caption or a note."""
        row, line, width = rows[number], self.lines[number].strip(), len(rows[first])
        figures, is_above_row = self._figures(row), self._figures(rows.get(number + 1, [])) > has_labels
        is_indented, has_gaps = self._is_indented(number, first), "  " in line
        is_caption = figures and re.match("[A-Z][a-z]", line) and not (has_labels and is_above_row)
        is_caption = is_caption and not has_gaps and (len(row) < width or not has_labels)
        is_caption = is_caption or (number < header and not has_gaps and 0 < 2 * figures < len(row))
        if is_caption or _MARKED.search(line) or _SIZES.match(line):
            return [line]
        if number == header or (not figures and (is_above_row or (is_indented and has_gaps))):
            headings = self._headings(number, width, width - 1)
            is_aligned = "  " in self.lines[first].strip()
            is_unlike_rows = is_aligned and (len(headings) < width or PHRASE.match(line))
            is_title = is_unlike_rows or re.search(r"[:;,] ", line)
            if headings and (is_indented or has_gaps or not is_title):
                lacks_corner = len(headings) < width and (is_indented or (has_labels and figures))
                return ["", *headings] if lacks_corner else headings
        may_be_row = (len(row) == width and number != header) or 2 * figures >= len(row) - 1
        return row if has_gaps or (may_be_row and not _PROSE.search(line)) else [line]

    def _figures(self, row: Cells) -> int:
        return len(row) if len(row) > _SAMPLE else sum(map(self.is_figure, row))

    def _narrow(self, number: int) -> list[str]:
        """Split at every space. A bar, or one wide gap in the middle, parts two blocks."""
        line, groups = self.lines[number].strip(), _groups(self.lines[number])
        if len(groups) == 2 and len(groups[0]) == len(groups[1]) == self._figures(groups[0]) > 1:
            groups.insert(1, [""] if "   " in line or "-" not in line else [])
        return [cell if cell != "|" else "" for group in groups for cell in group]

    def _wide(self, number: int) -> list[str]:
        """Split words only at wide gaps, and before a sign."""
        groups, cells = _groups(self.lines[number]), []
        if all(self.is_figure(group[0]) for group in groups) or (not groups[1:] and self._figures(groups[0])):
            return self._narrow(number)
        for group in groups:
            is_apart = [self.is_figure(cell) and (not k or cell[0] in "-+(") for k, cell in enumerate(group)]
            end = [*is_apart, True].index(True)
            cells += [" ".join(group[:end]), *group[end:]] if end else group
        return cells

    def _shape(self, split: Callable[[int], list[str]]) -> _Shape:
        rows = {number: split(number) for number in islice(self.lines, _SAMPLE)}
        paid = [number for number, row in rows.items() if 2 * self._figures(row) >= max(len(row) - 1, 1)]
        paid = [number for number in paid if not _SIZES.match(self.lines[number])]
        widths = Counter(len(rows[number]) for number in paid or rows)
        width = max(widths, key=lambda width: (widths[width] * min(width, 3), width))
        body = [number for number in paid or rows if len(rows[number]) == width]
        header = max((number for number in rows if number < body[0]), default=0)
        fits = header and width > 1 and self._headings(header, width - self._is_indented(header, body[0]))
        return _Shape(bool(fits), len(body) * (width > 1) + len(paid), body, width)

    def _is_indented(self, header: int, row: int) -> bool:
        """Tell whether a line leaves the place above the start of a row empty."""
        line = self.lines[row].lstrip()
        end = len(self.lines[row]) - len(line) + (min(len(line.split()[0]), 2) if "  " in line else 1)
        return not self.lines[header][:end].strip()

    def _headings(self, number: int, *widths: int) -> list[str]:
        splits = ([" ".join(group) for group in _groups(self.lines[number])], self._narrow(number))
        return next((cells for cells in splits if len(cells) in widths), [])

    def _chart(self, header: int) -> Rows:
        """Put back the empty diagonal of a chart, whose rows are each one cell short."""
        labels, rows = self._narrow(header), {}
        for k, label in enumerate(labels, 1):
            row = self._narrow(header + k) if header + k in self.lines else []
            if row[:1] != [label] or len(row) != len(labels):
                return {}
            rows[header + k] = [*row[:k], "", *row[k:]]
        return {header: ["", *labels], **rows}
