"""LaTeX tables that need only the booktabs package."""

from collections.abc import Iterator, Sequence

from matrixgames.documents.latex_text import escape
from matrixgames.formats.tables import writing
from matrixgames.games.matrices.matrix import MatrixGame

ROWS = 40  # about a page
WIDTH = 80  # characters, about a line


def tabular(header: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[bool]) -> str:
    """A table too long or too wide for a page becomes several, each with the header and the first column."""
    widths = [max(map(len, column)) for column in zip(header, *rows)]
    parts = []
    for columns in _column_groups(widths):
        spec = "".join(_alignment(widths[j], right[j]) for j in columns)
        per_page = ROWS // (1 + max(widths[j] for j in columns) // 80)
        for start in range(0, max(len(rows), 1), per_page or 1):
            top, *body = (
                " & ".join(escape(row[j]) for j in columns) + r" \\"
                for row in [header, *rows[start : start + (per_page or 1)]]
            )
            lines = [rf"\begin{{tabular}}{{{spec}}}", r"\toprule", top, r"\midrule", *body, r"\bottomrule"]
            parts.append("\n".join([*lines, r"\end{tabular}", ""]))
    return "\n\\medskip\n".join(parts)


def _alignment(width: int, right: bool) -> str:
    return r"p{0.45\linewidth}" if width > WIDTH // 2 else "r" if right else "l"


def _column_groups(widths: Sequence[int]) -> Iterator[list[int]]:
    def room(columns: list[int]) -> int:
        return sum(min(widths[j], WIDTH // 2) + 2 for j in columns)

    group = [0]
    for j in range(1, len(widths)):
        if len(group) > 1 and room([*group, j]) > WIDTH + 10:
            yield group
            group = [0]
        group.append(j)
    yield group


def write(game: MatrixGame) -> str:
    rows = [[label, *row] for label, row in zip(game.rows, writing.texts(game))]
    return tabular(
        [writing.BETWEEN_PLAYERS.join(game.players), *game.columns], rows, [False] + [True] * game.shape[1]
    )
