"""The sequential outcomes of a signalling game, in exact arithmetic.

The outcome of a Nash equilibrium is sequential if, after each message that is not sent, some best reply to
some belief deters every type. The sequential equilibria are faces of the polytopes of Nash equilibria, so
the extreme equilibria have every isolated outcome, and the corners of every continuum.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from matrixgames.checks.signalling import dominated_types
from matrixgames.core import exact
from matrixgames.core.errors import InputError
from matrixgames.core.polyhedra import Constraint, vertices
from matrixgames.games.trees.normal_form import behaviour_of, normal_form, pure_strategies
from matrixgames.games.trees.signalling import Assessment, Mix, SignallingGame, outcome
from matrixgames.runtime import progress
from matrixgames.solvers.bimatrix.enumeration import extreme_equilibria

SMALL_NORMAL_FORM = 256  # cells
MOST_EQUILIBRIA = 2000
Mixes = tuple[Mix, ...]
Behaviour = tuple[Mixes, Mixes]  # what each type sends, and the reply to each message
Segment = tuple[Assessment, Assessment]


def sequential_outcomes(game: SignallingGame) -> tuple[list[Assessment], list[Segment]]:
    """Find an equilibrium for each outcome, and a segment of equilibria from each that is not isolated."""
    equilibria = list(islice(_extreme_behaviour(game), MOST_EQUILIBRIA + 1))
    if len(equilibria) > MOST_EQUILIBRIA:
        raise InputError(f"ties give this game over {MOST_EQUILIBRIA:,} extreme equilibria, too many to list")
    found = _supported(game, equilibria)
    if any(_segments(game, found)):
        found = _supported(game, [*equilibria, *_extreme_mixtures(game)])
    return found, list(_segments(game, found))


def _supported(game: SignallingGame, equilibria: Sequence[Behaviour]) -> list[Assessment]:
    distinct = {outcome(*behaviour): behaviour for behaviour in equilibria}
    supported = (_with_beliefs(game, sends, [replies]) for sends, replies in distinct.values())
    return [assessments[0] for assessments in supported if assessments]


def _extreme_behaviour(game: SignallingGame) -> Iterator[Behaviour]:
    """List the extreme Nash equilibria in behaviour, but for the replies to messages that are not sent."""
    corners = _sender_vertices(game)
    for number, sends in enumerate(corners, 1):
        progress.report(f"{number:,} of the sender's {len(corners):,} strategies tried")
        beliefs = {m: game.posterior(m, sends) for m in range(len(game.messages))}
        allowed = {m: game.best_replies(m, belief) for m, belief in beliefs.items() if belief}
        partners = _partners(game, sends, allowed)
        if len(partners) > 1:
            # Where the receiver has a choice on the path, deterrence may cut it short at new corners.
            payoffs = [game.type_payoffs(sends, replies) for replies in partners]
            tempting = (m for m, belief in beliefs.items() if not (belief or _off_path(game, m, payoffs)))
            partners = _partners(game, sends, allowed | {m: game.credible_replies(m) for m in tempting})
        yield from ((sends, replies) for replies in partners)


def _extreme_mixtures(game: SignallingGame) -> Iterator[Behaviour]:
    """List the extreme equilibria of a small normal form, which may also lie inside a continuum."""
    tree = game.tree
    if math.prod(len(infoset.actions) for own in tree.infosets for infoset in own) <= SMALL_NORMAL_FORM:
        strategies = [pure_strategies(tree, player) for player in (0, 1)]
        for mixed in extreme_equilibria(normal_form(tree)).profiles:
            yield game.behaviour(behaviour_of(tree, strategies, mixed))


def _sender_vertices(game: SignallingGame) -> list[Mixes]:
    """List the vertices of the receiver's best-reply polyhedron, as strategies of the sender.

    Its coordinates are each type's probability of each message, and what each message pays the receiver.
    """
    types, messages = range(len(game.types)), range(len(game.messages))
    cells = [(t, m) for t in types for m in messages]
    sums = [([int(t == own) for t, _ in cells] + [0] * len(messages), 1) for own in types]
    envelope: list[Constraint] = []
    for own, table in enumerate(game.to_receiver):
        lowest, level = min(map(min, table)), [-int(m == own) for m in messages]
        for column in zip(*table):
            gains = [game.prior[t] * (column[t] - lowest) if m == own else 0 for t, m in cells]
            envelope.append(([*gains, *level], 0))
    points = vertices(len(cells) + len(messages), sums, envelope)
    return [tuple(point[t * len(messages) : (t + 1) * len(messages)] for t in types) for point in points]


def _partners(game: SignallingGame, sends: Mixes, allowed: Mapping[int, Sequence[int]]) -> list[Mixes]:
    """List the extreme replies, in the allowed actions, at which no type prefers another such message."""
    cells = [(m, a) for m, actions in allowed.items() for a in actions]
    equal: list[Constraint] = [([int(m == own) for m, _ in cells], 1) for own in allowed]
    at_most: list[Constraint] = []
    for t, mix in enumerate(sends):
        usual = mix.index(max(mix))
        for other in allowed.keys() - {usual}:
            signs = {other: 1, usual: -1}
            gain = [signs.get(m, 0) * game.to_sender[m][t][a] for m, a in cells]
            (equal if mix[other] else at_most).append((gain, 0))
    points = (dict(zip(cells, point)) for point in vertices(len(cells), equal, at_most))
    return [
        tuple(
            tuple(point.get((m, a), exact.ZERO) for a in range(len(game.actions(m))))
            for m in range(len(game.messages))
        )
        for point in points
    ]


def _with_beliefs(game: SignallingGame, sends: Mixes, rivals: Sequence[Mixes]) -> list[Assessment]:
    """Make each of the receiver's rival strategies sequential under the same beliefs, if possible."""
    payoffs = [game.type_payoffs(sends, replies) for replies in rivals]
    beliefs, replies = [], []
    for m in range(len(game.messages)):
        posterior = game.posterior(m, sends)
        found = (posterior, [own[m] for own in rivals]) if posterior else _off_path(game, m, payoffs)
        if not found:
            return []
        beliefs.append(found[0])
        replies.append(found[1])
    return [Assessment(sends, own, tuple(beliefs)) for own in zip(*replies)]


