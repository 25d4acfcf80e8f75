"""The blocks of any answer that is a pair of strategies."""

from collections.abc import Iterable, Iterator

from matrixgames.concepts.result import Result
from matrixgames.concepts.solution import Solution, mixes
from matrixgames.documents.blocks import (
    Block,
    amount,
    caption,
    count,
    decimal,
    heading,
    paragraph,
    per_player,
    sentence,
)
from matrixgames.documents.lines import line, say
from matrixgames.games.forms import ExplicitGame, strategy_listing


def equilibrium(result: Result[ExplicitGame], further: Iterable[Block] = ()) -> Iterator[Block]:
    """Show the one solution, then the concept's own blocks, and then how it was found."""
    (solution,) = result.solutions
    yield from standing(result, solution)
    if solution.exact and (figure := result.game.figure(solution.profile)):
        yield figure
    yield from play(result, solution)
    yield from further
    yield verdict(solution)


def equilibria(result: Result[ExplicitGame]) -> Iterator[Block]:
    """Show a list of equilibria, which a time limit may have cut short."""
    found = result.solutions
    if found:
        yield from standing(result, found[0])
    yield sentence(_tally(result))
    for number, solution in enumerate(found, 1):
        component = f" (component {solution.component})" if solution.component else ""
        yield heading(f"Equilibrium {number}{component}")
        yield from play(result, solution)
    if found:
        yield verdict(found[0])


def _tally(result: Result) -> str:
    components = {solution.component for solution in result.solutions}
    if None in components:
        return f"{count(len(result.solutions), 'equilibrium', 'equilibria')}; there may be others."
    extreme = count(len(result.solutions), "extreme equilibrium", "extreme equilibria")
    listed = f"{extreme} in {count(len(components), 'component')}."
    return listed if result.candidate.complete else f"INCOMPLETE: the time ran out after {listed}"


def standing(result: Result, solution: Solution) -> Iterator[Block]:
    """Give the value and whom it favours, or its bounds, or the security levels."""
    game, sign = result.game, result.sign
    if solution.lower is None:
        if solution.security:
            yield paragraph("Security levels: {}", per_player(game.players, solution.security, sign))
        return
    receiver = line("paid by " if sign < 0 else "to ", game.players[0])
    if solution.value is None or (not result.candidate.complete and not solution.exact):
        lower, upper = map(decimal, result.bounds(solution))
        yield paragraph("NOT EXACT: the value lies between {} and {} {}.", lower, upper, receiver)
    elif not solution.exact:
        yield paragraph("Value: about {} {}.", decimal(sign * solution.value), receiver)
    else:
        share = say(", out of a total of {}", amount(sign * game.total)) if game.total else ()
        favour = game.favour(solution.value, sign)
        yield paragraph("Value: {} {}{}.{}", amount(sign * solution.value), receiver, share, favour)


def play(result: Result[ExplicitGame], solution: Solution) -> Iterator[Block]:
    """Give both strategies, and the payoffs unless the value has said them."""
    game = result.game
    if game.total is None:
        yield payoffs(result, solution)
    for player in (0, 1):
        unreached = set(solution.unreached[player])
        yield strategy_listing(game, player, mixes(solution, player), unreached=unreached)


def payoffs(result: Result, solution: Solution) -> Block:
    amounts = per_player(result.game.players, solution.payoffs, result.sign)
    return caption("Payments: " if result.sign < 0 else "Payoffs: ", amounts)


def verdict(solution: Solution) -> Block:
    """Say what found the answer, and how far it is checked."""
    if solution.exact:
        return sentence(f"Found by {solution.method}; checked in exact arithmetic.")
    manner = ", with room for rounding" if isinstance(solution.lower, float) else " in exact arithmetic"
    checked = (
        "it is checked, and then rounded" if solution.lower is None else f"its bounds are checked{manner}"
    )
    return sentence(f"Found by {solution.method}; {checked}.")
