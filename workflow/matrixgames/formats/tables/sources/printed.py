"""Arrays as programs print them: numpy, JSON, Python, MATLAB and Mathematica."""

import re
from collections.abc import Sequence

from matrixgames.core import limits
from matrixgames.core.errors import InputError, notice
from matrixgames.formats import sniffing
from matrixgames.formats.tables import players
from matrixgames.formats.tables.grid import Grid, tidied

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
_HIDDEN = "\0"
_DEEPEST = 8  # brackets, of which some only wrap others


def read(text: str, layout: str | None, names: frozenset[str]) -> tuple[Grid, str | None] | None:
    """Give the cells and their layout, or None if the text is anything but arrays and their captions."""
    if not re.search(r"[(\[{]", text[:2000]) or sniffing.starts_with_players(text):
        return None
    if not re.search(_START, text[:2000], re.MULTILINE):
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
    return None if _depth(array) < 2 else _grid(array, layout, names)


def _joined(arrays: list[Array], statements: list[str], text: str) -> Array:
    """Make one array of several. They are rows if each has a line to itself and no name, and else A and B."""
    are_rows = "=" not in text and all(
        re.search(rf"(?m)^\s*{re.escape(own)}[,;\s]*$", text) and not re.search("[\n;]", own)
        for own in statements[:2]
    )
    if len(arrays) == 2 and not are_rows:
        captions = text[: text.rindex(statements[1])].split(statements[0], 1)
        return tuple(arrays[::-1] if players.is_reversed(*captions) else arrays)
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
    found = []
    for line in re.finditer(".+", masked):
        typed = text[line.start() : line.end()]
        arrays = [typed[own.start() : own.end()] for own in re.finditer(f"{_HIDDEN}+", line[0])]
        start = r"[(\[{]" if len(arrays) == 1 else r"\(?[\[{](\s*[\[{]|.*;)"  # two must be whole matrices
        are_alone = re.fullmatch(rf"({_ASSIGNMENT}{_HIDDEN}++[,;\s]*+){{1,2}}", line[0])
        if are_alone and all(re.match(start, array) for array in arrays):
            found += arrays
        elif re.search(r"^\W*\d|\d\W+\d", typed):  # more than a caption
            return None
    return found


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


def _grid(array: Array, layout: str | None, names: frozenset[str]) -> tuple[Grid, str | None]:
    rows = array
    if _depth(array) > 3:
        raise InputError(f"the array has {_depth(array)} dimensions, and only two-player games are supported")
    if _depth(array) == 3 and _is_two_tables(array, layout):
        rows, layout = [*array[0], [], *array[1]], "blocks"
    for number, row in enumerate(rows, 1):
        if isinstance(row, str):
            raise InputError(f"row {number} is one entry, where a list is needed")
    return Grid(tidied(enumerate((map(_text, row) for row in rows), 1)), names, unit="row"), layout


def _is_two_tables(array: Array, layout: str | None) -> bool:
    """Tell whether three dimensions are (A, B), and not rows of pairs."""
    if len(array) != 2 or layout == "matrix" or any(isinstance(part, str) for part in array):
        return False
    cell = array[-1][-1]
    if layout == "blocks" or len(cell) != 2:
        return True
    if isinstance(cell, tuple):
        return False
    if isinstance(array, tuple):
        return True
    if len(array[-1]) == 2:
        raise InputError(
            "2 x 2 x 2 is ambiguous: add --layout blocks if it is A and then B, "
            "or --layout matrix if each cell is a pair"
        )
    notice("the array is read as two rows of pairs; if it is A and then B, add --layout blocks")
    return False


def _text(cell: Array) -> str:
    return cell if isinstance(cell, str) else f"({', '.join(map(_text, cell))})"
