"""The papers' stored tables, laid out as the papers print them. A cell that corrects the paper has a star."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import zip_longest

from matrixgames.documents.blocks import Table, table
from matrixgames.documents.display import Row
from matrixgames.documents.lines import Line, Marked, Math, Part, Span, joined, line, math
from matrixgames.papers import comparison
from matrixgames.papers.catalogue import PRIMED, REPLAYED
from matrixgames.tables.cells import rounded

CORRECTED = "A star marks a figure that corrects the paper's."
REPLAY = "The unprimed game is a replay of the printed choices."


def layout(name: str, rows: Sequence[Row]) -> Table | None:
    """Lay out the rows of a stored table, or return None if its stored columns are the paper's already."""
    return _LAYOUTS[name](rows) if name in _LAYOUTS else None


def _colourings(rows: Sequence[Row]) -> Table:
    def optimum(row: Row) -> Span:
        is_settled_here = row["proved"] and row["printed_optimum"] == "unknown"
        return Marked(math(row["optimum"])) if is_settled_here else row["optimum"]

    cells = (
        [
            *(str(row["n"]), optimum(row), str(row["best_found"]), row["printed_runtime_s"] or ""),
            *(f"{max(row['runtime_s'], 0.001):.3f}", f"{row['probability']:.3f}"),
            str(row["integer_program"] or ""),
        ]
        for row in rows
    )
    header: list[Part] = [
        math("n"),
        "opt. value",
        "best found",
        "runtime",
        "our runtime",
        "probability",
        "integer program",
    ]
    note = (
        "Runtimes are in seconds: the slides' as printed, and ours by another method on another machine. The "
        "last column is the best score of the slides' own integer program, in Pyomo through HiGHS. A star "
        "marks an optimum that the slides leave unknown, and that is proved here."
    )
    return replace(table(header, cells, "r"), note=(note,))


def _values(rows: Sequence[Row]) -> Table:
    """Lay out find-the-square's values. The strategies are the same in every row, so they go in the note."""
    names = ["n", "probability", "fair-o-meter", "explicit matrix"]
    note = f"A plays {rows[0]['A plays']}. B and C play {rows[0]['B and C play']}."
    return replace(
        table(names, ([str(row[name] or "") for name in names] for row in rows), "r"), note=(note,)
    )


def _square_strategies(rows: Sequence[Row]) -> Table:
    """Put the two sides' strategies side by side."""
    sides = [[row for row in rows if row["side"] == side] for side in ("B and C", "A")]
    body = (
        [row[name] if row else "" for row in pair for name in ("strategy", "probability")]
        for pair in zip_longest(*sides)
    )
    spans, note = ((line("B and C"), 2), (line("A"), 2)), f"The fair-o-meter is {rows[0]['fair-o-meter']}."
    return replace(table(["pure strategy", "probability"] * 2, body, "lrlr"), spans=spans, note=(note,))


def _programs(rows: Sequence[Row]) -> Table:
    """Name each program and each part of it once, and typeset its constraints."""
    cells = [
        [
            *(row[name] if row[name] != above.get(name) else "" for name in ("program", "part")),
            joined(map(math, row["statement"].split(", ")))
            if row["part"] == "subject to"
            else row["statement"],
        ]
        for row, above in zip(rows, [Row(), *rows])
    ]
    return table(["program", "part", "statement"], cells, "l")


# The Nim paper.


def _name(text: str) -> Math:
    """Typeset the names of strategies, such as P'2."""
    return Math(text, re.sub(r"\d+", r"_{\g<0>}", text).replace("†", r"^\dagger"))


def _both_names(text: str) -> Math:
    return _name(f"({text},{text[0]}'{text[1:]})")


def _bracketed(parts: Iterable[Span | Line], brackets: str = "()") -> Line:
    return line(brackets[0], joined(parts), brackets[1])


def _is_corrected(item: str) -> bool:
    erratum = comparison.load("nim").errata.get(item)
    return erratum is not None and erratum.origin == comparison.AUTHORS


def _decimal(fraction: str) -> str:
    """Write a number as the paper does, with up to four decimal places."""
    return rounded(Fraction(fraction), 4).rstrip("0").removesuffix(".")


def _number(table_number: int, row: Row, column: str) -> Span:
    """Write a figure of a run, with a star if it corrects the paper's."""
    text = _decimal(row[column])
    item = f"Table {table_number}, {row['run'].partition(',')[0]}, play {row['play']}, {column}"
    return Marked(Math(text, text)) if _is_corrected(item) else text


def _plays(rows: Sequence[Row]) -> list[tuple[Row, Row]]:
    """Pair each play of the unprimed game with that of the primed game."""
    return list(zip(*([row for row in rows if row["run"] == run] for run in (REPLAYED, PRIMED))))


def _numbered(row: Row, letters: str) -> list[str]:
    """List the columns such as P1, P2 and P3."""
    return [column for column in row if re.fullmatch(rf"[{letters}]\d+", column)]


def _pure_strategies(rows: Sequence[Row]) -> Table:
    def cells(row: Row | None) -> list[Span | Line]:
        moves = (
            [Math(move, move.replace(" to ", r" \to ")) for move in row["moves"].split(", ")] if row else []
        )
        return [row["name"] if row else "", joined(move for move in moves if move.text)]

    sides = ([row for row in rows if row["name"][0] == player] for player in "AB")
    body = [[*cells(first), *cells(second)] for first, second in zip_longest(*sides)]
    spans = tuple((line(f"Pure strategies for {player}"), 2) for player in "AB")
    return replace(table(["Name", "Moves"] * 2, body, "l"), spans=spans)


