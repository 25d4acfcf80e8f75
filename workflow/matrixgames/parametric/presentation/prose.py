"""Formulas as a paper states them: the value as a function in cases, and the strategies in sentences.

Unlike a table, a sentence can break inside a long formula, so none is left out.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from matrixgames.documents import expressions
from matrixgames.documents.blocks import Cases, Heading, Paragraph, cases, heading, paragraph
from matrixgames.documents.expressions import Division, Expression, Name, Sum
from matrixgames.documents.lines import Line, Math, joined, line, listed, math, say, tex_of
from matrixgames.documents.printer import LARGE_FRACTION, SMALL_FRACTION, to_tex, to_text
from matrixgames.parametric.presentation.description import Description, Passage, where
from matrixgames.parametric.presentation.outcomes import Choice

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
        expression = expressions.parse(text)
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
            yield Paragraph(line(_printed(expressions.Statement((name, "=", polynomial)), SMALL_FRACTION)))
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
        yield from map(Paragraph, _strategies(described, section, short))
        if not has_value:
            yield from map(Paragraph, _payoffs(described, section, short))
        yield from short.definitions()
    if not has_value:
        yield heading("Notes")
        yield from notes


def _case(section: Passage, short: _Abbreviations) -> tuple[Math, Line]:
    ((value,),) = section.amounts
    shortened, condition = short.shortened(expressions.parse(value)), where(section.place)
    formula = _printed(shortened, LARGE_FRACTION)
    if _stacked_width(shortened) + _width(tex_of(condition)) > LINE:
        return formula, line(f"in {section.name.lower()}")
    return formula, say("if {}", condition) if all(section.place) else condition


def _strategies(described: Description, section: Passage, short: _Abbreviations) -> Iterator[Line]:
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
