"""The columns of the stored tables. docs/results.md describes them; a change needs a new format."""

import typing
from collections.abc import Mapping
from dataclasses import is_dataclass
from fractions import Fraction
from typing import Any

import pyarrow as pa

_TEXT, _FLOAT, _INT, _BOOL = pa.string(), pa.float64(), pa.int64(), pa.bool_()
_TEXTS, _INTS = pa.list_(_TEXT), pa.list_(_INT)
_INFOSET = pa.struct({"player": _INT, "name": _TEXT, "actions": _TEXTS})
_LOTTERY = pa.struct({"actions": _TEXTS, "probabilities": _TEXTS})
_PLAYS = pa.struct({"rows": _INTS, "columns": _INTS, "counts": _INTS, "outcomes": pa.list_(_TEXTS)})

GAMES = pa.schema(
    {"case": _TEXT, "kind": _TEXT, "title": _TEXT, "players": _TEXTS, "rows": _TEXTS, "columns": _TEXTS}
    | {"row_payoffs": pa.list_(_TEXTS), "column_payoffs": pa.list_(_TEXTS)}
    | {"infosets": pa.list_(_INFOSET), "lotteries": pa.list_(_LOTTERY), "outcomes": pa.list_(_TEXTS)}
    | {"rules": _TEXT, "plays": _PLAYS, "digest": _TEXT, "error": _TEXT}
)
NODES = pa.schema(
    {"case": _TEXT}
    | dict.fromkeys(("node", "player", "infoset", "lottery", "outcome"), pa.int32())
    | {"label": _TEXT, "children": pa.list_(pa.int32())}
)
ANSWERS = pa.schema(
    {"case": _TEXT, "concept": _TEXT, "runtime_s": _FLOAT, "error": _TEXT, "candidate": pa.large_string()}
)
STRATEGIES = pa.schema(
    {"case": _TEXT, "role": _TEXT, "number": _INT, "player": _INT, "infoset": _TEXT, "strategy": _TEXT}
    | {"probability": _FLOAT, "probability_exact": _TEXT, "reached": _BOOL}
)
TRACES = pa.schema(
    {"case": _TEXT, "method": _TEXT, "iteration": _INT}
    | dict.fromkeys(("lower", "upper", "row_regret", "column_regret"), _FLOAT)
    | {"lower_exact": _TEXT, "upper_exact": _TEXT, "row_weights": _INTS, "column_weights": _INTS}
    | {"run": _TEXT, "run_seed": _INT}
    | dict.fromkeys(("last_lower", "last_upper", "last_row_regret", "last_column_regret"), _FLOAT)
    | {"last_row_weights": _INTS, "last_column_weights": _INTS}
)
LEARNING = pa.schema(
    {"case": _TEXT, "run": _TEXT, "run_seed": _INT, "method": _TEXT, "dynamic": _TEXT}
    | {"iterations": _INT, "runtime_s": _FLOAT, "until": _FLOAT, "reached": _BOOL}
    | dict.fromkeys(("exploitability", "last_exploitability", "lower", "upper"), _FLOAT)
    | {"error": _TEXT, "name": _TEXT}
)
LEARNING_MEDIANS = pa.schema(
    {"run": _TEXT, "dynamic": _TEXT, "traces": _INT, "reached": _INT, "iterations": _INT, "runtime_s": _FLOAT}
    | dict.fromkeys(("exploitability", "greatest_exploitability", "last_exploitability"), _FLOAT)
    | {"lower_quartile": _FLOAT, "upper_quartile": _FLOAT, "name": _TEXT}
)
PUBLISHED = pa.schema(
    dict.fromkeys(
        ("case", "table", "item", "published", "corrected", "computed", "status", "note", "computed_exact"),
        _TEXT,
    )
)
# Every summary has these columns, after those of the parameters. The first concept and run add theirs.
ALWAYS = pa.schema(
    {"case": _TEXT, "value": _FLOAT, "value_exact": _TEXT, "lower": _FLOAT, "upper": _FLOAT, "status": _TEXT}
    | {"method": _TEXT, "runtime_s": _FLOAT, "error": _TEXT, "lower_exact": _TEXT, "upper_exact": _TEXT}
)
PLAYED = pa.schema(dict.fromkeys(("play_lower", "play_upper", "play_regret"), _FLOAT))
UNTIL = pa.schema({"play_iterations": _INT, "play_seconds": _FLOAT, "play_reached": _BOOL})


def of_columns(columns: Mapping[str, Any]) -> list[pa.Field]:
    """Return the fields for a concept's columns, which are given by Python's types."""
    return [pa.field(name, _arrow_type(kind)) for name, kind in columns.items()]


def _arrow_type(kind: Any) -> pa.DataType:
    if typing.get_origin(kind) is list:
        return pa.list_(_arrow_type(*typing.get_args(kind)))
    if is_dataclass(kind):
        return pa.struct(of_columns(typing.get_type_hints(kind)))
    return {str: _TEXT, Fraction: _TEXT, int: _INT, float: _FLOAT, bool: _BOOL}[kind]
