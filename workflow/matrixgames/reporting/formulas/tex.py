"""Formulas as LaTeX that needs only amsmath: a `cases` block, and then the strategies."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from matrixgames.formats.latex import escape
from matrixgames.reporting.documents.formula_tex import parts, to_tex
from matrixgames.reporting.formulas.sheet import Case, Line, Math, Play, Sheet, where

WIDEST = 44  # characters in a numerator, a denominator or a case's conditions that fit in a `cases` block
_SMALL = r"\frac"
ROWS = 12  # of a block, so that it fits on a page


@dataclass
class _Abbreviations:
    """A line cannot break inside a fraction, so a long polynomial gets a name and is written out after."""

    names: dict[str, str] = field(default_factory=dict)

    def formula(self, formula: str, widest: int = WIDEST, fraction: str = r"\dfrac") -> str:
        negative, *halves = parts(formula)
        top, bottom = (self._name(half) if len(half) > widest else to_tex(half) for half in halves)
        return "-" * negative + (f"{fraction}{{{top}}}{{{bottom}}}" if bottom else top)

    def _name(self, polynomial: str) -> str:
        return self.names.setdefault(polynomial, rf"\mathcal{{P}}_{{{len(self.names) + 1}}}")

    def line(self, line: Line) -> str:
        return "".join(self._inline(part) if isinstance(part, Math) else escape(part) for part in line)

    def _inline(self, math: Math) -> str:
        is_fraction = "/" in math and not set("<=>~") & set(math)
        tex = self.formula(math, fraction=_SMALL) if is_fraction else to_tex(math, _SMALL)
        return f"${tex}$"

    def definitions(self, start: int) -> list[str]:
        return [f"${name} = {to_tex(polynomial)}$" for polynomial, name in list(self.names.items())[start:]]


def text(sheet: Sheet) -> str:
    short = _Abbreviations()
    blocks = [rf"\noindent {short.line(sheet.heading)}{escape(sheet.label and ', with ' + sheet.label)}."]
    blocks += [_cases(sheet, sheet.cases[k : k + ROWS], short) for k in range(0, len(sheet.cases), ROWS)]
    blocks.append(_lines([*short.definitions(0), *map(short.line, sheet.notes)]))
    for case in sheet.cases:
        defined = len(short.names)
        lines = [rf"\textbf{{{case.name}:}} {short.line(where(case))}."]
        lines += [escape(f"At its start: {'; '.join(case.changes)}.")] * bool(case.changes)
        lines += (short.line(_sentence(play)) for play in case.plays)
        blocks.append(_lines([*lines, *short.definitions(defined)]))
    return "\n".join(blocks) + "\n"


def _sentence(play: Play) -> Line:
    words = [f"{play.who}: "]
    for action, probability in play.mix:
        words += [action, ", "] if probability == "1" else [f"{action} with probability ", probability, ", "]
    return [*words[:-1], "."]


def _cases(sheet: Sheet, cases: Sequence[Case], short: _Abbreviations) -> str:
    rows = []
    for case in cases:
        amounts = r",\; ".join(short.formula(amount, WIDEST // len(case.amounts)) for amount in case.amounts)
        if sum(map(len, case.where)) > WIDEST:
            condition = rf"\text{{in {case.name.lower()}}}"
        elif case.where:
            condition = r"\text{if } " + r",\; ".join(to_tex(one, _SMALL) for one in case.where)
        else:
            condition = r"\text{in the whole ranges}"
        rows.append(f"  {_paired(amounts, len(case.amounts))} & {condition}")
    symbol = "v" if len(sheet.amounts) == 1 else "(u_1, u_2)"
    body = " \\\\[2.5ex]\n".join(rows)
    meaning = " and ".join([sheet.amounts[0], *(name[0].lower() + name[1:] for name in sheet.amounts[1:])])
    return f"{escape(meaning)}:\n\\[\n{symbol} = \\begin{{cases}}\n{body}\n\\end{{cases}}\n\\]"


def _paired(amounts: str, count: int) -> str:
    return amounts if count == 1 else rf"\left({amounts}\right)"


def _lines(lines: Sequence[str]) -> str:
    return "\\begin{flushleft}\n" + "\\\\[2pt]\n".join(lines) + "\n\\end{flushleft}"
