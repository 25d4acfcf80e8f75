"""CSV, TSV and their relatives: find the separator, and split the text into cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from matrixgames.core import limits
from matrixgames.core.errors import InputError
from matrixgames.formats import sniffing
from matrixgames.formats.tables.grid import Grid, Row, is_corner, stripped, trimmed
from matrixgames.formats.tables.kinds import FIGURES, Kind, kind_of
from matrixgames.formats.tables.sources import spaced

SEPARATORS = ("\t", ";", "|", ",")  # of two that do equally well, the earlier one is taken
_SAMPLE_LINES, _SAMPLE_CELLS, _SAMPLE_CHARACTERS = 30, 200, 1_000_000
_EMPTY_CORNER = r"(?!.*(  |[;|\t])),[^\W\d].*,[^\W\d]"  # as in `,L,R`
_OPENING = re.compile(r"^[(\[]|(min|max)\(", re.IGNORECASE)
_TWO_FIGURES = re.compile(r"[-+\w./]+( (?!\d{3}\b)|  +)[-+]?[\w.]+")  # as in `3,1 -2,5`, but not 1 500


def read(text: str, names: frozenset[str] = frozenset()) -> Grid:
    head = "".join(islice(io.StringIO(text[:_SAMPLE_CHARACTERS]), 10 * _SAMPLE_LINES))
    if declared := re.match(r'"?sep=([^"\n])"?[;,]*(?=\n)', text, re.IGNORECASE):  # Excel's convention
        separator, text = declared[1], text[declared.end() :]
    elif spaced.has_wide_gaps(head, names):
        separator, text = "\t", re.sub("  +", "\t", re.sub("(?m)^ +", "", text))
    else:
        separator = _separator(head, names)
    _require_size(text, separator, names)
    if separator == " ":
        return spaced.mended(Grid(dict(_rows(spaced.marked(text), " ")), names, " "))
    if separator == "\t":  # lrsnash's sizes are typed by hand above pasted blocks
        text = re.sub(r"\A(\s*\d{1,2}) +(\d{1,2}) *\n", "\\1\t\\2\n", text)
    return Grid(dict(_rows(text, separator)), names, separator)


def _separator(head: str, names: frozenset[str]) -> str:
    """Choose the separator that sets the most figures free. Spaces separate only where nothing else does."""

    def figures(separator: str) -> list[int]:
        """Count the figures of each line that this separator splits well."""
        rows = [row[:_SAMPLE_CELLS] for row in _sample(head, separator) if len(row) > 1]
        whole = (row for row in rows if not any(_is_miscut(str(cell), separator, names) for cell in row))
        return [sum(kind_of(cell, names) in FIGURES for cell in row) for row in whole]

    if re.match(_EMPTY_CORNER, head):
        return ","
    found = {separator: figures(separator) for separator in SEPARATORS if separator in head}
    best = max(found, key=lambda separator: (sum(found[separator]), len(found[separator])), default=",")
    counts = found.get(best, [])
    if sniffing.starts_with_players(head):
        return best if sum(counts) > sum(found[","]) else ","
    numeric_lines = sum(bool(re.search(r"\d", line)) for line in head.split("\n")[:_SAMPLE_LINES])
    splits_most_lines = any(counts) and 2 * len(counts) > numeric_lines
    if not splits_most_lines and sum(figures(" ")) > 2 * sum(counts):
        return " "
    return best if counts else ","


def _is_miscut(cell: str, separator: str, names: frozenset[str]) -> bool:
    """Tell whether the cell shows that commas or spaces, which may stand inside cells, do not separate."""
    if separator not in ", ":
        return False
    if re.search(r"\t|^[^(\[]*;", cell):
        return True
    if separator == " ":
        return kind_of(cell, names) not in FIGURES and bool(re.search(r"^[^(\[]*,.", cell))
    return bool(_TWO_FIGURES.fullmatch(cell)) and all(kind_of(one, names) in FIGURES for one in cell.split())


def _sample(text: str, separator: str) -> list[Row]:
    """Split the first lines, up to one that cannot be split in this way."""
    rows = []
    with suppress(InputError):
        for _, row in islice(_rows(text, separator), _SAMPLE_LINES):
            rows.append(row)
    return rows


def _require_size(text: str, separator: str, names: frozenset[str]) -> None:
    """Refuse a table that is past the limit, by splitting only two of its lines and counting the others."""
    if len(text) < 2 * limits.CELLS - 1:
        return
    start = text.rfind("\n", 0, len(text) * 9 // 10) + 1
    line = text[start : start + _SAMPLE_CHARACTERS].partition("\n")[0]
    if len(line) == _SAMPLE_CHARACTERS:
        gaps = len(re.findall(rf"\S{re.escape(separator)}", line)) * len(text) // len(line)
        limits.require("cells", gaps // 2, limits.CELLS)  # a pair may hold a separator
        return
    are_payoffs = [kind_of(cell, names) is Kind.PAYOFF for row in _sample(line, separator) for cell in row]
    lines = re.finditer(rf"^(?=.*\d).{{{max(2 * sum(are_payoffs) - 1, 1)},}}", text, re.MULTILINE)
    for top in _sample(first[0], separator) if (first := next(lines, None)) else ():
        is_header = is_corner(top[0]) or kind_of(top[-1], names) is not Kind.PAYOFF
        height = sum(1 for _ in lines) + (0 if is_header else 1)
        width = sum(are_payoffs[1:] if is_corner(top[0]) else are_payoffs)
        limits.require("cells", height * width, limits.CELLS)


def _rows(text: str, separator: str) -> Iterator[tuple[int, Row]]:
    if separator == " ":
        text = text.replace("\t", " ").replace("\u00a0", " ")
    # Strict reading finds a cut-off, but would also refuse harmless spaces after a closing quotation mark.
    text = re.sub(f'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line, has_brackets = 1, "(" in text or "[" in text
    shared = lru_cache(maxsize=2**12)(stripped)  # a long log holds each name once
    try:
        for row in reader:
            if kept := trimmed(map(shared, _rejoined(row, separator) if has_brackets else row)):
                yield line, kept
            line = reader.line_num + 1
    except csv.Error as error:
        is_open = "end of data" in str(error)
        cause = "a quotation mark is never closed; is the file cut off?" if is_open else str(error)
        raise InputError(cause, place=[f"line {line}"]) from None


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
