"""The docs' examples. A block after a line that ends in a file's name and a colon is saved as that file."""

import doctest
import re
import shlex
import shutil
import subprocess

import pytest

from helpers import ROOT, command

PAGES = [ROOT / "README.md", ROOT / "config" / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?:`(\S+)`:\n\n)?```(\w*)\n(.*?)```", re.DOTALL)


def console(session):
    for line, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        program, *arguments = shlex.split(line)
        words = command(*arguments) if program == "matrixgames" else [program, *arguments]
        done = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert doctest.OutputChecker().check_output(expected, done.stdout, doctest.ELLIPSIS), done.stdout


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.slow] * ("$ matrixgames run" in page.read_text()))
        for page in PAGES
        if re.search("```(console|pycon)", page.read_text())
    ],
)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for name, language, text in BLOCK.findall(page.read_text()):
        if language == "console":
            console(text)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert (
                not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, clear_globs=False).failed
            )
            names = example.globs
        elif name:
            (tmp_path / name).write_text(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE) if anchor else []
        anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
        assert not anchor or anchor in anchors, f"{target}#{anchor}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "config"),
    [
        pytest.param(page, text, id=page.name)
        for page in PAGES
        for name, _, text in BLOCK.findall(page.read_text())
        if not name and text.startswith("experiments:")
    ],
)
def test_a_config_that_a_page_only_shows(page, config, tmp_path):
    shutil.copytree(ROOT / "config", tmp_path, dirs_exist_ok=True)
    for name, _, text in BLOCK.findall(page.read_text()):
        if name:
            (tmp_path / name).write_text(text)
    (tmp_path / "shown.yaml").write_text(config)
    done = subprocess.run(command("run", "shown.yaml"), cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
def test_the_notebook_runs_and_ends_in_a_figure(tmp_path):
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(ROOT / "docs" / "notebook.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert "image/png" in notebook.cells[-1].outputs[0].data
