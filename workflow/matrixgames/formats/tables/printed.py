"""Tables as programs print them: arrays of numpy, Python, MATLAB and Mathematica, and JSON."""

import json
import re
from collections.abc import Sequence

from matrixgames.core import limits
from matrixgames.core.errors import InputError
from matrixgames.formats.tables.grid import Grid, is_reversed, tidied

Array = Sequence["Array"]  # lists and tuples, which end in the cells' texts

JSON_LINES = r'\s*\{\s*".*\}\s*\n\s*\{'
_NAME = r"[ \t]*(?:[\w. ]+(?::?=|<-|:)[ \t]*)?"  # to which an array is assigned
_CALL = r"(?:[\w.]*(?:array|[mM]atrix|tensor))"
_START = rf"(?m)^{_NAME}(?:[(\[]?{_CALL}\(|[(\[]\s*[\[(]|\{{\s*\{{|(?:\[[^\]]*\]?|\([^)]*\))[,;]?[ \t]*$)"
_REWRITES = (
    (r"(?m)^[ \t]*(#|%|//).*|(?<=[],;]) +#.*|,\s*(shape=\([^()]*\)|dtype=[^,()]*)", ""),
    (r"Fraction\((-?\d+), *(\d+)\)", r"\1/\2"),
    (r"\b(?:np|numpy)\.[a-z]+\d*_?\(([^()\[\]]*)\)", r"\1"),
    (rf"\b{_CALL}\(", "("),
)
_INNERMOST = r"\[[^][(){}]*\]|\{[^][(){}]*\}|\([^][(){}]*\)"
_FOLDED = "\0([0-9]+)\0"  # stands for a part that has been parsed


def of_mappings(text: str) -> Grid | None:
    """Read a mapping of rows to mappings of columns, or a list or lines of JSON objects. Else give None."""
    if re.match(rf'{JSON_LINES}|\s*\[\s*\{{\s*"', text):
        listed = text if text.lstrip()[0] == "[" else "[" + re.sub(r"(?<=})(?=\s*\n\s*{)", ",", text) + "]"
        try:
            labels, records = list[str](), json.loads(listed, parse_float=str, parse_int=str)
        except (ValueError, RecursionError) as error:
            raise InputError(f"this JSON is damaged or cut off ({error})") from None
    elif re.match(r"""\s*\{\s*("[^"\n]*"|'[^'\n]*'|\d+)\s*:\s*\{""", text):
        from matrixgames.formats import yaml_text  # which loads PyYAML, and reads Python's dictionaries too

        labels, records = zip(*yaml_text.parse(text).items())  # type: ignore[assignment]
    else:
        return None
    if not all(isinstance(record, dict) for record in records):
        return None
    columns = list(dict.fromkeys(column for record in records for column in record))
    rows = [columns, *(list(map(record.get, columns)) for record in records)]
    if labels and any(isinstance(cell, dict) for row in rows for cell in row):
        return None
    labelled = [[label, *row] for label, row in zip(["\\", *labels], rows)]
    return _grid(labelled) if labels else _grid(rows, has_header=True)


