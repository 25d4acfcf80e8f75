"""Wherever one of several equilibria is shown, the table says so."""

import pyarrow as pa
import pytest

from matrixgames.pipeline.store import parquet, render, tables

GENERAL = {"row_payoff": "1", "lower": None}


@pytest.mark.parametrize(
    ("concept", "row", "summary", "figures"),
    [
        ({"nash": {}}, GENERAL, "may have others", "may have others"),
        ({"sequential": {}}, GENERAL, "may have others", "may have others"),
        ({"nash": {}}, {"lower": 0.5}, "", "may have others"),
        ({"signalling": {}}, GENERAL | {"equilibria": 3}, "", ""),
        ({"max-entropy": {}}, {"lower": 0.5}, "", ""),
        ({"nash": {"all": True}}, GENERAL | {"equilibria": 1, "complete": True}, "", ""),
        ({"nash": {"all": True}}, GENERAL | {"equilibria": 3, "complete": True}, "several", ""),
        ({"nash": {"all": True}}, GENERAL | {"equilibria": 1, "complete": False}, "cut short", "cut short"),
    ],
)
def test_the_note_fits_what_is_shown(concept, row, summary, figures):
    experiment, table = {"concept": concept, "cases": [], "parameters": {}}, pa.Table.from_pylist([row])
    for words, note in ((summary, tables.on_summary), (figures, tables.on_figures)):
        assert words in note(experiment, table) if words else not note(experiment, table)


def test_the_note_stands_under_the_markdown_and_the_latex():
    texts = render.renderings(parquet.stamped(pa.table({"a": [1]}), title="T", note="50% of them."))
    assert texts[".md"].endswith("| 1 |\n\n50% of them.\n") and "them" not in texts[".csv"]
    assert r"50\% of them." in texts[".tex"].partition(r"\bottomrule")[2]


def test_a_greek_parameter_is_typeset_in_the_latex():
    assert r"$\theta_{H}$ & a win" in render.renderings(pa.table({"theta_H": [1], "a_win": [1]}))[".tex"]
