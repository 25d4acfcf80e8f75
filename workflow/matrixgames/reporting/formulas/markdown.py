"""Formulas as Markdown. They stand in code spans, so that they can be pasted into a table's cells."""

import re

from matrixgames.reporting.formulas.sheet import Line, Math, Sheet, where


def text(sheet: Sheet) -> str:
    rows: list[list[Line]] = [[[""], ["Where"], *([name] for name in sheet.amounts), ["At its start"]]]
    for case in sheet.cases:
        rows.append([[case.name], where(case), *([amount] for amount in case.amounts), [case.changes]])
    header, *body = ([_line(cell) for cell in row[: None if sheet.has_changes else -1]] for row in rows)
    table = "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *body])
    blocks = [_line(sheet.heading), table, *map(_line, sheet.notes)]
    for case in sheet.cases:
        blocks.append(f"**{case.name}**: {_line(where(case))}")
        blocks.append("\n".join(f"- {_line(line)}" for line in case.plays))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _line(line: Line) -> str:
    return "".join(f"`{part.replace('~', '≈')}`" if isinstance(part, Math) else escape(part) for part in line)


def escape(words: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&$~#!]", r"\\\g<0>", re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", words))
