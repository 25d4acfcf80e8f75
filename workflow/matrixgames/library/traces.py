"""A learning run as it is shown: at the prompt, in a notebook, and as JSON."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING

from matrixgames.core import exact
from matrixgames.core.errors import InputError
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
from matrixgames.learning.run import Run
from matrixgames.learning.trace import Trace

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CHECKPOINTS_SHOWN = 12


@dataclass(frozen=True, eq=False, repr=False)
class DisplayedTrace(Trace, Displayable):
    """A trace that shows itself as text, in a notebook, as a data frame, as JSON and as a figure."""

    run: Run = field(default_factory=Run)  # the settings
    sign: int = 1  # -1 shows what the players pay

    @staticmethod
    def of(trace: Trace, run: Run, sign: int = 1) -> "DisplayedTrace":
        played = trace.game, trace.method, trace.iterations, trace.weights
        last = trace.last and DisplayedTrace.of(trace.last, run)
        return DisplayedTrace(*played, last, trace.reached, trace.seconds, replace(run, rule=None), sign)

    @property
    def title(self) -> str:
        """The name of the dynamic, with any settings that set it apart."""
        return registry.title(self.run)

    def blocks(self) -> Iterator[Block]:
        is_variant = "+" in self.title or self.run.populations == 1  # which the method's name does not say
        yield from self.game.introduction()
        yield sentence(f"Method: {self.method}" + (f" ({self.title})" if is_variant else ""))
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

    def records(self) -> list[Row]:
        """Give a row for each checkpoint, with its bounds, regrets and exploitability."""
        records = super().records()
        traces: dict[str, Trace] = {"exploitability": self}
        traces |= {"last_exploitability": self.last} if self.last else {}
        for index, record in enumerate(records):
            for column, trace in traces.items():
                record[column] = exact.round_up(sum(trace.certificate(index).regrets, exact.ZERO))
        return records

    def figure(self) -> "Figure":
        """Draw the bounds on the value against the iterations, or the regrets in a general-sum game."""
        from matrixgames.charts import learning  # it loads Matplotlib

        if not all(map(learning.is_drawable, records := self.records())):
            raise InputError("the payoffs of this game are too large to draw")
        return learning.trace_figure(records, self.game.players)

    def _repr_html_(self) -> str:
        from matrixgames.charts import style  # it loads Matplotlib

        chart = ""
        if len(self.iterations) > 1:
            with suppress(InputError):  # the table is shown even if the numbers cannot be drawn
                caption = f"{count(self.iterations[-1], 'iteration')} of {self.title}."
                chart = html.picture(style.as_svg(self.figure()), (caption,))
        return chart + super()._repr_html_()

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
