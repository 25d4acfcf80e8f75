"""Tables set apart by spaces, where a caption looks like a row and an empty cell cannot be seen."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import islice

from matrixgames.formats.tables import cells
from matrixgames.formats.tables.cells import Cell
from matrixgames.formats.tables.grid import Grid, counts_up, trimmed

_CAPTION = re.compile(r"(player|game|table|matrix|payoffs?) |\S*: |\* ", re.IGNORECASE)
_SURE_CAPTION = re.compile(r":$|^\w+ =$|\bpayoffs? for | (of|the|to) |player's |^[-=]{3}", re.IGNORECASE)
_SIZED_CAPTION = re.compile(r"\d+ ?[x\u00d7] ?\d+ .*matrix", re.IGNORECASE)
_ABOUT_PAYOFFS = re.compile(r"\b(players?|payoffs?|matrix|game)\b", re.IGNORECASE)
_SENTENCE = re.compile(r"\W*[^\W\d]{2,}\S* [^\W\d]")
_WORDS = r"[^\W\d][\w.'-]*+(?: [\w.'-]++)++"
_WORDED_LABEL = re.compile(r"^ *[^\W\d][\w.'-]*+(?: [^\W\d][\w.'-]*+)++  +[-+(]?\d", re.MULTILINE)
_SAMPLE = 30  # lines


def has_arithmetic(text: str) -> bool:
    """Whether a sign stands between spaces, other than the marks that go down a diagonal."""
    rows = (line.split() for line in text.split("\n") if not line.lstrip().startswith(("#", "//", "* ")))
    signs = [k for row in rows for k, token in enumerate(row) if token in ("+", "-", "*", "/")]
    is_diagonal = len(signs) > 1 and signs == list(range(signs[0], signs[0] + len(signs)))
    return bool(signs and re.search(" [-+*/] ", text)) and not is_diagonal


def has_wide_gaps(head: str, names: Collection[str]) -> bool:
    """Whether cells are two spaces apart, and single spaces stand inside them, as in `1 - 4x` or `3, 1`."""
    if "  " not in head or re.search(r"[,;|]  |\t", head) or not re.search(r"\S( [-+*/]|,) \S", head):
        return False
    rows = [re.split("  +", line.strip()) for line in head.split("\n")[:_SAMPLE]]
    rows = [row for row in rows if cells.is_payoff(row[-1], names)]
    if len(rows) < 2 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in rows):
        return False
    payoffs = [cell for row in rows for cell in row[not cells.is_payoff(row[0], names) :]]
    return any(" " in cell for cell in payoffs) and all(cells.is_payoff(cell, names) for cell in payoffs)


def marked(text: str) -> str:
    """Without remarks after a row, with labels of several words quoted, and with a bar between two blocks."""
    text = re.sub(r"(?<=[\d.)]) +(# |//).*", "", text) if "#" in text or "//" in text else text
    if _WORDED_LABEL.search(text[:10_000]):
        text = re.sub(rf"(?<!\S)(?<!\S ){_WORDS}(?=  |$)", r'"\g<0>"', text, flags=re.MULTILINE)
    lines = text.split("\n")
    numeric = [k for k, line in enumerate(lines) if re.match(r"\s*[-+.\d(]", line)]
    if len(numeric) < 2 or not all(_wide_middle(lines[k]) for k in numeric):
        return text
    for k in numeric:
        middle = _wide_middle(lines[k])
        lines[k] = f"{lines[k][:middle]} | {lines[k][middle:]}"
    return "\n".join(lines)


def _wide_middle(line: str) -> int | None:
    """Where the line's middle gap starts, if it is the widest."""
    gaps = list(re.finditer(r"(?<=\S)\s+(?=\S)", line))
    if len(gaps) < 3 or len(gaps) % 2 == 0:
        return None
    widths = [len(gap[0].replace("\t", " " * 8)) for gap in gaps]
    middle = widths.pop(len(gaps) // 2)
    return gaps[len(gaps) // 2].start() if middle > max(widths) else None


def mended(grid: Grid) -> Grid:
    rows = {line: trimmed("" if cell == "|" else cell for cell in row) for line, row in grid.rows.items()}
    grid = replace(grid, rows={line: row for line, row in rows.items() if row})
    return _with_corner(_with_diagonal(_with_captions(grid)))


def _with_captions(grid: Grid) -> Grid:
    """Make one cell of a line such as `Player 2`, so that its number is no payoff."""
    shapes = Counter((sum(map(grid.is_payoff, row)), len(row)) for row in islice(grid.rows.values(), _SAMPLE))
    usual, length = max(shapes, key=lambda shape: (shape[0] > 1, shapes[shape], shape), default=(0, 0))

    def joined(row: list[Cell]) -> list[Cell]:
        if grid.is_payoff(row[0]) and grid.is_payoff(row[-1]):
            return row
        line = " ".join(map(str, row))
        # numpy.savetxt writes its header as a comment, so a row of words may be one.
        if row[0] in ("#", "//", "%") and (len(row) == 2 or ":" in line or any(map(grid.is_payoff, row))):
            return [f"# {row[1]}", *row[2:]]
        return [line] if _is_caption(grid, row, usual, length) else row

    return replace(grid, rows={line: joined(row) for line, row in grid.rows.items()})


def _is_caption(grid: Grid, row: list[Cell], usual: int, length: int) -> bool:
    """Most rows have `usual` payoffs among `length` cells."""
    payoffs, line = sum(map(grid.is_payoff, row)), " ".join(map(str, row))
    if _SIZED_CAPTION.match(line) or (_SURE_CAPTION.search(line) and not payoffs):
        return True
    if grid.is_payoff(row[0]):
        return False
    fits_no_header = len(row) > length + 1 or (
        len(row) not in (usual, length) and _ABOUT_PAYOFFS.search(line)
    )
    if fits_no_header and payoffs < min(usual, 2):
        return True
    # What is left has a number among its words, as `Player 2` has.
    if " " in str(row[0]) or not 0 < payoffs < max(usual, len(row) - payoffs):
        return False
    is_sentence = _SENTENCE.match(line) and (len(row) != length or ", " in line)
    return bool(is_sentence or _CAPTION.match(line))


def _with_corner(grid: Grid) -> Grid:
    """Put back the empty corner of a printed data frame whose rows and columns are numbered."""
    first, *lines = grid.rows or [0]
    if not lines or any(len(grid.rows[line]) != len(grid.rows[first]) + 1 for line in lines):
        return grid
    top, side = list(map(str, grid.rows[first])), [grid.label(line, 0) for line in lines]
    if min(len(top), len(side)) < 2 or not (counts_up(top) and (counts_up(side) or grid.is_text(lines, 0))):
        return grid
    return replace(grid, rows=grid.rows | {first: ["", *top]})


def _with_diagonal(grid: Grid) -> Grid:
    """Put back the empty diagonal of a chart, whose rows are each one cell short."""
    lines = grid.payoff_rows(grid.rows)
    header = max((line for line in grid.rows if lines and line < lines[0]), default=None)
    if header is None or [grid.rows[line][0] for line in lines] != grid.rows[header][-len(lines) :]:
        return grid
    if any(len(grid.rows[line]) != len(lines) for line in lines):
        return grid
    rows = {
        line: trimmed([*grid.rows[line][:k], "", *grid.rows[line][k:]]) for k, line in enumerate(lines, 1)
    }
    return replace(grid, rows=grid.rows | rows | {header: ["", *grid.rows[header][-len(lines) :]]})