def of_arrays(text: str, layout: str | None) -> tuple[Grid, str | None] | None:
    """Give the cells and their layout, or None if the text is anything but arrays and their captions."""
    if not re.search(r"[(\[{]", text[:2000]) or not re.search(_START, text[:2000]) or "\0" in text:
        return None
    limits.require("cells", max(text.count(","), text.count(".")) // 2, limits.CELLS)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    if (depth := _depth(array := _Brackets(text).array())) < 2:
        return None
    if re.search(r"\.\.\.,?\s", text):
        raise InputError("the array is cut short by '...'; print all of it, or save it with numpy.savetxt")
    if depth > 3:
        raise InputError(f"the array has {depth} dimensions, and only two-player games are supported")
    if depth == 3 and len(array) == 2 and layout != "matrix" and _is_two_tables(array, layout):
        array, layout = [*array[0], [], *array[1]], "blocks"
    for number in (number for number, row in enumerate(array, 1) if isinstance(row, str)):
        raise InputError(f"row {number} is one entry, where a list is needed")
    return _grid(array), layout


class _Brackets:
    """A text whose brackets are parsed from the inside out. Each part leaves its number in the text."""

    def __init__(self, text: str) -> None:
        self.parts: list[tuple[str, Array]] = []  # each as typed, and as parsed
        self.text = re.sub(r"""["][^"\n]*["]|(?<!\w)'[^'\n]*'""", self._fold, text)
        for _ in range(10):
            self.text = re.sub(_INNERMOST, self._fold, self.text)
        if re.search(r"[][]", self.text) and re.match(rf"\s*{_NAME}\(?\[\s*\[", text):
            raise InputError("the array's brackets do not match; is the file cut off?")

    def _fold(self, match: re.Match[str]) -> str:
        opening, inner, before = match[0][0], match[0][1:-1], match.string[match.start() - 1 : match.start()]
        parsed: Array = inner if opening in "'\"" else self._items(inner)
        if opening == "(" and ("," not in inner or ";" in inner or before.isalnum()):  # arithmetic
            wrapped = self._item(inner)
            parsed = self._typed(match[0]) if isinstance(wrapped, str) else wrapped
        elif opening == "(":
            parsed = tuple(parsed)
        self.parts.append((self._typed(match[0]), parsed))
        return f"\0{len(self.parts) - 1}\0"

    def _typed(self, text: str) -> str:
        return re.sub(_FOLDED, lambda part: self.parts[int(part[1])][0], text) if "\0" in text else text

    def _item(self, text: str) -> Array:
        part = "\0" in text and re.fullmatch(_FOLDED, text.strip())
        return self.parts[int(part[1])][1] if part else self._typed(text.strip())

    def _items(self, text: str) -> list[Array]:
        items = text.rstrip().removesuffix(",").split(",") if "," in text else text.split()
        return list(map(self._item, items))

    def array(self) -> Array:
        """Make one array of all. Several are rows, but two named or long tables are A and B."""
        arrays, captions = list[Array](), [""]
        for line in self.text.strip().split("\n"):
            parts = [self.parts[int(number)] for number in re.findall(_FOLDED, line)]
            stated = [self._statement(*part) for part in parts]
            are_alone = re.fullmatch(rf"({_NAME}{_FOLDED}[,;\s]*){{1,2}}", line)
            if are_alone and all(_depth(array) >= len(stated) for array in stated):
                arrays += stated
                captions[-1:] = (captions[-1] + re.sub(_FOLDED, "\0", line)).split("\0")
            elif re.search(r"^\W*\d|\d\W+\d", self._typed(line)):  # more than a caption
                return ""
            captions[-1] += "\n" + line * (not are_alone)
        if all(isinstance(array, tuple) and len(array) == 2 and _depth(array) == 1 for array in arrays):
            return ""  # a column of pairs
        is_listed = "=" not in self.text and captions[1] == "\n" and not re.search("[\n;]", self.parts[-1][0])
        if len(arrays) == 2 and not is_listed and _depth(arrays[0]) > 1:
            return tuple(arrays[::-1] if is_reversed(*captions[:2]) else arrays)
        rows = list[Array]()
        for caption, array in zip(captions, arrays):
            rows += [[], array] if "\n\n" in caption else [array]  # an empty line may part two blocks
        return rows if arrays[1:] else arrays[0]

    def _statement(self, typed: str, parsed: Array) -> Array:
        """In MATLAB a semicolon or a line ends a row. numpy's long rows wrap, but inside other brackets."""
        is_matlab = re.fullmatch(r"\[[^][]*\]", typed) and _depth(parsed) == 1 and re.search("[;\n]", typed)
        rows = filter(str.strip, re.split("[;\n]", typed[1:-1]))
        return list(map(self._items, rows)) if is_matlab else parsed


def _depth(array: Array) -> int:
    return 0 if isinstance(array, str) else 1 + (_depth(array[-1]) if array else 0)


def _is_two_tables(array: Array, layout: str | None) -> bool:
    """Tell whether three dimensions are (A, B), and not two rows of pairs."""
    cell = array[-1][-1]
    if layout == "blocks" or len(cell) != 2:
        return True
    if isinstance(cell, tuple) or isinstance(array, tuple):
        return not isinstance(cell, tuple)
    hint = "add --layout blocks if it is A and then B, or --layout matrix if each cell is a pair"
    raise InputError(f"an array of 2 x {len(array[-1])} x 2 is ambiguous", hint=hint)


def _grid(rows: Sequence[Sequence[object]], has_header: bool = False) -> Grid:
    return Grid(tidied(enumerate((map(_text, row) for row in rows), 1)), unit="row", has_header=has_header)


def _text(cell: object) -> str:
    if isinstance(cell, list | tuple):
        return f"({', '.join(map(_text, cell))})" if len(cell) > 1 else "".join(map(_text, cell))
    return "" if cell is None else str(cell).strip()
