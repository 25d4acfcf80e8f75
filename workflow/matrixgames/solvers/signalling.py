"""List the outcomes of the sequential equilibria of a signalling game, in exact arithmetic.

The outcome of a Nash equilibrium is sequential if, after each message that is not sent, some best response
to some belief deters every type from sending it. The sequential equilibria are faces of the polytopes of Nash
equilibria. So the extreme equilibria have every isolated outcome, and the corners of every continuum.

Those are found by vertex enumeration in behaviour strategies. Types, messages and actions are numbered t, m
and a. `sends[t][m]` is the sender's strategy, and `responses[m][a]` the receiver's.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from matrixgames.checks.sequential import dominated_types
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
Behaviour = tuple[Mixes, Mixes]  # what each type sends, and the response to each message
Segment = tuple[Assessment, Assessment]


def sequential_outcomes(game: SignallingGame) -> tuple[list[Assessment], list[Segment]]:
    """Find an equilibrium for each outcome, and a segment of equilibria from each that is not isolated."""
    equilibria = list(islice(_extreme_in_behaviour(game), MOST_EQUILIBRIA + 1))
    if len(equilibria) > MOST_EQUILIBRIA:
        raise InputError(f"ties give this game over {MOST_EQUILIBRIA:,} extreme equilibria, too many to list")
    assessments = _sequential(game, equilibria)
    if any(_segments(game, assessments)):
        assessments = _sequential(game, [*equilibria, *_extreme_in_normal_form(game)])
    return assessments, list(_segments(game, assessments))


# The extreme Nash equilibria


def _extreme_in_behaviour(game: SignallingGame) -> Iterator[Behaviour]:
    """List the extreme Nash equilibria in behaviour, but for the responses to messages that are not sent."""
    corners = _sender_vertices(game)
    for number, sends in enumerate(corners, 1):
        progress.report(f"{number:,} of the sender's {len(corners):,} strategies tried")
        beliefs = {m: game.posterior(m, sends) for m in range(len(game.messages))}
        allowed = {m: game.best_responses(m, belief) for m, belief in beliefs.items() if belief}
        strategies = _receiver_vertices(game, sends, allowed)
        if len(strategies) > 1:
            # Where the receiver has a choice on the path, deterrence may cut it short at new corners.
            payoffs = [game.type_payoffs(sends, responses) for responses in strategies]
            tempting = (m for m, belief in beliefs.items() if not (belief or _off_path(game, m, payoffs)))
            allowed |= {m: game.credible_responses(m) for m in tempting}
            strategies = _receiver_vertices(game, sends, allowed)
        yield from ((sends, responses) for responses in strategies)


def _extreme_in_normal_form(game: SignallingGame) -> Iterator[Behaviour]:
    """List the extreme equilibria of a small normal form, which may also lie inside a continuum."""
    tree = game.tree
    cells = math.prod(len(infoset.actions) for infosets in tree.infosets for infoset in infosets)
    if cells <= SMALL_NORMAL_FORM:
        strategies = [pure_strategies(tree, player) for player in (0, 1)]
        for mixed in extreme_equilibria(normal_form(tree)).profiles:
            yield game.behaviour(behaviour_of(tree, strategies, mixed))


def _sender_vertices(game: SignallingGame) -> list[Mixes]:
    """List the sender's strategies at the vertices of the receiver's best-response polyhedron.

    Its coordinates are sends[t][m] for each t and m, and then a level u[m] for each message. No action after
    m may pay the receiver more than u[m], with the types weighted by prior[t] * sends[t][m].
    """
    types, messages = range(len(game.types)), range(len(game.messages))
    cells = [(t, m) for t in types for m in messages]
    distributions = [([int(t == sender) for t, _ in cells] + [0] * len(messages), 1) for sender in types]
    below_level: list[Constraint] = []
    for sent, table in enumerate(game.to_receiver):
        lowest, level = min(map(min, table)), [-int(m == sent) for m in messages]
        for by_type in zip(*table):  # for each action
            payoffs = [game.prior[t] * (by_type[t] - lowest) if m == sent else 0 for t, m in cells]
            below_level.append(([*payoffs, *level], 0))
    points = vertices(len(cells) + len(messages), distributions, below_level)
    return [tuple(point[t * len(messages) : (t + 1) * len(messages)] for t in types) for point in points]


def _receiver_vertices(
    game: SignallingGame, sends: Mixes, allowed: Mapping[int, Sequence[int]]
) -> list[Mixes]:
    """List the receiver's extreme strategies to which `sends` is a best response.

    Only the messages in `allowed` count, and after each only its listed actions are played.
    """
    cells = [(m, a) for m, actions in allowed.items() for a in actions]
    equal: list[Constraint] = [([int(m == message) for m, _ in cells], 1) for message in allowed]
    at_most: list[Constraint] = []
    for t, mix in enumerate(sends):
        usual = mix.index(max(mix))
        for alternative in allowed.keys() - {usual}:
            signs = {alternative: 1, usual: -1}
            gain = [signs.get(m, 0) * game.to_sender[m][t][a] for m, a in cells]
            (equal if mix[alternative] else at_most).append((gain, 0))
    points = (dict(zip(cells, point)) for point in vertices(len(cells), equal, at_most))
    return [
        tuple(
            tuple(point.get((m, a), exact.ZERO) for a in range(len(game.actions(m))))
            for m in range(len(game.messages))
        )
        for point in points
    ]


# Beliefs and responses off the equilibrium path


def _sequential(game: SignallingGame, equilibria: Sequence[Behaviour]) -> list[Assessment]:
    """Keep one equilibrium for each outcome that some beliefs make sequential, with those beliefs."""
    distinct = {outcome(*behaviour): behaviour for behaviour in equilibria}
    supported = (_with_beliefs(game, sends, [responses]) for sends, responses in distinct.values())
    return [assessments[0] for assessments in supported if assessments]


def _with_beliefs(game: SignallingGame, sends: Mixes, strategies: Sequence[Mixes]) -> list[Assessment]:
    """Make each of these strategies of the receiver sequential under the same beliefs, or return []."""
    payoffs = [game.type_payoffs(sends, responses) for responses in strategies]
    beliefs, by_message = [], []
    for m in range(len(game.messages)):
        if posterior := game.posterior(m, sends):
            belief, mixes = posterior, [responses[m] for responses in strategies]
        elif deterrence := _off_path(game, m, payoffs):
            belief, mixes = deterrence
        else:
            return []
        beliefs.append(belief)
        by_message.append(mixes)
    return [Assessment(sends, responses, tuple(beliefs)) for responses in zip(*by_message)]


def _off_path(game: SignallingGame, m: int, payoffs: Sequence[Mix]) -> tuple[Mix, list[Mix]] | None:
    """Find a belief after message m and, for each list of the types' payoffs, a best response that deters.

    Beliefs that the intuitive criterion allows come first, and then those on the fewest types.
    """
    dominated, best_responses = dominated_types(game, m, payoffs[0]), game.critical_beliefs[m]

    def implausibility(belief: Mix) -> tuple[bool, int]:
        return any(belief[t] for t in dominated), -belief.count(exact.ZERO)

    for belief in sorted(best_responses, key=implausibility):
        deterrents = [_deterrents(game, m, best_responses[belief], by_type) for by_type in payoffs]
        if all(deterrents):
            return belief, [max(mixes, key=max) for mixes in deterrents]  # the nearest to a pure action
    return None


def _deterrents(game: SignallingGame, m: int, actions: Sequence[int], payoffs: Mix) -> list[Mix]:
    """List the extreme mixtures of these actions after which message m gives no type more than its payoff."""
    count = len(game.actions(m))
    equal = [([1] * count, 1), ([int(a not in actions) for a in range(count)], 0)]
    return vertices(count, equal, list(zip(game.to_sender[m], payoffs)))


# Continua of outcomes


def _segments(game: SignallingGame, assessments: Sequence[Assessment]) -> Iterator[Segment]:
    """Join each outcome, where possible, to another by equilibria in which one player alone changes."""
    payoffs = [game.type_payoffs(assessment.sends, assessment.responses) for assessment in assessments]
    for first, first_payoffs in zip(assessments, payoffs):
        for second, second_payoffs in zip(assessments, payoffs):
            if first is not second and first.sends == second.sends:
                ends = _with_beliefs(game, first.sends, [first.responses, second.responses])
            elif first is not second and first_payoffs == second_payoffs:
                ends = _with_common_responses(game, first, second)
            else:
                continue
            if ends:
                yield ends[0], ends[1]
                break


def _with_common_responses(game: SignallingGame, first: Assessment, second: Assessment) -> list[Assessment]:
    """Give two equilibria that pay each type alike the same responses, if that changes neither's outcome."""
    sources = [first if game.posterior(m, first.sends) else second for m in range(len(game.messages))]
    responses = tuple(source.responses[m] for m, source in enumerate(sources))
    if outcome(second.sends, responses) != second.outcome:
        return []
    beliefs = tuple(source.beliefs[m] for m, source in enumerate(sources))
    updated = tuple(game.posterior(m, second.sends) or belief for m, belief in enumerate(beliefs))
    return [Assessment(first.sends, responses, beliefs), Assessment(second.sends, responses, updated)]
