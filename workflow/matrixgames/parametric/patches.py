"""An equilibrium in formulas on a region of several parameters, before it is written out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from matrixgames.checks.claims import Implication
from matrixgames.checks.formulas import conditions, needs, pinning
from matrixgames.core.notation import Inequality
from matrixgames.core.polynomials import Point, Quotient
from matrixgames.games.choices import Profile, in_order
from matrixgames.games.templates.symbolic import Mixes, SymbolicGame
from matrixgames.parametric.continuation import from_normal_form, pure_at
from matrixgames.parametric.implications import Prover
from matrixgames.parametric.samples import Sample


@dataclass(frozen=True, eq=False)
class Patch:
    point: Point  # at which it was found
    isolated: bool  # whether that is its only point
    mixes: Mixes
    payoffs: tuple[Quotient, Quotient]
    inequalities: list[Inequality]
    implied: list[Implication] = field(default_factory=list)  # proofs of the others that it needs
    mixed: Mixes | None = None  # in a general-sum game, the strategies of the normal form

    def contains(self, sample: Sample) -> bool:
        return all(map(sample.meets, self.inequalities))

    def profile_at(self, point: Point) -> Profile:
        """Return the strategies in the form in which the search solves the game."""
        first, second = (tuple(formula.at(point) for formula in mix) for mix in self.mixed or self.mixes)
        return first, second

    def reduced(self, prover: Prover, samples: Sequence[Sample]) -> "Patch":
        """Drop the inequalities that follow from the others."""
        kept, implied = prover.essential(self.inequalities, samples)
        return replace(self, inequalities=kept, implied=implied)


def of_mixes(game: SymbolicGame, mixes: Mixes, point: Point, isolated: bool) -> Patch | None:
    """Make the strategies' patch, or return None unless they are an equilibrium all around the point."""
    found = conditions(game, mixes, point)
    inequalities = None if found is None else needs(game, found, point)
    if found is None or inequalities is None:
        return None
    return Patch(point, isolated, mixes, found.payoffs, pinning(point) if isolated else inequalities)


def of_mixed(game: SymbolicGame, mixed: Mixes, point: Point, isolated: bool) -> Patch | None:
    """Make the patch of strategies of the game's normal form."""
    patch = of_mixes(game, from_normal_form(game.form, mixed), point, isolated)
    return patch and replace(patch, mixed=mixed)


def simplest(game: SymbolicGame, patch: Patch, samples: Sequence[Sample]) -> Patch:
    """In a constant-sum game, a strategy that is pure at an edge may be optimal on the whole patch."""
    inside = list(filter(patch.contains, samples))
    for player, mix in enumerate(patch.mixes):
        for pure in dict.fromkeys(filter(None, (pure_at(mix, sample.point) for sample in inside))):
            mixes = in_order(player, pure, patch.mixes[1 - player])
            simpler = None if pure == mix else of_mixes(game, mixes, patch.point, isolated=False)
            if simpler and all(map(simpler.contains, inside)):
                patch = simpler
                break
    return patch


def needed(patches: Sequence[Patch], samples: Sequence[Sample]) -> list[Patch]:
    """In a constant-sum game, leave out each patch whose samples all lie in others with the same value."""
    inside = {patch: list(filter(patch.contains, [Sample(patch.point), *samples])) for patch in patches}
    for patch in sorted(inside, key=lambda patch: len(inside[patch])):
        rivals = [other for other in inside if other is not patch and other.payoffs == patch.payoffs]
        if all(any(other.contains(sample) for other in rivals) for sample in inside[patch]):
            del inside[patch]
    return list(inside)


def boundaries(patches: Sequence[Patch]) -> list[Inequality]:
    """List one inequality for each surface that bounds a patch, from whichever side."""
    sides = (one for patch in patches for one in patch.inequalities)
    return list({min(one.key, str(-one.polynomial)): one for one in sides}.values())
