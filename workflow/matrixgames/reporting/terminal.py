"""Answers as they are printed: for people, and as JSON."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from matrixgames import concepts, exact
from matrixgames.concepts.concept import Result
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.tree import GameTree
from matrixgames.solution import Behaviour, Solution, mixes

SETS_SHOWN = 60


def result_json(result: Result, sign: int) -> str:
    """`sign` is -1 to report what the players pay."""
    game, top_level = result.game, concepts.load(result.request.concept).top_level
    first = result.solutions[0] if result.solutions else None
    document = {
        "value": None if first is None or first.value is None else sign * first.value,
        "rows": game.rows if isinstance(game, MatrixGame) else None,
        "columns": game.columns if isinstance(game, MatrixGame) else None,
        "equilibria": [_entry(solution, sign, top_level) for solution in result.solutions],
        "players": game.players,
        "security": first and first.security and [sign * level for level in first.security],
        "method": first and first.method,
        "complete": result.candidate.complete,
    }
    if first and not first.exact and first.lower is not None:
        lower, upper = sorted((sign * first.lower, sign * first.upper))
        document |= {"exact": False, "lower": lower, "upper": upper}
    if first:
        document |= {name: first.details[name] for name in top_level}
    return json.dumps(document, default=exact.to_text)


def _entry(solution: Solution, sign: int, top_level: Sequence[str]) -> dict[str, Any]:
    names = ("behaviour", "row", "column", "payoffs", "component")
    entry = {name: getattr(solution, name) for name in names if getattr(solution, name) is not None}
    if "payoffs" in entry:
        entry["payoffs"] = [sign * payoff for payoff in solution.payoffs]
    return entry | {name: detail for name, detail in solution.details.items() if name not in top_level}


def result_text(result: Result, sign: int) -> str:
    game, found = result.game, result.solutions
    lines = [heading(game)]
    if found:
        lines += _standing(game, found[0], sign)
    if not found or found[0].component:
        components = count(len({solution.component for solution in found}), "component")
        listed = f"{count(len(found), 'extreme equilibrium', 'extreme equilibria')} in {components}"
        complete = result.candidate.complete
        lines.append(f"{listed}." if complete else f"INCOMPLETE: the time ran out after {listed}.")
    for number, solution in enumerate(found, 1):
        if body := list(_play(game, solution, sign)):
            title = f"Equilibrium {number} (component {solution.component})"
            lines += ["", title, *body] if solution.component else ["", *body]
    if more := list(concepts.load(result.request.concept).describe(result, sign)):
        lines += ["", *more]
    if found:
        checked = "checked" if found[0].exact else "its bounds are checked"
        lines += ["", f"Found by {found[0].method}; {checked} in exact arithmetic."]
    return harmless(lines)


def heading(game: Any) -> str:
    kind = "general-sum" if game.total is None else "constant-sum" if game.total else "zero-sum"
    if isinstance(game, MatrixGame):
        size = "{} x {} {} game".format(*game.shape, kind)
    elif isinstance(game, GameTree):
        size = f"{kind} tree with {count(len(game.nodes), 'node')}"
    else:
        size = f"{kind} game"
    return f"{game.title} ({size})" if game.title else size[0].upper() + size[1:]


def _standing(game: Any, solution: Solution, sign: int) -> list[str]:
    """The value and whom it favours, or its bounds, or the security levels."""
    if solution.lower is None:
        return [f"Security levels: {per_player(game, solution.security, sign)}"] if solution.security else []
    meaning = f"paid by {game.players[0]}" if sign < 0 else f"to {game.players[0]}"
    if solution.value is None:
        lower, upper = map(exact.to_decimal, sorted((sign * solution.lower, sign * solution.upper)))
        return [f"NOT EXACT: the value lies between {lower} and {upper} {meaning}."]
    first, second = solution.value, game.total - solution.value
    favour = "The game is fair" if first == second else f"The game favours {game.players[first < second]}"
    share = f", out of a total of {exact.with_decimal(sign * game.total)}" if game.total else ""
    return [f"Value: {exact.with_decimal(sign * first)} {meaning}{share}. {favour}."]


def _play(game: Any, solution: Solution, sign: int) -> Iterator[str]:
    if game.total is None and solution.payoffs:
        yield f"{'Payments' if sign < 0 else 'Payoffs'}: {per_player(game, solution.payoffs, sign)}"
    if solution.behaviour or solution.row is not None:
        for player, name in enumerate(game.players):
            yield from strategy(name, mixes(solution, player), probability)


def strategy(player: str, behaviour: Behaviour, show: Callable[[Fraction], str]) -> Iterator[str]:
    used = {
        name: {action: p for action, p in mix.items() if p} for name, mix in behaviour.items() if len(mix) > 1
    }
    yield f"{player} plays" if used else f"{player} has no choice"
    width = max((len(name or action) for name in list(used)[:SETS_SHOWN] for action in used[name]), default=0)
    for name in list(used)[:SETS_SHOWN]:
        if name:
            moves = (action if p == 1 else f"{action} {show(p)}" for action, p in used[name].items())
            yield f"  at {name:<{width}}  {', '.join(moves)}"
        else:
            yield from (f"  {action:<{width}}  {show(p)}" for action, p in used[name].items())
    if len(used) > SETS_SHOWN:
        yield f"  ... and {len(used) - SETS_SHOWN:,} more information sets; --json lists them all"


def per_player(game: Any, amounts: Sequence[Fraction], sign: int) -> str:
    return ", ".join(
        f"{player} {exact.with_decimal(sign * amount)}" for player, amount in zip(game.players, amounts)
    )


def probability(value: Fraction) -> str:
    return exact.with_decimal(value) if value.denominator < 10**12 else f"about {exact.to_decimal(value)}"


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def harmless(lines: list[str]) -> str:
    """Labels come from files, and must not steer the terminal."""
    return "\n".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line) for line in lines)
