"""An answer as it is stored: its candidate, and the rows that its check gives."""

import base64
import json
from collections.abc import Iterable
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from matrixgames.checks.candidate import Candidate
from matrixgames.concepts import registry, solving
from matrixgames.concepts.concept import Columns, Records, Request, Result
from matrixgames.core import exact
from matrixgames.documents.display import Row
from matrixgames.games.game import Game

MANY_ROWS = 2_000
_FRACTION = "$fraction"


def to_text(candidate: Candidate) -> str:
    """Write a candidate as JSON."""
    profiles = [
        [list(map(exact.to_text, strategy)) for strategy in profile] for profile in candidate.profiles
    ]
    document = {"method": candidate.method, "complete": candidate.complete, "profiles": profiles}
    return json.dumps(document | {"evidence": candidate.evidence}, default=tagged)


def tagged(thing: Fraction | np.ndarray | Iterable[str]) -> object:
    """Turn what JSON cannot hold into what it can. A Fraction gets a tag, by which `untagged` knows it."""
    if isinstance(thing, Fraction):
        return {_FRACTION: exact.to_text(thing)}
    return thing.tolist() if isinstance(thing, np.ndarray) else list(thing)


def untagged(mapping: Row) -> Fraction | Row:
    """Restore a Fraction, as JSON's `object_hook`."""
    return exact.from_text(mapping[_FRACTION]) if _FRACTION in mapping else mapping


def from_text(text: str) -> Candidate:
    """Read what `to_text` has written."""
    document = json.loads(text, object_hook=untagged)
    profiles = tuple(
        (tuple(map(exact.from_text, row)), tuple(map(exact.from_text, column)))
        for row, column in document["profiles"]
    )
    return Candidate(document["method"], profiles, document["evidence"], complete=document["complete"])


def rechecked(game: Game, request: Request, candidate: str) -> Result:
    """Check a stored candidate again, and return what it proves."""
    return solving.check(*solving.prepared(game, request), from_text(candidate))


def _as_declared(records: Records, result: Result) -> list[Row]:
    """Give a table's rows. A float in a column of fractions is written to nine digits."""
    fractions = {name for name, kind in records.columns.items() if kind is Fraction}
    return [
        row | {name: f"{row[name]:.9g}" for name in fractions if isinstance(row.get(name), float)}
        for row in records.rows(result)
    ]


def rows(result: Result, asked: str, is_first: bool) -> dict[str, str]:
    """Give the answer's rows by the name of their table, as text, which takes less memory than they do.

    `asked` is the concept in the config. The concept for that kind of game may have answered in its place.
    An experiment's first concept also fills `summary` and `strategies`.
    """
    concept, records = registry.concept(asked), result.presentation.records
    by_table: dict[str, Iterable[Row]] = {records.name: records.rows(result)} if records.name else {}
    if not concept.presentation.records.name:
        as_nash = result.presentation.as_nash
        by_table[asked] = as_nash(result) if as_nash else _as_declared(concept.presentation.records, result)
    by_table |= {further.name: further.rows(result) for further in concept.presentation.further}
    texts = {table: _packed(cells) for table, cells in by_table.items()}
    if is_first:
        texts["summary"] = json.dumps(result.summary(), default=exact.to_text)
        texts["strategies"] = _packed(result.strategies())
    return texts


def _packed(rows: Iterable[Row]) -> str:
    """Write rows as a JSON list or, if they are many and come as columns, as parquet in base64."""
    if not isinstance(rows, Columns) or all(len(array) < MANY_ROWS for array in rows.arrays.values()):
        return json.dumps(list(rows), default=exact.to_text)
    buffer = pa.BufferOutputStream()
    pq.write_table(pa.table(dict(rows.arrays)), buffer)
    return base64.b64encode(buffer.getvalue()).decode()


def unpacked(text: str) -> list[Row] | pa.Table:
    """Read one of the tables that `rows` gave."""
    if text.startswith("["):
        return json.loads(text)
    return pq.read_table(pa.BufferReader(base64.b64decode(text)))
