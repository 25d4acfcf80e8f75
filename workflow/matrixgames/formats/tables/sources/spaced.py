"""Tables set apart by spaces, where a caption looks like a row and an empty cell cannot be seen."""

import re
from collections import Counter
from dataclasses import replace
from itertools import islice, pairwise

from matrixgames.formats.tables.grid import Grid, Row, counts_up, tidied
from matrixgames.formats.tables.kinds import FIGURES, Kind, kind_of

_CAPTION = re.compile(
    r"\b(players?|payoffs?|matrix|game|table)\b|[:=]$|^[-=]{3}|^(\*|notes?:) ", re.IGNORECASE
)
_CORNER = re.compile(r"^( *)(\w+(?: \d)? \\ \w+(?: \d(?=  ))?)(?= )", re.MULTILINE)
_WORDS = r"[^\W\d][\w.'-]*+(?: [\w.'-]++)++"
_WORDED_LABEL = re.compile(r"^ *[^\W\d][\w.'-]*+(?: [^\W\d][\w.'-]*+)++  +[-+(]?\d", re.MULTILINE)
_SAMPLE = 30  # lines


def has_wide_gaps(head: str, names: frozenset[str]) -> bool:
    """Tell whether cells are two spaces apart, and single spaces stand inside them, as in `1 - 4x`."""
    if "  " not in head or re.search(r"[,;|]  |\t", head) or not re.search(r"\S( [-+*/]|,|%) \S", head):
        return False

    def is_figure(cell: str) -> bool:
        return kind_of(cell, names) in (Kind.PAYOFF, Kind.RECORD)

    rows = [re.split("  +", line.strip()) for line in head.split("\n")[:_SAMPLE]]
    rows = [row for row in rows if is_figure(row[-1])]
    if len(rows) < 2 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in rows):
        return False
    figures = [cell for row in rows for cell in (row if is_figure(row[0]) else row[1:]) if cell != "-"]
    return any(" " in cell for cell in figures) and all(map(is_figure, figures))


def marked(text: str) -> str:
    """Drop remarks after a row, quote labels of several words, and put a bar between two blocks."""
    text = re.sub(r"(?<=[\d.)]) +(# |//).*", "", text) if "#" in text or "//" in text else text
    text = _CORNER.sub(r'\1"\2"', text)
    if _WORDED_LABEL.search(text[:10_000]):
        text = re.sub(rf"(?<!\S)(?<!\S ){_WORDS}(?=  |$)", r'"\g<0>"', text, flags=re.MULTILINE)
    numeric = re.compile(r"^[ \t]*[-+.\d(].*", re.MULTILINE)
    if len(numeric.findall(text)) < 2 or not all(_wide_middle(line[0]) for line in numeric.finditer(text)):
        return text
    return numeric.sub(lambda line: f"{line[0][: (k := _wide_middle(line[0]))]} | {line[0][k:]}", text)


def _wide_middle(line: str) -> int | None:
    """Find where the line's middle gap starts, if it is the widest."""
    gaps = list(re.finditer(r"(?<=\S)\s+(?=\S)", line))
    if len(gaps) < 3 or len(gaps) % 2 == 0:
        return None
    widths = [len(gap[0].replace("\t", " " * 8)) for gap in gaps]
    middle = widths.pop(len(gaps) // 2)
    return gaps[len(gaps) // 2].start() if middle > max(widths) else None


def mended(grid: Grid) -> Grid:
    """Make one cell of each caption, and put back the empty cells that can be told."""
    rows = tidied((line, ["" if cell == "|" else cell for cell in row]) for line, row in grid.rows.items())
    figures = replace(grid, rows=rows, entries=FIGURES)
    return replace(grid, rows=_with_corner(_with_diagonal(_with_captions(figures))).rows)


def _with_captions(grid: Grid) -> Grid:
    """Join the words of a line such as `Player 2`, so that its number is no payoff."""
    shapes = Counter((sum(map(grid.is_entry, row)), len(row)) for row in islice(grid.rows.values(), _SAMPLE))
    usual, length = max(shapes, key=lambda shape: (shape[0] > 1, shapes[shape], shape), default=(0, 0))

    following = dict(pairwise(grid.rows))

    def joined(line: int, row: Row) -> Row:
        if grid.is_entry(row[0]) and grid.is_entry(row[-1]):
            return row
        text, entries = " ".join(map(str, row)), sum(map(grid.is_entry, row))
        # numpy.savetxt writes its header as a comment, so a row of words may be one.
        if row[0] in ("#", "//", "%") and (len(row) == 2 or ":" in text or entries):
            return [f"# {row[1]}", *row[2:]]
        fits = len(row) == length if entries else abs(len(row) - length) <= 1
        is_mostly_words = len(row) - entries > max(entries, 1)
        stands_above_labels = length > usual and line in following and grid.has_entry(following[line])
        if _CAPTION.search(text) and not (fits and stands_above_labels and not entries):
            return [text] if entries < usual or is_mostly_words else row
        return [text] if is_mostly_words and not fits else row

    return replace(grid, rows={line: joined(line, row) for line, row in grid.rows.items()})


def _with_corner(grid: Grid) -> Grid:
    """Put back the empty corner of a printed data frame whose columns are numbered."""
    first, *lines = grid.rows or [0]
    if len(lines) < 2 or any(len(grid.rows[line]) != len(grid.rows[first]) + 1 for line in lines):
        return grid
    top = list(map(str, grid.rows[first]))
    has_index = counts_up(grid.labels(lines, 0)) or grid.is_text(lines, 0)
    is_frame = len(top) > 1 and counts_up(top) and has_index
    return replace(grid, rows={**grid.rows, first: ["", *top]}) if is_frame else grid


def _with_diagonal(grid: Grid) -> Grid:
    """Put back the empty diagonal of a chart, whose rows are each one cell short."""
    lines = list(filter(grid.has_entry, grid.rows))
    header = max((line for line in grid.rows if lines and line < lines[0]), default=None)
    labels = [grid.rows[line][0] for line in lines]
    if header is None or labels != list(grid.rows[header][-len(lines) :]):
        return grid
    if any(len(grid.rows[line]) != len(lines) for line in lines):
        return grid
    rows = tidied((line, [*grid.rows[line][:k], "", *grid.rows[line][k:]]) for k, line in enumerate(lines, 1))
    return replace(grid, rows={**grid.rows, **rows, header: ["", *labels]})
