"""Compare a table with a printed one, figure by figure.

A game may have several equilibria. So a figure that differs is called `equivalent`, and not a mismatch, if
another equilibrium agrees with the printed figures.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from matrixgames.core.errors import InputError, at
from matrixgames.games.game import Game
from matrixgames.tables.cells import Cell, Labels, Record, label
from matrixgames.tables.comparison import status_of
from matrixgames.tables.equivalence import Quantity, Witnesses
from matrixgames.tables.keys import TableKeys, kept
from matrixgames.tables.pivot import Key, Pivot
from matrixgames.tables.printed import PrintedFigure

NOT_TRIED = "other equilibria were not tried"
_PAYOFFS = {"row_payoff": 0, "column_payoff": 1}
_QUANTITIES = ("probability", "payoff", *_PAYOFFS)  # the stored columns that depend on the equilibrium


@dataclass
class Compared:
    """A printed figure beside the computed one."""

    figure: PrintedFigure
    value_name: str  # the stored column
    computed: Cell = None
    records: Sequence[Record] = ()  # those that gave the computed figure
    status: str = "mismatch"
    note: str = ""

    @property
    def case(self) -> str | None:
        """The case that the figure belongs to, unless it combines several."""
        cases = {record.get("case") for record in self.records}
        return str(cases.pop()) if len(cases) == 1 and None not in cases else None


class Side:
    """The rows or the columns of a table, among which a printed table's are looked up."""

    def __init__(self, names: Sequence[str], keys: Iterable[Key]) -> None:
        self._positions = {key: position for position, key in enumerate(dict.fromkeys(keys))}
        levels = list(zip(*self._positions))
        self._labels = {name: Labels(level) for name, level in zip(names, levels)}
        self._constants = {name: level[0] for name, level in zip(names, levels) if len(set(level)) == 1}

    def position(self, typed: Mapping[str, str], noun: str) -> int:
        """Find the row or column with these labels. A label that all of them share may be left out."""
        for name in self._labels.keys() - typed.keys() - self._constants.keys():
            raise InputError(f"it needs a column for {name}, which has several values")
        typed = self._constants | dict(typed)
        key = tuple(labels.get(typed[name]) for name, labels in self._labels.items())
        if key not in self._positions:
            varying = [name for name in self._labels if name not in self._constants or None in key]
            wanted = ", ".join(f"{name}={typed[name]}" if typed[name] else f"no {name}" for name in varying)
            raise InputError(f"there is no {noun} with {wanted}")
        return self._positions[key]  # type: ignore[index]


def _column_labels(keys: TableKeys, figure: PrintedFigure) -> dict[str, str]:
    """Split a printed column's heading into a label for each name under `columns`."""
    return dict(zip(keys.columns, map(str.strip, figure.column.split(",", len(keys.columns) - 1))))


def refuse(figures: Sequence[PrintedFigure], keys: TableKeys, cases: Sequence[Record]) -> None:
    """Refuse before the run a figure for a case that does not exist, or two figures for one cell."""
    names = [name for name in (*keys.rows, *keys.columns) if name in cases[0]]
    cases = kept(cases, {name: typed for name, typed in keys.where.items() if name in cases[0]})
    side = Side(names, (tuple(label(case[name]) for name in names) for case in cases))
    lines: dict[object, str] = {}
    for figure in figures:
        typed = {**figure.row, **_column_labels(keys, figure)}
        others = tuple(text for name, text in figure.row.items() if name not in names)
        with at(figure.line):
            cell = side.position(typed, "case"), others, figure.column
            if lines.setdefault(cell, figure.line) != figure.line:
                raise InputError(f"{lines[cell]} is for the same {'row' if others else 'case'}")


def compare(table: Pivot, figures: Iterable[PrintedFigure]) -> Iterator[Compared]:
    """Judge each figure by the table's own cell. One that the table has no cell for is a mismatch."""
    keys = table.keys
    rows, columns = Side(keys.rows, table.rows), Side(keys.columns, table.columns)
    for figure in figures:
        compared = Compared(figure, keys.values[0] if keys.columns else figure.column)
        try:
            entries = table.entries[rows.position(figure.row, "row")]
            if keys.columns:
                entry = entries[columns.position(_column_labels(keys, figure), "column")]
            else:
                entry = entries[keys.values.index(figure.column)]
        except InputError as error:
            compared.note = str(error)
        else:
            compared.computed, compared.records = entry
            compared.status = status_of(figure.published, figure.corrected, entry.cell)
        yield compared


@dataclass(frozen=True)
class Equilibria:
    """What is needed to try other equilibria of a table's games."""

    concept: str  # whose answers the table shows, or `measures`
    game_of: Callable[[str], Game]  # by case
    witnesses: Witnesses

    def excuse(self, table: str, figures: Sequence[Compared]) -> None:
        """Call a mismatch `equivalent` where it differs only because the solver chose another equilibrium."""
        for (case, *place), group in self._groups(figures).items():
            wrong = [compared for compared in group.values() if compared.status == "mismatch"]
            printed = {
                quantity: compared.figure.corrected or compared.figure.published
                for quantity, compared in group.items()
            }
            name = f"{table}: {case}: {place}"
            try:
                is_confirmed = wrong and self.witnesses.confirm(
                    name, self.game_of(case), self.concept, printed
                )
                note = "" if is_confirmed else "no other equilibrium was found that agrees either"
            except InputError as error:
                is_confirmed, note = False, f"{NOT_TRIED}: {error}"
            for compared in wrong:
                compared.note = note
                if is_confirmed:
                    compared.status = "erratum" if compared.figure.corrected else "equivalent"

    def _groups(
        self, figures: Sequence[Compared]
    ) -> dict[tuple[str, object, object], dict[Quantity, Compared]]:
        """Gather the figures for each witness: those of an equilibrium, or in a zero-sum game of a player."""
        doubted = {compared.case for compared in figures if compared.status == "mismatch"}
        groups: dict[tuple[str, object, object], dict[Quantity, Compared]] = defaultdict(dict)
        for compared in figures:
            case = compared.case
            may_differ = compared.value_name in _QUANTITIES or self.concept == "measures"
            if case not in doubted or not may_differ or compared.computed is None:
                continue
            can_try = self.concept in ("nash", "symmetric") and len(compared.records) == 1
            if not (can_try and case and (game := self.game_of(case)).outline.kind in ("matrix", "tree")):
                compared.note = NOT_TRIED if compared.status == "mismatch" else ""
                continue
            (record,) = compared.records
            quantity = _quantity(record, compared.value_name, game)
            if game.total is None or self.concept != "nash":
                groups[case, record.get("number"), None][quantity] = compared
            elif quantity.action is not None:  # every optimum has the same payoffs
                groups[case, record.get("number"), quantity.player][quantity] = compared
        return groups


def _quantity(record: Record, value_name: str, game: Game) -> Quantity:
    if value_name in _PAYOFFS:
        return Quantity(_PAYOFFS[value_name])
    player = player_of(record, game)
    if value_name == "payoff":
        return Quantity(player)
    return Quantity(player, label(record.get("infoset")), label(record["strategy"]))


def player_of(record: Record, game: Game) -> int:
    """Return 0 or 1. A stored table gives a player by number or name, or in a symmetric game not at all."""
    player = record.get("player")
    return player - 1 if isinstance(player, int) else int(player == game.players[1] != game.players[0])
