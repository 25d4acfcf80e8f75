"""Nguyen Huu Hoan, "Matrix games - Optimal Strategies". slides.yaml holds what it prints."""

from pathlib import Path

from matrixgames.documents.display import Row
from matrixgames.papers import comparison, slides_examples, slides_poker, slides_square
from matrixgames.papers.inputs import Outputs, Results

PRINTED = Path(__file__).with_suffix(".yaml")


def regenerate(results: Results, printed: comparison.Printed) -> Outputs:
    outputs = Outputs()
    slides_examples.add(outputs, results)
    slides_poker.add(outputs, results, printed)
    slides_square.add(outputs, results, printed)
    return outputs


def formulations(slides: list[Row], proof: list[Row], seconds: float) -> list[Row]:
    """Set the summaries of the slides' integer program and of the proof side by side."""
    printed, proofs = comparison.load(PRINTED).figures, {row["n"]: row for row in proof}
    return [
        {
            "n": row["n"],
            "limit_s": seconds,
            "program_found": row["best_found"],
            "HiGHS_bound": row.get("solver_bound"),
            "program_s": row["runtime_s"],
            "proof_found": other["best_found"],
            "proved_bound": other["upper_bound"],
            "proof_s": other["runtime_s"],
            "published_s": printed.get(f"square, table, n = {row['n']}, runtime"),
        }
        for row in slides
        if (other := proofs.get(row["n"]))
    ]
