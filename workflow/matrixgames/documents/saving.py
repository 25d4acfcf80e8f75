"""Save a document in the format that a file's ending names."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from matrixgames.core.errors import InputError, unknown
from matrixgames.documents import html, latex, markdown, terminal
from matrixgames.documents.blocks import Document, Figure, Section
from matrixgames.runtime import files

DOCUMENTS = (".txt", ".md", ".html", ".tex")
PICTURES = (".svg", ".pdf", ".png")


def checked(path: Path, known: Sequence[str]) -> str:
    """Return the path's ending in lower case, or refuse one that is not known."""
    if path.suffix.lower() not in known:
        raise InputError(f"{path}: {unknown('ending', path.suffix, known)}")
    return path.suffix.lower()


def save(document: Document, path: Path, as_fragment: bool = False) -> None:
    """Write the file, which with `as_fragment` lacks LaTeX's preamble.

    Markdown cannot hold pictures, so those of `sheet.md` are saved as `sheet-figure-1.svg` and so on.
    """
    ending, numbers = checked(path, DOCUMENTS), count(1)

    def save_figure(figure: Figure) -> str:
        from matrixgames.documents import images

        name = f"{path.stem}-figure-{next(numbers)}.svg"
        images.save(figure.draw(), path.with_name(name))
        return name

    if ending == ".md":
        content = markdown.write(document, save_figure)
    elif ending == ".tex" and as_fragment:
        title = [Section(document.title)] if document.title else []
        content = latex.fragment([*title, *document.blocks])
    else:
        writers = {".txt": terminal.write_document, ".html": html.write, ".tex": latex.write}
        content = writers[ending](document)
    files.write_text(path, content)
