"""Formulas as a document, for a terminal, Markdown or a web page."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from matrixgames.documents.blocks import Block, Document, Table, heading, paragraph, table
from matrixgames.documents.lines import Line, Math, Part, Span, math, say
from matrixgames.documents.printer import LARGE_FRACTION
from matrixgames.parametric.presentation.description import Description, Labelled, describe_all, ranges

LONGEST = 400  # characters in a formula that is shown


def document(results: Labelled) -> Document:
    described = describe_all(results)
    title = described[0].heading if len(described) == 1 else say("Formulas for {}", ranges(results[0][1]))
    return Document(title, (*summary(described), *strategies(described)))


def overview(results: Labelled) -> list[Block]:
    """The ranges and the summary, for a page that has its own title."""
    return [paragraph("For {}:", ranges(results[0][1])), *summary(describe_all(results))]


def summary(described: Sequence[Description]) -> Iterator[Block]:
    """The value or the payoffs with the thresholds, and then the notes. A note on all games stands once."""
    for amounts, alike in groupby(described, lambda one: one.amounts):
        yield _amounts(amounts, list(alike))
    shared = [note for note in described[0].notes if all(note in one.notes for one in described)]
    for one in described:
        yield from (paragraph("{}: {}", one.label, _shown(note)) for note in one.notes if note not in shared)
    yield from (paragraph("{}", _shown(note)) for note in shared)


def _amounts(names: Sequence[str], described: Sequence[Description]) -> Table:
    rows: list[list[Part]] = []
    for one in described:
        for k, section in enumerate(one.sections):
            cells: list[Part] = ["" if k else one.label, section.name, _shown(section.where)]
            cells += map(_formula, section.amounts)
            for change in section.changes or [""]:
                rows.append([*cells, change])
                cells = [""] * len(cells)
    header = ["", "", "Where", *names, "What changes at its start"]
    used = [k for k in range(len(header)) if any(row[k] for row in rows)]
    return table([header[k] for k in used], ([row[k] for k in used] for row in rows), "l")


def strategies(described: Sequence[Description]) -> Iterator[Block]:
    for one in described:
        for section in one.sections:
            rows: list[list[Part]] = [
                ["" if k else play.who, action, _formula(probability)]
                for play in section.plays
                for k, (action, probability) in enumerate(play.mix)
            ]
            yield heading("{}{}: {}", section.name, one.label and f" with {one.label}", _shown(section.where))
            yield table(["Player", "Plays", "Probability"], rows, "l")


def _formula(text: str) -> Span:
    return _if_too_long(text) or math(text, LARGE_FRACTION)


def _shown(spans: Line) -> Line:
    return tuple(_if_too_long(span.text) or span if isinstance(span, Math) else span for span in spans)


def _if_too_long(formula: str) -> str:
    return f"[{len(formula):,} characters; see the JSON]" if len(formula) > LONGEST else ""
