"""A sequential equilibrium: behaviour that is rational at every information set, with the beliefs behind it.

The beliefs are the limit of Bayes' rule as trembles vanish (Kreps and Wilson, "Sequential Equilibria", 1982).
"""

from collections.abc import Iterator
from fractions import Fraction

from matrixgames.checks.candidate import Candidate
from matrixgames.checks.nash import certify_equilibrium
from matrixgames.checks.sequential import Belief, check_assessment
from matrixgames.concepts import equilibrium
from matrixgames.concepts.concept import Concept, Presentation, Records, Request, Result
from matrixgames.concepts.solution import Equilibrium, answer
from matrixgames.core import exact, limits
from matrixgames.core.errors import InputError
from matrixgames.documents.blocks import Block, listing, mixture, sentence
from matrixgames.documents.display import Row
from matrixgames.documents.lines import Line, line
from matrixgames.games.choices import distinct
from matrixgames.games.forms import require_perturbable
from matrixgames.games.trees.sequence_form import has_perfect_recall
from matrixgames.games.trees.tree import GameTree

NODES = 500_000
NODES_SHOWN = 8  # of one belief
Beliefs = dict[str, dict[str, Fraction]]  # {information set: {path to a node: probability}}


@answer
class SequentialEquilibrium(Equilibrium):
    """Behaviour, and for each player the `beliefs` against which every move is a best response."""

    beliefs: tuple[Beliefs, Beliefs]


def _form(tree: GameTree, request: Request) -> GameTree:
    limits.require("nodes for sequential", len(tree.nodes), NODES)
    if not has_perfect_recall(tree):
        raise InputError("sequential needs perfect recall, and this tree has imperfect recall")
    if not tree.perfect_information:
        require_perturbable(tree)
    return tree


def _search(tree: GameTree, request: Request) -> Candidate:
    from matrixgames.solvers.backward_induction import backward_induction
    from matrixgames.solvers.quasi_perfect import quasi_perfect

    if tree.perfect_information:
        profile, method = backward_induction(tree), "backward induction"
        trembles = [[(0 if p else 1, exact.ONE) for p in strategy] for strategy in profile]
    else:
        profile, trembles, method = quasi_perfect(tree)
    return equilibrium.with_security(tree, Candidate(method, (profile,), {"trembles": trembles}), request)


def _check(tree: GameTree, candidate: Candidate, request: Request) -> list[SequentialEquilibrium]:
    profile = equilibrium.only_profile(candidate)
    payoffs = certify_equilibrium(tree, profile).payoffs
    by_node = check_assessment(tree, profile, candidate.evidence["trembles"])
    beliefs = tuple(
        {infoset.name: by_path(tree, belief) for infoset, belief in zip(infosets, held)}
        for infosets, held in zip(tree.infosets, by_node)
    )
    solution = equilibrium.solution(
        SequentialEquilibrium, tree, profile, payoffs, candidate, request, beliefs=beliefs
    )
    return [solution]


def by_path(tree: GameTree, belief: Belief) -> dict[str, Fraction]:
    """Name each node of a belief by the actions that lead to it."""
    paths = ["/".join(tree.path(node)) for node in belief]
    # Two paths read alike only if an action has a slash in its name.
    return dict(zip(distinct(paths) if len(paths) > 1 else paths, belief.values()))


def assessment_rows(solution: SequentialEquilibrium) -> Iterator[Row]:
    """At each information set, give the actions that are played, and then the nodes that are believed in."""
    for player, name in enumerate(solution.game.players):
        for infoset, mix in solution.mixes(player).items():
            where = {"player": name, "infoset": infoset, "reached": infoset not in solution.unreached[player]}
            belief = solution.beliefs[player][infoset]
            for column, distribution in (("strategy", mix), ("node", belief if len(belief) > 1 else {})):
                yield from (where | {column: key, "probability": p} for key, p in distribution.items() if p)


def _blocks(result: Result[GameTree, SequentialEquilibrium]) -> Iterator[Block]:
    remark = (
        "Every move is a best one given the beliefs, which are the limit of Bayes' rule as trembles vanish."
    )
    return equilibrium.shown(result, [*belief_listings(result.game, result.solution), sentence(remark)])


def belief_listings(tree: GameTree, solution: SequentialEquilibrium) -> Iterator[Block]:
    """List what each player believes, at the information sets that have several nodes."""
    for player, beliefs in enumerate(solution.beliefs):
        if uncertain := [(player, infoset, belief) for infoset, belief in beliefs.items() if len(belief) > 1]:
            title = line(tree.players[player], " believes")
            yield listing(title, uncertain, lambda entry: (tree.place_of(*entry[:2]), _belief(entry[2])))


def _belief(belief: dict[str, Fraction]) -> Line:
    held = [(path, p) for path, p in belief.items() if p]
    more = f", and {len(held) - NODES_SHOWN:,} more" if len(held) > NODES_SHOWN else ""
    return line(mixture(dict(held[:NODES_SHOWN])), more)


RECORDS = Records(
    {"player": str, "infoset": str, "reached": bool, "strategy": str, "node": str, "probability": Fraction},
    lambda result: assessment_rows(result.solution),
)
CONCEPT = Concept(
    "Sequential equilibrium",
    _search,
    _check,
    Presentation(RECORDS, _blocks, equilibrium.every_action, summary=equilibrium.PAYOFFS, picks_one=True),
    kinds=("tree",),
    form=_form,
    seconds=lambda usual, request: 10 * usual,
)
