"""Compute the tables of S. C. Sharma and Ganesh Kumar, "On 2-2 Nim Extensive Form Game".

nim.yaml holds what the paper prints. A state's number is its place in the tree, breadth first.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from matrixgames.checks.nash import certify, components
from matrixgames.games.trees.normal_form import PureStrategy, pure_strategies
from matrixgames.games.trees.structure import Decision, Leaf, unfold
from matrixgames.games.trees.tree import GameTree
from matrixgames.learning.trace import Lapse, Trace, choices_made, cumulative_payoffs, replay
from matrixgames.papers import pictures
from matrixgames.papers.catalogue import CORRECT, PRIMED, REPLAYED
from matrixgames.papers.comparison import Printed
from matrixgames.papers.inputs import Inputs, Outputs, Results, StoredCase, tuple_text


def regenerate(inputs: Inputs) -> Outputs:
    """Compute the paper's tables and figures."""
    outputs, results = Outputs(), inputs.results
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
    _runs(outputs, results, inputs.printed)
    outputs.pictures["nim_tree"] = partial(pictures.tree, case.game_as(GameTree), case.equilibria[0])
    return outputs


# Tables 1 to 5: the game.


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


# Tables 6 to 10, and the conclusion.
#
# They hold two separate runs of fictitious play, each as a zero-sum game that player 1 maximises: one on A's
# payoffs (unprimed) and one on B's (primed). The primed run is ours. The unprimed one follows no tie rule, so
# it is replayed from the printed choices, and the correct run is a table of its own.


@dataclass(frozen=True)
class ShownRun:
    """A run of fictitious play, under its name in the column `run`."""

    name: str
    prime: str
    trace: Trace
    value: Fraction
    lapses: list[Lapse]
    in_paper: bool


def _runs(outputs: Outputs, results: Results, printed: Printed) -> None:
    unprimed, primed = results["nim-paper-unprimed"][0], results["nim-paper-primed"][0]
    assert unprimed.trace and primed.trace
    recorded = [
        [
            int(text[1:]) - 1
            for item, text in printed.figures.items()
            if item.startswith("choices") and item.endswith(who)
        ]
        for who in (", P", ", Q")
    ]
    replayed, lapses = replay(unprimed.matrix, list(zip(*recorded)))
    runs = [
        ShownRun(REPLAYED, "", replayed, unprimed.value, lapses, True),
        ShownRun(CORRECT, "", unprimed.trace, unprimed.value, [], False),
        ShownRun(PRIMED, "'", primed.trace, primed.value, [], True),
    ]
    outputs.tables |= {f"nim_table_{number}": [] for number in range(6, 11)} | {
        "nim_correct_run": [],
        "nim_conclusion": [],
    }
    for run in runs:
        for index, choices in enumerate(choices_made(run.trace)):
            if run.trace.iterations[index] == index + 1:  # a longer run's later checkpoints skip plays
                _play(outputs, run, index, choices)
        _conclusion(outputs, run)
    outputs.pictures["nim_bounds"] = partial(
        pictures.bounds, [(run.name, run.trace, run.value) for run in runs]
    )


def _play(outputs: Outputs, run: ShownRun, index: int, choices: tuple[int, int]) -> None:
    play = run.trace.iterations[index]
    chosen = {letter: f"{letter}{run.prime}{choice + 1}" for letter, choice in zip("PQ", choices)}
    best = chosen | {
        "PQ"[lapse.player]: " or ".join(f"{'PQ'[lapse.player]}{run.prime}{k + 1}" for k in lapse.best_replies)
        for lapse in run.lapses
        if lapse.play == play
    }
    lower, upper = _bounds(run, index)
    x, y = run.trace.profile(index)
    tables: dict[int, dict[str, object]] = {
        6: _numbered("P", cumulative_payoffs(run.trace, index, 0)),
        7: _numbered("Q", cumulative_payoffs(run.trace, index, 1)),
        8: {"lower sum": lower * play, "upper sum": upper * play, "lower": lower, "upper": upper},
        9: _numbered("x", x),
        10: _numbered("y", y),
    }
    for number, cells in tables.items():
        row: dict[str, object] = {"run": run.name, "play": play}
        if number in (6, 7):
            letter = "PQ"[number - 6]
            flag = "" if best[letter] == chosen[letter] else f"not a best reply: {best[letter]} is"
            row |= {"choices": ", ".join(chosen.values())} | cells | {"flag": flag}
        else:
            row |= cells | ({"exact value": run.value} if number == 8 else {})
        outputs.tables[f"nim_table_{number}"].append(row)
        if run.in_paper:
            outputs.add(f"Table {number}, {'primed' if run.prime else 'unprimed'}, play {play}", cells)
    if run.in_paper:
        outputs.add(f"choices, play {play}", {letter + run.prime: text for letter, text in best.items()})
    else:
        expectations = {"play": play, "choices": ", ".join(chosen.values())} | tables[6] | tables[7]
        outputs.tables["nim_correct_run"].append(expectations | {"lower": lower, "upper": upper})


def _bounds(run: ShownRun, index: int) -> tuple[Fraction, Fraction]:
    bounds = run.trace.certificate(index).bounds
    assert bounds
    return bounds


def _numbered(letter: str, values: Iterable[Fraction]) -> dict[str, object]:
    return {f"{letter}{k}": value for k, value in enumerate(values, 1)}


def _conclusion(outputs: Outputs, run: ShownRun) -> None:
    lowers, uppers = zip(*(_bounds(run, index) for index in range(len(run.trace.iterations))))
    name = f"v{run.prime}"
    outputs.tables["nim_conclusion"].append(
        {
            "run": run.name,
            "of": name,
            "best lower": max(lowers),
            "best upper": min(uppers),
            "exact value": run.value,
        }
    )
    if run.in_paper:
        outputs.add("conclusion", {name: run.value})
