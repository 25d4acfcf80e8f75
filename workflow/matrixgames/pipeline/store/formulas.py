"""An experiment's formulas. formulas.json has them with their templates; the other files follow from it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from matrixgames.checks.formulas import claims
from matrixgames.documents import markdown
from matrixgames.games import template_json
from matrixgames.games.parametric_form import ParametricForm, parametric_form
from matrixgames.games.template import ExplicitTemplate
from matrixgames.parametric.presentation import rows, tex
from matrixgames.parametric.presentation.description import Labelled, describe_all
from matrixgames.parametric.presentation.document import document
from matrixgames.parametric.result import Formulas
from matrixgames.pipeline import spans
from matrixgames.pipeline.config.grid import Experiment
from matrixgames.pipeline.store import parquet, render, tables
from matrixgames.runtime import files

_AMOUNTS = [("value", pa.string()), ("row_payoff", pa.string()), ("column_payoff", pa.string())]
_STRATEGIES = [("row", pa.list_(pa.string())), ("column", pa.list_(pa.string())), ("behaviour", pa.string())]
_ENDS = [("from", pa.float64()), ("to", pa.float64()), ("from_exact", pa.string()), ("to_exact", pa.string())]
_REST = [*_AMOUNTS, *_STRATEGIES, ("error", pa.string())]
PIECES = pa.schema([("case", pa.string()), ("piece", pa.int64()), *_ENDS, ("changes", pa.string()), *_REST])
REGIONS = pa.schema(
    [("case", pa.string()), ("region", pa.int64()), ("conditions", pa.list_(pa.string())), *_REST]
)


@dataclass(frozen=True)
class Entry:
    """For one combination of the other parameters: `settings`, and `error` or else the formulas' JSON."""

    record: dict[str, Any]
    normal: bool  # whether the experiment has `form: normal`

    @cached_property
    def template(self) -> ExplicitTemplate:
        return template_json.from_json(self.record["template"])

    @cached_property
    def form(self) -> ParametricForm:
        return parametric_form(self.template, self.normal)

    @cached_property
    def formulas(self) -> Formulas:
        """As they are stored, with no new check."""
        return Formulas(form=self.form, **vars(claims.from_json(self.record)))


def entries(experiment: Experiment, records: Sequence[dict[str, Any]]) -> list[Entry]:
    return [Entry(record, experiment["form"] == "normal") for record in records]


def read(folder: Path, experiment: Experiment) -> list[Entry]:
    return entries(experiment, json.loads(files.read_bytes(folder / "formulas.json")))


def labelled(found: Sequence[Entry]) -> Labelled:
    """Those that did not fail, each with the settings in which the combinations differ."""
    first = found[0].record["settings"]
    varied = [name for name in first if any(one.record["settings"][name] != first[name] for one in found)]
    return [
        (", ".join(f"{name} = {one.record['settings'][name]}" for name in varied), one.formulas)
        for one in found
        if not one.record["error"]
    ]


def table(experiment: Experiment, found: Sequence[Entry]) -> pa.Table:
    """A row for each piece or region. The other parameters stand in front."""
    records = (
        {"case": cases[0].key, "error": one.record["error"], **row}
        for cases, one in zip(spans.combinations(experiment), found)
        for row in ([{}] if one.record["error"] else rows.rows(one.record))
    )
    keyed = parquet.table_of(records, PIECES if len(experiment["formulas"]) == 1 else REGIONS)
    return tables.with_parameters(experiment, keyed, [])[0].drop_columns(["case", *experiment["formulas"]])


def _csv(pieces: pa.Table) -> str:
    """A formula has spaces, so commas part the items of a list."""
    for position, column in enumerate(pieces.schema):
        if pa.types.is_list(column.type):
            pieces = pieces.set_column(position, column.name, pc.binary_join(pieces[position], ", "))
    return render.csv(pieces)


def renderings(experiment: Experiment, found: Sequence[Entry]) -> dict[str, str]:
    """By ending."""
    shown = labelled(found)
    failed = (
        f"No formulas were found for {len(found) - len(shown)} of {len(found)} games; see formulas.csv.\n"
    )
    ending = failed * (len(shown) < len(found))
    return {
        ".csv": _csv(table(experiment, found)),
        ".md": "\n".join(filter(None, [markdown.write(document(shown), save=str) if shown else "", ending])),
        ".tex": "% Needs \\usepackage{amsmath}.\n" + "".join(map(tex.text, describe_all(shown))) + ending,
    }
