"""Strategies that a user supplies, such as a profile to evaluate.

`read_strategies` checks them and makes each number exact text. It needs no game, so a mistake is refused
before one is made. `by_player` and `fitted` then match them with a game's players, sets and actions.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from matrixgames.core import exact
from matrixgames.core.errors import InputError, at, held_notices, notice, quoted, unknown
from matrixgames.games.choices import Infoset, Strategy, action_count, by_infoset, in_order
from matrixgames.games.forms import ExplicitGame
from matrixgames.games.trees.normal_form import reached
from matrixgames.games.trees.tree import GameTree

SIDES = ("row", "column")
KEYS = (*SIDES, "behaviour")
NEAR = Fraction(1, 20)  # a sum this close to 1 is taken to be rounded
NOISE = Fraction(1, 10**9)  # a floating-point solver's 0 may be this far below it
Mix = list[str] | dict[str, str]  # probabilities, in order or by name


def read_strategies(given: object) -> dict[str, Any]:
    """Read `row`, `column` or `behaviour`. Each number becomes exact text, and each mixture adds up to 1."""
    if not isinstance(given, Mapping):
        raise InputError(f"expected the keys row and column, or behaviour, but found {quoted(given)}")
    strategies = {}
    for key, value in given.items():
        if key not in KEYS:
            raise InputError(unknown("key", key, KEYS))
        if value is not None:
            with at(key):
                strategies[key] = _both_behaviours(value) if key == "behaviour" else _strategy(value)
    if "behaviour" in strategies and len(strategies) > 1:
        raise InputError("give either behaviour, or row and column")
    return strategies


def is_mixed(strategy: Any) -> bool:
    """Tell a mixed strategy from behaviour, which has a mixture for each information set."""
    return isinstance(strategy, list) or any(isinstance(p, str) for p in strategy.values())


def by_player(game: ExplicitGame, strategies: Mapping[str, Any]) -> list[Any]:
    """Return each player's strategy as it was read, or None."""
    given = strategies.get("behaviour", [strategies.get(side) for side in SIDES])
    if isinstance(given, list):
        return [_in_blocks(game, *pair) for pair in enumerate(given)] if has_flat_behaviour(given) else given
    _require_known("player", given, game.players)
    return [given.get(name) for name in game.players]


def has_flat_behaviour(strategies: Iterable[Any]) -> bool:
    """Tell whether a strategy lists the probabilities of all information sets in one row."""
    rows = (strategy for strategy in strategies if isinstance(strategy, list))
    return any(sum(map(exact.from_text, row)) != 1 for row in rows)


def _in_blocks(game: ExplicitGame, player: int, strategy: Any) -> Any:
    """Cut a row of probabilities into a mixture for each of the player's information sets."""
    if not isinstance(strategy, list):
        return strategy
    with at(SIDES[player]):
        if not isinstance(game, GameTree) or len(strategy) != action_count(game.infosets[player]):
            return _probabilities(strategy)  # it must then be one mixture, or is refused for its sum
        return _behaviour({infoset.name: mix for infoset, mix in by_infoset(game.infosets[player], strategy)})


def fitted(game: ExplicitGame, player: int, given: Any) -> Strategy:
    """Turn what `by_player` gave into a strategy of this game, or refuse it with the place and the cause."""
    infosets = game.infosets[player]
    if not isinstance(game, GameTree):
        if not is_mixed(given):
            raise InputError(
                "this game is solved in normal form, so it takes one probability for each strategy"
            )
        return _fitted_mix(infosets[0], given, "strategy")
    _require_known("information set", given, [infoset.name for infoset in infosets])
    strategy: list[Fraction] = []
    for infoset in infosets:
        with at(f"at {quoted(infoset.name)}"):
            strategy += _fitted_mix(infoset, given.get(infoset.name, {infoset.actions[0]: "1"}), "action")
    _require_complete(game, player, given, strategy)
    return tuple(strategy)


def _require_complete(
    tree: GameTree, player: int, given: Mapping[str, Mix], strategy: list[Fraction]
) -> None:
    """Refuse behaviour that leaves out an information set where that makes a difference."""
    anything = [True for infoset in tree.infosets[1 - player] for _ in infoset.actions]
    flags = reached(tree, in_order(player, list(map(bool, strategy)), anything))[player]
    for (infoset, mix), flag in zip(by_infoset(tree.infosets[player], strategy), flags):
        if flag and len(mix) > 1 and infoset.name not in given:
            raise InputError(f"nothing is given for the information set {quoted(infoset.name)}")


def _fitted_mix(infoset: Infoset, mix: Mix, kind: str) -> Strategy:
    if isinstance(mix, dict):
        _require_known(kind, mix, infoset.actions)
        mix = [mix.get(action, "0") for action in infoset.actions]
    _require_length(mix, len(infoset.actions))
    return tuple(map(exact.from_text, mix))


def require_mixture(mix: list[str], length: int) -> None:
    """Refuse probabilities that are not one mixture of so many choices."""
    _require_length(_probabilities(mix), length)


