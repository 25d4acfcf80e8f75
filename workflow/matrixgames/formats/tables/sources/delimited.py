"""CSV, TSV and their relatives: find the separator, and split the text into cells."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice

from matrixgames.core import limits
from matrixgames.core.errors import InputError, notice
from matrixgames.formats import sniffing
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.grid import Grid, is_corner, trimmed
from matrixgames.formats.tables.sources import spaced

SEPARATORS = ("\t", ";", "|", ",")
_HEAD_LINES, _HEAD_CHARACTERS = 30, 1_000_000
_OPENING = re.compile(r"^[(\[]|(min|max)\(", re.IGNORECASE)
_COMMA_HEADER = r"(?!.*(  |[;|\t])),[^\W\d].*,[^\W\d]"  # as in `,L,R`
_BARE_PAIRS = r"(?m)^(?:[^,\n]*, *)?[-+./\d]+,[-+./\d]+(?:, +[-+./\d]+,[-+./\d]+)+ *$"
_UNSPLIT = re.compile(r"[-+.\d]+ +[-+.\d]+")


def read(text: str, labels: str | None, names: Collection[str]) -> Grid:
    head = _head(text)
    if declared := re.match(r'"?sep=(.)"?[;,]*(?=\n)', text, re.IGNORECASE):  # Excel's convention
        separator, text = declared[1], text[declared.end() :]
    elif spaced.has_wide_gaps(head, names):
        separator, text = "\t", re.sub("  +", "\t", re.sub("(?m)^ +", "", text))
    else:
        separator = _separator(head, names)
    if separator == "," and ", " in head and len(re.findall(_BARE_PAIRS, head)) > 1:
        notice("each comma is read as a separator; if a cell holds two payoffs, write them as in (3, 1)")
    if separator == "\t":  # lrsnash's sizes are typed by hand above pasted blocks
        text = re.sub(r"\A(\s*\d{1,2}) +(\d{1,2}) *\n", "\\1\t\\2\n", text)
    _require_size(text, separator, labels, names)
    if separator == " ":
        return spaced.mended(Grid(dict(_rows(spaced.marked(text), " ")), names, " "))
    return Grid(dict(_rows(text, separator)), names, separator)


def _head(text: str) -> str:
    lines = islice(re.finditer(r".*\n?", text[:_HEAD_CHARACTERS]), 10 * _HEAD_LINES)
    return "".join(line[0] for line in lines)


def _separator(head: str, names: Collection[str]) -> str:
    """The one that leaves the most payoffs. Spaces separate only where nothing else does."""
    if re.match(_COMMA_HEADER, head):
        return ","
    scores = {
        separator: _payoffs_found(head, separator, names) for separator in SEPARATORS if separator in head
    }
    best = max(scores, key=scores.__getitem__, default=",")
    if sniffing.starts_with_players(head):
        return best if scores[best] > max(scores[","], 0) else ","
    lines = [line for line in head.split("\n") if re.search(r"\d", line)]
    score = scores.get(best, 0)
    has_empty_corner = best != "\t" and head.startswith(best)
    if (score > 0 or has_empty_corner) and 2 * sum(best in line for line in lines) >= len(lines):
        return best
    if _payoffs_found(head, " ", names) > max(2 * score, 0) and not spaced.has_arithmetic(head):
        return " "
    return best


def _payoffs_found(head: str, separator: str, names: Collection[str]) -> int:
    @cache
    def worth(cell: str) -> int:
        # A cell that holds a rival separator is more likely a row that has not been split.
        if re.search(r"\t|^[^(\[]*;", cell):
            return 0
        if cells.is_payoff(cell, names) or cells.score(cell):
            return 1
        return -2 if _UNSPLIT.fullmatch(cell) else 0

    found = 0
    with suppress(InputError):
        for _, row in islice(_rows(head, separator), _HEAD_LINES):
            found += sum(worth(str(cell)) for cell in row[:200])
    return found


def _require_size(text: str, separator: str, labels: str | None, names: Collection[str]) -> None:
    """Refuse a table that is past the limit, by splitting only two of its lines and counting the others."""
    if len(text) < 2 * limits.CELLS - 1:
        return
    start = text.rfind("\n", 0, len(text) * 9 // 10) + 1
    line = text[start : start + _HEAD_CHARACTERS].partition("\n")[0]
    if len(line) == _HEAD_CHARACTERS:
        gaps = text.count(separator) if separator != " " else sum(text.count(f"{k} ") for k in range(10))
        limits.require("cells", gaps // 2, limits.CELLS)  # a pair may hold a separator
        return
    payoffs = [cells.is_payoff(cell, names) for cell in _cells(line, separator)]
    rows = re.finditer(rf"^(?=.*\d).{{{max(2 * sum(payoffs) - 1, 1)},}}", text, re.MULTILINE)
    if not (first := next(rows, None)) or not (top := _cells(first[0], separator)):
        return
    has_corner = is_corner(top[0])
    has_top = has_corner or labels in ("top", "both") or not cells.is_payoff(top[-1], names)
    has_side = has_corner or labels in ("left", "both")
    limits.require("cells", (sum(1 for _ in rows) + (not has_top)) * sum(payoffs[has_side:]), limits.CELLS)


def _cells(line: str, separator: str) -> list[cells.Cell]:
    with suppress(InputError, StopIteration):
        return next(_rows(line, separator))[1]
    return []


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[cells.Cell]]]:
    if separator == " ":
        text = text.replace("\t", " ").replace("\u00a0", " ")
    if separator in '"\n':
        raise InputError("line 1: this cannot be a separator")
    # Strict reading finds a cut-off, but would also refuse harmless spaces after a closing quotation mark.
    text = re.sub(f'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line, has_brackets = 1, "(" in text or "[" in text
    try:
        for row in reader:
            if kept := trimmed(_rejoined(row, separator) if has_brackets else row):
                yield line, kept
            line = reader.line_num + 1
    except csv.Error as error:
        cause = (
            "a quotation mark is never closed; is the file cut off?" if "end of data" in str(error) else error
        )
        raise InputError(f"line {line}: {cause}") from None


def _rejoined(row: list[str], separator: str) -> Iterator[str]:
    """Mend (3, 1) and max(x, 0) where they were typed without quotation marks."""
    index = 0
    while index < len(row):
        cell, end = row[index], index + 1
        if _OPENING.search(cell) and _open_brackets(cell):
            ends = range(index + 2, min(index + 12, len(row)) + 1)
            end = next((end for end in ends if not _open_brackets("".join(row[index:end]))), end)
            cell = (separator.strip() + " ").join(row[index:end])
        yield cell
        index = end


def _open_brackets(text: str) -> int:
    return text.count("(") + text.count("[") - text.count(")") - text.count("]")
