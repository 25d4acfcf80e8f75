"""Tables as programs print them: arrays of numpy, Python, MATLAB and Mathematica, and JSON."""

import json
import re
from collections.abc import Sequence

from matrixgames.core import limits
from matrixgames.core.errors import InputError
from matrixgames.formats.tables.grid import Grid, is_reversed, tidied

Array = Sequence["Array"]  # lists and tuples, which end in the cells' texts

_ASSIGNMENT = r"[ \t]*(?:[\w. ]+(?::?=|<-|:)[ \t]*)?"
_CALL = r"(?:[\w.]*(?:array|[mM]atrix|tensor))"
_START = (
    rf"^{_ASSIGNMENT}(?:[(\[]?{_CALL}\(|\[\s*[\[(]|\{{\s*\{{|\(\s*[\[(]"
    r"|(?:\[[^\]]*\]?|\([^)]*\))[,;]?[ \t]*$)"
)
_REWRITES = (
    (r"(?m)^[ \t]*(#|%|//).*|(?<=[],;]) +#.*", ""),
    (r"Fraction\((-?\d+), *(\d+)\)", r"\1/\2"),
    (r"\b(?:np|numpy)\.[a-z]+\d*_?\(([^()\[\]]*)\)", r"\1"),
    (r",\s*(shape=\([^()]*\)|dtype=[^,()]*)", ""),
    (rf"\b{_CALL}\(", "("),
)
_MARK = re.compile(r"""["][^"\n]*["]|(?<!\w)'[^'\n]*'|[][(){}]""")
_JSON_LINES = re.compile(r'\s*\{\s*".*\}\s*\n\s*\{')
_HIDDEN = "\0"
_DEEPEST = 8  # brackets, of which some only wrap others


def of_mappings(text: str) -> Grid | None:
    """Read a mapping of rows to mappings of columns, or a list or lines of JSON objects. Else give None."""
    rows: list[list[object]]
    if re.match(r"""\s*\{\s*("[^"\n]*"|'[^'\n]*'|\d+)\s*:\s*\{""", text) and not _JSON_LINES.match(text):
        from matrixgames.formats import yaml_text  # which loads PyYAML, and reads Python's dictionaries too

        document = yaml_text.parse(text)
        if not all(isinstance(row, dict) for row in document.values()):
            return None
        if any(isinstance(cell, dict) for row in document.values() for cell in row.values()):
            return None
        columns = list(dict.fromkeys(column for row in document.values() for column in row))
        rows = [["\\", *columns], *([label, *map(row.get, columns)] for label, row in document.items())]
    elif _JSON_LINES.match(text) or re.match(r'\s*\[\s*\{\s*"', text):
        listed = text if text.lstrip()[0] == "[" else "[" + re.sub(r"(?<=})(?=\s*\n\s*{)", ",", text) + "]"
        try:
            records = json.loads(listed, parse_float=str, parse_int=str)
            columns = list(dict.fromkeys(column for record in records for column in record))
            rows = [[*columns], *(list(map(record.get, columns)) for record in records)]
        except (ValueError, AttributeError, TypeError, RecursionError) as error:
            raise InputError(f"this is not a JSON object for each line of a table ({error})") from None
    else:
        return None
    lines = tidied(enumerate((map(_text, row) for row in rows), 1))
    return Grid(lines, unit="row", has_header=rows[0][:1] != ["\\"])


