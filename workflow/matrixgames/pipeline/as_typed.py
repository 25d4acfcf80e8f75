"""Values as the user typed them: from a config that Snakemake has parsed, and from a table of cases.

YAML reads `010` as 8, `0.10` as 0.1 and `1:30` as 90. We keep every value as text, until the parameter or the
key that it is for reads it.
"""

import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import cast

import yaml

from matrixgames.core import limits
from matrixgames.core.errors import InputError, at, quoted
from matrixgames.pipeline.grid import Settings, Text

Keys = tuple[str, ...]  # the path of keys to a value in a config
_WITH_COMMA = re.compile(r"[-+]?[0-9][0-9.]*,[0-9.,]*[0-9]([eE][-+]?[0-9]+)?")


class _TextLoader(yaml.SafeLoader):
    """Gives a document the structure that Snakemake gives it, with each scalar left as text."""


for _kind in ("bool", "int", "float", "timestamp"):
    _TextLoader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: node.value)


def config(parsed: Mapping[str, object], config_files: Sequence[Path] = ()) -> dict[str, Text]:
    """Turn a parsed config back into text. A value from one of the files is spelt as it is there."""
    spellings: dict[tuple[str, str], list[tuple[Keys, Text]]] = {}
    for path in reversed(config_files):  # a later file overrides an earlier one
        with suppress(yaml.YAMLError, ValueError):  # a file that only Snakemake's templates can read
            source = path.read_bytes()
            for keys, value, text in _entries(yaml.safe_load(source), yaml.load(source, _TextLoader), ()):
                spellings.setdefault((keys[-1], repr(value)), []).append((keys, text))

    def restored(value: object, keys: Keys) -> Text:
        # The host may have moved or changed a section. So take the entry whose last keys match most.
        if keys and (entries := spellings.get((keys[-1], repr(value)))):
            return max(entries, key=lambda entry: _shared_end(entry[0], keys))[1]
        if isinstance(value, Mapping):
            return {str(key): restored(entry, (*keys, str(key))) for key, entry in value.items()}
        if isinstance(value, list | tuple | range):
            return [restored(entry, ()) for entry in value]
        return None if value is None else str(value)

    return cast(dict[str, Text], restored(parsed, ()))


def _shared_end(first: Keys, second: Keys) -> int:
    return sum(takewhile(bool, map(operator.eq, reversed(first), reversed(second))))


def _entries(parsed: object, typed: Text, keys: Keys) -> Iterator[tuple[Keys, object, Text]]:
    """Yield each entry of a document, with its value as parsed and as typed."""
    if isinstance(parsed, dict) and isinstance(typed, dict) and len(parsed) == len(typed):
        for (key, value), text in zip(parsed.items(), typed.values()):
            yield (*keys, str(key)), value, text
            yield from _entries(value, text, (*keys, str(key)))


def cases(given: object) -> list[Settings]:
    """Read the key `cases`: a list of settings that all name the same parameters, or a table of them."""
    if given is None:
        return []
    if isinstance(given, Path):
        with at(given):
            return _table(given)
    if not given or not isinstance(given, list) or not all(isinstance(entry, dict) for entry in given):
        raise InputError("expected a list such as [{cards: 3, bet: 1}, {cards: 5, bet: 2}], or a table file")
    entries = cast(list[dict[str, Text]], given)
    names = list(dict.fromkeys(name for entry in entries for name in entry))
    for number, entry in enumerate(entries, 1):
        for name in names:
            if not isinstance(entry.get(name), str):
                hint = (
                    "lists and ranges go under `parameters`"
                    if entry.get(name)
                    else "each case names the same"
                )
                raise InputError(f"case {number} needs one value for {name}", hint=hint)
    return [{name: str(entry[name]) for name in names} for entry in entries]


def _table(path: Path) -> list[Settings]:
    """Read a table with a column for each parameter. A title above it and pandas' index are passed over."""
    from matrixgames.formats.tables.files import read_grid  # here, since it loads the reader of tables

    table = read_grid(path)
    width = min(max(map(len, table.rows.values()), default=0), 2)
    top = next((line for line, row in table.rows.items() if len(row) >= width), None)
    lines = [line for line in table.rows if top is not None and line > top]
    if top is None or not lines:
        raise InputError("expected a line of the parameters' names, and then a line for each case")
    limits.require("cases", len(lines), limits.CASES)
    names = {column: table.label(top, column) for column in table.filled(top)}
    for column, name in names.items():
        if not name.isidentifier() or list(names.values()).count(name) > 1:
            cause = "is repeated" if name.isidentifier() else "cannot be the name of a parameter"
            raise InputError(f"the heading {quoted(name)} {cause}", place=[table.place(top, column)])

    def value(line: int, column: int) -> str:
        with at(table.place(line, column)):
            if column not in names:
                hint = "if a comma is part of a number, write a point"
                raise InputError("this cell has no heading", hint=hint)
            if not (text := table.label(line, column)):
                raise InputError(f"{names[column]} has no value")
            return _plain_number(text, table.separator)

    def columns(line: int) -> list[int]:
        return sorted({*names, *(column for column in table.filled(line) if column > min(names))})

    return [dict(zip(names.values(), [value(line, column) for column in columns(line)])) for line in lines]


def _plain_number(text: str, separator: str) -> str:
    """Write a spreadsheet's number as a config would. Other text stays as it is."""
    number = text.replace("\u2212", "-")
    if not _WITH_COMMA.fullmatch(number):
        return number if re.fullmatch(r"-[0-9./]+", number) else text
    has_thousands = re.fullmatch(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}", number) and separator != ";"
    if has_thousands or "." in number or number.count(",") > 1:
        raise InputError(f"{quoted(text)} is ambiguous", hint="write it with a decimal point and no comma")
    return number.replace(",", ".")
