"""Both players' linear programs."""

from collections.abc import Iterator

from matrixgames.documents.blocks import Block, Equations, equation, heading, paragraph
from matrixgames.documents.lines import Line, listed, math, say
from matrixgames.explain.algebra import Letters, linear
from matrixgames.explain.indifference import indifference
from matrixgames.explain.tables import named, names, payoff_numerals, shown_payoffs
from matrixgames.games.choices import Profile
from matrixgames.games.matrices.matrix import MatrixGame


def programs(game: MatrixGame, profile: Profile, letters: Letters) -> Iterator[Block]:
    first, second = game.players
    yield heading("The linear programs")
    yield paragraph(
        "{} plays {}, and makes the payoff ${}$ that is secured against every column as great as possible:",
        *(first, _unknowns(game, 0, letters), letters.value),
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
