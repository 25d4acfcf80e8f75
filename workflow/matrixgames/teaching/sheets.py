"""An exercise, and the documents that are made of one or several: solutions, and questions alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from matrixgames.concepts import solving
from matrixgames.concepts.concept import Request, Result
from matrixgames.core.errors import InputError
from matrixgames.documents.blocks import Block, Document, Paragraph, Section, heading, paragraph
from matrixgames.documents.lines import Line, line
from matrixgames.documents.scene import Scene
from matrixgames.games.choices import Profile
from matrixgames.games.game import Game
from matrixgames.games.trees.normal_form import behaviour_of, pure_strategies
from matrixgames.games.trees.sequence_form import has_perfect_recall
from matrixgames.games.trees.tree import GameTree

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


# Checked equilibria, as the strategies that the steps and pictures work with.


def solved(game: Game, request: Request | None = None) -> Result:
    """Answer the request, by default for one Nash equilibrium, without the security levels."""
    return solving.solve(game, replace(request or Request(), security=False))


def equilibrium(game: Game) -> Profile:
    """Return the equilibrium that `solve` gives. An unfolded tree with perfect recall gets behaviour."""
    result = solved(game)
    (profile,) = result.candidate.profiles or [result.solutions[0].profile]
    if isinstance(game, GameTree) and result.game.kind != game.kind:
        return behaviour_of(game, [pure_strategies(game, player) for player in (0, 1)], profile)
    return profile


def portrait(game: Game, solved: bool, mathematics: bool) -> Scene:
    """Draw a game by itself, with an equilibrium if it is to be `solved`."""
    game = game.drawable()
    if solved and isinstance(game, GameTree) and not has_perfect_recall(game):
        raise InputError(
            "this game has imperfect recall, so its equilibrium mixes whole strategies and cannot be "
            "drawn on the tree",
            hint="convert it to .nfg, and draw that",
        )
    return game.picture(equilibrium(game) if solved else None, mathematics)
