"""Check a sequential equilibrium of a signalling game, and apply the intuitive criterion to it.

In such a game trembles can give any belief after a message that is not sent. So consistency asks for Bayes'
rule on the equilibrium path, and no more. Types, messages and actions are numbered t, m and a.

Reference: Cho and Kreps (1987), "Signaling Games and Stable Equilibria".
"""

from collections.abc import Sequence
from dataclasses import dataclass

from matrixgames.checks.nash import certify_equilibrium
from matrixgames.core.errors import CheckError
from matrixgames.games.trees.signalling import Assessment, Mix, SignallingGame

KINDS = ("pooling", "separating", "hybrid")


@dataclass(frozen=True)
class Deviation:
    """The intuitive criterion, applied to one message that is not sent."""

    message: int
    dominated: list[int]  # the types that lose by it, whichever best response follows
    responses: list[int]  # the pure best responses to beliefs in the other types
    tempted: list[int]  # the types that gain by it after each of those; one is enough to fail


def check_assessment(game: SignallingGame, assessment: Assessment) -> None:
    """Raise CheckError unless the assessment is a sequential equilibrium."""
    certify_equilibrium(game.tree, game.profile(assessment))
    if len(assessment.beliefs) != len(game.messages):
        raise CheckError("each message needs a belief")
    for m, (message, belief, response) in enumerate(
        zip(game.messages, assessment.beliefs, assessment.responses)
    ):
        if len(belief) != len(game.types) or min(belief) < 0 or sum(belief) != 1:
            raise CheckError(f"the belief after {message} is not a probability distribution")
        if game.posterior(m, assessment.sends) not in (None, belief):
            raise CheckError(f"the belief after {message} does not follow Bayes' rule")
        best = game.best_responses(m, belief)
        if any(p and a not in best for a, p in enumerate(response)):
            raise CheckError(f"{game.players[1]} does better by {game.actions(m)[best[0]]} after {message}")


def check_segment(game: SignallingGame, first: Assessment, second: Assessment) -> None:
    """Check that all mixtures of two assessments are sequential equilibria, with different outcomes."""
    for end in (first, second):
        check_assessment(game, end)
    if first.outcome == second.outcome:
        raise CheckError("the ends of a continuum have the same outcome")
    only_responses_differ = (first.sends, first.beliefs) == (second.sends, second.beliefs)
    if first.responses != second.responses and not only_responses_differ:
        raise CheckError("the ends of a continuum share neither player's strategy")


def kind(sends: Sequence[Mix]) -> str:
    """Say which of KINDS the sender's strategy is."""
    senders = [[p for p in column if p] for column in zip(*sends) if any(column)]
    if len(senders) == 1:
        return "pooling"
    return "separating" if all(len(types) == 1 for types in senders) else "hybrid"


def deviations(game: SignallingGame, assessment: Assessment) -> list[Deviation]:
    """Apply the intuitive criterion to each message that is not sent."""
    payoffs = game.type_payoffs(assessment.sends, assessment.responses)
    unsent = (m for m in range(len(game.messages)) if not game.posterior(m, assessment.sends))
    return [_deviation(game, m, payoffs) for m in unsent]


def is_intuitive(game: SignallingGame, assessment: Assessment) -> bool:
    """Whether the equilibrium passes the intuitive criterion."""
    return not any(deviation.tempted for deviation in deviations(game, assessment))


def dominated_types(game: SignallingGame, m: int, payoffs: Mix) -> list[int]:
    """List the types for which message m is equilibrium-dominated: no best response gives them `payoffs`."""
    responses = game.credible_responses(m)
    return [t for t, row in enumerate(game.to_sender[m]) if max(row[a] for a in responses) < payoffs[t]]


def _deviation(game: SignallingGame, m: int, payoffs: Mix) -> Deviation:
    dominated = dominated_types(game, m, payoffs)
    responses = game.credible_responses(m, dominated)
    rows = enumerate(game.to_sender[m])
    tempted = [t for t, row in rows if responses and min(row[a] for a in responses) > payoffs[t]]
    return Deviation(m, dominated, responses, tempted)
