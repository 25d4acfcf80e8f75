"""Formulas as a document, for a terminal, Markdown or a web page."""

from matrixgames.parametric.result import Formulas
from matrixgames.reporting.documents import blocks, lines
from matrixgames.reporting.documents.blocks import Block, Document, Heading, Paragraph
from matrixgames.reporting.formulas.sheet import Line, Math, Sheet, sheet, where
from matrixgames.reporting.formulas.typesetting import typeset

LONGEST = 400  # characters in a formula that is shown


def document(found: Formulas) -> Document:
    said = sheet(found)
    return Document(line(said.heading), (*summary(said), *strategies(said)))


def summary(said: Sheet) -> list[Block]:
    """The value or the payoffs, with the thresholds."""
    header = ["", "Where", *said.amounts, "What changes at its start"]
    rows = [
        [
            case.name,
            line(where(case)),
            *(line([amount]) for amount in case.amounts),
            lines.joined(case.changes, "; "),
        ]
        for case in said.cases
    ]
    last = None if any(case.changes for case in said.cases) else -1
    table = blocks.table(header[:last], (row[:last] for row in rows), "l")
    return [table, *(Paragraph(line(note)) for note in said.notes)]


def strategies(said: Sheet) -> list[Block]:
    found: list[Block] = []
    for case in said.cases:
        rows = [
            ["" if k else play.who, action, line([probability])]
            for play in case.plays
            for k, (action, probability) in enumerate(play.mix)
        ]
        found.append(Heading(line([f"{case.name}: ", *where(case)])))
        found.append(blocks.table(["Player", "Plays", "Probability"], rows, "l"))
    return found


def line(parts: Line) -> lines.Line:
    return lines.line(*(_math(part) if isinstance(part, Math) else part for part in parts))


def _math(math: Math) -> lines.Math | str:
    if len(math) > LONGEST:
        return f"[{len(math):,} characters; see the JSON]"
    return lines.Math(
        math.replace("~", "\N{ALMOST EQUAL TO}"), typeset(math, r"\frac" if "=" in math else r"\dfrac")
    )
