"""The migration from format 2, which had fewer keys, tables and columns, and other writers of .md and .tex.

Those writers are gone, so what they wrote is read back, and compared without its markup.
"""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import cast

from matrixgames.core.errors import CheckError
from matrixgames.documents.display import Row
from matrixgames.formats.options import ReadOptions
from matrixgames.pipeline.grid import Experiment

LATER_TABLES = ("ratings", "states")  # which a config of format 2 would have today
_DEFAULTS = {"published": None}

NumberedRow = tuple[int, list[str]]  # the number of its line, and its cells
_RULE = re.compile(r"\|( (:--|--:) \|)+")
_BETWEEN_CELLS = {".md": " | ", ".tex": " & "}
_END_OF_ROW = {".md": " |", ".tex": r" \\"}
_TEX_MARKUP = re.compile(r"\\ifdefined\\Umathcode .\\else (\w+|\?)\\fi|\\[A-Za-z]+")
# Numbers of the layout alone: a length, the name of a long polynomial, and the size of what is left out.
_LAYOUT = re.compile(r"[0-9.]+ ?(pt|ex|em|\\linewidth)|\\mathcal\{P\}_\{[0-9]+\}|[0-9,]+ characters")
_WHOLE_NUMBER = re.compile(r"(?<![0-9.])[0-9]+(?![0-9]|\.[0-9])")


def experiment(old: Row) -> Experiment:
    """Return the experiment with each later key at its default."""
    return cast(Experiment, asdict(ReadOptions()) | _DEFAULTS | old)


def check_table(text: str, ending: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Raise CheckError unless this Markdown or LaTeX has the table's cells.

    LaTeX splits a long table into pages, and a wide one into groups of columns that repeat the first.
    """
    first_row, first_column = 0, 1
    for part in _parts(text, ending):
        width, last_row = len(part[0][1]), first_row + len(part) - 1
        wanted = [header, *rows[first_row:last_row]]
        for position, (number, cells) in enumerate(part):
            row = wanted[position] if position < len(wanted) else []
            right = [*row[:1], *row[first_column : first_column + width - 1]]
            if list(map(_essence, cells)) != list(map(_essence, right)):
                raise CheckError(f"line {number} does not have the stored cells")
        first_row, first_column = (
            (last_row, first_column) if last_row < len(rows) else (0, first_column + width - 1)
        )
    if first_row or first_column != len(header):
        raise CheckError(f"line {len(text.splitlines()) or 1} ends it before the stored table's end")


def check_numbers(text: str, known: str) -> None:
    """Raise CheckError if printed formulas have a whole number that the text `known` has not."""
    numbers = set(re.findall("[0-9]+", known))
    for number, line in enumerate(text.splitlines(), 1):
        if strange := set(_WHOLE_NUMBER.findall(_LAYOUT.sub("", line))) - numbers:
            raise CheckError(f"line {number} has the number {min(strange)}, which no stored formula has")


def _parts(text: str, ending: str) -> Iterator[list[NumberedRow]]:
    """Yield each run of rows that begins with a header."""
    part: list[NumberedRow] = []
    for number, line in enumerate(text.splitlines(), 1):
        if line.endswith(_END_OF_ROW[ending]) and not _RULE.fullmatch(line):
            plain = html.unescape if ending == ".md" else lambda cell: _TEX_MARKUP.sub("", cell)
            part.append((number, list(map(plain, line.split(_BETWEEN_CELLS[ending])))))
        elif line == r"\bottomrule" and part:
            yield part
            part = []
    if part:
        yield part


def _essence(cell: str) -> str:
    """Return the letters, digits and signs of a cell that no writer escapes or replaces."""
    return re.sub(r"[^-+./0-9A-Za-z]", "", unicodedata.normalize("NFC", cell).replace("\u2212", "-"))