def _require_length(mix: Sequence[str], length: int) -> None:
    if len(mix) != length:
        raise InputError(f"expected {length:,} probabilities, one for each choice, but found {len(mix):,}")


def _require_known(kind: str, given: Mapping[str, Any], names: Sequence[str]) -> None:
    for name in sorted(given.keys() - set(names)):
        raise InputError(unknown(kind, name, names) if len(names) <= 30 else f"unknown {kind} {quoted(name)}")


def _both_behaviours(given: object) -> Any:
    if isinstance(given, Mapping):
        return {
            str(player): _behaviour(behaviour) for player, behaviour in given.items() if behaviour is not None
        }
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise InputError("expected an entry for each player: a list of two, or a mapping by their names")
    return [None if behaviour is None else _behaviour(behaviour) for behaviour in given]


def _strategy(given: object) -> Mix | dict[str, Mix]:
    if isinstance(given, Mapping) and not (given and all(map(_is_number, given.values()))):
        return _behaviour(given)
    if isinstance(given, list | tuple) or getattr(given, "ndim", 0) == 1:
        weights = [_probability(entry) for entry in given]  # type: ignore[attr-defined]
        if _is_behaviour_in_a_row(weights):
            return list(map(exact.to_text, weights))
    return _mix(given)


def _is_behaviour_in_a_row(weights: Sequence[Fraction]) -> bool:
    """Tell whether this may be a flat strategy of several information sets or none, as learning stores it."""
    total = sum(weights, exact.ZERO)
    return not weights or (
        total > 1 + NEAR and abs(total - round(total)) <= NOISE * total and max(weights) <= 1
    )


def _behaviour(given: object) -> dict[str, Mix]:
    if not isinstance(given, Mapping):
        raise InputError(f"expected an entry for each information set, but found {quoted(given)}")
    mixes = {}
    with held_notices() as notices:
        for name, mix in given.items():
            with at(quoted(name)):
                mixes[str(name)] = _mix(mix)
    if notices:
        notice(f"{notices[0]} (at {len(notices):,} of the information sets)")
    return mixes


def _mix(given: Any) -> Mix:
    if isinstance(given, str):
        given = split_entries(given)
    if isinstance(given, Mapping) or (
        hasattr(given, "keys") and all(isinstance(k, str) for k in given.index)
    ):
        entries = dict(given.items())
        return dict(zip(map(str, entries), _probabilities(list(entries.values()))))
    if isinstance(given, set | bytes) or not hasattr(given, "__len__") or getattr(given, "ndim", 1) != 1:
        raise InputError(f"expected a list of probabilities, or them by name, but found {quoted(given)}")
    return _probabilities(list(given))


def split_entries(text: str) -> list[str] | Mapping[str, object]:
    """Split `1/2,1/2`, `0,5; 0,5` or `Rock=1/2, Paper=1/2`. Other text names a pure strategy."""
    inner = text.strip().lstrip("[(").rstrip("])")
    parts = inner.replace(",", ".").split(";") if ";" in inner else inner.split(",")
    if all("=" in part for part in parts):
        named = {name.strip(): p for name, _, p in (part.rpartition("=") for part in parts)}
        if len(named) < len(parts):
            raise InputError(f"a name is repeated in {quoted(text)}")
        return named
    parts = parts if len(parts) > 1 else inner.split()
    return parts if len(parts) > 1 and any(map(_is_number, parts[:1])) else {text.strip(): 1}


def _is_number(given: object) -> bool:
    if isinstance(given, str):
        return bool(re.fullmatch(r"[-+\d.,/%\s]*\d[-+\d.,/%\seE]*", given))
    return not hasattr(given, "__len__")


def _probabilities(entries: list[Any]) -> list[str]:
    weights = [_probability(entry) for entry in entries]
    if negative := [weight for weight in weights if weight < -NOISE]:
        raise InputError(f"the probability {exact.as_typed(negative[0])} is negative")
    weights = [max(weight, exact.ZERO) for weight in weights]
    total = sum(weights, exact.ZERO)
    if total != 1:
        message = (
            f"the probabilities add up to {exact.as_typed(total) if abs(total - 1) > NOISE else 'nearly 1'}"
        )
        if not _is_rounded(weights, abs(total - 1)):
            raise InputError(f"{message}, not 1")
        notice(f"{message}, so they are rescaled")
    return [exact.to_text(weight / total) for weight in weights]


def _probability(entry: object) -> Fraction:
    if entry is None:
        raise InputError("a probability is missing")
    if isinstance(entry, str) and entry.strip().endswith("%"):
        return exact.parse(entry.strip()[:-1]) / 100
    return exact.computed(entry)


def _is_rounded(weights: list[Fraction], gap: Fraction) -> bool:
    """Tell whether rounding each weight to tenths or hundredths can account for the gap."""
    unit = Fraction(1, 10 if all((10 * weight).denominator == 1 for weight in weights) else 100)
    return gap <= NEAR or gap < min(unit / 2 * sum(map(bool, weights)), 5 * NEAR)
