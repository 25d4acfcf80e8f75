"""An exercise, and the documents that are made of one or several: solutions, and questions alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from matrixgames.documents.blocks import Block, Document, Paragraph, Section, heading
from matrixgames.documents.lines import Line, line

VALUE_QUESTION = line("Find the value of the game, and optimal strategies for both players.")


@dataclass(frozen=True)
class Exercise:
    statement: Sequence[Block]  # the game, with nothing of its solution
    question: Line
    solution: Sequence[Block]
    title: str = ""


def sheet(exercise: Exercise) -> Document:
    """Make the worked solution of one game."""
    return Document(line(exercise.title), (heading("The game"), *exercise.statement, *exercise.solution))


def questions(title: str, exercises: Mapping[int, Exercise]) -> Document:
    """Make a handout of the exercises, which are given by their numbers."""
    return Document(line(title), tuple(block for pair in exercises.items() for block in _posed(*pair)))


def solutions(title: str, exercises: Mapping[int, Exercise]) -> Document:
    """Make the same handout with a worked solution after each question."""
    parts = ([*_posed(number, one), *one.solution] for number, one in exercises.items())
    return Document(line(title), tuple(block for part in parts for block in part))


def _posed(number: int, exercise: Exercise) -> list[Block]:
    title = line(f"Exercise {number}", ": " if exercise.title else "", exercise.title)
    return [Section(title), *exercise.statement, Paragraph(exercise.question)]
