"""A label stays text in every format, unless mathematics is asked for."""

from html.parser import HTMLParser

import pytest

from matrixgames.core.errors import Notice
from matrixgames.documents import html, markdown, saving, terminal
from matrixgames.documents.blocks import Document, Figure, paragraph, with_mathematics
from matrixgames.documents.lines import Math, line, typeset
from matrixgames.teaching.exercises import exercise
from matrixgames.teaching.sheets import sheet

pytestmark = pytest.mark.filterwarnings("ignore:no font here")


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def document(awkward_games):
    blocks = [block for game in awkward_games for block in sheet(exercise(game, plays=2)).blocks]
    return Document(line(awkward_games[0].title), tuple(blocks))


@pytest.mark.slow
def test_latex_compiles_whatever_the_labels(document, compiled, tmp_path):
    saving.save(document, tmp_path / "sheet.tex")
    log = compiled(tmp_path / "sheet.tex")
    assert "Missing character" not in log and r"Overfull \vbox" not in log


@pytest.mark.slow
def test_latex_draws_the_words_that_it_has_no_letters_for(compiled, tmp_path):
    saving.save(Document(line("Камень"), (paragraph("{}", r"Камень, café \input{x}"),)), tmp_path / "a.tex")
    source = (tmp_path / "a.tex").read_text()
    assert r"\word{1}" in source and "café" in source and r"\input{" not in source and "?" not in source
    compiled(tmp_path / "a.tex")


def test_html_and_text_show_labels_as_they_are(document):
    page = Page(html.fragment(block for block in document.blocks if not isinstance(block, Figure)))
    assert not {"script", "a"} & page.tags and "<script>alert(1)</script> [link](http://a.b)" in page.text
    printed = terminal.write_document(document)
    assert "\x1b" not in printed and "\N{RIGHT-TO-LEFT OVERRIDE}" not in printed and "石头剪刀布" in printed


def test_markdown_makes_no_markup_of_labels(document):
    parser = pytest.importorskip("markdown_it").MarkdownIt("commonmark").enable("table")
    page = Page(parser.render(markdown.write(document, lambda figure: "figure.svg")))
    assert not {"script", "a", "code", "em", "ol", "ul"} & page.tags
    assert "<script>alert(1)</script> [link](http://a.b) *bold* | `code`" in page.text


def test_mathematics_is_typeset_only_on_request(cli, saved, tmp_path):
    game = saved(",$t_1$,$t_2$\n$s_1$,3,-1\n$\\bar{s}$ or so,-2,1")
    for name, flags in (("plain", []), ("math", ["--math"])):
        assert cli("explain", game, "--output", tmp_path / f"{name}.tex", *flags)[0] == 0
    assert "$s_1$" not in (tmp_path / "plain.tex").read_text()
    assert r"$\bar{s}$ or so" in (typeset_file := (tmp_path / "math.tex").read_text())
    assert r"\$" not in typeset_file


GOOD = [
    r"s_1",
    r"\alpha^{-1}",
    r"\frac{1}{2}",
    r"x'_{10}",
    r"a<b",
    r"x \le 2",
    r"\{a,b\}",
    r"\mathrm{Up}",
    r"s^*",
    r"\sqrt{2}",
]
BAD = [
    r"\input{x}",
    r"\def\a{}",
    "a^",
    "a_b_c",
    "{a",
    "a}",
    "5%",
    "a&b",
    "#",
    r"\frac{1}",
    "^^5c",
    r"\hat\sqrt{a}",
    "é",
    "a^b'",
]


@pytest.mark.slow
def test_mathematics_that_is_let_through_compiles(compiled, tmp_path):
    document = with_mathematics(Document((), tuple(paragraph("{}", f"${source}$") for source in GOOD)))
    assert all(isinstance(block.text[0], Math) for block in document.blocks)
    assert "<b" not in html.fragment(document.blocks)
    saving.save(document, tmp_path / "sheet.tex")
    compiled(tmp_path / "sheet.tex")


@pytest.mark.parametrize("source", BAD)
def test_other_mathematics_stays_text_with_a_notice(source):
    with pytest.warns(Notice, match="stays text"):
        assert typeset((f"${source}$",)) == (f"${source}$",)