def _normal_form(rows: Sequence[Row]) -> Table:
    def cell(row: Row, column: str) -> Span:
        is_corrected = _is_corrected(f"Table 2, {row['strategy']}, {column}")
        return Marked(Math(row[column], rf"\mathrm{{{row[column]}}}")) if is_corrected else row[column]

    columns = _numbered(rows[0], "B")
    body = ([row["strategy"], *(cell(row, column) for column in columns)] for row in rows)
    return replace(table(["", *columns], body, "l"), note=(CORRECTED,))


def _matrix_form(rows: Sequence[Row]) -> Table:
    return table(["", *_numbered(rows[0], "B")], (list(row.values()) for row in rows))


def _payoffs(rows: Sequence[Row]) -> Table:
    """Put the final states in the paper's order."""
    printed = [
        item.rpartition(", ")[2] for item in comparison.load("nim").figures if item.startswith("Table 4")
    ]
    states = [
        column for column in dict.fromkeys([*printed, *rows[0]]) if column in rows[0] and "state" in column
    ]
    body = ([f"Payoff to {row['payoff to']}", *(row[state] for state in states)] for row in rows)
    return table(["State", *(state.removeprefix("state ") for state in states)], body)


def _bimatrix_form(rows: Sequence[Row]) -> Table:
    columns = _numbered(rows[0], "Q")
    body = ([_both_names(row["strategy"]), *(row[column] for column in columns)] for row in rows)
    return table(["", *map(_both_names, columns)], body, "lc")


def _expectations(number: int, rows: Sequence[Row]) -> Table:
    def choices(play: tuple[Row, Row], player: int) -> Math:
        dagger = "†" if player == number - 6 and play[0]["flag"] else ""
        unprimed, primed = (row["choices"].split(", ")[player] for row in play)
        return _name(f"({unprimed}{dagger},{primed})")

    columns = _numbered(rows[0], "PQ")
    body: Iterable[list[Part]] = (
        [
            *(str(play[0]["play"]), choices(play, 0), choices(play, 1)),
            *(_bracketed(_number(number, row, column) for row in play) for column in columns),
        ]
        for play in _plays(rows)
    )
    header: list[Part] = ["Play", "Player 1 chooses", "Player 2 chooses", *map(_both_names, columns)]
    lapses = " A dagger marks a printed choice that is no best response." * any(row["flag"] for row in rows)
    spans = ((), 3), (line(f"Expectation of player {number - 5}"), len(columns))
    return replace(table(header, body, "rc"), spans=spans, note=(f"{CORRECTED} {REPLAY}{lapses}",))


def _intervals(rows: Sequence[Row]) -> Table:
    def pair(play: tuple[Row, Row], column: str) -> Line:
        return _bracketed(_number(8, row, column) for row in play)

    def interval(row: Row) -> Line:
        return _bracketed([_number(8, row, "lower"), _number(8, row, "upper")], "[]")

    body: Iterable[list[Part]] = (
        [
            str(play[0]["play"]),
            pair(play, "lower sum"),
            pair(play, "upper sum"),
            _bracketed(map(interval, play)),
        ]
        for play in _plays(rows)
    )
    header: list[Part] = [
        "Play",
        Math("(v_i, v'_i)", "(v_i, v'_i)"),
        Math("(V_i, V'_i)", r"(\bar{v}_i, \bar{v}'_i)"),
        Math("([v/i, V/i], [v'/i, V'/i])", r"([v_i/i, \bar{v}_i/i], [v'_i/i, \bar{v}'_i/i])"),
    ]
    return replace(table(header, body, "rc"), note=(f"{CORRECTED} {REPLAY}",))


def _strategies(number: int, rows: Sequence[Row]) -> Table:
    columns, letter = _numbered(rows[0], "xy"), "XY"[number - 9]
    body: Iterable[list[Part]] = (
        [
            str(play[0]["play"]),
            *(_bracketed((_number(number, row, column) for column in columns), "[]") for row in play),
        ]
        for play in _plays(rows)
    )
    header: list[Part] = [
        "Play",
        *(Math(f"{letter}{prime}(i)", f"{letter}{prime}^{{(i)}}") for prime in ("", "'")),
    ]
    spans = ((), 1), (line(f"Strategies for player {number - 8}"), 2)
    return replace(table(header, body, "rl"), spans=spans, note=(REPLAY,))


def _correct_run(rows: Sequence[Row]) -> Table:
    first, second = _numbered(rows[0], "P"), _numbered(rows[0], "Q")
    columns = [*first, *second, "lower", "upper"]
    body: Iterable[list[Part]] = (
        [
            str(row["play"]),
            joined(map(_name, row["choices"].split(", "))),
            *(_decimal(row[name]) for name in columns),
        ]
        for row in rows
    )
    header: list[Part] = ["Play", "Choices", *map(_name, first + second), "lower", "upper"]
    spans = ("", 2), ("Player 1 expects", len(first)), ("Player 2 expects", len(second)), ("Value", 2)
    return replace(table(header, body, "rcr"), spans=tuple((line(text), count) for text, count in spans))


_LAYOUTS: dict[str, Callable[[Sequence[Row]], Table]] = {
    "find_the_square": _colourings,
    "find_the_square_values": _values,
    "find_the_square_game": _square_strategies,
    "linear_programs": _programs,
    "nim_table_1": _pure_strategies,
    "nim_table_2": _normal_form,
    "nim_table_3": _matrix_form,
    "nim_table_4": _payoffs,
    "nim_table_5": _bimatrix_form,
    "nim_table_6": partial(_expectations, 6),
    "nim_table_7": partial(_expectations, 7),
    "nim_table_8": _intervals,
    "nim_table_9": partial(_strategies, 9),
    "nim_table_10": partial(_strategies, 10),
    "nim_correct_run": _correct_run,
}
