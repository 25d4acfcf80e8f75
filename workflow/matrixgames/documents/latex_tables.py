"""A table as LaTeX's tabulars, each of which fits on a page."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from matrixgames.documents.blocks import CELL_WIDTH, Table, TableRow, wrapped_row
from matrixgames.documents.latex_text import Lettering
from matrixgames.documents.lines import columns, tex_of
from matrixgames.documents.printer import LARGE_FRACTION

PAGE_LINES = 40
HEADER_WIDTH = 72  # columns, past which the headings are wrapped
LINE_WIDTH = 90  # columns, with the gaps between cells
PARAGRAPH_WIDTH = 40  # columns, past which LaTeX is left to break a cell's lines


def by_page(table: Table, lettering: Lettering) -> Iterator[str]:
    """Wrap long cells, and keep all columns together. The caller shrinks a tabular that is too wide."""
    is_wide = sum(map(columns, table.header)) > HEADER_WIDTH
    heading_width = max(12, HEADER_WIDTH // len(table.header)) if is_wide else CELL_WIDTH
    header = _lines(wrapped_row(table.header, heading_width, is_header=True), lettering)
    for page in _pages(table, map(_height, table.rows)):
        parts = (_spaced_lines(rows, lettering) for rows in (page.rows, page.footer) if rows)
        yield _ruled(table.align, [header, *parts], lettering.line(table.note))


def by_page_and_width(table: Table, lettering: Lettering) -> Iterator[str]:
    """Split a wide table into groups of columns, each with those that name a row. Cells stay whole."""
    widths = [max(map(columns, column)) for column in zip(table.header, *table.rows, *table.footer)]
    groups = _column_groups(widths, _naming_columns(table, widths))
    for group in [list(range(len(widths)))] if table.keeps_columns else groups:
        align = "".join(
            r"p{0.45\linewidth}" if widths[j] > PARAGRAPH_WIDTH else table.align[j] for j in group
        )
        height = 1 + max(widths[j] for j in group) // (2 * PARAGRAPH_WIDTH)
        for page in _pages(table, [height] * len(table.rows)):
            rows = (tuple(row[j] for j in group) for row in (page.header, *page.rows, *page.footer))
            header, *body = _lines(rows, lettering)
            yield _ruled(align, [[header], body], lettering.line(table.note))


def tabular(align: str, lines: Iterable[str]) -> str:
    return "\n".join([rf"\begin{{tabular}}{{{align}}}", *lines, r"\end{tabular}"])


def _ruled(align: str, parts: Sequence[Sequence[str]], note: str) -> str:
    header, *others = parts
    body = (line for part in others for line in (r"\midrule", *part))
    under = [rf"\multicolumn{{1}}{{l}}{{\rlap{{\footnotesize {note}}}}}"] if note else []
    return tabular(align, [r"\toprule", *header, *body, r"\bottomrule", *under])


def _lines(rows: Iterable[TableRow], lettering: Lettering) -> list[str]:
    return [" & ".join(map(lettering.line, row)) + r" \\" for row in rows]


def _spaced_lines(rows: Sequence[TableRow], lettering: Lettering) -> list[str]:
    """Put space between the rows if any is taller than a line."""
    is_spaced, lines = any(_height(row) > 1 for row in rows), list[str]()
    for row in rows:
        continues_row_above = not any(row[:2])
        if lines and is_spaced and not continues_row_above:
            lines.append(r"\addlinespace")
        lines += _lines(wrapped_row(row), lettering)
    return lines


def _height(row: TableRow) -> int:
    """Count a row's lines. A stacked fraction takes two."""
    has_fraction = any(LARGE_FRACTION in tex_of(cell) for cell in row)
    return len(wrapped_row(row)) + (1 if has_fraction else 0)


def _pages(table: Table, heights: Iterable[int]) -> Iterator[Table]:
    """Cut the table into pages, given each row's height in lines. The footer is on the last."""
    start = used = 0
    for end, height in enumerate(heights):
        if used and used + height > PAGE_LINES:
            yield replace(table, rows=table.rows[start:end], footer=())
            start, used = end, 0
        used += height
    yield replace(table, rows=table.rows[start:])


def _naming_columns(table: Table, widths: Sequence[int]) -> int:
    """Count the first columns that tell the rows apart, as far as they fit in half a line."""
    count = 1
    while count < len(widths) and sum(widths[: count + 1]) + 2 * count < LINE_WIDTH / 2:
        if len({row[:count] for row in table.rows}) == len(table.rows):
            break
        count += 1
    return count


def _column_groups(widths: Sequence[int], repeated: int) -> Iterator[list[int]]:
    group = list(range(repeated))
    for j in range(repeated, len(widths)):
        room = sum(min(widths[k], PARAGRAPH_WIDTH) + 2 for k in (*group, j))
        if len(group) > repeated and room > LINE_WIDTH:
            yield group
            group = list(range(repeated))
        group.append(j)
    yield group
