"""Formulas as a paper states them: the value as a function in cases, and the strategies in sentences.

Unlike a table, a sentence can break inside a long formula, so none is left out.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from matrixgames.core import printer
from matrixgames.core.printer import (
    LARGE_FRACTION,
    SMALL_FRACTION,
    Division,
    Expression,
    Name,
    Sum,
    to_tex,
    to_text,
)
from matrixgames.documents.blocks import (
    Block,
    Cases,
    Document,
    Heading,
    Paragraph,
    Table,
    cases,
    heading,
    paragraph,
    table,
)
from matrixgames.documents.lines import Line, Math, Part, Span, joined, line, listed, math, say, tex_of
from matrixgames.parametric.description import (
    Description,
    Labelled,
    Passage,
    Place,
    describe_all,
    ranges,
    where,
)
from matrixgames.parametric.outcomes import Choice

# Formulas as tables, for a terminal, a notebook, Markdown, a sheet or the report.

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


LINE = 64  # symbols across a page
WIDEST = 46  # symbols in a numerator or a denominator, which leaves room for a short condition
ROWS = 12  # of a function in cases, so that it fits on a page


class _Abbreviations:
    """A line cannot break inside a fraction, so a long polynomial gets a name and is written out after."""

    def __init__(self) -> None:
        self._names: dict[Expression, Name] = {}
        self._defined = 0

    def formula(self, text: str) -> Math:
        """Typeset a formula for a sentence, which can break inside a polynomial but not inside a fraction."""
        expression = printer.parse(text)
        return _printed(self.shortened(expression) if _fraction(expression) else expression, SMALL_FRACTION)

    def shortened(self, expression: Expression) -> Expression:
        match expression:
            case Sum(terms=[("-", Division() as size)]):
                return Sum((("-", self.shortened(size)),))
            case Division(top, bottom):
                return Division(self.shortened(top), self.shortened(bottom))
        if _width(to_tex(expression)) <= WIDEST:
            return expression
        return self._names.setdefault(expression, Name(f"Psi_{len(self._names) + 1}"))

    def definitions(self) -> Iterator[Paragraph]:
        """Write out the polynomials that have been named since the last call."""
        for polynomial, name in list(self._names.items())[self._defined :]:
            yield Paragraph(line(_printed(printer.Statement((name, "=", polynomial)), SMALL_FRACTION)))
        self._defined = len(self._names)


def _fraction(expression: Expression) -> Division | None:
    """Return the quotient that the expression is, but for a minus sign."""
    match expression:
        case (Division() as quotient) | Sum(terms=[("-", Division() as quotient)]):
            return quotient
    return None


def _stacked_width(expression: Expression) -> int:
    quotient = _fraction(expression)
    return max(
        _width(to_tex(part)) for part in ((quotient.top, quotient.bottom) if quotient else [expression])
    )


def _printed(expression: Expression, fraction: str) -> Math:
    return Math(to_text(expression), to_tex(expression, fraction))


def _width(tex: str) -> int:
    """Estimate the width in symbols. A Greek letter is one, and a sign has room around it."""
    symbols = re.sub(r"\\(?:mathit|text|d?frac|left|right)|[{}^_ ]", "", tex)
    return len(re.sub(r"\\[A-Za-z]+", "x", symbols)) + len(re.findall(r"[-+<>=]|\\[lg]eq", symbols))


def prose(described: Description) -> Iterator[Heading | Paragraph | Cases]:
    short, notes = _Abbreviations(), list(map(Paragraph, described.notes))
    yield paragraph("{}{}.", described.heading, described.label and line(", with ", described.label))
    has_value = len(described.amounts) == 1  # the outcomes of other games overlap, and so are no function
    if has_value:
        yield paragraph("{}:", described.amounts[0])
        for start in range(0, len(described.sections), ROWS):
            yield cases(math("v"), [_case(one, short) for one in described.sections[start : start + ROWS]])
        yield from short.definitions()
        yield from notes
    for section in described.sections:
        yield heading("{}: {}", section.name, where(section.place))
        yield from map(Paragraph, _strategy_sentences(described, section, short))
        if not has_value:
            yield from map(Paragraph, _payoffs(described, section, short))
        yield from short.definitions()
    if not has_value:
        yield heading("Notes")
        yield from notes


def _case(section: Passage, short: _Abbreviations) -> tuple[Math, Line]:
    ((value,),) = section.amounts
    shortened, condition = short.shortened(printer.parse(value)), where(section.place)
    formula = _printed(shortened, LARGE_FRACTION)
    if _stacked_width(shortened) + _width(tex_of(condition)) > LINE:
        return formula, line(f"in {section.name.lower()}")
    return formula, say("if {}", condition) if all(section.place) else condition


def _strategy_sentences(described: Description, section: Passage, short: _Abbreviations) -> Iterator[Line]:
    def of_choice(choice: Choice) -> Line:
        actions = (
            line(action) if p == "1" else say("{} with probability {}", action, short.formula(p))
            for action, p in choice.mix
        )
        return line(listed(actions), choice.at(""), "" if choice.reached else " (not reached)")

    def of_players(choices: Sequence[Choice]) -> Iterator[Line]:
        for player, own in groupby(choices, lambda choice: choice.player):
            yield say("{} plays {}.", described.players[player], joined(map(of_choice, own), "; "))

    if section.changes:
        yield say("At its start: {}.", joined(section.changes, "; "))
    yield from of_players(section.choices)
    for choices, condition in section.alternatives():
        yield line(condition, ", " if len(condition) > 1 else " ", joined(of_players(choices), " "))
    if avoided := described.on_avoided(section):
        yield avoided


def _payoffs(described: Description, section: Passage, short: _Abbreviations) -> Iterator[Line]:
    for formulas, place in section.amounts.items():
        amounts = (say("{}: {}.", name, short.formula(own)) for name, own in zip(described.amounts, formulas))
        yield line(say("If {}: ", where(place)) if place != section.place else (), joined(amounts, " "))
