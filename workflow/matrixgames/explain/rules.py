"""How to read the trees of the built-in families, for those who have only the sheet."""

from dataclasses import replace

from matrixgames.documents.blocks import paragraph
from matrixgames.explain.sheet import Exercise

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
