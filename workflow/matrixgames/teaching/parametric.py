"""A sheet for a game with parameters: the game as it was written, and its solution in formulas."""

from collections.abc import Iterator
from functools import partial

from matrixgames import diagrams
from matrixgames.checks.claims import to_float
from matrixgames.documents.blocks import Block, Figure, heading, paragraph, table
from matrixgames.documents.lines import Line, Part, joined, line, listed, math, say, written
from matrixgames.games.templates.template import MatrixTemplate
from matrixgames.parametric import presentation
from matrixgames.parametric.description import amount_names, describe
from matrixgames.parametric.result import Formulas, curve
from matrixgames.teaching import trees
from matrixgames.teaching.notation import fits
from matrixgames.teaching.sheets import Exercise, with_rules

MOST_TICKS = 8


def parametric_exercise(formulas: Formulas, title: str, family: str | None = None) -> Exercise:
    """Pose a game with parameters, and give its solution in formulas."""
    described = describe(formulas)
    blocks: list[Block] = [heading("The formulas"), paragraph("{}.", described.heading)]
    blocks += [*presentation.summary([described]), *_chart(formulas), *presentation.strategies([described])]
    aim = "the value and optimal strategies" if formulas.constant_sum else "the equilibria"
    question = say("Find {} as formulas, for {}.", aim, listed(_spans(formulas)))
    return with_rules(Exercise(list(_statement(formulas)), question, blocks, title), family)


def _spans(formulas: Formulas) -> Iterator[Line]:
    return (
        say("${low} <= {name} <= {high}$", low=low, name=name, high=high)
        for name, (low, high) in formulas.over.items()
    )


def _statement(formulas: Formulas) -> Iterator[Block]:
    template, (first, second) = formulas.form.template, formulas.form.players
    if not isinstance(template, MatrixTemplate):
        yield from trees.statement(template.tree)
        return
    if not fits(template.shape):
        yield paragraph("The table is too large to show, so it is left out.")
        return
    payoffs = "their payoffs, in that order" if template.has_both_payoffs else say("the payoff to {}", first)
    yield paragraph(
        "{first} chooses a row and {second} a column. A cell has {payoffs}.",
        first=first,
        second=second,
        payoffs=payoffs,
    )
    rows, columns = (infosets[0].actions for infosets in formulas.form.infosets)
    cells = ([joined(map(written, template.outcomes[k])) for k in row] for row in template.cells.tolist())
    header: list[Part] = [joined((first, second), " \\ "), *columns]
    yield table(header, ([name, *row] for name, row in zip(rows, cells)), "lc")


def _chart(formulas: Formulas) -> Iterator[Figure]:
    """Draw the value in one parameter, if it has no pole and floats can hold it."""
    if not (formulas.pieces and formulas.constant_sum) or formulas.undefined_at:
        return
    pieces = [
        diagrams.Curve(
            list(zip(*curve(formulas, piece, piece.payoffs[0]))), "second" if number % 2 else "first"
        )
        for number, piece in enumerate(formulas.pieces)
    ]
    if any(not abs(number) < 1e100 for piece in pieces for point in piece.points for number in point):
        return
    ends = [to_float(formulas.pieces[0].start), *(to_float(piece.end) for piece in formulas.pieces)]
    ticks = [(x, line(math(f"{x:.4g}"))) for x in (ends if len(ends) <= MOST_TICKS else (ends[0], ends[-1]))]
    titles = line(formulas.names[0]), line(amount_names(formulas)[0])
    yield Figure(
        partial(diagrams.curves_picture, pieces, ticks, titles), line("The colour changes with each piece.")
    )
