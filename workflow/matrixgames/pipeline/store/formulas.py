"""An experiment's formulas. formulas.json has them with their templates; the other files follow from it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from matrixgames.checks import claims
from matrixgames.documents import markdown
from matrixgames.documents.blocks import Document, sentence
from matrixgames.documents.display import Row
from matrixgames.documents.lines import joined, line, symbol
from matrixgames.games.templates import storing
from matrixgames.games.templates.parametric_form import ParametricForm, parametric_form
from matrixgames.games.templates.template import ExplicitTemplate
from matrixgames.parametric.description import Labelled
from matrixgames.parametric.presentation import document, to_latex
from matrixgames.parametric.result import Formulas, records
from matrixgames.pipeline import generation, spans
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import parquet, render, tables
from matrixgames.runtime import files

_AMOUNTS = [("value", pa.string()), ("row_payoff", pa.string()), ("column_payoff", pa.string())]
_STRATEGIES = [("row", pa.list_(pa.string())), ("column", pa.list_(pa.string())), ("behaviour", pa.string())]
_ENDS = [("from", pa.float64()), ("to", pa.float64()), ("from_exact", pa.string()), ("to_exact", pa.string())]
_REST = [*_AMOUNTS, *_STRATEGIES, *((name, pa.string()) for name in ("error", "unreached", "outcome"))]
_REST.append(("complete", pa.bool_()))
PIECES = pa.schema([("case", pa.string()), ("piece", pa.int64()), *_ENDS, ("changes", pa.string()), *_REST])
REGIONS = pa.schema(
    [("case", pa.string()), ("region", pa.int64()), ("conditions", pa.list_(pa.string())), *_REST]
)


@dataclass(frozen=True)
class Entry:
    """One combination of the other parameters. Its record has `settings`, `error` and the formulas' JSON."""

    record: Row
    normal: bool  # whether the experiment has `form: normal`
    from_generator: bool

    @cached_property
    def template(self) -> ExplicitTemplate:
        """The game, with the parameters of the formulas left open."""
        return storing.from_json(self.record["template"])

    @cached_property
    def form(self) -> ParametricForm:
        """The template in the form that was solved."""
        return parametric_form(self.template, self.normal)

    @cached_property
    def formulas(self) -> Formulas:
        """The formulas as they are stored, with no new check."""
        claim = claims.from_json(self.record)
        return Formulas(form=self.form, from_generator=self.from_generator, **vars(claim))


def read(folder: Path, experiment: Experiment) -> list[Entry]:
    """Read the folder's formulas.json."""
    normal, from_generator = experiment["form"] == "normal", bool(generation.code_files(experiment["game"]))
    return [
        Entry(record, normal, from_generator)
        for record in json.loads(files.read_bytes(folder / "formulas.json"))
    ]


def labelled(entries: Sequence[Entry]) -> Labelled:
    """List the formulas that were found, each with the settings in which the combinations differ."""
    first = entries[0].record["settings"]
    varied = [
        name for name in first if any(entry.record["settings"][name] != first[name] for entry in entries)
    ]
    return [
        (joined(line(symbol(name), " = ", entry.record["settings"][name]) for name in varied), entry.formulas)
        for entry in entries
        if not entry.record["error"]
    ]


def table(experiment: Experiment, entries: Sequence[Entry]) -> pa.Table:
    """Make a row for each piece or region, with the other parameters in front."""
    rows = (
        {"case": cases[0].key, "error": entry.record["error"], **row}
        for cases, entry in zip(spans.combinations(experiment), entries)
        for row in ([{}] if entry.record["error"] else records(entry.formulas))
    )
    keyed = parquet.table_of(rows, PIECES if len(experiment["formulas"]) == 1 else REGIONS)
    return tables.with_parameters(experiment, keyed, [])[0].drop_columns(["case", *experiment["formulas"]])


def _csv(pieces: pa.Table) -> str:
    """Write the table as CSV, with commas between the items of a list, since a formula has spaces."""
    for position, column in enumerate(pieces.schema):
        if pa.types.is_list(column.type):
            pieces = pieces.set_column(position, column.name, pc.binary_join(pieces[position], ", "))
    return render.csv(pieces)


def renderings(entries: Sequence[Entry], pieces: pa.Table) -> dict[str, str]:
    """Write the files for people, by their endings. `pieces` is the entries' table."""
    shown = labelled(entries)
    missing = len(entries) - len(shown)
    failed = f"No formulas were found for {missing} of {len(entries)} games; see formulas.csv."
    ending = [sentence(failed)] if missing else []
    page = document(shown) if shown else Document(line("Formulas"), ())
    return {
        ".csv": _csv(pieces),
        ".md": markdown.write(Document(page.title, (*page.blocks, *ending)), save=str),
        ".tex": to_latex(shown, ending),
    }
