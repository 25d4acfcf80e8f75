"""The steps for a zero-sum matrix: saddle points, dominance, and then a graph or the linear programs."""

from collections.abc import Iterator, Sequence

from matrixgames.checks.nash import certify_equilibrium
from matrixgames.core.polyhedra import Constraint, vertices
from matrixgames.documents.blocks import Block, Equations, count, equation, heading, paragraph, table
from matrixgames.documents.lines import Line, Part, line, listed, marked, math, say
from matrixgames.games.choices import Profile, Strategy, in_order, pure, widened
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.teaching.dominance import by_hand, dominance
from matrixgames.teaching.mixtures import graphical, indifference
from matrixgames.teaching.notation import (
    SIDES,
    Letters,
    expected,
    linear,
    named,
    names,
    payoff_numerals,
    shown_payoffs,
    value_sentence,
)
from matrixgames.teaching.sheets import equilibrium


def saddle_points(game: MatrixGame) -> list[tuple[int, int]]:
    """List the cells that are the least of their row and the greatest of their column."""
    rows = game.A.tolist()
    maxima = list(map(max, zip(*rows)))
    return [(i, j) for i, row in enumerate(rows) for j, most in enumerate(maxima) if min(row) == most]


def minimax(game: MatrixGame, letters: Letters) -> Iterator[Block]:
    """Compare the row minima with the column maxima, and point out any saddle point."""
    entries, write, (first, second) = game.A.tolist(), payoff_numerals(game), game.players
    minima, maxima = list(map(min, entries)), list(map(max, zip(*entries)))
    lower, upper, saddles = max(minima), min(maxima), saddle_points(game)
    yield heading("Row minima and column maxima")
    yield paragraph(
        "The least entry of a row is what {first} is sure to get by playing it. The greatest entry of a "
        "column is the most that {second} concedes by playing it. A star marks the best of each{saddles}.",
        first=first,
        second=second,
        saddles=", and each saddle point" if saddles else "",
    )
    starred = game.table(starred=(saddles, ()))
    yield table(
        [*starred.header, "minimum"],
        [[*row, marked(write(least), least == lower)] for row, least in zip(starred.rows, minima)],
        footer=[["maximum", *(marked(write(most), most == upper) for most in maxima), ""]],
    )
    if saddles:
        (i, j), others = saddles[0], len(saddles) - 1
        yield paragraph(
            "The greatest row minimum and the least column maximum are both {value}, so that is the value. "
            "The entry in row {row} and column {column} is a saddle point: the least in its row and the "
            "greatest in its column. Neither player needs to mix.{others}",
            value=math(write(lower)),
            row=named(game.rows[i]),
            column=named(game.columns[j]),
            others=f" The table has {count(others, 'other saddle point')}, just as good." if others else "",
        )
    else:
        yield paragraph(
            "The greatest row minimum is {minimum} and the least column maximum is {maximum}. They differ, "
            "so there is no saddle point. The value satisfies ${lower} <= {v} <= {upper}$, and at least one "
            "player must mix.",
            minimum=math(write(lower)),
            maximum=math(write(upper)),
            lower=write(lower),
            v=letters.value,
            upper=write(upper),
        )


def programs(game: MatrixGame, profile: Profile, letters: Letters) -> Iterator[Block]:
    """State both players' linear programs, and solve the equations that hold at their optimum."""
    first, second = game.players
    yield heading("The linear programs")
    yield paragraph(
        "{player} plays {strategies}, and makes the payoff ${v}$ that is secured against every column as "
        "great as possible:",
        player=first,
        strategies=_unknowns(game, 0, letters),
        v=letters.value,
    )
    yield _program(game, 0, letters)
    yield paragraph(
        "{} plays {}, and holds every row to as little as possible:", second, _unknowns(game, 1, letters)
    )
    yield _program(game, 1, letters)
    yield heading("The indifference equations")
    everything = all(profile[0]) and all(profile[1])
    yield paragraph(
        "The two programs are dual, so they have the same optimum. There, each strategy that is played "
        "makes its constraint in the other player's program an equation. {}",
        "Here every strategy is played." if everything else "Solving the programs shows which those are.",
    )
    for mixer in (0, 1):
        yield from indifference(game, profile, mixer, letters)


def _unknowns(game: MatrixGame, player: int, letters: Letters) -> Line:
    probabilities = listed(map(math, letters.variables(player, game.shape[player])))
    return say("{} with the probabilities {}", listed(map(named, names(game, player))), probabilities)


