"""An exercise, and the documents that are made of one or several: solutions, and questions alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from matrixgames.documents.blocks import Block, Document, Paragraph, Section, heading, paragraph
from matrixgames.documents.lines import Line, line

VALUE_QUESTION = line("Find the value of the game, and optimal strategies for both players.")


@dataclass(frozen=True)
class Exercise:
    """A game with its question and its worked solution."""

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
    parts = ([*_posed(number, exercise), *exercise.solution] for number, exercise in exercises.items())
    return Document(line(title), tuple(block for part in parts for block in part))


def _posed(number: int, exercise: Exercise) -> list[Block]:
    title = line(f"Exercise {number}", ": " if exercise.title else "", exercise.title)
    return [Section(title), *exercise.statement, Paragraph(exercise.question)]


# How to read the trees of the built-in families, for those who have only the sheet.
RULES = {
    "nim": (
        "A and B take turns to remove one or more matches from one pile. Whoever takes the last match wins, "
        "or in misère play loses. A position such as 2-1 lists the piles, "
        "and an action is named after the position that it leaves."
    ),
    "poker": (
        "Each player pays an ante and is dealt one card, which the other does not see: the deal 0 1 gives "
        "card 0 to A and card 1 to B. First A and then B passes or bets, and after a pass and a bet A moves "
        "once more. Two passes or two bets go to the higher card, and a pass after a bet gives up the pot."
    ),
}


def with_rules(exercise: Exercise, family: str | None) -> Exercise:
    """Begin the statement with the rules of the family that made its game, if they are known."""
    if family not in RULES:
        return exercise
    return replace(exercise, statement=[paragraph(RULES[family]), *exercise.statement])
