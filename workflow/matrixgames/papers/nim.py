"""S. C. Sharma and Ganesh Kumar, "On 2-2 Nim Extensive Form Game". nim.yaml holds what it prints.

This module has the game, Tables 1 to 5. A state's number is its place in the tree, breadth first.
"""

from functools import partial
from pathlib import Path

from matrixgames.checks.nash import certify, components
from matrixgames.games.trees.normal_form import PureStrategy, pure_strategies
from matrixgames.games.trees.structure import Decision, Leaf, unfold
from matrixgames.games.trees.tree import GameTree
from matrixgames.papers import nim_runs, pictures
from matrixgames.papers.comparison import Printed
from matrixgames.papers.inputs import Outputs, Results, StoredCase, tuple_text

PRINTED = Path(__file__).with_suffix(".yaml")


def regenerate(results: Results, printed: Printed) -> Outputs:
    outputs = Outputs()
    case, bimatrix = results["nim-paper-tree"][0], results["nim-paper-bimatrix"][0]
    tree = unfold(case.game_as(GameTree))
    _strategies(outputs, tree)
    first, second = pure_strategies(tree, 0), pure_strategies(tree, 1)
    ends = [[_end(tree, (a, b)) for b in second] for a in first]
    _grid(outputs, 2, "AB", [[f"{tree.nodes[end].label[0]}({end + 1})" for end in row] for row in ends])
    _grid(outputs, 3, "AB", results["nim-paper-matrix"][0].matrix.A.tolist())
    _payoffs(outputs, tree)
    A, B = (payoffs.tolist() for payoffs in bimatrix.matrix.payoffs)
    _grid(outputs, 5, "PQ", [[tuple_text(pair) for pair in zip(*rows)] for rows in zip(A, B)])
    _equilibria(outputs, bimatrix)
    nim_runs.add(outputs, results, printed)
    outputs.pictures["nim_tree"] = partial(pictures.tree, case.game_as(GameTree), case.equilibria[0])
    return outputs


def _strategies(outputs: Outputs, tree: GameTree) -> None:
    outputs.tables["nim_table_1"] = [
        {"name": f"{who}{number}", "moves": _moves(tree, player, strategy)}
        for player, who in enumerate(tree.players)
        for number, strategy in enumerate(pure_strategies(tree, player), 1)
    ]
    outputs.add("Table 1", {row["name"]: row["moves"] for row in outputs.tables["nim_table_1"]})


def _payoffs(outputs: Outputs, tree: GameTree) -> None:
    leaves = {state: node.payoffs for state, node in enumerate(tree.nodes, 1) if isinstance(node, Leaf)}
    outputs.tables["nim_table_4"] = []
    for player, who in enumerate(tree.players):
        payoffs = {f"state {state}": pair[player] for state, pair in leaves.items()}
        outputs.tables["nim_table_4"].append({"payoff to": who} | payoffs)
        outputs.add(f"Table 4, payoff to {who}", payoffs)


def _moves(tree: GameTree, player: int, strategy: PureStrategy) -> str:
    """Name a strategy's moves by the numbers of their states, without the forced ones."""
    chosen = dict(strategy)
    return ", ".join(
        f"{state} to {node.children[chosen[node.infoset]] + 1}"
        for state, node in enumerate(tree.nodes, 1)
        if isinstance(node, Decision)
        and node.player == player
        and node.infoset in chosen
        and len(node.children) > 1
    )


def _end(tree: GameTree, pair: tuple[PureStrategy, PureStrategy]) -> int:
    index = 0
    while isinstance(node := tree.nodes[index], Decision):
        index = node.children[dict(pair[node.player])[node.infoset]]
    return index


def _grid(outputs: Outputs, number: int, letters: str, cells: list[list]) -> None:
    rows = outputs.tables[f"nim_table_{number}"] = []
    for i, row in enumerate(cells, 1):
        named = {f"{letters[1]}{j}": cell for j, cell in enumerate(row, 1)}
        rows.append({"strategy": f"{letters[0]}{i}"} | named)
        outputs.add(f"Table {number}, {letters[0]}{i}", named)


def _equilibria(outputs: Outputs, case: StoredCase) -> None:
    # The summary of a zero-sum game has no security levels: they are the payoffs.
    stored = [case.summary.get(name) for name in ("row_security", "column_security")]
    levels = tuple_text(stored if all(stored) else certify(case.matrix, case.equilibria[0]).payoffs)
    outputs.tables["nim_equilibria"] = [
        {"component": component, "A plays": tuple_text(profile[0]), "B plays": tuple_text(profile[1])}
        | {"payoffs": tuple_text(certify(case.matrix, profile).payoffs), "security levels": levels}
        for profile, component in zip(case.equilibria, components(case.equilibria))
    ]
