"""What a solver hands to a checker."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from matrixgames.games.choices import Profile


@dataclass(frozen=True)
class Candidate:
    """A solver's answer before it is checked. Together with the game, it is all that the check needs."""

    method: str  # the name of the method that found it
    profiles: tuple[Profile, ...] = ()
    # What else the check needs, such as duals. It is stored as JSON, so it holds text, numbers, Fractions,
    # lists, and dicts with text keys. A tuple or an array comes back as a list.
    evidence: Mapping[str, Any] = field(default_factory=dict)
    # False if a time limit ended the search, and this is the best that it had.
    complete: bool = field(default=True, kw_only=True)
