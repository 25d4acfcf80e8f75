"""YAML as people type it. Scalars stay text, so that `No`, `1:2`, `010` and `0.1` mean what they say."""

import json
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import yaml

from matrixgames.core import limits
from matrixgames.core.errors import InputError, at, quoted
from matrixgames.runtime import files

# A node of a tree takes two levels, and about five values.
DEPTH, VALUES = 2 * limits.TREE_DEPTH + 5, 5 * limits.TREE_NODES
_NOTHING = ("", "~", "null", "Null", "NULL")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_SURROGATES = re.compile(r"(?<!\\)\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}", re.IGNORECASE)  # JSON's emoji
_DEEP = 500  # levels. libyaml stops at 1,000, and leaves such a file to the slower parser in Python.


class Section(dict[str, Any]):
    """A mapping that knows the line of each of its keys."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[str, int] = {}
        self.anchored: set[str] = set()  # the keys under which an anchor is defined


def load(path: Path) -> Any:
    """Read sections, lists and texts, with None where a value is left out. JSON is read too."""
    with at(path):
        return parse(files.read_text(path))


def parse(text: str) -> Any:
    """Read a text as `load` reads a file."""
    # Text from a web page is indented with no-break spaces, and YAML allows JSON's tabs only within a line.
    text = unicodedata.normalize("NFC", text).replace("\u00a0", " ")
    if text.lstrip().startswith(("{", "[")):
        text = _SURROGATES.sub(lambda pair: json.loads(f'"{pair[0]}"'), text.replace("\t", " "))
    try:
        document = _composed(text)
    except yaml.MarkedYAMLError as error:
        raise InputError(_explained(error, text.split("\n"))) from None
    except yaml.YAMLError as error:
        raise InputError(f"this is not usable YAML: {str(error).splitlines()[0]}") from None
    documents = [item for item in document.open[0].items if item.value is not None]
    if len(documents) > 1:
        raise InputError(f"line {documents[1].line}: a second document starts here, and a file may hold one")
    return documents[0].value if documents else None


def _composed(text: str) -> "_Document":
    """Build the document from PyYAML's events. Its own composer recurses, and merges keys exponentially."""
    document = _Document()
    try:
        return document.of(yaml.parse(text, _LOADER))
    except yaml.scanner.ScannerError:
        if len(document.open) < _DEEP:
            raise
    return _Document().of(yaml.parse(text, yaml.BaseLoader))


def _explained(error: yaml.MarkedYAMLError, lines: list[str]) -> str:
    mark, start = error.problem_mark, error.context_mark
    assert mark is not None
    line = lines[min(mark.line, len(lines) - 1)]
    message = f"line {mark.line + 1}, column {mark.column + 1}: {error.problem}"
    if re.match(r" *\t", line):
        return f"{message}; YAML is indented with spaces, not tabs"
    if start is not None and start.line != mark.line:
        return f"{message}, {error.context} that starts on line {start.line + 1}"
    return message


@dataclass(frozen=True, slots=True)
class _Item:
    value: Any
    line: int
    size: int = 1  # the values in it, with those that aliases stand for
    plain: str | None = None  # as it was typed, if it is a scalar without quotation marks
    anchored: bool = False


@dataclass(frozen=True, slots=True)
class _Open:
    """A list or a mapping whose end is still to come."""

    start: Any
    items: list[_Item] = field(default_factory=list)


class _Document:
    def __init__(self) -> None:
        self.open = [_Open(None)]
        self.anchors: dict[str, _Item] = {}

    def of(self, events: Iterable[yaml.Event]) -> Self:
        for event in events:
            self._take(event)
        return self

    def _take(self, event: Any) -> None:
        line = event.start_mark.line + 1
        if getattr(event, "tag", None) and not re.search(r":(str|int|float|map|seq)$", event.tag):
            raise InputError(f"line {line}: the tag {quoted(event.tag)} cannot be used; put text in quotes")
        if isinstance(event, yaml.CollectionStartEvent):
            with at(f"line {line}"):
                limits.require("levels of nesting", len(self.open), DEPTH)
            self.anchors.pop(event.anchor or "", None)
            self.open.append(_Open(event))
        elif isinstance(event, yaml.CollectionEndEvent):
            closed = self.open.pop()
            self._add(_collection(closed), closed.start.anchor)
        elif isinstance(event, yaml.ScalarEvent):
            plain = None if event.style or event.tag else event.value
            self._add(_Item(None if plain in _NOTHING else event.value, line, 1, plain), event.anchor)
        elif isinstance(event, yaml.AliasEvent):
            if (item := self.anchors.get(event.anchor or "")) is None:
                raise InputError(f"line {line}: *{event.anchor} needs a complete &{event.anchor} before it")
            self._add(_Item(item.value, line, item.size), None)

    def _add(self, item: _Item, anchor: str | None) -> None:
        if anchor:
            item = self.anchors[anchor] = replace(item, anchored=True)
        self.open[-1].items.append(item)


def _collection(closed: _Open) -> _Item:
    items = _rejoined(closed.items) if closed.start.flow_style else closed.items
    size = 1 + sum(item.size for item in items)
    line = closed.start.start_mark.line + 1
    with at(f"line {line}"):
        limits.require("values, once the aliases are written out", size, VALUES)
    is_list = isinstance(closed.start, yaml.SequenceStartEvent)
    value = [item.value for item in items] if is_list else _section(items)
    return _Item(value, line, size, anchored=any(item.anchored for item in items))


def _rejoined(items: list[_Item]) -> list[_Item]:
    """Within [] and {}, YAML cuts `max(x, 0)` and `(3, 1)` at the comma. Put them together again."""
    joined: list[_Item] = []
    k = 0
    while k < len(items):
        first, parts = items[k], _until_closed(items[k : k + 40])
        if len(parts) > 1:
            text = ", ".join(filter(None, parts))
            first = _Item(text, first.line, 1, text)
        joined.append(first)
        k += max(len(parts), 1)
        if len(parts) > 1 and k < len(items) and items[k].plain == "":  # the last part was taken for a key
            k += 1
    return joined


def _until_closed(items: list[_Item]) -> list[str]:
    parts: list[str] = []
    for item in items:
        if item.plain is None:
            break
        parts.append(item.plain)
        if sum(part.count("(") - part.count(")") for part in parts) <= 0:
            return parts
    return []


def _section(items: list[_Item]) -> Section:
    section, merged = Section(), []
    if len(items) % 2:
        raise InputError(f"line {items[0].line}: a bracket is never closed; put its text in quotes")
    for key, item in zip(items[::2], items[1::2]):
        name = key.value if key.plain is None else key.plain
        if not isinstance(name, str):
            raise InputError(f"line {key.line}: a key must be a name, and not a list or a mapping")
        if key.plain == "<<":
            merged += item.value if isinstance(item.value, list) else [item.value]
        elif name in section:
            raise InputError(f"line {key.line}: the key {quoted(name)} is repeated")
        else:
            section[name], section.lines[name] = item.value, key.line
            if item.anchored:
                section.anchored.add(name)
    for mapping in merged:
        if not isinstance(mapping, Section):
            raise InputError(f"line {items[0].line}: << needs a mapping, or a list of them")
        for name in mapping:
            section.setdefault(name, mapping[name])
            section.lines.setdefault(name, mapping.lines[name])
    return section
