"""CSV, TSV and their relatives: text to cells, and cells to text that no spreadsheet will run."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from matrixgames import exact, limits
from matrixgames.errors import InputError
from matrixgames.formats.tables import cells
from matrixgames.formats.tables.grid import Grid, trimmed

SEPARATORS = ("\t", ";", "|", ",")
_LIVE = ("=", "+", "-", "@", "\t", "\r")


def read(text: str, names: Collection[str]) -> Grid:
    if declared := re.match(r'"?sep=(.)"?[;,]*(?=\n)', text, re.IGNORECASE):  # Excel's convention
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text, names)
    if separator != " ":
        limits.require("cells", text.count(separator) // 2, limits.CELLS)
    return Grid(dict(_rows(text, separator)), separator)


def _separator(text: str, names: Collection[str]) -> str:
    """The one that leaves the most payoffs. Spaces separate only where nothing else does."""
    scores = {
        separator: _payoffs_found(text, separator, names) for separator in SEPARATORS if separator in text
    }
    if any(scores.values()):
        return max(scores, key=scores.__getitem__)
    if _payoffs_found(text, " ", names) and not re.search(r" [-+*/] ", text):
        return " "
    return next(iter(scores), ",")


def _payoffs_found(text: str, separator: str, names: Collection[str]) -> int:
    found = 0
    try:
        for _, row in islice(_rows(text, separator), 30):
            # A cell that holds a rival separator is more likely a row that has not been split.
            found += sum(
                cells.is_payoff(cell, names) and not re.search(r"\t|^[^(\[]*;", str(cell))
                for cell in row[:9999]
            )
    except InputError:
        pass
    return found


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[cells.Cell]]]:
    if separator == " ":
        text = text.replace("\t", " ")
    if separator in '"\n':
        raise InputError("line 1: this cannot be a separator")
    # Strict reading finds a cut-off, but would also refuse harmless spaces after a closing quotation mark.
    text = re.sub(f'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            if kept := trimmed(list(_rejoined(row, separator))):
                yield line, kept
            line = reader.line_num + 1
    except csv.Error as error:
        cause = (
            "a quotation mark is never closed; is the file cut off?" if "end of data" in str(error) else error
        )
        raise InputError(f"line {line}: {cause}") from None


def _rejoined(row: list[str], separator: str) -> Iterator[str]:
    """Mend pairs such as (3, 1) that were typed without quotation marks."""
    index = 0
    while index < len(row):
        cell, end = row[index], index + 1
        if re.search(r"^[(\[]|(min|max)\(", cell, re.IGNORECASE) and _open_brackets(cell):
            ends = range(index + 2, min(index + 12, len(row)) + 1)
            end = next((end for end in ends if not _open_brackets("".join(row[index:end]))), end)
            cell = (separator.strip() + " ").join(row[index:end])
        yield cell
        index = end


def _open_brackets(text: str) -> int:
    return text.count("(") + text.count("[") - text.count(")") - text.count("]")


def write(rows: Iterable[Sequence[str]]) -> str:
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows([_inert(cell) for cell in row] for row in rows)
    return output.getvalue()


def _inert(cell: str) -> str:
    return "'" + cell if cell.lstrip(" ").startswith(_LIVE) and not exact.NUMBER.fullmatch(cell) else cell


def label_of(cell: cells.Cell) -> str:
    """Undoes the apostrophe that keeps a written label from being a formula."""
    if not isinstance(cell, str):
        return exact.to_decimal(cell, 15)
    return " ".join((cell[1:] if cell.startswith("'") and cell[1:].startswith(_LIVE) else cell).split())
