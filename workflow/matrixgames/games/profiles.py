"""How a player's strategy in a matrix or a tree is shown."""

from collections.abc import Callable, Container
from typing import Any

from matrixgames.documents.answers import Listing, Number, caption, listing, mixture, probability
from matrixgames.documents.lines import Line, line
from matrixgames.games.forms import ExplicitGame

Behaviour = dict[str, dict[str, Any]]  # {information set: {action: probability}}


def strategy_listing(
    game: ExplicitGame,
    player: int,
    behaviour: Behaviour,
    write: Callable[[Number], Line] = probability,
    unreached: Container[str] = (),
) -> Listing:
    """List what the player plays wherever there is a choice. A matrix has one such place, with no name."""
    name = game.players[player]
    choices = {infoset: mix for infoset, mix in behaviour.items() if len(mix) > 1}
    if not choices:
        return caption(name, " has no choice")
    title = line(name, " plays")
    if "" in choices:
        played = [(action, p) for action, p in choices[""].items() if p]
        return listing(title, played, lambda entry: (entry[0], write(entry[1])), "row", most=None)

    def cells(infoset: str) -> tuple[str, Line]:
        mark = "  (not reached)" if infoset in unreached else ""
        return game.place_of(player, infoset), line(mixture(choices[infoset], write), mark)

    return listing(title, list(choices), cells)
