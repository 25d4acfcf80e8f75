"""Formulas as the rows of a table."""

import json
from typing import Any

from matrixgames.parametric.result import Formulas


def rows(found: Formulas) -> list[dict[str, Any]]:
    """One for each piece or region, with its JSON keys. A tree's `behaviour` is JSON text."""
    document, table = found.to_json(), []
    for number, entry in enumerate(document.get("pieces") or document["regions"], 1):
        row: dict[str, Any] = {"region" if found.regions else "piece": number}
        for key, content in entry.items():
            if key == "payoffs":
                row["row_payoff"], row["column_payoff"] = content
            elif key != "evidence":
                row[key] = json.dumps(content) if key == "behaviour" else content
        table.append(row)
    return table
