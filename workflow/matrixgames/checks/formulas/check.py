"""The check of a claim, whatever the number of its parameters."""

from matrixgames.checks.formulas.claims import Claim
from matrixgames.checks.formulas.pieces import check_pieces
from matrixgames.checks.formulas.regions import check_regions
from matrixgames.games.templates.parametric_form import ParametricForm


def check(form: ParametricForm, claim: Claim) -> None:
    """Raise CheckError unless each part is an equilibrium, with its payoffs, wherever it is said to be."""
    if len(claim.over) == 1:
        check_pieces(form, claim)
    else:
        check_regions(form, claim)
