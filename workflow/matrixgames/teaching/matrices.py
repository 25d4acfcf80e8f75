"""A game in normal form: its statement, and the steps that suit it."""

from collections.abc import Iterator
from fractions import Fraction

from matrixgames.documents.blocks import Block, Table, heading, paragraph, table
from matrixgames.documents.lines import Part, line, marked, math, say
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.learning.play import play
from matrixgames.learning.reading import read_run
from matrixgames.learning.replay import choices_made, cumulative_payoffs
from matrixgames.learning.trace import Trace
from matrixgames.teaching import bimatrix, zero_sum
from matrixgames.teaching.notation import Letters, fits, names, payoff_numerals, size, with_names
from matrixgames.teaching.sheets import VALUE_QUESTION, Exercise

Worked = tuple[Exercise, MatrixGame | None]  # with the table that its steps show, if they show one


def worked(game: MatrixGame, letters: Letters) -> Worked | None:
    """Pose a matrix game and work it through, or return None if it is too large."""
    if not fits(game.shape):
        return None
    game = with_names(game)
    question = line("Find all Nash equilibria, pure and mixed.") if game.total is None else VALUE_QUESTION
    return Exercise(list(_statement(game)), question, list(steps(game, letters))), game


def _statement(game: MatrixGame) -> Iterator[Block]:
    first, second = game.players
    if game.total == 0:
        payoffs = say("An entry is what {} receives and {} pays.", first, second)
    else:
        payoffs = say("A cell has the payoff to {}, and then that to {}.", first, second)
    yield paragraph(
        "In this {size} game, {first} chooses a row and {second} a column, neither seeing the other's "
        "choice. {payoffs}",
        size=size(game.shape),
        first=first,
        second=second,
        payoffs=payoffs,
    )
    yield game.table()


def steps(game: MatrixGame, letters: Letters) -> Iterator[Block]:
    """Solve a table by the method that suits it, and check the solution."""
    if game.total is None:
        equilibria = bimatrix.extreme_equilibria(game)
        yield from bimatrix.steps(game, equilibria, letters)
        yield from bimatrix.check(game, equilibria)
    else:
        blocks, profile = zero_sum.steps(game, letters)
        yield from blocks
        yield from zero_sum.conclusion(game, profile, letters)


def fictitious_play(game: MatrixGame, plays: int, letters: Letters) -> Iterator[Block]:
    """Tabulate the first plays of fictitious play, as the Nim paper's Tables 6 to 10 do."""
    game = game if game.total is None else game.zero_sum(0)
    trace = play(game, read_run({"method": "fictitious", "iterations": plays, "checkpoints": plays}))
    yield heading("Fictitious play")
    yield paragraph(
        "Both players begin with their first strategy. After that, each plays a best response to all of the "
        "other's plays so far, and of several the first. The next two tables add up what each strategy would "
        "have {}. A star marks the best total, whose strategy is played next.",
        "paid its player" if game.total is None else say("given {}", game.players[0]),
    )
    for player in (0, 1):
        yield paragraph("Expectations of {}:", game.players[player])
        yield _expectations(game, trace, player)
    if game.total is not None:
        yield from _value_intervals(game, trace, letters)
    for player in (0, 1):
        yield paragraph("Strategies of {}, as each one's share of the plays so far:", game.players[player])
        shares = [[Fraction(k + 1), *trace.profile(k)[player]] for k in range(plays)]
        yield table(["play", *names(game, player)], shares, "r")


def _expectations(game: MatrixGame, trace: Trace, player: int) -> Table:
    write, sign = payoff_numerals(game), -1 if player and game.total is not None else 1
    rows: list[list[Part]] = []
    for index, (i, j) in enumerate(choices_made(trace)):
        totals = cumulative_payoffs(trace, index, player)
        cells = (
            marked(write(sign * total), k == totals.index(max(totals))) for k, total in enumerate(totals)
        )
        rows.append([index + 1, game.rows[i], game.columns[j], *cells])
    choosers = (say("{} chooses", name) for name in game.players)
    return table(["play", *choosers, *names(game, player)], rows, "rllr")


def _value_intervals(game: MatrixGame, trace: Trace, letters: Letters) -> Iterator[Block]:
    write = payoff_numerals(game)
    bounds = [bounds for k in range(len(trace.iterations)) if (bounds := trace.certificate(k).bounds)]
    yield paragraph(
        "Value intervals: the two starred totals, divided by the number of plays, enclose the value."
    )
    rows: list[list[Part]] = [
        [number, *(math(write(amount)) for amount in (low * number, high * number, low, high))]
        for number, (low, high) in enumerate(bounds, 1)
    ]
    yield table(["play", "least total", "greatest total", "lower bound", "upper bound"], rows, "r")
    lowers, uppers = zip(*bounds)
    yield paragraph(
        "The best of these bounds give ${lower} <= {v} <= {upper}$.",
        lower=write(max(lowers)),
        v=letters.value,
        upper=write(min(uppers)),
    )
