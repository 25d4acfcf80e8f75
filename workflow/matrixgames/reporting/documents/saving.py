"""Save a document in the format that a file's ending names."""

from itertools import count
from pathlib import Path

from matrixgames.errors import InputError, unknown
from matrixgames.formats import files
from matrixgames.reporting.documents import html, latex, markdown, text
from matrixgames.reporting.documents.blocks import Document, Figure

ENDINGS = (".txt", ".md", ".html", ".tex")


def check_ending(path: Path) -> None:
    if path.suffix.lower() not in ENDINGS:
        raise InputError(f"{path}: {unknown('ending', path.suffix, ENDINGS)}")


def save(document: Document, path: Path) -> None:
    """Markdown cannot hold pictures, so those of `sheet.md` are saved as `sheet-figure-1.svg` and so on."""
    check_ending(path)
    numbers = count(1)

    def save_figure(figure: Figure) -> str:
        from matrixgames.reporting.pictures import painting

        name = f"{path.stem}-figure-{next(numbers)}.svg"
        painting.save(figure.draw(), path.with_name(name))
        return name

    if (ending := path.suffix.lower()) == ".md":
        content = markdown.write(document, save_figure)
    else:
        content = {".txt": text, ".html": html, ".tex": latex}[ending].write(document)
    files.write_text(path, content)