def of_arrays(text: str, layout: str | None) -> tuple[Grid, str | None] | None:
    """Give the cells and their layout, or None if the text is anything but arrays and their captions."""
    if not re.search(r"[(\[{]", text[:2000]) or not re.search(_START, text[:2000], re.MULTILINE):
        return None
    limits.require("cells", max(text.count(","), text.count(".")) // 2, limits.CELLS)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    if not (statements := _statements(text)):
        return None
    arrays = [_parsed(statement, _DEEPEST) for statement in statements]
    if any(isinstance(array, str) for array in arrays):
        return None
    if re.search(r"\.\.\.,?\s", text):
        raise InputError("the array is cut short by '...'; print all of it, or save it with numpy.savetxt")
    if len(arrays) == 1:
        array = arrays[0]
    elif all(isinstance(array, tuple) and len(array) == 2 and _depth(array) == 1 for array in arrays):
        return None  # a column of pairs
    else:
        array = _joined(arrays, statements, text)
    return None if _depth(array) < 2 else _grid(array, layout)


def _joined(arrays: list[Array], statements: list[str], text: str) -> Array:
    """Make one array of several. They are rows if each has a line to itself and no name, and else A and B."""
    are_rows = "=" not in text and all(
        re.search(rf"(?m)^\s*{re.escape(array)}[,;\s]*$", text) and not re.search("[\n;]", array)
        for array in statements[:2]
    )
    if len(arrays) == 2 and not are_rows:
        captions = text[: text.rindex(statements[1])].split(statements[0], 1)
        return tuple(arrays[::-1] if is_reversed(*captions) else arrays)
    # An empty line in the middle may part two blocks.
    half = len(arrays) // 2
    has_gap = "\n\n".join(map("\n".join, (statements[:half], statements[half:]))) in text
    return [*arrays[:half], [], *arrays[half:]] if has_gap else arrays


def _masked(text: str) -> str | None:
    """Hide all that is in brackets or quotation marks. Give None if the brackets do not match."""
    parts, depth, start = [], 0, 0
    for mark in _MARK.finditer(text):
        if depth == 0:
            parts.append(text[start : mark.start()])
            start = mark.start()
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth < 0:
            return None
        if depth == 0:
            parts.append(_HIDDEN * (mark.end() - start))
            start = mark.end()
    return None if depth else "".join([*parts, text[start:]])


def _statements(text: str) -> list[str] | None:
    """Give the text of each array, if nothing but captions stands beside them."""
    if (masked := _masked(text)) is None:
        if re.match(rf"\s*{_ASSIGNMENT}\(?\[\s*\[", text):
            raise InputError("the array's brackets do not match; is the file cut off?")
        return None
    statements = []
    for line in re.finditer(".+", masked):
        typed = text[line.start() : line.end()]
        arrays = [typed[span.start() : span.end()] for span in re.finditer(f"{_HIDDEN}+", line[0])]
        start = r"[(\[{]" if len(arrays) == 1 else r"\(?[\[{](\s*[\[{]|.*;)"  # two must be whole matrices
        are_alone = re.fullmatch(rf"({_ASSIGNMENT}{_HIDDEN}++[,;\s]*+){{1,2}}", line[0])
        if are_alone and all(re.match(start, array) for array in arrays):
            statements += arrays
        elif re.search(r"^\W*\d|\d\W+\d", typed):  # more than a caption
            return None
    return statements


def _parsed(text: str, depth: int) -> Array:
    """Parse lists and tuples of texts. Round brackets without a comma in them are arithmetic."""
    if len(text) < 2:
        return text
    if text[0] in "'\"" and text[0] == text[-1]:
        return text[1:-1]
    masked = _masked(text[1:-1]) if depth and text[0] + text[-1] in ("[]", "()", "{}") else None
    if masked is None:
        return text
    inner = text[1:-1]
    if text[0] == "(" and ("," not in masked or ";" in masked):
        wrapped = _parsed(inner.strip(), depth - 1)
        return text if isinstance(wrapped, str) else wrapped
    # In MATLAB a semicolon or a line ends a row. numpy's long rows wrap, but they are inside other brackets.
    is_flat = depth == _DEEPEST and text[0] == "[" and _HIDDEN not in masked
    if is_flat and re.search(r"[;\n]", inner.strip()):
        return [_items(row, row, 0) for row in re.split(r"[;\n]", inner) if row.strip()]
    items = _items(inner, masked, depth - 1)
    return tuple(items) if text[0] == "(" else items


def _items(text: str, masked: str, depth: int) -> list[Array]:
    pattern = r"(?:^|(?<=,))[^,]*" if "," in masked else r"\S+"
    matches = re.finditer(pattern, masked.rstrip().removesuffix(","))
    return [_parsed(text[match.start() : match.end()].strip(), depth) for match in matches]


def _depth(array: Array) -> int:
    return 0 if isinstance(array, str) else 1 + (_depth(array[-1]) if array else 0)


def _grid(array: Array, layout: str | None) -> tuple[Grid, str | None]:
    rows = array
    if _depth(array) > 3:
        raise InputError(f"the array has {_depth(array)} dimensions, and only two-player games are supported")
    if _depth(array) == 3 and _is_two_tables(array, layout):
        rows, layout = [*array[0], [], *array[1]], "blocks"
    for number, row in enumerate(rows, 1):
        if isinstance(row, str):
            raise InputError(f"row {number} is one entry, where a list is needed")
    return Grid(tidied(enumerate((map(_text, row) for row in rows), 1)), unit="row"), layout


def _is_two_tables(array: Array, layout: str | None) -> bool:
    """Tell whether three dimensions are (A, B), and not rows of pairs."""
    if len(array) != 2 or layout == "matrix" or any(isinstance(part, str) for part in array):
        return False
    cell = array[-1][-1]
    if layout == "blocks" or len(cell) != 2:
        return True
    if isinstance(cell, tuple) or isinstance(array, tuple):
        return not isinstance(cell, tuple)
    hint = "add --layout blocks if it is A and then B, or --layout matrix if each cell is a pair"
    raise InputError(f"an array of 2 x {len(array[-1])} x 2 is ambiguous", hint=hint)


def _text(cell: object) -> str:
    if isinstance(cell, list | tuple):
        return f"({', '.join(map(_text, cell))})" if len(cell) > 1 else "".join(map(_text, cell))
    return "" if cell is None else str(cell).strip()
