"""Answers as they are printed: for people, and as JSON."""

import json
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import asdict, is_dataclass
from fractions import Fraction
from typing import Any

from matrixgames.concepts import registry
from matrixgames.concepts.concept import Result
from matrixgames.concepts.solution import Behaviour, Finding, Solution, mixes
from matrixgames.concepts.wording import count, infoset_names, listing, mixture, per_player, probability
from matrixgames.core import exact
from matrixgames.documents.lines import columns, printable
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.tree import GameTree

ROUNDED = Fraction(1, 40)  # by this share, sums of rounded win rates may differ
AMOUNTS = ("payoffs", "secured", "best_payoffs")  # the pairs whose sign turns with `sign`


def result_json(result: Result, sign: int) -> str:
    """`sign` is -1 to report what the players pay."""
    game, top_level = result.game, registry.concept(result.request.concept).top_level
    first = result.solutions[0] if result.solutions else None
    if isinstance(first, Finding):
        return json.dumps(_finding(first, sign, top_level), default=_plain)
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
    if first and first.component is None and any(first.unreached):
        document["unreached"] = first.unreached
    return json.dumps(document, default=_plain)


def _plain(thing: Any) -> Any:
    return asdict(thing) if is_dataclass(thing) and not isinstance(thing, type) else exact.to_text(thing)


def _finding(found: Finding, sign: int, names: Sequence[str]) -> dict[str, Any]:
    document = {name: getattr(found, name) for name in names}
    if sign < 0 and "lower" in document:
        document |= {"lower": found.upper and -found.upper, "upper": found.lower and -found.lower}
    for name in AMOUNTS:
        if document.get(name):
            document[name] = [amount and sign * amount for amount in document[name]]
    game = found.game
    labels = {"rows": game.rows, "columns": game.columns} if isinstance(game, MatrixGame) else {}
    if "game" in document:
        A, B = ((own if sign > 0 else -own).texts() for own in game.payoffs)
        document["game"] = labels | {"A": A, "B": B}
    return document | labels | {"players": game.players, "method": found.method}


def _entry(solution: Solution, sign: int, top_level: Sequence[str]) -> dict[str, Any]:
    names = ("behaviour", "row", "column", "payoffs", "component")
    entry = {name: getattr(solution, name) for name in names if getattr(solution, name) is not None}
    if "payoffs" in entry:
        entry["payoffs"] = [sign * payoff for payoff in solution.payoffs]
    return entry | {name: detail for name, detail in solution.details.items() if name not in top_level}


def result_text(result: Result, sign: int) -> str:
    game, found = result.game, result.solutions
    lines, more = [heading(game)], list(registry.concept(result.request.concept).describe(result, sign))
    if found and isinstance(found[0], Finding):
        return harmless([*lines, "", *more, "", "Checked in exact arithmetic."])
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
    if more:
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
    share = f", out of a total of {exact.with_decimal(sign * game.total)}" if game.total else ""
    return [
        f"Value: {exact.with_decimal(sign * solution.value)} {meaning}{share}.{_favour(game, solution.value)}"
    ]


def _favour(game: Any, value: Fraction) -> str:
    if 2 * value == game.total:
        return " The game is fair."
    return "" if _is_matchup_chart(game) else f" The game favours {game.players[2 * value < game.total]}."


def _is_matchup_chart(game: Any) -> bool:
    """As of win rates, where each cell and its mirror image add up to one whole."""
    if not isinstance(game, MatrixGame) or game.B or not game.shape[0] == game.shape[1] > 1:
        return False
    sums = game.A + game.A.T
    is_labelled_alike = bool(game.row_labels) and game.rows == game.columns
    return sums.range <= is_labelled_alike * ROUNDED * abs(sums[0, 1])


def _play(game: Any, solution: Solution, sign: int) -> Iterator[str]:
    if game.total is None and solution.payoffs:
        yield f"{'Payments' if sign < 0 else 'Payoffs'}: {per_player(game, solution.payoffs, sign)}"
    if solution.behaviour or solution.row is not None:
        for player, name in enumerate(game.players):
            unreached = set(solution.unreached[player] if solution.behaviour else ())
            yield from strategy(
                name, mixes(solution, player), probability, infoset_names(game, player), unreached
            )


def strategy(
    player: str,
    behaviour: Behaviour,
    show: Callable[[Fraction], str],
    rename: Callable[[str], str] = "at {}".format,
    unreached: Container[str] = (),
) -> Iterator[str]:
    choices = {name: mix for name, mix in behaviour.items() if len(mix) > 1}
    yield f"{player} plays" if choices else f"{player} has no choice"
    if "" in choices:
        used = {action: p for action, p in choices[""].items() if p}
        widths = {action: columns((action,)) for action in used}
        widest = max(widths.values())
        yield from (f"  {action}{' ' * (widest - widths[action])}  {show(p)}" for action, p in used.items())
    else:
        moves = (
            (name, mixture(mix, show) + "  (not reached)" * (name in unreached))
            for name, mix in choices.items()
        )
        yield from listing(moves, rename=rename)


def harmless(lines: list[str]) -> str:
    """Labels come from files, and must not steer the terminal."""
    return "\n".join(map(printable, lines))
