"""A game in normal form: `MatrixGame`, the merging of duplicate strategies, and the picture of its table.

Payoffs are exact. A zero-sum game may hold the row player's matrix alone.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import accumulate, pairwise, product
from typing import TYPE_CHECKING, ClassVar, Self

from matrixgames.core import exact, limits
from matrixgames.documents.blocks import Block, Figure, Table, paragraph, table
from matrixgames.documents.display import Row
from matrixgames.documents.lines import Line, joined, line, listed, marked, numerals_for
from matrixgames.documents.scene import SMALL, Area, Labeller, Scene, Shape, Stroke
from matrixgames.games.choices import Entry, Infoset, Outline, Profile, Strategy, numbered
from matrixgames.games.game import Game
from matrixgames.games.matrices.payoffs import Payoffs

if TYPE_CHECKING:
    import pandas


PLAYERS = ("Row", "Column")
SIDE_IN_A_FIGURE, SIDE_IN_A_NOTEBOOK, LONGEST_SIDE = 12, 20, 64  # the last is for `draw`
Starred = Sequence[Collection[tuple[int, int]]]  # for each player, the cells in which their payoff has a star


@dataclass(frozen=True, eq=False, repr=False)
class MatrixGame(Game):
    """A two-player game in normal form, with exact payoffs."""

    kind: ClassVar = "matrix"
    noun: ClassVar = "a game in normal form"

    A: Payoffs  # what the row player receives
    B: Payoffs | None = None  # what the column player receives; None stands for -A
    row_labels: tuple[str, ...] = ()
    column_labels: tuple[str, ...] = ()
    players: tuple[str, str] = PLAYERS
    title: str = ""
    reading: str = ""

    def __repr__(self) -> str:
        return f"MatrixGame({self.shape[0]} x {self.shape[1]}, players={self.players!r})"

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return self.A.shape

    @property
    def rows(self) -> tuple[str, ...]:
        """The row player's strategies, by label or else by number."""
        return self.row_labels or numbered(self.shape[0])

    @property
    def columns(self) -> tuple[str, ...]:
        """The column player's strategies, by label or else by number."""
        return self.column_labels or numbered(self.shape[1])

    @property
    def outline(self) -> Outline:
        return Outline(MatrixGame.kind, self.shape, self.total is not None)

    @cached_property
    def infosets(self) -> tuple[tuple[Infoset, ...], tuple[Infoset, ...]]:
        """Each player's one information set, which has no name."""
        return (Infoset("", self.rows),), (Infoset("", self.columns),)

    @cached_property
    def payoffs(self) -> tuple[Payoffs, Payoffs]:
        """Both players' payoffs, with the row player's strategies as rows."""
        return self.A, -self.A if self.B is None else self.B

    @cached_property
    def total(self) -> Fraction | None:
        """What the two payoffs add up to in every cell, or None if that varies."""
        if self.B is None:
            return exact.ZERO
        if len({self.A[k, k] + self.B[k, k] for k in range(min(*self.shape, 8))}) > 1:
            return None  # as in most general-sum games, which spares adding all cells
        sums = self.A + self.B
        return sums[0, 0] if sums.numerators.min() == sums.numerators.max() else None

    def restricted(self, rows: Sequence[int], columns: Sequence[int]) -> "MatrixGame":
        """Return the game with only these strategies, which keep their labels."""
        labels = self.rows, self.columns
        return MatrixGame(
            self.A.block(rows, columns),
            self.B and self.B.block(rows, columns),
            tuple(labels[0][row] for row in rows),
            tuple(labels[1][column] for column in columns),
            self.players,
            self.title,
        )

    def negated(self) -> Self:
        """Return the game with the sign of every payoff changed."""
        return replace(self, A=-self.A, B=None if self.B is None else -self.B)

    def zero_sum(self, player: int, sign: int = 1) -> "MatrixGame":
        """Return the zero-sum game in which the row player receives `sign` times this player's payoff."""
        payoffs = self.payoffs[player] if sign > 0 else -self.payoffs[player]
        labels = self.row_labels, self.column_labels
        return MatrixGame(payoffs, None, *labels, self.players, self.title, self.reading)

    @property
    def has_both_payoffs(self) -> bool:
        # A table of pairs stays one, even where a sweep happens to make it zero-sum.
        return self.B is not None

    def explicit(self) -> Self:
        return self

    def even_share(self, sign: int = 1) -> Fraction | None:
        has_baseline = self.B is not None or (sign * self.A.numerators).min() < 0
        return super().even_share() if has_baseline else None

    @property
    def strategy_labels(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return self.rows, self.columns

    @cached_property
    def distinct_players(self) -> tuple[int, ...]:
        """Both players, or the first alone in a symmetric game, where all that is said holds for either."""
        is_symmetric = self.rows == self.columns and not (self.A + -self.payoffs[1].T).numerators.any()
        return (0,) if is_symmetric else (0, 1)

    def name_for(self, player: int) -> str:
        """Return the player's name for a heading, or `either player` in a symmetric game."""
        return self.players[player] if len(self.distinct_players) > 1 else "either player"

    def strategies_of(self, profile: Profile) -> Row:
        """Give a profile as the attributes of a solution."""
        labels = {"rows": self.row_labels or None, "columns": self.column_labels or None}
        return {"row": profile[0], "column": profile[1], **labels}

    def by_choice(self, entries: Mapping[str, Entry]) -> Entry:
        """Return the entry of the player's only information set, which the library shows without a name."""
        return entries[""]

    def place_of(self, player: int, name: str) -> str:
        """Say where an information set is, as a tree does."""
        return f"at {name}"

    def extent(self, sum_kind: str) -> str:
        return f"{self.shape[0]} x {self.shape[1]} {sum_kind} game"

    def blocks(self) -> Iterator[Block]:
        shown = self.restricted(*(range(min(side, SIDE_IN_A_NOTEBOOK)) for side in self.shape))
        yield from self.introduction()
        yield paragraph("The payoffs are to {}.", listed(self.players[: 1 if self.B is None else 2]))
        yield shown.table()
        if shown.shape != self.shape:
            m, n = shown.shape
            yield paragraph(f"These are its first {m} x {n}; to_frame() has all of it.")

    def table(self, sign: int = 1, starred: Starred = ((), ())) -> Table:
        """Return its payoffs as a table. With a `sign` of -1 they are what the players pay."""
        shown = self.payoffs[: 1 if self.B is None else 2]
        cells = _cells([payoffs if sign > 0 else -payoffs for payoffs in shown], starred)
        rows = ([line(name), *row] for name, row in zip(self.rows, cells))
        return table([joined(self.players, " \\ "), *self.columns], rows, "lr" if self.B is None else "lc")

    def figure(self, profile: Profile) -> Figure | None:
        """Return its picture with a caption, if that fits a page."""
        if max(self.shape) > SIDE_IN_A_FIGURE:
            return None
        return Figure(partial(self.picture, profile), line("The cells that are played are shaded."))

    def drawable(self) -> Self:
        limits.require("strategies of one player to draw", max(self.shape), LONGEST_SIDE)
        return self

    def picture(self, profile: Profile | None = None, mathematics: bool = False) -> Scene:
        return _drawn(self, profile, mathematics)

    def to_frame(self) -> "pandas.DataFrame":
        """Make a data frame of the table, whose cells are Fractions, or pairs of them."""
        import pandas

        A, B = (payoffs.tolist() for payoffs in self.payoffs)
        cells = A if self.B is None else [list(zip(*rows)) for rows in zip(A, B)]
        index = pandas.Index(self.rows, name=self.players[0])
        return pandas.DataFrame(cells, index, pandas.Index(self.columns, name=self.players[1]))

    def stored(self) -> Row:
        payoffs = {"row_payoffs": self.A.texts(), "column_payoffs": self.B and self.B.texts()}
        return {"rows": list(self.rows), "columns": list(self.columns)} | payoffs

    @classmethod
    def restored(cls, row: Row) -> Self:
        A = Payoffs.of_texts(row["row_payoffs"])
        B = row["column_payoffs"] and Payoffs.of_texts(row["column_payoffs"])
        return cls(A, B, tuple(row["rows"]), tuple(row["columns"]), tuple(row["players"]), row["title"])

    def content(self) -> int:
        payoffs = tuple(tuple(map(tuple, matrix.texts())) for matrix in self.payoffs)
        return hash((payoffs, self.rows, self.columns, self.players))


def _cells(payoffs: Sequence[Payoffs], starred: Starred = ((), ())) -> list[list[Line]]:
    tables = [matrix.tolist() for matrix in payoffs]
    write = numerals_for(entry for matrix in tables for row in matrix for entry in row)

    def cell(i: int, j: int) -> Line:
        return joined(marked(write(matrix[i][j]), (i, j) in stars) for matrix, stars in zip(tables, starred))

    return [[cell(i, j) for j in range(len(row))] for i, row in enumerate(tables[0])]


def own_payoffs(game: MatrixGame, player: int) -> Payoffs:
    """Return the player's payoffs, with a row for each of their strategies."""
    return game.payoffs[1].T if player else game.A


# Merging the duplicate strategies of a constant-sum game: those with the same payoffs in every cell.

Classes = list[list[int]]  # for each strategy of the smaller game, the original ones that it stands for


@dataclass(frozen=True)
class WithoutCopies:
    """A constant-sum game with its duplicate strategies merged, and what each one stands for."""

    game: MatrixGame
    classes: tuple[Classes, Classes]

    def merged(self, profile: Profile) -> Profile:
        """Turn a pair of the original game's strategies into a pair of this one's."""
        return _merged(profile[0], self.classes[0]), _merged(profile[1], self.classes[1])


def without_copies(game: MatrixGame) -> WithoutCopies:
    """Merge the copies of each strategy, under the label of the first."""
    classes = _classes(game.A.numerators.tolist()), _classes(game.A.numerators.T.tolist())
    rows, columns = ([copies[0] for copies in of_player] for of_player in classes)
    return WithoutCopies(game.restricted(rows, columns), classes)


def _classes(lines: Iterable[Sequence[int]]) -> Classes:
    classes: dict[tuple[int, ...], list[int]] = {}
    for index, payoffs in enumerate(lines):
        classes.setdefault(tuple(payoffs), []).append(index)
    return list(classes.values())


def _merged(strategy: Sequence[Fraction], classes: Classes) -> Strategy:
    return tuple(sum((strategy[k] for k in copies), exact.ZERO) for copies in classes)


# A payoff table as a picture.

GAP = 6


def _drawn(game: MatrixGame, profile: Profile | None, mathematics: bool) -> Scene:
    """Draw the table. With a profile, its probabilities are in the margins, and its cells shaded."""
    receivers = game.players[: 1 if game.total == 0 else 2]
    label = Labeller(mathematics)
    cells = [[label(entry, width=60) for entry in row] for row in _cells(game.payoffs[: len(receivers)])]
    rows = [label(name, colour="first") for name in game.rows]
    columns = [label(name, colour="second", width=14) for name in game.columns]
    x, y = profile or ((), ())
    right, below = [label(p, colour="first") for p in x], [label(q, colour="second") for q in y]
    widths = [max(22, *(text.width for text in column)) for column in zip(columns, *cells, below or columns)]
    xs, ys = _edges(widths), _edges([max(text.height, 14) for text in rows])
    across, down = _middles(xs), _middles(ys)
    shapes: list[Shape] = [*_shading(xs, ys, x, y)]
    shapes += [Stroke([(edge, 0), (edge, ys[-1])]) for edge in xs]
    shapes += [Stroke([(0, edge), (xs[-1], edge)]) for edge in ys]
    shapes += [cell.at(u, v) for row, v in zip(cells, down) for cell, u in zip(row, across)]
    shapes += [text.at(-GAP, v, 1) for text, v in zip(rows, down)]
    shapes += [text.at(u, -GAP / 2, 0.5, 1) for text, u in zip(columns, across)]
    shapes += [text.at(xs[-1] + GAP, v, 0) for text, v in zip(right, down)]
    shapes += [text.at(u, ys[-1] + GAP / 2, 0.5, 0) for text, u in zip(below, across)]
    first = label(game.players[0], colour="first", size=10.5, width=14)
    second = label(game.players[1], colour="second", size=10.5, width=40)
    shapes.append(first.at(-3 * GAP - max(text.width for text in rows), max(ys[-1], first.height) / 2, 1))
    shapes.append(second.at(xs[-1] / 2, -GAP - max(text.height for text in columns), 0.5, 1))
    margins = "; in the margins, an equilibrium" if profile else ""
    key = label("Payoffs to ", joined(receivers), margins, colour="grey", size=SMALL, width=60)
    return Scene([*shapes, key.at(xs[-1] / 2, Scene(shapes).box[3] + 2, 0.5, 0)])


def _edges(sizes: Sequence[float]) -> list[float]:
    return list(accumulate((size + 2 * GAP for size in sizes), initial=0.0))


def _middles(edges: Sequence[float]) -> list[float]:
    return [(start + end) / 2 for start, end in pairwise(edges)]


def _shading(
    xs: Sequence[float], ys: Sequence[float], x: Sequence[Fraction], y: Sequence[Fraction]
) -> Iterator[Area]:
    for (p, (top, bottom)), (q, (left, right)) in product(zip(x, pairwise(ys)), zip(y, pairwise(xs))):
        if p and q:
            yield Area((left, top, right, bottom))
