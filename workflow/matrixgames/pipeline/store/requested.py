"""An experiment's tables on request, and their comparison with printed ones, from its stored records.

A run writes what `build` returns, and `verify` compares it with what is stored.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import chain, product
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from matrixgames.concepts import registry
from matrixgames.core import exact
from matrixgames.core.errors import InputError, at, unknown
from matrixgames.documents.display import Row
from matrixgames.games.game import Game
from matrixgames.pipeline import grid, targets
from matrixgames.pipeline.grid import Experiment
from matrixgames.pipeline.store import parquet, schema, tables
from matrixgames.pipeline.store.folder import Folder
from matrixgames.tables import cells, printed, published
from matrixgames.tables import keys as table_keys
from matrixgames.tables.cells import Bounds, Cell, Record
from matrixgames.tables.comparison import as_printed
from matrixgames.tables.equivalence import Witnesses
from matrixgames.tables.keys import TableKeys
from matrixgames.tables.pivot import Pivot, pivot
from matrixgames.tables.printed import PrintedFigure
from matrixgames.tables.published import Compared

SUMMARY = "summary"  # the table that an experiment's own key `published` is held against
_WITHOUT_CASES = ("learning_medians", "formulas")
_SCHEMAS = {
    "strategies": schema.STRATEGIES,
    "traces": schema.TRACES,
    "games": schema.GAMES,
    "nodes": schema.NODES,
    "answers": schema.ANSWERS,
    "learning": schema.LEARNING,
    "learning_medians": schema.LEARNING_MEDIANS,
}


# Mistakes that show in the config, before the run.


def refuse(experiment: Experiment, open_files: bool) -> None:
    """Refuse mistakes in `tables` and `headings`, and with `open_files` those in the printed tables."""
    cases, sources = [case.parameters for case in grid.cases(experiment)], _sources(experiment)
    for position, name in enumerate(experiment["tables"]):
        with at(f"tables.{name}"):
            table_keys.refuse_name(
                name,
                [
                    SUMMARY,
                    *targets.FIGURES,
                    *targets.concept_tables(experiment),
                    *list(experiment["tables"])[:position],
                ],
            )
            keys = TableKeys(**experiment["tables"][name])
            if keys.source not in sources:
                raise InputError(unknown("table", keys.source, sources), place=["from"])
            keys = _completed(experiment, keys, _columns(experiment, keys.source), cases)
            if keys.published and open_files:
                with at("published"):
                    _refuse_printed(experiment, keys, Path(keys.published), cases)
    if experiment["published"] and open_files:
        with at("published"):
            _refuse_printed(experiment, _whole_summary(experiment), Path(experiment["published"]), cases)
    columns = [_columns(experiment, source) for source in sources if source != "formulas"]
    if experiment["headings"] and None not in columns:
        valid = dict.fromkeys(name for known in columns for name in known or ())
        for name in experiment["headings"].keys() - valid:
            raise InputError(unknown("column", name, valid), place=["headings"])


def _refuse_printed(experiment: Experiment, keys: TableKeys, path: Path, cases: Sequence[Record]) -> None:
    figures = _read(experiment, keys, path)
    with at(path):
        published.refuse(figures, keys, cases)


def _sources(experiment: Experiment) -> list[str]:
    return [*targets.TABLES, *targets.further_tables(experiment)]


def _columns(experiment: Experiment, source: str) -> dict[str, bool] | None:
    """Tell of each column of a stored table whether it holds numbers. None if only a run shows them."""
    fields: Sequence[pa.Field] = _SCHEMAS.get(source, ())
    if source == SUMMARY:
        fields = [*schema.ALWAYS, *schema.PLAYED, *schema.UNTIL]
        declared = registry.summaries(next(iter(experiment["concept"])))
    elif source in registry.TABLES:
        fields, declared = [schema.ALWAYS.field("case")], [registry.TABLES[source][1]]
    elif source in _SCHEMAS:
        declared = []
    else:
        return None
    known = {
        column.name: column.type in (pa.float64(), pa.int64()) or "_exact" in column.name for column in fields
    }
    for records in declared:
        known |= {name: kind in (int, float, Fraction) for name, kind in records.columns.items()}
    parameters = list(next(grid.cases(experiment)).parameters) if "case" in known else []
    return dict.fromkeys(parameters, False) | {
        tables.free_name(name, parameters): known[name] for name in known
    }


def _completed(
    experiment: Experiment, keys: TableKeys, columns: Collection[str] | None, cases: Sequence[Record]
) -> TableKeys:
    valid = None if columns is None else [*columns, *_from_summary(experiment, keys, columns)]
    return table_keys.completed(keys, valid, [{}] if keys.source in _WITHOUT_CASES else cases)


def _from_summary(experiment: Experiment, keys: TableKeys, columns: Collection[str]) -> list[str]:
    """List the summary's columns that the keys name, and that a table with these columns lacks."""
    of_summary = _columns(experiment, SUMMARY) or {} if "case" in columns else {}
    return [name for name in chain(*keys.named.values()) if name not in columns and name in of_summary]


