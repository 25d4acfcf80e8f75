"""Any table fits a plain `article`, and each of its parts can be read alone."""

import random
import re

import pytest

from helpers import compiles
from matrixgames.documents import latex as writer
from matrixgames.documents.blocks import text_table

WORDS = ["WWW MMM", "-1234567/7654321", "0.123456", "illi", "exploitability", "a_b & 50%", "x" * 70, "Łódź"]


def test_each_part_keeps_the_columns_that_name_a_row_even_after_a_long_one():
    rows = [["unprimed, replay of the printed choices", f"play{k}", *["1234567"] * 12] for k in range(3)]
    written = writer.snippet([text_table(["run", "play", *"abcdefghijkl"], rows, "l" * 14)])
    assert written.count("play2") == written.count(r"\begin{tabular}") > 1


@pytest.mark.slow
@pytest.mark.usefixtures("latex")
def test_tables_of_any_shape_make_no_overfull_box(tmp_path):
    rng = random.Random(1)
    for number in range(30):
        height, width = rng.choice([1, 8, 48]), rng.randint(1, 12)
        header, *rows = (
            [" ".join(rng.choices(WORDS, k=rng.choice([1, 1, 1, 4]))) for _ in range(width)]
            for _ in range(height + 1)
        )
        table = text_table(header, rows, "l" * width, "A note. " * 20)
        (tmp_path / f"{number}.tex").write_text(
            writer.captioned(writer.snippet([table]), ("50% of $x",), f"t{number}")
        )
    assert compiles(sorted(tmp_path.glob("*.tex")), tmp_path)
    assert re.findall("Overfull.*", (tmp_path / "document.log").read_text(errors="replace")) == []
