"""Every dynamic, by its name."""

from matrixgames.core.errors import InputError, unknown
from matrixgames.learning import exponential_weights, fictitious, regret_matching, user_rule
from matrixgames.learning.self_play import Dynamic

DYNAMICS = {
    "fictitious": fictitious.DYNAMIC,
    "regret-matching": regret_matching.PLUS,
    "plain-regret-matching": regret_matching.PLAIN,
    "multiplicative-weights": exponential_weights.MULTIPLICATIVE,
    "optimistic-weights": exponential_weights.OPTIMISTIC,
    "replicator": exponential_weights.REPLICATOR,
    "cfr": regret_matching.CFR_PLUS,
    "plain-cfr": regret_matching.PLAIN_CFR,
    "discounted-cfr": regret_matching.DISCOUNTED,
    "predictive-cfr": regret_matching.PREDICTIVE,
}
SPELLINGS = {"regret-matching+": "regret-matching", "cfr+": "cfr"}


def is_users(method: str) -> bool:
    """Return whether this names a user's rule, as `rule.py:name` does."""
    return ":" in method


def dynamic(method: str) -> Dynamic:
    if is_users(method):
        return user_rule.DYNAMIC
    if method not in DYNAMICS:
        raise InputError(unknown("method", method, DYNAMICS))
    return DYNAMICS[method]


def title(method: str) -> str:
    """Return a method's name in the literature, or else the method as it was given."""
    return DYNAMICS[method].title if method in DYNAMICS else method


def run_label(name: str, method: str) -> str:
    """Return what tables and legends call a run: its own name if it was given one, or its method's title."""
    is_unnamed = SPELLINGS.get(name, name) == method
    return title(method) if is_unnamed else name
