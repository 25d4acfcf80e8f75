"""An answer at the prompt. It is set closer than a document, and the terminal wraps its lines."""

from collections.abc import Iterable, Iterator

from matrixgames.documents import text
from matrixgames.documents.answers import Listing, count
from matrixgames.documents.blocks import Block, Figure, Heading, Paragraph
from matrixgames.documents.lines import columns, plain


def write(blocks: Iterable[Block]) -> str:
    lines: list[str] = []
    previous: Block | None = None
    for block in blocks:
        if isinstance(block, Figure) and not block.outline:
            continue
        if previous and _needs_gap(previous, block):
            lines.append("")
        lines += _lines(block)
        previous = block
    return "\n".join(lines)


def _needs_gap(previous: Block, block: Block) -> bool:
    """Paragraphs follow one another without an empty line, and so do listings."""
    if isinstance(previous, Heading):
        return False
    return not any(isinstance(previous, kind) and isinstance(block, kind) for kind in (Paragraph, Listing))


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Heading() | Paragraph():
            yield plain(block.text)
        case Listing():
            yield plain(block.header[0])
            width = max((columns(name) for name, _ in block.rows), default=0)
            for name, said in block.rows:
                yield f"  {plain(name)}{' ' * (width - columns(name))}  {plain(said)}".rstrip()
            if block.omitted:
                yield f"  ... and {count(block.omitted, f'more {block.noun}')}; --json lists them all"
        case _:
            yield text.write_block(block)