def _off_path(game: SignallingGame, m: int, payoffs: Sequence[Mix]) -> tuple[Mix, list[Mix]] | None:
    """Find a belief with a deterrent for each list of the types' payoffs, if possible a plausible one."""
    dominated = dominated_types(game, m, payoffs[0])
    critical = game.critical_beliefs[m]
    for belief in sorted(critical, key=lambda own: (any(own[t] for t in dominated), -own.count(exact.ZERO))):
        found = [_deterrents(game, m, critical[belief], own) for own in payoffs]
        if all(found):
            return belief, [max(replies, key=max) for replies in found]
    return None


def _deterrents(game: SignallingGame, m: int, actions: Sequence[int], payoffs: Mix) -> list[Mix]:
    """List the extreme mixtures of these actions after which message m gives no type more than its payoff."""
    count = len(game.actions(m))
    equal = [([1] * count, 1), ([int(a not in actions) for a in range(count)], 0)]
    return vertices(count, equal, list(zip(game.to_sender[m], payoffs)))


def _segments(game: SignallingGame, found: Sequence[Assessment]) -> Iterator[Segment]:
    """Join each outcome, where possible, to another by equilibria in which one player alone changes."""
    payoffs = [game.type_payoffs(one.sends, one.replies) for one in found]
    for first, own in zip(found, payoffs):
        for second, other in zip(found, payoffs):
            if first.sends != second.sends:
                ends = _with_common_replies(game, first, second) if own == other else []
            else:
                ends = (
                    []
                    if first is second
                    else _with_beliefs(game, first.sends, [first.replies, second.replies])
                )
            if ends:
                yield ends[0], ends[1]
                break


def _with_common_replies(game: SignallingGame, first: Assessment, second: Assessment) -> list[Assessment]:
    """Give two equilibria that pay each type alike the same replies, if that changes neither's play."""
    sources = [first if game.posterior(m, first.sends) else second for m in range(len(game.messages))]
    replies = tuple(source.replies[m] for m, source in enumerate(sources))
    if outcome(second.sends, replies) != second.outcome:
        return []
    beliefs = tuple(source.beliefs[m] for m, source in enumerate(sources))
    updated = tuple(game.posterior(m, second.sends) or belief for m, belief in enumerate(beliefs))
    return [Assessment(first.sends, replies, beliefs), Assessment(second.sends, replies, updated)]
