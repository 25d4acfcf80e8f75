"""Formulas as the rows of a table."""

import json
from collections.abc import Iterator

from matrixgames.documents.display import Row
from matrixgames.parametric.presentation.outcomes import sentences, support
from matrixgames.parametric.result import Formulas


def records(found: Formulas) -> Iterator[Row]:
    """Yield each entry of the JSON as a row. What a tree has by information set stays JSON text."""
    noun = "region" if found.regions else "piece"
    for number, (entry, part) in enumerate(zip(found.to_json()[f"{noun}s"], found.parts), 1):
        row: Row = {noun: number}
        for key, content in entry.items():
            if key == "payoffs":
                row["row_payoff"], row["column_payoff"] = content
            elif key != "evidence":
                row[key] = json.dumps(content) if key in ("behaviour", "unreached") else content
        if not found.constant_sum:
            row["outcome"] = " ".join(sentences(found.form.players, support(found.form, part)))
        yield row
