import subprocess

import pytest

from matrixgames.core.printer import LARGE_FRACTION
from matrixgames.documents import html, latex, markdown, terminal
from matrixgames.documents.blocks import Document, Figure, cases, heading, paragraph, table, text_table
from matrixgames.documents.lines import math, say
from matrixgames.documents.scene import Label, Scene

PIECES = cases(
    math("v"),
    [(math("цена/2", LARGE_FRACTION), say("if $цена <= 1$")), (math("theta_H"), say("otherwise"))],
)


def compile_page(folder, packages, body):
    page = rf"\documentclass{{article}}{packages}\begin{{document}}{body}\end{{document}}"
    (folder / "page.tex").write_text(page)
    done = subprocess.run(["pdflatex", "-halt-on-error", "page"], cwd=folder, capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-1500:]


def test_a_function_in_pieces_has_a_brace_in_latex_and_else_a_line_for_each():
    document = Document((), (PIECES,))
    assert r"\theta_{H} & \text{otherwise}" in latex.write(document)
    assert "v = theta_H" in terminal.write_document(document)
    assert r"$v = \theta_{H}$ otherwise" in markdown.write(document, str)
    assert html.write(document).count("<tr>") == 2


def test_a_long_and_wide_table_is_split_and_keeps_every_cell():
    rows = [[f"r{i}", *(f"cell {i} {j}" for j in range(12))] for i in range(50)]
    written = latex.snippet([text_table(["name", *map(str, range(12))], rows, "l" * 13)])
    assert written.count(r"\begin{tabular}") == 4
    assert all(written.count(f"{cell} ") == 1 for row in rows for cell in row[1:])


def test_each_part_of_a_wide_table_has_the_columns_that_name_its_rows():
    rows = [["1", fine, *["a long cell"] * 9] for fine in ("10", "20")]
    written = latex.snippet([text_table(["cost", "fine", *"abcdefghi"], rows, "l" * 11)])
    assert written.count("1 & 20 & ") == written.count(r"\begin{tabular}") == 2


def test_markdown_makes_no_quotation_of_a_label():
    assert "\n\\> x" in markdown.write(Document((), (paragraph("{}", "> x"),)), str)


@pytest.mark.slow
@pytest.mark.usefixtures("latex")
def test_a_snippet_of_formulas_needs_amsmath_alone(tmp_path):
    blocks = [heading("Piece 1"), paragraph("For $0 <= цена$:"), PIECES, paragraph("{}", "[50%]")]
    compile_page(tmp_path, r"\usepackage{amsmath}", latex.snippet(blocks))


@pytest.mark.slow
@pytest.mark.usefixtures("latex")
def test_a_document_takes_two_fragments_with_the_packages_that_they_name(tmp_path):
    picture = Figure(lambda: Scene([Label([("Камень",)], "first")]), say("A caption."))
    fragment = latex.fragment([heading("Камень"), table(["a", "b"], [[1, 2]]), PIECES, picture])
    compile_page(tmp_path, fragment.splitlines()[0].removeprefix("% Needs ").rstrip("."), fragment * 2)