def _whole_summary(experiment: Experiment) -> TableKeys:
    parameters = list(next(grid.cases(experiment)).parameters)
    return TableKeys(
        rows=parameters,
        values=[name for name in _columns(experiment, SUMMARY) or () if name not in parameters],
    )


def _read(experiment: Experiment, keys: TableKeys, path: Path) -> list[PrintedFigure]:
    numeric = [name for name, is_number in (_columns(experiment, keys.source) or {}).items() if is_number]
    return printed.read(path, keys, experiment["headings"], numeric)


# The stored records.


@dataclass
class Records:
    """An experiment's stored tables, in the form in which they are pivoted."""

    folder: Folder

    @property
    def experiment(self) -> Experiment:
        """The keys with which the experiment was run."""
        return self.folder.experiment

    @cached_property
    def cases(self) -> dict[str, Row]:
        """Each case's parameters, by its key."""
        return {case.key: case.parameters for case in grid.cases(self.experiment)}

    @cached_property
    def game_of(self) -> Callable[[str], Game]:
        """Give a case's game, which is restored when it is first needed."""
        stored = cache(lambda: {game.case: game for game in self.folder.games()})
        return cache(lambda case: stored()[case].game())

    def pivot(self, keys: TableKeys) -> Pivot:
        """Make the table that these keys ask for."""
        table, parameters = self.folder.table(keys.source), list(next(iter(self.cases.values())))
        if "case" not in table.column_names:
            parameters = []
        elif parameters and table.column_names[: len(parameters)] == parameters:
            table = tables.without_parameters(self.experiment, table)
        names = {name: tables.free_name(name, parameters) for name in table.column_names}
        columns = _columns(self.experiment, keys.source) or [*parameters, *names.values()]
        keys = _completed(self.experiment, keys, columns, list(self.cases.values()))
        rows = table.to_pylist()
        if "role" in names and not any("role" in named for named in keys.named.values()):
            rows = [row for row in rows if row["role"] in ("equilibrium", "commitment")]
        if keys.source != "measures" and "probability" in names and {"strategy", "row"} & names.keys():
            rows = list(self._with_unplayed(rows))
        if rows and keys.source != "measures" and "player" in keys.where and "player" in names:
            keys = self._with_players_as_stored(keys, rows[0])
        of_cases = self.cases
        if borrowed := _from_summary(self.experiment, keys, columns):
            of_cases = {
                row["case"]: {name: cells.cell_of(row, name) for name in borrowed} | self.cases[row["case"]]
                for row in self.folder.table(SUMMARY).to_pylist()
            }
        renamed = ({names[name]: entry for name, entry in row.items()} for row in rows)
        return pivot((row | of_cases.get(row.get("case", ""), {}) for row in renamed), keys)

    def _with_players_as_stored(self, keys: TableKeys, row: Row) -> TableKeys:
        """Let `where` give a player by name or by number, whichever of them the table has."""
        names, numbers = self.game_of(row["case"]).players, ("1", "2")
        stored, others = (numbers, names) if isinstance(row["player"], int) else (names, numbers)
        spellings = dict(zip(others, stored)) | dict(zip(stored, stored))
        players = [spellings.get(typed, typed) for typed in keys.where["player"]]
        return keys.model_copy(update={"where": keys.where | {"player": players}})

    def _with_unplayed(self, rows: Sequence[Row]) -> Iterator[Row]:
        """Give each strategy that is not played a row with the probability 0, in the game's order."""
        names = ("strategy",) if rows and "strategy" in rows[0] else ("row", "column")
        mixes: dict[tuple, dict[tuple, Row]] = defaultdict(dict)
        ever_played: dict[tuple, dict[tuple, None]] = defaultdict(dict)
        for row in rows:
            choice, place = tuple(map(row.get, names)), (row.get("player"), row.get("infoset"))
            if None in choice:  # a belief
                yield row
            else:
                mixes[row["case"], row.get("role"), row.get("number"), place][choice] = row
                ever_played[place][choice] = None
        actions_of = cache(self._actions)
        for (case, *_, place), mix in mixes.items():
            played, game = next(iter(mix.values())), self.game_of(case)
            choices: list[tuple[str, ...]]
            if len(names) == 1:
                choices = list(
                    product(actions_of(case, published.player_of(played, game)).get(place[1] or "", ()))
                )
            else:
                choices = list(product(*game.strategy_labels or ((), ())))
            zero = played | {name: 0 for name in ("probability", "probability_exact") if name in played}
            # A game that is too large to list has only the strategies that some case plays.
            for choice in choices if mix.keys() <= set(choices) else ever_played[place]:
                yield mix.get(choice) or zero | dict(zip(names, choice))

    def _actions(self, case: str, player: int) -> dict[str, Sequence[str]]:
        infosets = getattr(self.game_of(case), "infosets", ((), ()))
        return {infoset.name: infoset.actions for infoset in infosets[player]}


