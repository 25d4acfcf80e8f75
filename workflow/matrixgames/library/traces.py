"""A learning run as it is shown: at the prompt, in a notebook, and as JSON."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from matrixgames.core import exact
from matrixgames.core.limits import evenly
from matrixgames.documents import html
from matrixgames.documents.blocks import (
    Block,
    Table,
    amount,
    count,
    decimal,
    heading,
    paragraph,
    sentence,
    table,
)
from matrixgames.documents.display import Displayable, Row
from matrixgames.documents.lines import line
from matrixgames.games.choices import by_name, distinct
from matrixgames.games.forms import strategy_listing
from matrixgames.learning import registry
from matrixgames.learning.trace import Trace

CHECKPOINTS_SHOWN = 12


@dataclass(frozen=True, eq=False, repr=False)
class DisplayedTrace(Trace, Displayable):
    """docs/learning.md describes the attributes."""

    sign: int = 1  # -1 shows what the players pay

    @staticmethod
    def of(trace: Trace, sign: int = 1) -> "DisplayedTrace":
        played = trace.game, trace.method, trace.iterations, trace.weights
        last = trace.last and DisplayedTrace.of(trace.last)
        return DisplayedTrace(*played, last, trace.reached, trace.seconds, sign)

    def blocks(self) -> Iterator[Block]:
        is_plus = self.method in registry.SPELLINGS.values()  # which its name does not say
        yield from self.game.introduction()
        yield sentence(f"Method: {self.method}" + (f" ({registry.title(self.method)})" if is_plus else ""))
        yield self._table()
        end = _checkpoint(self, -1, self.sign)
        if end["lower"] is not None:
            yield paragraph("The value lies between {} and {}.", amount(end["lower"]), amount(end["upper"]))
        if self.reached is not None:
            work = f"{count(end['iteration'], 'iteration')} and {self.seconds:,.2f} s"
            yield sentence(f"The target was {'reached' if self.reached else 'NOT reached'} in {work}.")
        yield from _strategies("Average strategies", self)
        if self.last:
            yield from _strategies("Last iterate", self.last)

    def to_json(self) -> str:
        document = {"method": self.method, **_document(self, self.sign)}
        if self.reached is not None:
            document |= {"reached": self.reached, "seconds": self.seconds}
        if self.last:
            document["last"] = _document(self.last, self.sign)
        if self.game.reading:
            document["reading"] = self.game.reading
        return json.dumps(document, default=exact.to_text)

    def _repr_html_(self) -> str:
        from matrixgames.charts import learning  # it loads Matplotlib

        chart = learning.as_svg(self.records(), self.game.players)
        caption = f"{count(self.iterations[-1], 'iteration')} of {registry.title(self.method)}."
        return (html.picture(chart, (caption,)) if chart else "") + super()._repr_html_()

    def _table(self) -> Table:
        shown = evenly(range(len(self.iterations)), CHECKPOINTS_SHOWN)
        rows = ([line(f"{self.iterations[k]:,}"), *map(decimal, self._figures(k).values())] for k in shown)
        return table(["iteration", *self._figures(-1)], rows, "r")

    def _figures(self, index: int) -> dict[str, Fraction]:
        """Return one checkpoint's cells of the table, by their headings."""
        checkpoint = _checkpoint(self, index, self.sign)
        if checkpoint["lower"] is None:
            headings = (f"regret of {name}" for name in distinct(self.game.players))
            figures = dict(zip(headings, checkpoint["regrets"]))
        else:
            figures = {"lower": checkpoint["lower"], "upper": checkpoint["upper"]}
        figures["exploitability"] = checkpoint["exploitability"]
        if self.last:
            figures["of the last iterate"] = _checkpoint(self.last, index, self.sign)["exploitability"]
        return figures


def _strategies(title: str, trace: Trace) -> Iterator[Block]:
    yield heading(title)
    for player, (infosets, strategy) in enumerate(zip(trace.game.infosets, trace.profile())):
        yield strategy_listing(trace.game, player, by_name(infosets, strategy), decimal)


def _document(trace: Trace, sign: int) -> Row:
    checkpoints = [_checkpoint(trace, index, sign) for index in range(len(trace.iterations))]
    row, column = trace.profile()
    return {**checkpoints[-1], "row": row, "column": column, "trace": checkpoints}


def _checkpoint(trace: Trace, index: int, sign: int) -> Row:
    certificate = trace.certificate(index)
    bounds = certificate.bounds
    lower, upper = sorted(sign * bound for bound in bounds) if bounds else (None, None)
    return {
        "iteration": trace.iterations[index],
        "lower": lower,
        "upper": upper,
        "regrets": certificate.regrets,
        "exploitability": sum(certificate.regrets),
    }
