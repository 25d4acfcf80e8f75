"""The checker: exact payoffs, regrets and bounds from a game and a pair of strategies.

Everything that the package calls exact has passed through `certify`, which knows of no solver.
"""

from dataclasses import dataclass
from fractions import Fraction
from operator import mul
from weakref import WeakKeyDictionary

from matrixgames import exact
from matrixgames.errors import CheckError
from matrixgames.games.choices import Pair, Profile, action_count, by_infoset
from matrixgames.games.forms import Game
from matrixgames.games.matrix import MatrixGame
from matrixgames.games.payoffs import product
from matrixgames.games.sequence_form import SequenceForm, sequence_form
from matrixgames.games.tree import Chance, GameTree, Leaf

Weights = tuple[list[int], int]


@dataclass(frozen=True)
class Certificate:
    payoffs: Pair  # what each player expects
    best: Pair  # what each could get by a best reply to the other
    total: Fraction | None  # the constant sum, if the game has one

    @property
    def regrets(self) -> Pair:
        return self.best[0] - self.payoffs[0], self.best[1] - self.payoffs[1]

    @property
    def is_equilibrium(self) -> bool:
        return self.best == self.payoffs

    @property
    def bounds(self) -> Pair | None:
        """In a constant-sum game: what the first player's strategy secures, and the second's concedes."""
        return None if self.total is None else (self.total - self.best[1], self.best[0])


# A solver that has had its candidate checked hands the same objects on, and they cannot change.
_LATEST: WeakKeyDictionary[Game, tuple[Profile, Certificate]] = WeakKeyDictionary()


def certify(game: Game, profile: Profile) -> Certificate:
    latest = _LATEST.get(game)
    if latest and all(old is new and isinstance(new, tuple) for old, new in zip(latest[0], profile)):
        return latest[1]
    certificate = _certificate(game, profile)
    _LATEST[game] = (profile[0], profile[1]), certificate
    return certificate


def _certificate(game: Game, profile: Profile) -> Certificate:
    weights = [_checked_weights(game, profile, player) for player in (0, 1)]
    if isinstance(game, MatrixGame):
        first, second = (_in_matrix(game, weights, player) for player in (0, 1))
    elif game.perfect_information:
        first, second = (_in_nodes(game, profile, player) for player in (0, 1))
    else:
        form = sequence_form(game)
        if not form.perfect_recall:
            raise CheckError("a game without perfect recall is checked in its normal form")
        plans = [
            exact.over_common_denominator(form.realisation(player, profile[player])) for player in (0, 1)
        ]
        first, second = (_in_sequences(form, plans, player) for player in (0, 1))
    return Certificate((first[0], second[0]), (first[1], second[1]), game.total)


def certify_equilibrium(game: Game, profile: Profile) -> Certificate:
    certificate = certify(game, profile)
    if not certificate.is_equilibrium:
        regret, player = max(zip(certificate.regrets, game.players))
        raise CheckError(f"not an equilibrium: {player} gains {exact.to_decimal(regret)} by deviating")
    return certificate


def secured(game: Game, player: int, profile: Profile) -> Fraction:
    """The player's security level, from optimal strategies of the game played against that player."""
    return certify_equilibrium(against(game, player), profile).payoffs[player]


def against(game: Game, player: int) -> Game:
    """The zero-sum game in which this player keeps their payoffs and the other only wants to hurt them."""
    return game.zero_sum(player, -1 if player else 1)


def _checked_weights(game: Game, profile: Profile, player: int) -> Weights:
    weights, scale = exact.over_common_denominator(profile[player])
    infosets = game.infosets[player]
    if len(weights) != action_count(infosets):
        raise CheckError(f"the strategy of {game.players[player]} does not fit the game")
    for infoset, block in by_infoset(infosets, weights):
        if min(block) < 0 or sum(block) != scale:
            place = f" at {infoset.name}" if infoset.name else ""
            raise CheckError(
                f"the strategy of {game.players[player]}{place} is not a probability distribution"
            )
    return weights, scale


def _expected_and_best(own: Weights, gains: list[int], best: int, scale: int) -> Pair:
    return Fraction(sum(map(mul, own[0], gains)), own[1] * scale), Fraction(best, scale)


def _in_matrix(game: MatrixGame, weights: list[Weights], player: int) -> Pair:
    payoffs = game.payoffs[1].T if player else game.A
    other, scale = weights[1 - player]
    gains = product(payoffs.numerators, other)
    return _expected_and_best(weights[player], gains, max(gains), scale * payoffs.denominator)


def _in_sequences(form: SequenceForm, plans: list[Weights], player: int) -> Pair:
    other, scale = plans[1 - player]
    gains = form.gains(player, other)
    return _expected_and_best(
        plans[player], gains, form.rolled_back(player, gains)[0], scale * form.denominator
    )


def _in_nodes(tree: GameTree, profile: Profile, player: int) -> Pair:
    mixes = [[block for _, block in by_infoset(tree.infosets[who], profile[who])] for who in (0, 1)]
    expected, best = [exact.ZERO] * len(tree.nodes), [exact.ZERO] * len(tree.nodes)
    for index in reversed(range(len(tree.nodes))):
        node = tree.nodes[index]
        if isinstance(node, Leaf):
            expected[index] = best[index] = node.payoffs[player]
            continue
        mix = node.probabilities if isinstance(node, Chance) else mixes[node.player][node.infoset]
        played = [(p, child) for p, child in zip(mix, node.children) if p]
        expected[index] = sum((p * expected[child] for p, child in played), exact.ZERO)
        if isinstance(node, Chance) or node.player != player:
            best[index] = sum((p * best[child] for p, child in played), exact.ZERO)
        else:
            best[index] = max(best[child] for child in node.children)
    return expected[0], best[0]
