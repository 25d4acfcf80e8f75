"""Save a document in the format that a file's ending names."""

from itertools import count
from pathlib import Path

from matrixgames.documents import endings, html, latex, markdown, text
from matrixgames.documents.blocks import Document, Figure, Section
from matrixgames.runtime import files


def save(document: Document, path: Path, as_fragment: bool = False) -> None:
    """Write the file, which with `as_fragment` lacks LaTeX's preamble.

    Markdown cannot hold pictures, so those of `sheet.md` are saved as `sheet-figure-1.svg` and so on.
    """
    ending, numbers = endings.checked(path, endings.DOCUMENTS), count(1)

    def save_figure(figure: Figure) -> str:
        from matrixgames.documents.pictures import images

        name = f"{path.stem}-figure-{next(numbers)}.svg"
        images.save(figure.draw(), path.with_name(name))
        return name

    if ending == ".md":
        content = markdown.write(document, save_figure)
    elif ending == ".tex" and as_fragment:
        title = [Section(document.title)] if document.title else []
        content = latex.fragment([*title, *document.blocks])
    else:
        content = {".txt": text.write_document, ".html": html.write, ".tex": latex.write}[ending](document)
    files.write_text(path, content)
