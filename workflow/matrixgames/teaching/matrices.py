"""A game in normal form: its statement, the steps of a general-sum game, and tables of fictitious play.

`worked` makes the exercise. zero_sum.py has the steps of a constant-sum game.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from matrixgames import diagrams
from matrixgames.concepts.concept import Request
from matrixgames.concepts.solution import Equilibrium
from matrixgames.documents.blocks import Block, Table, count, heading, paragraph, table
from matrixgames.documents.lines import Line, Part, joined, line, listed, marked, math, say
from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.learning.play import play
from matrixgames.learning.reading import read_run
from matrixgames.learning.trace import Trace, choices_made, cumulative_payoffs
from matrixgames.teaching import zero_sum
from matrixgames.teaching.dominance import by_hand, dominance
from matrixgames.teaching.mixtures import indifference, responses_to_a_mixture
from matrixgames.teaching.notation import (
    Letters,
    expected,
    fits,
    mixture,
    named,
    names,
    payoff_numerals,
    size,
    support,
    with_names,
)
from matrixgames.teaching.sheets import VALUE_QUESTION, Exercise, solved

# The steps for a game in which the payoffs do not add up to a constant.

MOST_WORKED = 6  # mixed equilibria
MOST_LISTED = 24


def extreme_equilibria(game: MatrixGame) -> list[Equilibrium]:
    """List them with the pure ones first, and in the order of the table."""
    equilibria = solved(game, Request(options={"all": True})).solutions
    return sorted(
        equilibria, key=lambda pair: (len(support(pair.row + pair.column)), support(pair.row + pair.column))
    )


def _pure_equilibria(game: MatrixGame) -> Iterator[Block]:
    A, B = (payoffs.tolist() for payoffs in game.payoffs)
    cells = [(i, j) for i in range(game.shape[0]) for j in range(game.shape[1])]
    first = [(i, j) for i, j in cells if A[i][j] == max(row[j] for row in A)]
    second = [(i, j) for i, j in cells if B[i][j] == max(B[i])]
    yield heading("Best responses and pure equilibria")
    yield paragraph(
        "In each column, a star marks the greatest payoff to {}. In each row, one marks the greatest "
        "payoff to {}.",
        *game.players,
    )
    yield game.table(starred=(first, second))
    both = [say("({}, {})", game.rows[i], game.columns[j]) for i, j in first if (i, j) in second]
    if both:
        there = "There is one" if len(both) == 1 else f"There are {len(both)}"
        yield paragraph(
            "A cell with two stars is an equilibrium in pure strategies. {}: {}.", there, listed(both)
        )
    else:
        yield paragraph("No cell has two stars, so there is no equilibrium in pure strategies.")


def general_sum_steps(
    game: MatrixGame, equilibria: Sequence[Equilibrium], letters: Letters
) -> Iterator[Block]:
    """Find the pure equilibria, remove dominated strategies, and derive the mixed equilibria."""
    yield from _pure_equilibria(game)
    if (reduction := by_hand(game, weak=False)).removals:
        yield from dominance(reduction, weak=False)
    profiles, rest = [solution.profile for solution in equilibria], reduction.game
    if min(rest.shape) == 2 < max(rest.shape):
        yield from responses_to_a_mixture(rest, letters)
    yield from _mixed_equilibria(game, profiles, _are_isolated(equilibria), letters)
    if game.shape == (2, 2):
        yield from _best_response_curves(game, profiles, letters)
    yield heading("The equilibria")
    yield from _listing(equilibria)


def _are_isolated(equilibria: Sequence[Equilibrium]) -> bool:
    return len({solution.component for solution in equilibria}) == len(equilibria)


def _listing(equilibria: Sequence[Equilibrium]) -> Iterator[Block]:
    game, number = equilibria[0].game, len(equilibria)
    components = len({solution.component for solution in equilibria})
    if _are_isolated(equilibria):
        yield paragraph("The game has {}.", count(number, "equilibrium", "equilibria"))
    else:
        yield paragraph(
            "The game has infinitely many equilibria, in {components}. They are spanned by {extreme} "
            "extreme ones: where several share one player's strategy, the other player may mix between "
            "theirs.",
            components=count(components, "connected component"),
            extreme=number,
        )
    yield _table(game, equilibria[:MOST_LISTED], not _are_isolated(equilibria))
    if number > MOST_LISTED:
        yield paragraph("The other {} are left out here.", number - MOST_LISTED)
    if segments := list(_segments(game, equilibria[:MOST_LISTED]))[:MOST_WORKED]:
        yield paragraph("{}", joined(segments, " "))


def _segments(game: MatrixGame, equilibria: Sequence[Equilibrium]) -> Iterator[Line]:
    """Describe each stretch of equilibria along which a player shifts weight between two strategies."""
    for (i, first), (j, second) in combinations(enumerate(equilibria, 1), 2):
        for mixer in (0, 1):
            mixes = first.profile[mixer], second.profile[mixer]
            used = sorted({*support(mixes[0]), *support(mixes[1])})
            if first.profile[1 - mixer] == second.profile[1 - mixer] and len(used) == 2:
                strategy, alternative = (named(names(game, mixer)[k]) for k in used)
                low, high = sorted(mix[used[0]] for mix in mixes)
                yield say(
                    "Between {ends}, {mixer} may play {first} with any probability from {low} to {high}, "
                    "and otherwise {second}.",
                    ends=f"E{i} and E{j}",
                    mixer=game.players[mixer],
                    first=strategy,
                    low=low,
                    high=high,
                    second=alternative,
                )


def _table(game: MatrixGame, equilibria: Sequence[Equilibrium], with_components: bool) -> Table:
    write = payoff_numerals(game)
    rows = [
        [
            f"E{number}",
            mixture(game.rows, equilibrium.row),
            mixture(game.columns, equilibrium.column),
            joined(math(write(payoff)) for payoff in equilibrium.payoffs),
            equilibrium.component or "",
        ]
        for number, equilibrium in enumerate(equilibria, 1)
    ]
    header = ["", *game.players, "payoffs", *(["component"] if with_components else [])]
    return table(header, [row[: len(header)] for row in rows], "lllc")


def _mixed_equilibria(
    game: MatrixGame, profiles: Sequence[Profile], isolated: bool, letters: Letters
) -> Iterator[Block]:
    kind = "" if isolated else "extreme "
    mixed = [(number, pair) for number, pair in enumerate(profiles, 1) if len(support(pair[0] + pair[1])) > 2]
    yield heading("Mixed equilibria")
    yield paragraph(
        "A player mixes only between strategies that pay the same, and no other may pay more. So each "
        "player's probabilities follow from the other's payoffs. A search through all the sets of "
        "strategies that could be played finds {} in which a player mixes.{}",
        count(len(mixed), f"{kind}equilibrium", f"{kind}equilibria") if mixed else f"no {kind}equilibrium",
        "" if isolated else " Mixtures of extreme equilibria give infinitely many more, as described below.",
    )
    for number, profile in mixed[:MOST_WORKED]:
        if len(profiles) > 1:
            yield heading("The mixed equilibrium E{}", str(number))
        for mixer in (0, 1):
            yield from indifference(game, profile, mixer, letters)
    if len(mixed) > MOST_WORKED:
        yield paragraph("The equations of the other {} are left out.", len(mixed) - MOST_WORKED)


def _best_response_curves(game: MatrixGame, profiles: Sequence[Profile], letters: Letters) -> Iterator[Block]:
    yield heading("The best-response diagram")
    meanings = (
        say("${p}$ the probability that {player} plays {first}", p=p, player=player, first=named(labels[0]))
        for p, player, labels in zip(letters.mixes, game.players, game.strategy_labels)
    )
    preferences = (_preference(game, player, letters.mixes[1 - player]) for player in (0, 1))
    yield paragraph("Call {}. {}", listed(meanings), joined(preferences, " "))
    yield diagrams.best_response_figure(game, profiles, letters.mixes)


def _preference(game: MatrixGame, player: int, letter: str) -> Line:
    (start, end), who = diagrams.advantages(game, player), game.players[player]
    first, second = map(named, names(game, player))
    if start == end == 0:
        return say("{} is always indifferent.", who)
    if start * end > 0:
        return say("{} always prefers {}.", who, first if start > 0 else second)
    turn = start / (start - end)
    low, high = (second, first) if end > start else (first, second)
    cases = [say("{strategy} if ${p} < {turn}$", strategy=low, p=letter, turn=turn)] if turn > 0 else []
    cases += [say("{strategy} if ${p} > {turn}$", strategy=high, p=letter, turn=turn)] if turn < 1 else []
    return say(
        "{player} prefers {cases}, and is indifferent at ${p} = {turn}$.",
        player=who,
        cases=listed(cases),
        p=letter,
        turn=turn,
    )


def general_sum_check(game: MatrixGame, equilibria: Sequence[Equilibrium]) -> Iterator[Block]:
    """Show that no pure strategy does better than those that each equilibrium plays."""
    profiles = [solution.profile for solution in equilibria[:MOST_LISTED]]
    yield heading("The check")
    yield paragraph(
        "Here is what each pure strategy pays against the other player's part of each equilibrium. "
        "Those that are played have a star. None pays more than they do, so neither player gains by a change."
    )
    for player in (0, 1):
        rows = []
        for number, profile in enumerate(profiles, 1):
            payoffs = expected(game, player, profile[1 - player])
            rows.append([f"in E{number}", *map(marked, map(payoff_numerals(game), payoffs), profile[player])])
        yield table([say("payoff to {}", game.players[player]), *names(game, player)], rows)


# The exercise.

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
        equilibria = extreme_equilibria(game)
        yield from general_sum_steps(game, equilibria, letters)
        yield from general_sum_check(game, equilibria)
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
