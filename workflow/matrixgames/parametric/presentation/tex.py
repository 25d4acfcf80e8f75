"""Formulas as LaTeX that needs only amsmath: a `cases` block, and then the strategies."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from matrixgames.documents.expressions import Expression, Quotient, Sum, parse
from matrixgames.documents.latex_text import Lettering, escape
from matrixgames.documents.lines import Line, Math, displayed
from matrixgames.documents.printer import LARGE_FRACTION, SMALL_FRACTION, to_tex, to_text
from matrixgames.parametric.presentation.description import Description, Play, Section

WIDEST = 44  # characters in a numerator, a denominator or the conditions that fit in a `cases` block
ROWS = 12  # of a block, so that it fits on a page


@dataclass
class _Abbreviations:
    """A line cannot break inside a fraction, so a long polynomial gets a name and is written out after."""

    names: dict[Expression, str] = field(default_factory=dict)

    def formula(self, formula: str, widest: int = WIDEST, fraction: str = LARGE_FRACTION) -> str:
        return self._tex(parse(formula), widest, fraction)

    def _tex(self, expression: Expression, widest: int, fraction: str) -> str:
        match expression:
            case Sum(terms=[("-", Quotient() as size)]):
                return "-" + self._tex(size, widest, fraction)
            case Quotient(top, bottom):
                above, below = (self._tex(half, widest, fraction) for half in (top, bottom))
                return f"{fraction}{{{above}}}{{{below}}}"
        if len(to_text(expression)) <= widest:
            return to_tex(expression)
        return self.names.setdefault(expression, rf"\mathcal{{P}}_{{{len(self.names) + 1}}}")

    def definitions(self, start: int) -> list[str]:
        return [f"${name} = {to_tex(polynomial)}$" for polynomial, name in list(self.names.items())[start:]]


def text(described: Description) -> str:
    short, sections = _Abbreviations(), described.sections
    label = escape(described.label and f", with {described.label}")
    blocks = [rf"\noindent {_prose(described.heading)}{label}."]
    blocks += [
        _cases(described.amounts, sections[k : k + ROWS], short) for k in range(0, len(sections), ROWS)
    ]
    blocks.append(_lines([*short.definitions(0), *map(_prose, described.notes)]))
    for section in sections:
        defined = len(short.names)
        lines = [rf"\textbf{{{section.name}:}} {_prose(section.where)}."]
        if section.changes:
            lines.append(escape(f"At its start: {'; '.join(section.changes)}."))
        lines += (_sentence(play, short) for play in section.plays)
        blocks.append(_lines([*lines, *short.definitions(defined)]))
    return Lettering(draws=False).mathematics("\n".join(blocks)) + "\n"


def _prose(spans: Line) -> str:
    return "".join(f"${span.tex}$" if isinstance(span, Math) else escape(str(span)) for span in spans)


def _sentence(play: Play, short: _Abbreviations) -> str:
    def with_probability(p: str) -> str:
        tex = short.formula(p, fraction=SMALL_FRACTION) if "/" in p else displayed(p).tex
        return "" if p == "1" else f" with probability ${tex}$"

    return f"{escape(play.who)}: {', '.join(escape(action) + with_probability(p) for action, p in play.mix)}."


def _cases(names: Sequence[str], sections: Sequence[Section], short: _Abbreviations) -> str:
    rows = []
    for section in sections:
        amounts = r",\; ".join(short.formula(amount, WIDEST // len(names)) for amount in section.amounts)
        rows.append(f"  {_paired(amounts, len(names))} & {_condition(section)}")
    symbol = "v" if len(names) == 1 else "(u_1, u_2)"
    body = " \\\\[2.5ex]\n".join(rows)
    meaning = " and ".join([names[0], *(name[0].lower() + name[1:] for name in names[1:])])
    return f"{escape(meaning)}:\n\\[\n{symbol} = \\begin{{cases}}\n{body}\n\\end{{cases}}\n\\]"


def _condition(section: Section) -> str:
    if not section.conditions:
        return r"\text{in the whole ranges}"
    if sum(map(len, section.conditions)) > WIDEST:
        return rf"\text{{in {section.name.lower()}}}"
    return r"\text{if } " + r",\; ".join(displayed(one).tex for one in section.conditions)


def _paired(amounts: str, count: int) -> str:
    return amounts if count == 1 else rf"\left({amounts}\right)"


def _lines(lines: Sequence[str]) -> str:
    return "\\begin{flushleft}\n" + "\\\\[2pt]\n".join(lines) + "\n\\end{flushleft}"
