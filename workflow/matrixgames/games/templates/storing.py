"""A template as JSON, and back, so that formulas can be checked when their source is gone.

`terms` lists each number, parameter and operation once, after its operands. All else refers to that list.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from matrixgames.core import exact
from matrixgames.core.formula import EXACT, Formula, Term, evaluate, parameter
from matrixgames.games.choices import Infoset
from matrixgames.games.templates.template import ExplicitTemplate, MatrixTemplate, TreeTemplate
from matrixgames.games.trees.structure import Lottery, validated
from matrixgames.games.trees.tree import GameTree

_ARRAYS = ("movers", "entries", "starts", "children")


def to_json(template: ExplicitTemplate) -> dict[str, Any]:
    """Write a template as JSON. Terms that are written alike are stored once."""
    indices: dict[tuple, int] = {}

    def place(*entry: Any) -> int:
        return indices.setdefault(entry, len(indices))

    values = {name: place("parameter", name) for name in sorted(template.names)}
    operations: dict[str, Any] = {operation: partial(place, operation) for operation in EXACT}
    operations["number"] = lambda number: place("number", exact.to_text(number))

    def listed(terms: Sequence[Term]) -> list[int]:
        return [evaluate(term, values, operations) for term in terms]

    game = template.tree if isinstance(template, TreeTemplate) else template
    record: dict[str, Any] = {"title": game.title, "players": list(game.players)}
    record["outcomes"] = list(map(listed, game.outcomes))
    if isinstance(game, MatrixTemplate):
        record |= {
            "rows": list(game.row_labels),
            "columns": list(game.column_labels),
            "cells": game.cells.tolist(),
        }
    else:
        record |= {name: getattr(game, name).tolist() for name in _ARRAYS}
        record["infosets"] = [[[i.name, list(i.actions)] for i in infosets] for infosets in game.infosets]
        record["lotteries"] = [[list(actions), listed(terms)] for actions, terms in game.lotteries]
    return record | {"terms": list(map(list, indices))}


def from_json(record: dict[str, Any]) -> ExplicitTemplate:
    """Read what `to_json` wrote."""
    terms: list[Any] = []
    for operation, *operands in record["terms"]:
        if operation in ("number", "parameter"):
            terms.append((exact.from_text if operation == "number" else parameter)(*operands))
        else:
            terms.append(Formula(operation, *(terms[k] for k in operands)))

    def listed(indices: Sequence[int]) -> Any:
        return tuple(terms[k] for k in indices)

    outcomes, (first, second) = tuple(map(listed, record["outcomes"])), record["players"]
    if "cells" in record:
        labels = tuple(record["rows"]), tuple(record["columns"])
        cells = np.array(record["cells"], dtype=int)
        return MatrixTemplate(cells, outcomes, "a payoff".format, *labels, (first, second), record["title"])
    infosets = [tuple(Infoset(name, tuple(moves)) for name, moves in sets) for sets in record["infosets"]]
    tree = GameTree(
        **{name: np.array(record[name], dtype=np.int32) for name in _ARRAYS},
        labels=[""] * len(record["movers"]),
        infosets=(infosets[0], infosets[1]),
        lotteries=tuple(Lottery(tuple(actions), listed(indices)) for actions, indices in record["lotteries"]),
        outcomes=outcomes,
        players=(first, second),
        title=record["title"],
    )
    return TreeTemplate(validated(tree))
