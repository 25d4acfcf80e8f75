"""Formulas as LaTeX that needs only amsmath: a `cases` block, and then the strategies."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from matrixgames.formats.latex import escape
from matrixgames.reporting.formulas.sheet import Case, Line, Math, Sheet, where
from matrixgames.reporting.formulas.typesetting import LATEX, parts, typeset

WIDEST = 44  # characters in a numerator, a denominator or a case's conditions that fit in a `cases` block
ROWS = 12  # of a block, so that it fits on a page


@dataclass
class _Abbreviations:
    """A line cannot break inside a fraction, so a long polynomial gets a name and is written out after."""

    names: dict[str, str] = field(default_factory=dict)

    def formula(self, formula: str, widest: int = WIDEST) -> str:
        negative, *halves = parts(formula)
        top, bottom = (self._name(half) if len(half) > widest else _math(half) for half in halves)
        return "-" * negative + (LATEX.fraction.format(top, bottom) if bottom else top)

    def _name(self, polynomial: str) -> str:
        return self.names.setdefault(polynomial, rf"\mathcal{{P}}_{{{len(self.names) + 1}}}")

    def line(self, line: Line) -> str:
        return "".join(self._inline(part) if isinstance(part, Math) else escape(part) for part in line)

    def _inline(self, math: Math) -> str:
        is_fraction = "/" in math and not set("<=>~") & set(math)
        return f"${self.formula(math) if is_fraction else _math(math)}$".replace(r"\dfrac", r"\frac")

    def definitions(self, start: int) -> list[str]:
        return [f"${name} = {_math(polynomial)}$" for polynomial, name in list(self.names.items())[start:]]


def _math(math: str) -> str:
    return typeset(math, LATEX).strip()


def text(sheet: Sheet) -> str:
    short = _Abbreviations()
    blocks = [rf"\noindent {short.line(sheet.heading)}."]
    blocks += [_cases(sheet, sheet.cases[k : k + ROWS], short) for k in range(0, len(sheet.cases), ROWS)]
    blocks.append(_lines([*short.definitions(0), *map(short.line, sheet.notes)]))
    for case in sheet.cases:
        defined = len(short.names)
        lines = [rf"\textbf{{{case.name}:}} {short.line(where(case))}."]
        lines += [escape(f"At its start: {case.changes}.")] * bool(case.changes)
        lines += map(short.line, case.plays)
        blocks.append(_lines([*lines, *short.definitions(defined)]))
    return "\n".join(blocks) + "\n"


def _cases(sheet: Sheet, cases: Sequence[Case], short: _Abbreviations) -> str:
    rows = []
    for case in cases:
        amounts = r",\; ".join(short.formula(amount, WIDEST // len(case.amounts)) for amount in case.amounts)
        if sum(map(len, case.where)) > WIDEST:
            condition = rf"\text{{in {case.name.lower()}}}"
        elif case.where:
            condition = r"\text{if } " + r",\; ".join(map(_math, case.where)).replace(r"\dfrac", r"\frac")
        else:
            condition = r"\text{everywhere}"
        rows.append(f"  {_paired(amounts, len(case.amounts))} & {condition}")
    symbol = "v" if len(sheet.amounts) == 1 else "(u_1, u_2)"
    body = " \\\\[2ex]\n".join(rows)
    return (
        f"{escape(', '.join(sheet.amounts))}:\n\\[\n{symbol} = \\begin{{cases}}\n{body}\n\\end{{cases}}\n\\]"
    )


def _paired(amounts: str, count: int) -> str:
    return amounts if count == 1 else rf"\left({amounts}\right)"


def _lines(lines: Sequence[str]) -> str:
    return "\\begin{flushleft}\n" + "\\\\[2pt]\n".join(lines) + "\n\\end{flushleft}"
