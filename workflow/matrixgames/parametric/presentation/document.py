"""Formulas as tables, for a terminal, a notebook, Markdown, a sheet or the report."""

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from matrixgames.documents.blocks import Block, Document, Paragraph, Table, heading, paragraph, table
from matrixgames.documents.lines import Line, Math, Part, Span, joined, line, math, say
from matrixgames.documents.printer import LARGE_FRACTION
from matrixgames.parametric.presentation.description import (
    Description,
    Labelled,
    Passage,
    describe_all,
    ranges,
    where,
)
from matrixgames.parametric.presentation.outcomes import Choice
from matrixgames.parametric.presentation.places import Place

LONGEST = 400  # characters in a formula that is shown
Rows = list[list[Part]]


def document(results: Labelled) -> Document:
    described = describe_all(results)
    title = described[0].heading if len(described) == 1 else say("Formulas for {}", ranges(results[0][1]))
    return Document(title, (*summary(described), *strategies(described)))


def overview(results: Labelled) -> list[Block]:
    """Give the ranges and the summary, for a page that has its own title."""
    return [paragraph("For {}:", ranges(results[0][1])), *summary(describe_all(results))]


def summary(described: Sequence[Description]) -> Iterator[Block]:
    """Give the value or the payoffs and where they hold, and then the notes, each of them once."""
    for amounts, alike in groupby(described, lambda one: one.amounts):
        rows = [row for one in alike for row in _beside([[one.label]], _summary_rows(one))]
        yield _table(["", "", "Who plays what", "Where", *amounts, "What changes at its start"], rows)
    shared = [note for note in described[0].notes if all(note in one.notes for one in described)]
    for one in described:
        yield from (paragraph("{}: {}", one.label, _shown(note)) for note in one.notes if note not in shared)
    yield from (Paragraph(_shown(note)) for note in shared)


def _summary_rows(described: Description) -> Rows:
    rows: Rows = []
    for section in described.sections:
        amounts: Rows = [
            row
            for formulas, place in section.amounts.items()
            for row in _beside(_alternatives(place), [list(map(_formula, formulas))])
        ]
        play: Rows = [[words] for words in section.play or [""]]
        # In an outcome, who plays what takes the room of what changes.
        changes: Rows = [[words] for words in section.changes if not section.play] or [[""]]
        rows += _beside([[section.name]], play, amounts, changes)
    return rows


def _alternatives(place: Place) -> Rows:
    return [[line("or " if k else "", _shown(where((own,))))] for k, own in enumerate(place)]


def strategies(described: Sequence[Description]) -> Iterator[Block]:
    for one in described:
        for section in one.sections:
            settings = one.label and line(" with ", one.label)
            yield heading("{}{}: {}", section.name, settings, _shown(where(section.place)))
            if section.play and section.changes:
                yield paragraph("At its start: {}.", joined(section.changes, "; "))
            if rows := _strategy_rows(one, section):
                yield _table(["", "Player", "Plays", "Probability"], rows)
            if avoided := one.on_avoided(section):
                yield Paragraph(avoided)


def _strategy_rows(described: Description, section: Passage) -> Rows:
    def of_choices(choices: Sequence[Choice]) -> Rows:
        return [
            [described.who(choice) if k == 0 else "", action, _formula(probability)]
            for choice in choices
            for k, (action, probability) in enumerate(choice.mix)
        ]

    rows: Rows = [["", *row] for row in of_choices(section.choices)]
    for choices, condition in section.alternatives():
        rows += _beside([[_shown(condition)]], of_choices(choices))
    return rows


def _beside(*blocks: Rows) -> Rows:
    """Put blocks of cells side by side, with empty cells under the shorter ones."""
    blanks: list[list[Part]] = [["" for _ in block[0]] for block in blocks]
    return [
        [cell for own, blank in zip(row, blanks) for cell in own or blank] for row in zip_longest(*blocks)
    ]


def _table(header: Sequence[str], rows: Rows) -> Table:
    """Leave out the columns that are empty."""
    used = [k for k in range(len(header)) if any(row[k] for row in rows)]
    return table([header[k] for k in used], ([row[k] for k in used] for row in rows), "l")


def _formula(text: str) -> Span:
    return _if_too_long(text) or math(text, LARGE_FRACTION)


def _shown(spans: Line) -> Line:
    return tuple(_if_too_long(span.text) or span if isinstance(span, Math) else span for span in spans)


def _if_too_long(formula: str) -> str:
    return f"[{len(formula):,} characters; see the JSON]" if len(formula) > LONGEST else ""