# The tables.


Stamped = tuple[pa.Table, Row]  # a table as it is stored, and what its stamp says about it


def build(
    records: Records, witnesses: Witnesses, earlier: Mapping[str, Sequence[Row]] | None = None
) -> dict[str, Stamped]:
    """Make every table on request, and the comparison, by their paths from the experiment's folder.

    A table that cannot be made holds its `error` instead.

    Args:
        earlier: the printed figures as a run stored them, by table. They stand in for a file that is gone.
    """
    experiment, folder = records.experiment, records.folder
    built: dict[str, Stamped] = {}
    compared: dict[str, tuple[TableKeys, list[Compared]]] = {}

    def read(name: str, keys: TableKeys, file: str) -> list[PrintedFigure]:
        if earlier is not None and not (folder.workdir / file).exists():
            return [PrintedFigure(**figure) for figure in earlier.get(name, ())]
        return _read(experiment, keys, folder.workdir / file)

    def compare(name: str, table: Pivot, figures: Sequence[PrintedFigure]) -> None:
        source, judged = table.keys.source, list(published.compare(table, figures))
        concept = next(iter(experiment["concept"])) if source in (SUMMARY, "strategies") else source
        published.Equilibria(concept, records.game_of, witnesses).excuse(name, judged)
        compared[name] = table.keys, judged

    if experiment["published"]:
        keys = _whole_summary(experiment)
        figures = read(SUMMARY, keys, experiment["published"])
        where = {name: list({figure.row[name] for figure in figures}) for name in figures[0].row}
        values = list(dict.fromkeys(figure.column for figure in figures))
        compare(SUMMARY, records.pivot(keys.model_copy(update={"where": where, "values": values})), figures)
    for name, given in experiment["tables"].items():
        keys = TableKeys(**given)
        about: Row = {"title": keys.caption or f"{folder.path.name}: {name}"}
        try:
            table = records.pivot(keys)
            if keys.published:
                compare(name, table, read(name, table.keys, keys.published))
        except InputError as error:
            built[f"tables/{name}"] = pa.table({"error": [str(error)]}), about | {"error": str(error)}
        else:
            about |= {"label": f"tab:{name}"} if keys.caption else {}
            built[f"tables/{name}"] = _stored(table, experiment["headings"], about)
    if "published" in targets.requested_tables(experiment):
        built["published"] = _comparison(compared, records)
    return built


