"""An experiment's tables, from its checked answers. A run writes them, and `verify` compares them."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import groupby, product

import pyarrow as pa
import pyarrow.compute as pc

from matrixgames.concepts import registry
from matrixgames.documents.display import Row
from matrixgames.families.family import Value, text_of
from matrixgames.pipeline import grid
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import answers, parquet, schema, traces
from matrixgames.pipeline.store.measures import MEASURES_ERROR
from matrixgames.pipeline.store.traces import Played

# The rows of `answers` by case and concept. Each also has `rows`: what its check gave for the other tables.
Checked = Mapping[tuple[str, str], Row]


def by_question(rows: Iterable[Row]) -> Checked:
    """Key the rows of `answers` by case and concept."""
    return {(row["case"], row["concept"]): row for row in rows}


def summary(
    experiment: Experiment, checked: Checked, runs: Iterable[Played], measured: Iterable[Row] = ()
) -> tuple[pa.Table, list[str]]:
    """Return the summary, and its columns to show. A case's first run comes before its others."""
    first = next(iter(experiment["concept"]))
    rows, errors = {}, defaultdict[str, list[str]](list)
    for (case, name), answer in checked.items():
        if answer["error"] and answer["error"] not in errors[case]:  # a game that was not made fails them all
            is_clear = name == first or answer["error"].startswith(f"{name} ")
            errors[case].append(answer["error"] if is_clear else f"{name}: {answer['error']}")
        if name == first:
            cells = json.loads(answer["rows"]["summary"]) if answer["rows"] else {"status": "failed"}
            rows[case] = cells | {"case": case, "runtime_s": answer["runtime_s"]}
    for row in measured:
        if row.get(MEASURES_ERROR):
            errors[row["case"]].append(f"measures: {row[MEASURES_ERROR]}")
    seen = set()
    for played in runs:
        if played.error:
            errors[played.case].append(f"play: {played.error}")
        elif played.case not in seen:
            rows[played.case] |= traces.summary(played)
        seen.add(played.case)
    further = registry.summaries(first)
    columns = pa.schema(
        [
            *schema.ALWAYS,
            *schema.of_columns({name: kind for records in further for name, kind in records.columns.items()}),
            *schema.PLAYED,
            *schema.UNTIL,
        ]
    )
    ordered = (
        rows[case.key] | {"error": "; ".join(errors[case.key]) or None} for case in grid.cases(experiment)
    )
    table = parquet.table_of(ordered, columns)
    table = table.select([name for name in columns.names if name in schema.ALWAYS.names or _has(table, name)])
    filled = (records for records in further if any(_has(table, name) for name in records.columns))
    shown = list(dict.fromkeys(name for records in filled for name in records.shown))
    return with_parameters(experiment, table, _shown(table, shown))


def _has(table: pa.Table, name: str) -> bool:
    return name in table.column_names and table[name].null_count < len(table)


def _shown(summary: pa.Table, further: Sequence[str]) -> list[str]:
    """List the columns worth a reader's time. None is a timing, so a rendered table is reproducible."""
    bounds = ["lower", "upper"] if summary["lower"].null_count < summary["value"].null_count else []
    learning = ["play_lower", "play_upper"] if _has(summary, "play_lower") else ["play_regret"]
    place = further.index("value") if "value" in further else 0
    names = [
        *further[:place],
        "value_exact",
        "value",
        *bounds,
        *(name for name in further[place:] if name != "value"),
    ]
    names += [*learning, "play_iterations", "play_reached", "status", "error"]
    return [name for name in names if _has(summary, name)]


def strategies(experiment: Experiment, checked: Checked) -> pa.Table:
    """Return the table `strategies`, which has the strategies that the first concept found."""
    return _joined(experiment, checked, "strategies", schema.STRATEGIES)


def of_concept(experiment: Experiment, checked: Checked, name: str) -> pa.Table:
    """Return a concept's table, which is empty if the concept was not asked for."""
    _, records = registry.TABLES[name]
    columns = pa.schema(schema.of_columns({"case": str, **records.columns}))
    return _joined(experiment, checked, records.name or name, columns)


def of_question(experiment: Experiment, checked: Checked, name: str) -> tuple[pa.Table, list[str]]:
    """Return one of a concept's tables as it is stored, and its columns to show."""
    _, records = registry.TABLES[name]
    table = of_concept(experiment, checked, name)
    return for_people(experiment, table, records.shown)


def for_people(
    experiment: Experiment, table: pa.Table, columns: Sequence[str] = ()
) -> tuple[pa.Table, list[str]]:
    """Put the parameters before a table that is keyed by `case`, and list its filled columns to show."""
    names = columns or [name for name in table.column_names if name != "case"]
    shown = [name for name in names if _has(table, name) or not len(table)]
    return with_parameters(experiment, table, shown)


