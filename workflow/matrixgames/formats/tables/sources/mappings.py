"""JSON that maps each row to a mapping of columns, and a Python dictionary that is printed likewise."""

import re

from matrixgames.formats.tables.grid import Grid, Remark, tidied

_START = re.compile(r"""\s*\{\s*("[^"\n]*"|'[^'\n]*'|\d+)\s*:\s*\{""")
_OUTER_KEYS = Remark(
    "the outer keys are read as the rows; pandas writes its columns outside, unless it is given "
    "orient='index'"
)


def read(text: str, names: frozenset[str]) -> Grid | None:
    """Give a grid with labels on both sides, or None if the text is no mapping of mappings of payoffs."""
    if not _START.match(text):
        return None
    from matrixgames.formats import yaml_text  # it loads PyYAML

    document = yaml_text.parse(text)
    if not all(isinstance(row, dict) and all(map(_is_cell, row.values())) for row in document.values()):
        return None
    columns = list(dict.fromkeys(column for row in document.values() for column in row))
    rows = [[label, *(_text(row.get(column)) for column in columns)] for label, row in document.items()]
    return Grid(tidied(enumerate([["\\", *columns], *rows], 1)), names, unit="row", remarks=(_OUTER_KEYS,))


def _is_cell(value: object) -> bool:
    return isinstance(value, str | None) or (
        isinstance(value, list) and all(type(one) is str for one in value)
    )


def _text(value: str | list[str] | None) -> str:
    if isinstance(value, list):
        return f"({', '.join(value)})" if len(value) > 1 else "".join(value)
    return value or ""
