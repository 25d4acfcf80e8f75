"""A published profile, read back into the rational functions that its text says."""

from collections.abc import Sequence

from matrixgames.checks.formulas.claims import SymbolicProfile
from matrixgames.core.algebra import notation
from matrixgames.core.algebra.polynomials import Quotient
from matrixgames.core.errors import CheckError, quoted
from matrixgames.games.templates.parametric_form import ParametricForm
from matrixgames.games.templates.symbolic import Mixes


def formula(text: str, names: Sequence[str]) -> Quotient:
    try:
        return notation.read(text, names)
    except (TypeError, ValueError):
        raise CheckError(f"{quoted(text)} is not a formula in {', '.join(names)}") from None


def mixes(form: ParametricForm, profile: SymbolicProfile, names: Sequence[str]) -> Mixes:
    if len(profile.behaviour or ()) != (0 if form.is_matrix else 2):
        raise CheckError("the strategies are not of this kind of game")
    for infosets, behaviour in zip(form.infosets, profile.behaviour or ()):
        if [(name, tuple(mix)) for name, mix in behaviour.items()] != [(i.name, i.actions) for i in infosets]:
            raise CheckError("the strategies do not fit the game's information sets")
    first, second = (tuple(formula(p, names) for p in profile.probabilities(player)) for player in (0, 1))
    return first, second


def require_payoffs(
    profile: SymbolicProfile, payoffs: tuple[Quotient, Quotient], names: Sequence[str]
) -> None:
    if len(profile.payoffs) != 2:
        raise CheckError("each player needs one payoff")
    claims = [
        *zip(profile.payoffs, payoffs),
        *([] if profile.value is None else [(profile.value, payoffs[0])]),
    ]
    for text, payoff in claims:
        if formula(text, names) != payoff:
            raise CheckError(f"the strategies do not pay {quoted(text)}")
