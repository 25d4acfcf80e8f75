"""Formulas as a document, for a terminal, Markdown or a web page."""

from collections.abc import Sequence
from itertools import groupby

from matrixgames.reporting.documents import blocks, lines
from matrixgames.reporting.documents.blocks import Block, Document, Heading, Paragraph
from matrixgames.reporting.documents.formula_tex import to_tex
from matrixgames.reporting.formulas.sheet import Labelled, Line, Math, Sheet, ranges, sheets, where

LONGEST = 400  # characters in a formula that is shown


def document(results: Labelled) -> Document:
    said = sheets(results)
    title = said[0].heading if len(said) == 1 else ["Formulas for ", *ranges(results[0][1])]
    return Document(line(title), (*summary(said), *strategies(said)))


def overview(results: Labelled) -> list[Block]:
    """The ranges and the summary, for a page that has its own title."""
    return [Paragraph(line(["For ", *ranges(results[0][1]), ":"])), *summary(sheets(results))]


def summary(said: Sequence[Sheet]) -> list[Block]:
    """The value or the payoffs with the thresholds, and then the notes. A note on all games stands once."""
    tables = [_table(amounts, list(alike)) for amounts, alike in groupby(said, lambda one: one.amounts)]
    shared = [note for note in said[0].notes if all(note in one.notes for one in said)]
    own = [[f"{one.label}: ", *note] for one in said for note in one.notes if note not in shared]
    return [*tables, *(Paragraph(line(note)) for note in [*own, *shared])]


def _table(amounts: Sequence[str], said: Sequence[Sheet]) -> Block:
    rows: list[list[lines.Part]] = []
    for one in said:
        for k, case in enumerate(one.cases):
            cells: list[lines.Part] = ["" if k else one.label, case.name, line(where(case))]
            cells += [line([amount]) for amount in case.amounts]
            for change in case.changes or [""]:
                rows.append([*cells, change])
                cells = [""] * len(cells)
    header = ["", "", "Where", *amounts, "What changes at its start"]
    used = [k for k in range(len(header)) if any(row[k] for row in rows)]
    return blocks.table([header[k] for k in used], ([row[k] for k in used] for row in rows), "l")


def strategies(said: Sequence[Sheet]) -> list[Block]:
    found: list[Block] = []
    for label, case in ((one.label, case) for one in said for case in one.cases):
        rows: list[list[lines.Part]] = [
            ["" if k else play.who, action, line([probability])]
            for play in case.plays
            for k, (action, probability) in enumerate(play.mix)
        ]
        found.append(Heading(line([case.name, label and f" with {label}", ": ", *where(case)])))
        found.append(blocks.table(["Player", "Plays", "Probability"], rows, "l"))
    return found


def line(parts: Line) -> lines.Line:
    return lines.line(*(_math(part) if isinstance(part, Math) else part for part in parts))


def _math(math: Math) -> lines.Math | str:
    if len(math) > LONGEST:
        return f"[{len(math):,} characters; see the JSON]"
    return lines.Math(
        math.replace("~", "\N{ALMOST EQUAL TO}"), to_tex(math, r"\frac" if "=" in math else r"\dfrac")
    )
