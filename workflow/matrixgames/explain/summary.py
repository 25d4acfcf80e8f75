"""An answer without its steps, for a game that is too large to work through."""

from collections.abc import Iterator

from matrixgames.concepts.solution import Solution
from matrixgames.documents.blocks import Block, Figure, heading, paragraph
from matrixgames.documents.display import for_a_page


def summary(solution: Solution) -> Iterator[Block]:
    yield heading("Summary")
    yield paragraph("This game is too large to work through, so its picture and the steps are left out.")
    if solution.lower is None:
        yield paragraph("Here is one equilibrium.")
    yield from (block for block in for_a_page(solution.blocks()) if not isinstance(block, Figure))
