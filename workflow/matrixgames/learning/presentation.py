"""A learning run as it is printed: for people, and as JSON."""

import json
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from matrixgames.core import exact
from matrixgames.core.sampling import evenly
from matrixgames.documents import terminal
from matrixgames.documents.answers import count
from matrixgames.documents.lines import printable
from matrixgames.games.choices import distinct
from matrixgames.learning import dynamic
from matrixgames.learning.trace import Trace

CHECKPOINTS_SHOWN = 12


def trace_json(trace: Trace, sign: int) -> str:
    """`sign` is -1 to report what the players pay."""
    document = {"method": trace.method, **_document(trace, sign)}
    if trace.reached is not None:
        document |= {"reached": trace.reached, "seconds": trace.seconds}
    if trace.last:
        document["last"] = _document(trace.last, sign)
    return json.dumps(document, default=exact.to_text)


def _document(trace: Trace, sign: int) -> dict[str, Any]:
    entries = [_entry(trace, checkpoint, sign) for checkpoint in range(len(trace.iterations))]
    row, column = trace.profile()
    return {**entries[-1], "row": row, "column": column, "trace": entries}


def _entry(trace: Trace, checkpoint: int, sign: int) -> dict[str, Any]:
    certificate = trace.certificate(checkpoint)
    lower, upper = (
        sorted(sign * bound for bound in certificate.bounds) if certificate.bounds else (None, None)
    )
    return {
        "iteration": trace.iterations[checkpoint],
        "lower": lower,
        "upper": upper,
        "regrets": certificate.regrets,
        "exploitability": sum(certificate.regrets),
    }


def trace_text(trace: Trace, sign: int) -> str:
    is_plus = trace.method in dynamic.SPELLINGS.values()  # which its name does not say
    method = f"{trace.method} ({dynamic.title(trace.method)})" if is_plus else trace.method
    lines = [
        *terminal.write(trace.game.introduction()).splitlines(),
        f"Method: {method}",
        "",
        *_table(trace, sign),
    ]
    if findings := list(_findings(trace, sign)):
        lines += ["", *findings]
    lines += ["", "Average strategies", *_strategies(trace)]
    if trace.last:
        lines += ["", "Last iterate", *_strategies(trace.last)]
    return "\n".join(map(printable, lines))


def _table(trace: Trace, sign: int) -> list[str]:
    rows = [["iteration", *_figures(trace, -1, sign)]]
    for checkpoint in evenly(range(len(trace.iterations)), CHECKPOINTS_SHOWN):
        figures = _figures(trace, checkpoint, sign).values()
        rows.append([f"{trace.iterations[checkpoint]:,}", *map(exact.to_decimal, figures)])
    widths = [max(map(len, column)) for column in zip(*rows)]
    return ["  ".join(cell.rjust(width) for cell, width in zip(row, widths)) for row in rows]


def _figures(trace: Trace, checkpoint: int, sign: int) -> dict[str, Fraction]:
    entry = _entry(trace, checkpoint, sign)
    if entry["lower"] is None:
        figures = dict(zip((f"regret of {name}" for name in distinct(trace.game.players)), entry["regrets"]))
    else:
        figures = {"lower": entry["lower"], "upper": entry["upper"]}
    figures["exploitability"] = entry["exploitability"]
    if trace.last:
        figures["of the last iterate"] = _entry(trace.last, checkpoint, sign)["exploitability"]
    return figures


def _findings(trace: Trace, sign: int) -> Iterator[str]:
    end = _entry(trace, -1, sign)
    if end["lower"] is not None:
        yield "The value lies between {} and {}.".format(
            *map(exact.with_decimal, (end["lower"], end["upper"]))
        )
    if trace.reached is not None:
        work = f"{count(end['iteration'], 'iteration')} and {trace.seconds:,.2f} s"
        yield f"The target was {'reached' if trace.reached else 'NOT reached'} in {work}."


def _strategies(trace: Trace) -> list[str]:
    return terminal.write(trace.strategy_listings()).splitlines()