def _program(game: MatrixGame, player: int, letters: Letters) -> Equations:
    unknowns, write = letters.variables(player, game.shape[player]), payoff_numerals(game)
    goal, sign = (("maximise", ">="), ("minimise", "<="))[player]
    relation = f"{sign} {letters.value}"
    constraints = [
        equation(linear(zip(row, unknowns), write), relation, name, "" if position else "subject to")
        for position, (row, name) in enumerate(zip(shown_payoffs(game, 1 - player), names(game, 1 - player)))
    ]
    probabilities = equation(" + ".join(unknowns), "= 1"), equation(", ".join(unknowns), ">= 0")
    return Equations((equation(letters.value, lead=goal), *constraints, *probabilities))


MOST_OPTIMA = 6  # of one player, in a table


def steps(game: MatrixGame, letters: Letters) -> tuple[list[Block], Profile]:
    """Work a constant-sum game through, and return the optimal strategies that the steps lead to."""
    total, game = game.total, game.zero_sum(0)
    blocks = [*minimax(game, letters)]
    if total:
        blocks.insert(1, paragraph("The payoffs always add up to {}, so only the first is needed.", total))
    if saddles := saddle_points(game):
        return blocks, (pure(game.shape[0], saddles[0][0]), pure(game.shape[1], saddles[0][1]))
    reduction = by_hand(game, weak=True)
    core = reduction.game
    optimum = equilibrium(core)
    profile = reduction.lifted(optimum)
    blocks += dominance(reduction, weak=True)
    if 2 in game.shape:
        blocks += graphical(game, profile, letters, with_dominated=bool(reduction.removals))
    elif 2 in core.shape:
        blocks += graphical(core, optimum, letters, with_dominated=False)
    else:
        blocks += programs(core, optimum, letters)
    return blocks, profile


def conclusion(game: MatrixGame, profile: Profile, letters: Letters) -> Iterator[Block]:
    """Give the value and all optimal strategies, and try them against every response."""
    payoffs, write = certify_equilibrium(game, profile).payoffs, payoff_numerals(game)
    optima = [_optima(game, profile, player) for player in (0, 1)]
    yield heading("The solution")
    yield paragraph("{} {}", value_sentence(game, payoffs, letters, write), _extent(game, optima))
    for player, strategies in enumerate(optima):
        rows: list[list[Part]] = [
            [_label("probability", k, strategies), *mix] for k, mix in enumerate(strategies[:MOST_OPTIMA])
        ]
        yield table([game.players[player], *names(game, player)], rows)
        if len(strategies) > MOST_OPTIMA:
            yield paragraph("The table leaves out {}.", count(len(strategies) - MOST_OPTIMA, "more row"))
    yield heading("The check")
    yield paragraph("Each strategy is tried against every response. A star marks the best responses.")
    for player, strategies in enumerate(optima):
        what = say("{} {}", game.players[player], "concedes" if player else "gets")
        results = (expected(game.zero_sum(0), 1 - player, mix) for mix in strategies[:MOST_OPTIMA])
        cells = ([marked(write(result), result == payoffs[0]) for result in row] for row in results)
        rows = [[_label(what, k, strategies), *row] for k, row in enumerate(cells)]
        yield table([f"against the {SIDES[1 - player]}", *names(game, 1 - player)], rows)
    (first, second), value = game.players, math(write(payoffs[0]))
    yield paragraph(
        "{first} gets at least {value} whatever {second} does, and {second} concedes at most {value} "
        "whatever {first} does. So neither can do better.",
        first=first,
        value=value,
        second=second,
    )


def _optima(game: MatrixGame, profile: Profile, player: int) -> list[Strategy]:
    """List the player's extreme optimal strategies, which use only best responses to the other's optimum."""
    game, against = game.zero_sum(0), profile[1 - player]
    value, sign = certify_equilibrium(game, profile).payoffs[0], 1 if player else -1
    usable = [k for k, payoff in enumerate(expected(game, player, against)) if payoff == value]
    equal: list[Constraint] = [([1] * len(usable), 1)]
    at_most: list[Constraint] = []
    for payoffs, p in zip(shown_payoffs(game, 1 - player), against):
        (equal if p else at_most).append(([sign * payoffs[k] for k in usable], sign * value))
    points = vertices(len(usable), equal, at_most)
    optima = [widened(point, usable, game.shape[player]) for point in points]
    for optimum in optima[:MOST_OPTIMA]:
        certify_equilibrium(game, in_order(player, optimum, against))
    return optima


def _extent(game: MatrixGame, optima: Sequence[Sequence[Strategy]]) -> Line:
    several = [name for name, strategies in zip(game.players, optima) if len(strategies) > 1]
    if not several:
        return line("Each player has just one optimal strategy:")
    subject = "Each player" if len(several) == 2 else several[0]
    return say("{} has many optimal strategies: the rows of the table, and all mixtures of them.", subject)


def _label(text: Part, index: int, rows: Sequence[Strategy]) -> Line:
    return line(text, f" ({index + 1})" if len(rows) > 1 else "")
