"""The removal of dominated strategies, with the comparison that justifies each."""

from collections.abc import Iterator
from fractions import Fraction

from matrixgames.checks.dominance import Removal
from matrixgames.documents.blocks import Block, heading, paragraph, table
from matrixgames.documents.lines import Line, joined, line, listed, math, say
from matrixgames.explain.reduction import Reduction
from matrixgames.explain.tables import SIDES, named, names, payoff_numerals, shown_payoffs, size


def dominance(reduction: Reduction, weak: bool) -> Iterator[Block]:
    yield heading("Dominance")
    kind = "dominated" if weak else "strictly dominated"
    if not reduction.removals:
        yield paragraph("No row or column is {}, either by another or by a mixture of others.", kind)
        return
    if weak:
        yield paragraph(
            "A strategy is dominated if another, or a mixture of others, is never worse and sometimes "
            "better; strictly so if that is always better. Removing it leaves the value as it is. {} prefers "
            "greater entries, and {} smaller ones.",
            *reduction.original.players,
        )
    else:
        yield paragraph(
            "A strategy is strictly dominated if another, or a mixture of others, always pays its player "
            "more. No equilibrium uses it, so it can be removed."
        )
    for removal in reduction.removals:
        yield from _removal(reduction, removal)
    yield paragraph("Nothing more is {}. This {} game is left:", kind, size(reduction.game.shape))
    yield reduction.game.table()


def _removal(reduction: Reduction, removal: Removal) -> Iterator[Block]:
    game, player = reduction.original, removal.player
    replies = reduction.before(removal.round).kept(1 - player)
    payoffs, labels, write = shown_payoffs(game, player), names(game, player), payoff_numerals(game)
    worse = [payoffs[removal.strategy][k] for k in replies]
    better = [sum((p * payoffs[own][k] for own, p in removal.mixture), Fraction()) for k in replies]
    how = "weakly" if any(a == b for a, b in zip(worse, better)) else "strictly"
    opening = SIDES[player].title() if removal.round == 1 else f"In what is left, {SIDES[player]}"
    subject = say("{} {} is {} dominated by", opening, named(labels[removal.strategy]), how)
    rival: Line
    if len(removal.mixture) == 1:
        rival = line(labels[removal.mixture[0][0]])
        yield paragraph("{} {}:", subject, named(labels[removal.mixture[0][0]]))
    else:
        rival = joined((line(p, " ", labels[own]) for own, p in removal.mixture), " + ")
        parts = (say("{} with probability {}", named(labels[own]), p) for own, p in removal.mixture)
        yield paragraph("{} the mixture of {}:", subject, listed(parts))
    yield table(
        ["against", *(names(game, 1 - player)[k] for k in replies)],
        [
            [name, *(math(write(payoff)) for payoff in row)]
            for name, row in ((line(labels[removal.strategy]), worse), (rival, better))
        ],
    )
