"""Every dynamic, by its name."""

from matrixgames.core.errors import InputError, unknown
from matrixgames.learning import (
    cfr,
    discounted_cfr,
    fictitious,
    multiplicative_weights,
    optimistic_weights,
    plain_cfr,
    plain_regret_matching,
    predictive_cfr,
    regret_matching,
    replicator,
    user_rule,
)
from matrixgames.learning.dynamic import Dynamic

DYNAMICS = {
    "fictitious": fictitious.DYNAMIC,
    "regret-matching": regret_matching.DYNAMIC,
    "plain-regret-matching": plain_regret_matching.DYNAMIC,
    "multiplicative-weights": multiplicative_weights.DYNAMIC,
    "optimistic-weights": optimistic_weights.DYNAMIC,
    "replicator": replicator.DYNAMIC,
    "cfr": cfr.DYNAMIC,
    "plain-cfr": plain_cfr.DYNAMIC,
    "discounted-cfr": discounted_cfr.DYNAMIC,
    "predictive-cfr": predictive_cfr.DYNAMIC,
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
