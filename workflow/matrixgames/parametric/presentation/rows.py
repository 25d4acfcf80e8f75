"""Formulas as the rows of a table."""

import json
from typing import Any


def rows(document: dict[str, Any]) -> list[dict[str, Any]]:
    """From the formulas' JSON, one for each piece or region. A tree's `behaviour` is JSON text."""
    table = []
    for number, entry in enumerate(document.get("pieces") or document["regions"], 1):
        row: dict[str, Any] = {"region" if "regions" in document else "piece": number}
        for key, content in entry.items():
            if key == "payoffs":
                row["row_payoff"], row["column_payoff"] = content
            elif key != "evidence":
                row[key] = json.dumps(content) if key == "behaviour" else content
        table.append(row)
    return table
