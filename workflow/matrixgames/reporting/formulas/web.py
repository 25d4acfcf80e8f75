"""Formulas as HTML with MathML, for the report and for notebooks."""

from html import escape

from matrixgames.reporting.formulas.sheet import Line, Math, Sheet, where
from matrixgames.reporting.formulas.typesetting import MATHML, typeset

LONGEST = 200  # characters in a formula that is shown
MOST_CASES = 60


def html(sheet: Sheet) -> str:
    cases, last = sheet.cases[:MOST_CASES], None if sheet.has_changes else -1
    header = "".join(
        f"<th>{escape(name)}</th>" for name in ["", "Where", *sheet.amounts, "At its start"][:last]
    )
    rows, plays = [], []
    for case in cases:
        cells: list[Line] = [[case.name], where(case), *([one] for one in case.amounts), [case.changes]]
        rows.append(f"<tr>{''.join(f'<td>{_line(cell)}</td>' for cell in cells[:last])}</tr>")
        items = "".join(f"<li>{_line(line)}</li>" for line in case.plays)
        plays.append(f"<p><b>{case.name}</b>: {_line(where(case))}</p><ul>{items}</ul>")
    notes = list(map(_line, sheet.notes))
    if len(cases) < len(sheet.cases):
        notes.append(f"These are the first {len(cases)} of {len(sheet.cases):,}; the JSON has all.")
    return (
        f'<div class="formulas"><p>{_line(sheet.heading)}</p>'
        f"<table><thead><tr>{header}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
        f"<p>{' '.join(notes)}</p>"
        f"<details><summary>Strategies</summary>{''.join(plays)}</details></div>"
    )


def _line(line: Line) -> str:
    return "".join(_math(part) if isinstance(part, Math) else escape(part) for part in line)


def _math(math: str) -> str:
    if len(math) > LONGEST:
        return f"[{len(math):,} characters; see the JSON]"
    return f'<math displaystyle="true" alttext="{escape(math)}">{typeset(math, MATHML)}</math>'
