"""A learning run as it is printed: for people, and as JSON."""

import json
from typing import Any

from matrixgames import exact
from matrixgames.games.choices import by_infoset
from matrixgames.learning.trace import Trace
from matrixgames.reporting import terminal

CHECKPOINTS_SHOWN = 12


def trace_json(trace: Trace, sign: int) -> str:
    def entry(checkpoint: int) -> dict[str, Any]:
        certificate = trace.certificate(checkpoint)
        lower, upper = (
            sorted(sign * bound for bound in certificate.bounds) if certificate.bounds else (None, None)
        )
        return {"iteration": trace.iterations[checkpoint], "lower": lower, "upper": upper} | {
            "regrets": certificate.regrets
        }

    entries = [entry(checkpoint) for checkpoint in range(len(trace.iterations))]
    document = {
        "method": trace.method,
        **entries[-1],
        "row": trace.row,
        "column": trace.column,
        "trace": entries,
    }
    return json.dumps(document, default=exact.to_text)


def trace_text(trace: Trace, sign: int) -> str:
    game, last = trace.game, len(trace.iterations) - 1
    names = [f"regret of {player}" for player in game.players] if game.total is None else ["lower", "upper"]
    rows = [["iteration", *names]]
    for checkpoint in sorted({round(k * last / (CHECKPOINTS_SHOWN - 1)) for k in range(CHECKPOINTS_SHOWN)}):
        certificate = trace.certificate(checkpoint)
        figures = sorted(sign * bound for bound in certificate.bounds or ()) or certificate.regrets
        rows.append([f"{trace.iterations[checkpoint]:,}", *map(exact.to_decimal, figures)])
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = [terminal.heading(game), f"Method: {trace.method}", ""]
    lines += ["  ".join(cell.rjust(width) for cell, width in zip(row, widths)) for row in rows]
    if game.total is not None:
        lines += [
            "",
            f"The value lies between {exact.with_decimal(figures[0])} and {exact.with_decimal(figures[1])}.",
        ]
    lines += ["", "Average strategies"]
    for player, infosets, strategy in zip(game.players, game.infosets, trace.profile()):
        mixes = {
            infoset.name: dict(zip(infoset.actions, mix)) for infoset, mix in by_infoset(infosets, strategy)
        }
        lines += terminal.strategy(player, mixes, exact.to_decimal)
    return terminal.harmless(lines)