def _stored(table: Pivot, headings: Mapping[str, str], about: Row) -> Stamped:
    """Store the labels, and each column as exact text or as floats. The stamp says how to show them."""
    keys = table.keys
    columns = {name: _labels(labels) for name, labels in zip(keys.rows, zip(*table.rows))}
    shown = {
        name: headings[name]
        for name in (*keys.rows, *keys.values)
        if name in headings and not (keys.columns and name in keys.values)
    }
    places = {}
    for position, (key, entries) in enumerate(zip(table.columns, zip(*table.cells()))):
        name = heading = ", ".join(key)
        while name in columns or not name:
            name = f"{', '.join(keys.columns)}={name}"
        places[name] = table.places(position)
        columns[name] = _numbers(entries, places[name])
        shown |= {name: heading} if keys.columns else {}
    over_columns = ", ".join(headings.get(name, name) for name in keys.columns)
    span = {"span": [over_columns, len(keys.rows)]} if keys.columns else {}
    return pa.table(columns), about | span | {"headings": shown, "places": places}


def _labels(texts: Sequence[str]) -> pa.Array:
    are_whole = all(
        cells.STORED_NUMBER.fullmatch(text) and "/" not in text and len(text) < 19 for text in texts
    )
    return pa.array(list(map(int, texts)) if are_whole else texts)


def _numbers(entries: Sequence[Cell], places: int | None) -> pa.Array:
    """Store a column of counts or of floats as such, and any other as text, with exact numbers in full."""
    kinds = {type(cell) for cell in entries if cell is not None}
    if kinds in ({int}, {float}, {int, float}):
        return pa.array(entries)
    texts = (
        cells.shown(cell, places) if isinstance(cell, Bounds | float) else cells.in_full(cell)
        for cell in entries
    )
    return pa.array([text or None for text in texts], pa.string())


def _comparison(compared: Mapping[str, tuple[TableKeys, Sequence[Compared]]], records: Records) -> Stamped:
    """Make the table `published`. A figure that combines several cases has no case, and no parameters."""
    first_case, parameters = next(iter(records.cases.items()))
    rows = (
        {"table": name} | _compared_row(figure, keys, parameters)
        for name, (keys, figures) in compared.items()
        for figure in figures
    )
    table = parquet.table_of(rows, schema.PUBLISHED)
    with_cases = table.set_column(0, "case", table["case"].fill_null(first_case))
    stored, shown = tables.for_people(records.experiment, with_cases)
    for position, name in enumerate(stored.column_names[: len(parameters) + 1]):
        stored = stored.set_column(position, name, pc.if_else(table["case"].is_valid(), stored[name], None))
    return stored, {
        "title": f"{records.folder.path.name}: each printed figure beside the computed one",
        "shown": [name for name in shown if name != "computed_exact"],
        "figures": {
            name: [asdict(each.figure) for each in figures] for name, (_, figures) in compared.items()
        },
    }


def _compared_row(compared: Compared, keys: TableKeys, parameters: Record) -> Row:
    figure, case, computed = compared.figure, compared.case, compared.computed
    labels = [f"{name}={text}" for name, text in figure.row.items() if not (case and name in parameters)]
    column = f"{', '.join(keys.columns)}={figure.column}" if keys.columns else figure.column
    held_against = figure.corrected if compared.status == "erratum" else figure.published
    return {
        "case": case,
        "item": ", ".join([*labels, column]),
        "published": figure.published,
        "corrected": figure.corrected,
        "computed": as_printed(computed, held_against or "") or None,
        "status": compared.status,
        "note": compared.note or None,
        "computed_exact": exact.to_text(computed) if isinstance(computed, int | Fraction) else None,
    }


def compared_rows(stored: pa.Table) -> list[Row]:
    """Return the rows of a stored table `published` without the parameters, under their own names."""
    names = schema.PUBLISHED.names
    return stored.select(stored.column_names[-len(names) :]).rename_columns(names).to_pylist()
