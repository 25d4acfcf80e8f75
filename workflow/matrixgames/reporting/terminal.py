"""Answers as they are printed: for people, and as JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from matrixgames import exact
from matrixgames.api import Equilibria, Solution
from matrixgames.games.choices import by_infoset
from matrixgames.games.forms import Game
from matrixgames.games.matrix import MatrixGame
from matrixgames.learning.trace import Trace

SETS_SHOWN = 60
CHECKPOINTS_SHOWN = 12


def solution_json(game: Game, found: Equilibria, sign: int) -> str:
    """`sign` is -1 to report what the players pay."""

    def entry(solution: Solution) -> dict[str, Any]:
        strategies = {"row": solution.row, "column": solution.column}
        return (
            ({"behaviour": solution.behaviour} if solution.behaviour else strategies)
            | {"payoffs": [sign * payoff for payoff in solution.payoffs]}
            | ({"component": solution.component} if solution.component else {})
        )

    first = found[0] if found else None
    document = {
        "value": None if first is None or first.value is None else sign * first.value,
        "rows": game.rows if isinstance(game, MatrixGame) else None,
        "columns": game.columns if isinstance(game, MatrixGame) else None,
        "equilibria": [entry(solution) for solution in found],
        "players": game.players,
        "security": first and [sign * level for level in first.security or ()],
        "method": first and first.method,
        "complete": found.complete,
    }
    return json.dumps(document, default=exact.to_text)


def solution_text(game: Game, found: Equilibria, sign: int) -> str:
    lines = [_heading(game)]
    if found:
        lines += _verdict(game, found[0], sign)
    if not found or found[0].component:
        components = _count(len({solution.component for solution in found}), "component")
        count = f"{_count(len(found), 'extreme equilibrium', 'extreme equilibria')} in {components}"
        lines.append(f"{count}." if found.complete else f"INCOMPLETE: the time ran out after {count}.")
    for number, solution in enumerate(found, 1):
        lines.append("")
        if solution.component:
            lines.append(f"Equilibrium {number} (component {solution.component})")
        if game.total is None:
            lines.append(
                f"{'Payments' if sign < 0 else 'Payoffs'}: {_per_player(game, solution.payoffs, sign)}"
            )
        for player in (0, 1):
            if solution.behaviour:
                mixes = solution.behaviour[player]
            else:
                (infoset,) = game.infosets[player]
                mixes = {"": dict(zip(infoset.actions, solution.column if player else solution.row))}
            lines += _strategy(game.players[player], mixes, _probability)
    if found:
        lines += ["", f"Found by {found[0].method}; checked in exact arithmetic."]
    return _harmless(lines)


def trace_json(trace: Trace, sign: int) -> str:
    def entry(checkpoint: int) -> dict[str, Any]:
        certificate = trace.certificate(checkpoint)
        lower, upper = (
            sorted(sign * bound for bound in certificate.bounds) if certificate.bounds else (None, None)
        )
        return {"iteration": trace.iterations[checkpoint], "lower": lower, "upper": upper} | {
            "regrets": certificate.regrets
        }

    entries = [entry(checkpoint) for checkpoint in range(len(trace.iterations))]
    document = {
        "method": trace.method,
        **entries[-1],
        "row": trace.row,
        "column": trace.column,
        "trace": entries,
    }
    return json.dumps(document, default=exact.to_text)


def trace_text(trace: Trace, sign: int) -> str:
    game, last = trace.game, len(trace.iterations) - 1
    names = [f"regret of {player}" for player in game.players] if game.total is None else ["lower", "upper"]
    rows = [["iteration", *names]]
    for checkpoint in sorted({round(k * last / (CHECKPOINTS_SHOWN - 1)) for k in range(CHECKPOINTS_SHOWN)}):
        certificate = trace.certificate(checkpoint)
        figures = sorted(sign * bound for bound in certificate.bounds or ()) or certificate.regrets
        rows.append([f"{trace.iterations[checkpoint]:,}", *map(exact.to_decimal, figures)])
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = [_heading(game), f"Method: {trace.method}", ""]
    lines += ["  ".join(cell.rjust(width) for cell, width in zip(row, widths)) for row in rows]
    if game.total is not None:
        lines += ["", f"The value lies between {_number(figures[0])} and {_number(figures[1])}."]
    lines += ["", "Average strategies"]
    for player, infosets, strategy in zip(game.players, game.infosets, trace.profile()):
        mixes = {
            infoset.name: dict(zip(infoset.actions, mix)) for infoset, mix in by_infoset(infosets, strategy)
        }
        lines += _strategy(player, mixes, exact.to_decimal)
    return _harmless(lines)


def _heading(game: Game) -> str:
    kind = "general-sum" if game.total is None else "constant-sum" if game.total else "zero-sum"
    if isinstance(game, MatrixGame):
        size = "{} x {} {} game".format(*game.shape, kind)
    else:
        size = f"{kind} tree with {_count(len(game.nodes), 'node')}"
    return f"{game.title} ({size})" if game.title else size[0].upper() + size[1:]


def _verdict(game: Game, solution: Solution, sign: int) -> list[str]:
    if game.total is None:
        return [f"Security levels: {_per_player(game, solution.security or (), sign)}"]
    first, second = solution.payoffs
    favour = "The game is fair" if first == second else f"The game favours {game.players[first < second]}"
    meaning = f"paid by {game.players[0]}" if sign < 0 else f"to {game.players[0]}"
    share = f", out of a total of {_number(sign * game.total)}" if game.total else ""
    return [f"Value: {_number(sign * first)} {meaning}{share}. {favour}."]


def _strategy(player: str, mixes: dict[str, dict[str, Fraction]], show: Any) -> Iterator[str]:
    used = {
        name: {action: p for action, p in mix.items() if p} for name, mix in mixes.items() if len(mix) > 1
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


def _per_player(game: Game, amounts: Sequence[Fraction], sign: int) -> str:
    return ", ".join(f"{player} {_number(sign * amount)}" for player, amount in zip(game.players, amounts))


def _number(value: Fraction) -> str:
    text = exact.shortened(value)
    return text if value.denominator == 1 and "." not in text else f"{text} ({exact.to_decimal(value)})"


def _probability(value: Fraction) -> str:
    return _number(value) if value.denominator < 10**12 else f"about {exact.to_decimal(value)}"


def _count(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def _harmless(lines: list[str]) -> str:
    """Labels come from files, and must not steer the terminal."""
    return "\n".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line) for line in lines)