def _joined(experiment: Experiment, checked: Checked, table: str, columns: pa.Schema) -> pa.Table:
    """Join what each answer has for a table. Most give a few rows, but some a large table of their own."""
    concepts = dict.fromkeys(concept for _, concept in checked)
    keys = product((case.key for case in grid.cases(experiment)), concepts)
    answered = (answer for answer in map(checked.get, keys) if answer and answer["rows"])
    parts = ((answer["case"], answers.unpacked(answer["rows"].get(table, "[]"))) for answer in answered)
    pieces = [columns.empty_table()]
    for are_rows, run in groupby(parts, lambda part: isinstance(part[1], list)):
        if are_rows:
            with_cases = (row | {"case": case} for case, rows in run for row in rows)
            pieces.append(parquet.table_of(with_cases, columns))
        else:
            pieces += [_with_case(case, piece).select(columns.names).cast(columns) for case, piece in run]
    return pa.concat_tables(pieces)


def _with_case(case: str, table: pa.Table) -> pa.Table:
    return table.append_column("case", pa.repeat(case, len(table)))


def with_parameters(
    experiment: Experiment, table: pa.Table, shown: Sequence[str]
) -> tuple[pa.Table, list[str]]:
    """Put a column for each parameter in front. A result column of the same name is renamed."""
    cases = list(grid.cases(experiment))
    names = list(cases[0].parameters)
    renamed = partial(free_name, parameters=names)
    indices = pc.index_in(table["case"], pa.array([case.key for case in cases], pa.string()))
    table = table.rename_columns(list(map(renamed, table.column_names)))
    for position, name in enumerate(names):
        settings = _column([case.parameters[name] for case in cases])
        table = table.add_column(position, name, settings.take(indices))
    return table, [*grid.names(experiment), *map(renamed, shown)]


def without_parameters(experiment: Experiment, table: pa.Table) -> pa.Table:
    """Undo `with_parameters`, so that each column has its own name again."""
    count = len(next(grid.cases(experiment)).parameters)
    parameters, results = table.column_names[:count], table.column_names[count:]
    renamed = {free_name(name, parameters): name for name in parameters}
    return table.select(results).rename_columns([renamed.get(name, name) for name in results])


def free_name(column: str, parameters: Collection[str]) -> str:
    """Return the column's name, with `result_` in front if a parameter has that name."""
    return free_name(f"result_{column}", parameters) if column in parameters else column


def _column(values: Sequence[Value]) -> pa.Array:
    """Make a parameter's column. Whole numbers and flags keep their types, and anything else is text."""
    if all(type(value) is bool for value in values):
        return pa.array(values, pa.bool_())
    if all(type(value) is int and abs(value) < 2**63 for value in values):
        return pa.array(values, pa.int64())
    return pa.array([text_of(value) for value in values], pa.string())


# The notes under tables and figures: on equilibria that are not shown, and on what a proof trusts.

ONE_OF_SEVERAL = "Shows one equilibrium of each case; a case may have others."


def on_concept(experiment: Experiment, name: str, table: pa.Table) -> str:
    """Word the note under a concept's own table, in which the equilibria of a list are numbered."""
    is_list = 2 in _cells(experiment, table, "number")
    return ONE_OF_SEVERAL if registry.concept(name).presentation.picks_one and not is_list else ""


def on_figures(experiment: Experiment, summary: pa.Table) -> str:
    """Word the note under figures, which draw every equilibrium that is listed."""
    if cut_short := _cells(experiment, summary, "complete").count(False):
        return f"The time limit cut short the list of equilibria in {cut_short:,} of the cases."
    name, options = next(iter(experiment["concept"].items()))
    return ONE_OF_SEVERAL if registry.concept(name).presentation.picks_one and not options.get("all") else ""


def on_summary(experiment: Experiment, summary: pa.Table) -> str:
    """Word the note under the summary."""
    caveats = dict.fromkeys(filter(None, _cells(experiment, summary, "proof")))
    sentences = [_on_payoffs(experiment, summary), *(f"The proof {caveat}." for caveat in caveats)]
    return " ".join(filter(None, sentences))


def _on_payoffs(experiment: Experiment, summary: pa.Table) -> str:
    """Say which equilibrium the payoffs belong to. All those of a constant-sum game pay the same."""
    cells = zip(*(_cells(experiment, summary, name) for name in ("row_payoff", "lower")))
    is_general_sum = any(payoff is not None and bound is None for payoff, bound in cells)
    columns = registry.concept(next(iter(experiment["concept"]))).presentation.summary
    if not (is_general_sum and columns and "row_payoff" in columns.shown):
        return ""
    if set(_cells(experiment, summary, "equilibria")) - {None, 0, 1}:
        return "Where a case has several equilibria, the payoffs are those of one."
    return on_figures(experiment, summary)


def _cells(experiment: Experiment, table: pa.Table, name: str) -> list[object]:
    stored = free_name(name, grid.names(experiment))
    return table[stored].to_pylist() if stored in table.column_names else []
