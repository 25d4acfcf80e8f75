"""The columns of the stored tables. docs/results.md describes them; a change needs a new FORMAT."""

import pyarrow as pa

FORMAT = 1

_TEXT, _FLOAT, _INT, _BOOL = pa.string(), pa.float64(), pa.int64(), pa.bool_()
_TEXTS, _INTS = pa.list_(_TEXT), pa.list_(_INT)
_NODE = pa.struct(
    {"label": _TEXT, "player": _INT, "infoset": _INT, "children": _INTS}
    | {"actions": _TEXTS, "probabilities": _TEXTS, "payoffs": _TEXTS}
)
_INFOSET = pa.struct({"player": _INT, "name": _TEXT, "actions": _TEXTS})
_CLASSES = pa.struct(dict.fromkeys(("size", "covered", "loss", "labelled", "orbits"), _INT))

GAMES = pa.schema(
    {"case": _TEXT, "kind": _TEXT, "title": _TEXT, "players": _TEXTS, "rows": _TEXTS, "columns": _TEXTS}
    | {"row_payoffs": pa.list_(_TEXTS), "column_payoffs": pa.list_(_TEXTS)}
    | {"nodes": pa.list_(_NODE), "infosets": pa.list_(_INFOSET)}
    | {"n": _INT, "win": _TEXT, "lose": _TEXT, "error": _TEXT}
)
STRATEGIES = pa.schema(
    {"case": _TEXT, "role": _TEXT, "number": _INT, "player": _INT, "infoset": _TEXT, "strategy": _TEXT}
    | {"probability": _FLOAT, "probability_exact": _TEXT}
)
EVIDENCE = pa.schema(
    {"case": _TEXT, "upper_bound": _INT, "maxima": _INTS, "size_bound": _INT}
    | {"class_counts": pa.list_(_CLASSES), "outcome": _TEXT, "nodes": _INT}
)
TRACES = pa.schema(
    {"case": _TEXT, "method": _TEXT, "iteration": _INT}
    | dict.fromkeys(("lower", "upper", "row_regret", "column_regret"), _FLOAT)
    | {"lower_exact": _TEXT, "upper_exact": _TEXT, "row_weights": _INTS, "column_weights": _INTS}
)
# Every summary has these columns, after those of the parameters.
ALWAYS = pa.schema(
    {"case": _TEXT, "value": _FLOAT, "value_exact": _TEXT, "lower": _FLOAT, "upper": _FLOAT, "status": _TEXT}
    | {"method": _TEXT, "runtime_s": _FLOAT, "error": _TEXT, "lower_exact": _TEXT, "upper_exact": _TEXT}
)
# The others are left out of a summary in which no case has them.
SUMMARY = pa.schema(
    [
        *ALWAYS,
        *dict.fromkeys(("row_payoff", "column_payoff", "row_security", "column_security"), _TEXT).items(),
        *{"equilibria": _INT, "components": _INT, "complete": _BOOL}.items(),
        *{"best_found": _INT, "upper_bound": _INT, "proved": _BOOL, "probability": _FLOAT}.items(),
        *{"colouring": _INTS, "solver_bound": _FLOAT}.items(),
        *dict.fromkeys(("play_lower", "play_upper", "play_regret"), _FLOAT).items(),
    ]
)

# Between the steps only.
ANSWERS = pa.schema(
    {"case": _TEXT, "method": _TEXT, "runtime_s": _FLOAT, "error": _TEXT, "complete": _BOOL}
    | {"strategies": pa.list_(pa.struct(STRATEGIES.remove(0))), "evidence": pa.struct(EVIDENCE.remove(0))}
    | {"colouring": _INTS, "solver_bound": _FLOAT}
)
RUNS = pa.schema({"case": _TEXT, "error": _TEXT, "trace": pa.list_(pa.struct(TRACES.remove(0)))})
