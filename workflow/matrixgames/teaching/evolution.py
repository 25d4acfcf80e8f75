"""Evolutionarily stable strategies as a biology text finds them, in a game with two or three strategies."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement
from operator import mul

from matrixgames import diagrams
from matrixgames.checks.stability import best_responses, invasion_form
from matrixgames.concepts.concept import Request
from matrixgames.concepts.symmetric import SymmetricEquilibrium
from matrixgames.core.errors import InputError
from matrixgames.documents.blocks import Block, Equations, Figure, equation, heading, paragraph, table
from matrixgames.documents.lines import Line, line, listed, math, say
from matrixgames.games.choices import Strategy, pure
from matrixgames.games.game import Game
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.teaching.mixtures import equal_payoffs
from matrixgames.teaching.notation import (
    Letters,
    blend,
    expected,
    linear,
    mixture,
    named,
    payoff_numerals,
    support,
    with_names,
)
from matrixgames.teaching.sheets import Exercise, solved

QUESTION = line("Find the symmetric equilibria. Which of them are evolutionarily stable?")


def worked(given: Game, letters: Letters) -> tuple[Exercise, MatrixGame]:
    """Pose a symmetric game as a population's, and work it through. Also return the game as it is shown."""
    if (shape := given.outline.shape) and shape[0] == shape[1] not in (2, 3):
        cause = f"the steps for stability are for two or three strategies, and this game has {shape[0]:,}"
        raise InputError(cause, hint="solve gives the answer for any number")
    result = solved(given, Request("symmetric"))
    game, equilibria = with_names(result.game, "SS"), result.solutions
    write = payoff_numerals(game)
    rows = (
        [line(name), *(line(math(write(payoff))) for payoff in row)]
        for name, row in zip(game.rows, game.A.tolist())
    )
    statement: list[Block] = [
        paragraph(
            "Members of a large population meet in random pairs. The table has the payoff to one who plays "
            "the row against one who plays the column."
        ),
        table(["against", *game.rows], rows),
    ]
    steps = [*_fitness(game, letters), *_pure_populations(game), *_mixed_populations(game, letters)]
    return Exercise(statement, QUESTION, [*steps, *_stability(game, equilibria, letters)]), game


def _fitness(game: MatrixGame, letters: Letters) -> Iterator[Block]:
    write, p, unknowns = payoff_numerals(game), letters.mixes[0], letters.variables(0, 3)
    if game.shape[0] == 2:
        shares = [p, f"1 - {p}"]
        payoffs = [blend(first, second, p, write) for first, second in game.A.tolist()]
    else:
        shares, payoffs = unknowns, [linear(zip(row, unknowns), write) for row in game.A.tolist()]
    yield heading("Fitness")
    yield paragraph(
        "Let {shares}. A strategy's fitness is its expected payoff:",
        shares=listed(say("a share ${}$ play {}", x, named(s)) for x, s in zip(shares, game.rows)),
    )
    yield Equations(
        tuple(equation(payoff, note=line("for ", name)) for payoff, name in zip(payoffs, game.rows))
    )


def _pure_populations(game: MatrixGame) -> Iterator[Block]:
    yield heading("Pure populations")
    yield paragraph("A rare mutant almost always meets a resident, so compare the payoffs in each column.")
    for resident in range(game.shape[0]):
        yield paragraph("{}", _verdict(game, pure(game.shape[0], resident)))


def _mixed_populations(game: MatrixGame, letters: Letters) -> Iterator[Block]:
    A, write, p = game.A.tolist(), payoff_numerals(game), letters.mixes[0]
    yield heading("Mixed populations")
    yield paragraph("In a mixed equilibrium, all the strategies that are played have the same fitness.")
    for played, corners in diagrams.rest_sets(game).items():
        if len(played) == 1:
            continue
        names = listed(named(game.rows[k]) for k in played)
        if not corners or not all(any(x[k] for x in corners) for k in played):
            yield paragraph("No population with just {names} gives them the same fitness.", names=names)
        elif len(corners) > 1:
            yield paragraph(
                "{names} have the same fitness in every mixture of {ends}. Those are "
                "equilibria where no other strategy earns more. None is stable, since its neighbours tie.",
                names=names,
                ends=listed(say("[{}]", mixture(game.rows, x)) for x in corners),
            )
        elif len(played) == 2:
            first, second = played
            yield paragraph("Mix {names}, with a share ${p}$ of the first:", names=names, p=p)
            yield equal_payoffs([A[first][k] for k in played], [A[second][k] for k in played], p, write)
            yield paragraph(
                "So ${p} = {share}$. {rest}", p=p, share=corners[0][first], rest=_verdict(game, corners[0])
            )
        else:
            shares = listed(say("${} = {}$", *pair) for pair in zip(letters.variables(0, 3), corners[0]))
            yield paragraph(
                "All three have the same fitness, {fitness}, if {shares}. That is an equilibrium.",
                fitness=math(write(expected(game, 0, corners[0])[0])),
                shares=shares,
            )


