"""The form in which a game is solved or played. The strategies found refer to that form."""

from dataclasses import dataclass, fields

from matrixgames.core import limits
from matrixgames.core.errors import InputError, at, notice
from matrixgames.games.choices import Profile, action_count
from matrixgames.games.game import Game
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.normal_form import normal_form
from matrixgames.games.trees.reach import actions_played, unreached_infosets
from matrixgames.games.trees.sequence_form import has_perfect_recall
from matrixgames.games.trees.tree import GameTree
from matrixgames.games.trees.unfolding import unfold

ExplicitGame = MatrixGame | GameTree
# Of both players together. Lemke's method keeps a square table of this side; a linear program is sparse.
LEMKE_ACTIONS, PERTURBED_ACTIONS = 5_000, 20_000


@dataclass(frozen=True, eq=False, repr=False)
class FlattenedTree(MatrixGame):
    """A normal form that remembers its tree, so that an answer can say where play never goes."""

    tree: GameTree | None = None

    def unreached(self, profile: Profile) -> tuple[tuple[str, ...], ...]:
        assert self.tree
        return unreached_infosets(self.tree, [actions_played(self.tree, k, profile[k]) for k in (0, 1)])

    def place_of(self, player: int, name: str) -> str:
        assert self.tree
        return self.tree.place_of(player, name)


def explicit(game: Game) -> ExplicitGame:
    """Write a game of any kind out as a matrix or a tree, or refuse with the reason."""
    written = game.explicit()
    assert isinstance(written, ExplicitGame)
    return written


def solvable_form(game: ExplicitGame, every: bool = False, unfolded: bool = False) -> ExplicitGame:
    """Return the form for `nash`. `every` asks for all equilibria, and `unfolded` for no shared nodes."""
    game = behavioural_form(game)
    if isinstance(game, MatrixGame):
        return game
    if every:
        with at("listing all equilibria needs the normal form"):
            return normal_form(game)
    if game.total is not None or game.perfect_information:
        return unfold(game) if unfolded else game
    try:
        matrix = normal_form(game)
    except InputError:
        require_perturbable(game)
        return game
    return FlattenedTree(**{field.name: getattr(matrix, field.name) for field in fields(matrix)}, tree=game)


def behavioural_form(game: ExplicitGame) -> ExplicitGame:
    """Keep a tree if a mixture at each information set can do all that a mixed strategy can."""
    if isinstance(game, MatrixGame) or has_perfect_recall(game):
        return game
    message = (
        "this game has imperfect recall, so it is treated in mixed strategies of its reduced normal form"
    )
    notice(message)
    return normal_form(game)


def is_linear(tree: GameTree) -> bool:
    """Tell whether the tree stays a linear program when every move is given some probability."""
    return tree.total is not None and all(all(lottery.probabilities) for lottery in tree.lotteries)


def require_perturbable(tree: GameTree) -> None:
    actions = sum(map(action_count, tree.infosets))
    if is_linear(tree):
        limits.require("actions for a sequential equilibrium", actions, PERTURBED_ACTIONS)
    else:
        limits.require("actions for Lemke's method", actions, LEMKE_ACTIONS)
