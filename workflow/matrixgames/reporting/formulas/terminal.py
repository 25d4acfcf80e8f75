"""Formulas as plain text."""

from matrixgames.reporting.formulas.sheet import Line, Math, Sheet, where
from matrixgames.reporting.terminal import harmless

LONGEST = 400  # characters in a formula that is shown
WIDEST = 45  # characters up to which a column is aligned


def text(sheet: Sheet) -> str:
    rows = [["", "Where", *sheet.amounts]]
    rows += [[case.name, _plain(where(case)), *map(_short, case.amounts)] for case in sheet.cases]
    widths = [
        max(len(cell) for cell in column if len(cell) <= WIDEST or cell is column[0]) for column in zip(*rows)
    ]
    lines = [_plain(sheet.heading), ""]
    lines += ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    for case in sheet.cases:
        lines += ["", f"{case.name}: {_plain(where(case))}"]
        if case.changes:
            lines.append(f"  At its start: {case.changes}.")
        lines += [f"  {_plain(line)}" for line in case.plays]
    return harmless([*lines, "", *map(_plain, sheet.notes)])


def _plain(line: Line) -> str:
    return "".join(_short(part) if isinstance(part, Math) else part for part in line)


def _short(formula: str) -> str:
    if len(formula) > LONGEST:
        return f"[{len(formula):,} characters; see the JSON]"
    return formula.replace(" ~ ", ", about ") if " = " in formula else formula.replace(" ~ ", " = about ")