def _verdict(game: MatrixGame, x: Strategy) -> Line:
    """Say whether a population whose strategies earn the same is an equilibrium."""
    payoffs, played, write = expected(game, 0, x), support(x), payoff_numerals(game)
    residents = named(game.rows[played[0]]) if len(played) == 1 else line("this population")
    opening = say(
        "Against {residents}, a resident gets ${payoff}$",
        residents=residents,
        payoff=write(payoffs[played[0]]),
    )
    mutants = [say("{} gets ${}$", named(game.rows[k]), write(payoffs[k])) for k in range(len(x)) if not x[k]]
    if not mutants:
        return say("{}. That is an equilibrium.", opening)
    is_equilibrium = payoffs[played[0]] == max(payoffs)
    ending = (
        "No mutant gets more, so this is an equilibrium."
        if is_equilibrium
        else "A mutant gets more, and invades."
    )
    return say("{}. {}", listed([opening, *mutants]), ending)


def _stability(
    game: MatrixGame, equilibria: Sequence[SymmetricEquilibrium], letters: Letters
) -> Iterator[Block]:
    write = payoff_numerals(game)
    yield heading("Stability")
    yield paragraph(
        "An equilibrium is evolutionarily stable if it drives out every rare mutant, pure or mixed. A mutant "
        "that does as well as the residents against the residents must do worse than they do against itself."
    )
    for equilibrium in equilibria:
        population = mixture(game.rows, equilibrium.row)
        if equilibrium.invader is None:
            yield paragraph("{}: {} So it is stable.", population, _advantage(game, equilibrium.row, letters))
            continue
        payoffs = expected(game, 0, equilibrium.invader)
        yield paragraph(
            "{population}: the mutant {mutant} does as well against the residents. Against itself it gets "
            "${mutant_gets}$, and a resident gets ${resident_gets}$. So the equilibrium is not stable.",
            population=population,
            mutant=mixture(game.rows, equilibrium.invader),
            mutant_gets=write(sum(map(mul, equilibrium.invader, payoffs), Fraction())),
            resident_gets=write(sum(map(mul, equilibrium.row, payoffs), Fraction())),
        )
    stable = [equilibrium.row for equilibrium in equilibria if equilibrium.ess]
    yield heading("The solution")
    rows = (
        [
            mixture(game.rows, equilibrium.row),
            math(write(equilibrium.payoffs[0])),
            "yes" if equilibrium.ess else "no",
        ]
        for equilibrium in equilibria
    )
    yield table(["equilibrium", "payoff", "evolutionarily stable"], rows, "lrl")
    if any(equilibrium.continuum for equilibrium in equilibria):
        yield paragraph(
            "These are the extreme ones: ties make a continuum of equilibria between some of them."
        )
    caption = line("The replicator dynamics: a strategy spreads while it is fitter than the average.")
    yield Figure(partial(diagrams.phase_portrait, game, stable), caption)


def _advantage(game: MatrixGame, x: Strategy, letters: Letters) -> Line:
    """Show that a resident does better against any mutant that ties, by the quadratic form of the check."""
    if len(best_responses(game.A, x)) == 1:
        return line("every mutant does worse against the residents.")
    form, _ = invasion_form(game.A, x)
    changes, write = letters.payoffs[: len(form.matrix)], payoff_numerals(game)
    terms = [
        (form.matrix[i][j] / (game.A.denominator * (2 if i == j else 1)), f"{a}^2" if i == j else f"{a} {b}")
        for (i, a), (j, b) in combinations_with_replacement(enumerate(changes), 2)
    ]
    if len(changes) == 1:
        reason = "That is positive"
    elif form.eliminated(2).matrix:
        reason = "Neither change can be negative, so that is positive"
    else:
        reason = "Its discriminant is negative, so that is positive"
    return say(
        "let a mutant play {moves}, and {base} that much less. Against this mutant, a resident gets "
        "${advantage}$ more than the mutant does. {reason} for every mutant.",
        moves=listed(
            say("{} more often by ${}$", named(game.rows[direction.index(Fraction(1))]), change)
            for direction, change in zip(form.directions, changes)
        ),
        base=named(game.rows[form.directions[0].index(Fraction(-1))]),
        advantage=linear(terms, write),
        reason=reason,
    )
