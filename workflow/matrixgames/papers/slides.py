"""Compute the tables of Nguyen Huu Hoan, "Matrix games - Optimal Strategies".

The examples and poker are here, and find-the-square is in `slides_square`. slides.yaml holds what the slides
print. Their matrices hold what the row player pays, which is the negative of our payoffs.
"""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from operator import mul

from matrixgames.core import exact
from matrixgames.core.errors import InputError
from matrixgames.documents.display import Row
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.matrices.payoffs import Payoffs
from matrixgames.games.trees.normal_form import PureStrategy, pure_strategies
from matrixgames.games.trees.structure import Decision, Leaf
from matrixgames.games.trees.tree import GameTree
from matrixgames.papers import slides_square
from matrixgames.papers.comparison import OurOptimum
from matrixgames.papers.inputs import Inputs, Outputs, Results, StoredCase, favoured, numbers_in, tuple_text
from matrixgames.teaching.notation import linear


def regenerate(inputs: Inputs) -> Outputs:
    """Compute the slides' tables and figures."""
    outputs = Outputs()
    _examples(outputs, inputs.results)
    _poker(outputs, inputs)
    slides_square.add(outputs, inputs)
    return outputs


# Sections 1 to 3: rock-paper-scissors.


def _examples(outputs: Outputs, results: Results) -> None:
    first, second = results["slides-example-1"][0], results["slides-example-2"][0]
    for name, case in (("slides-example-1", first), ("slides-example-2", second)):
        if not isinstance(case.game, MatrixGame) or case.game.total is None:  # only its file could tell
            raise InputError(f"{name}: the paper's tables need a constant-sum matrix game")
    outputs.tables["rock_paper_scissors"] = [
        row for number, case in enumerate((first, second), 1) for row in _example(outputs, number, case)
    ]
    _best_reply(outputs, second.matrix)
    _programs(outputs, second)


def _example(outputs: Outputs, number: int, case: StoredCase) -> list[Row]:
    game, (y, x), pays = case.matrix, case.equilibria[0], (-case.matrix.A).tolist()
    rows = []
    for i, move in enumerate(game.rows):
        cells = dict(zip(game.columns, pays[i]))
        outputs.add(f"Example {number}, matrix, {move}", cells)
        outputs.add(f"Example {number}, strategies, {move}", {"y": y[i], "x": x[i]})
        rows.append({"example": number, "row": move, **cells, "y (rows)": y[i], "x (columns)": x[i]})
    outputs.add(f"Example {number}", dict.fromkeys(("value", "value in decimals"), -case.value))
    outputs.add(f"Example {number}", {"favours": favoured(case.value, "the row player", "the column player")})
    return [row | {"value": -case.value} for row in rows]


def _best_reply(outputs: Outputs, game: MatrixGame) -> None:
    x = exact.normalised([1] * game.shape[1])
    paid = [sum(map(mul, row, x)) for row in (-game.A).tolist()]
    rows = [{"row": i, "Ax": amount, "best_reply": amount == min(paid)} for i, amount in enumerate(paid, 1)]
    outputs.tables["best_reply"] = rows
    best = " or ".join(str(row["row"]) for row in rows if row["best_reply"])
    outputs.add("Example 3", {"Ax": tuple_text(paid), "best replies": best})


def _programs(outputs: Outputs, case: StoredCase) -> None:
    """State both programs. Each one's objective is what its stored strategy guarantees."""
    game, (y, x) = case.matrix, case.equilibria[0]
    v, u = case.guarantee(1, x), case.guarantee(0, y)
    outputs.tables["linear_programs"] = []
    _program(outputs, "(3)", "max v", _constraints(game.A, "x", "+ v <= 0"), f"x = {tuple_text(x)}", v)
    _program(outputs, "(4)", "min u", _constraints(game.A.T, "y", "+ u >= 0"), f"y = {tuple_text(y)}", u)
    outputs.add("Example 2", {"optima of (3) and (4)": "equal" if v == u else "different"})


def _constraints(matrix: Payoffs, letter: str, relation: str) -> list[str]:
    """Write a constraint for each row, and last that the unknowns are probabilities."""
    unknowns = [f"{letter}{k + 1}" for k in range(matrix.shape[1])]
    rows = [f"{linear(zip(row, unknowns))} {relation}" for row in matrix.tolist()]
    return [*rows, f"{' + '.join(unknowns)} = 1, {letter} >= 0"]


def _program(
    outputs: Outputs, name: str, goal: str, constraints: list[str], solution: str, optimum: Fraction
) -> None:
    printed = {f"constraint {k}": text for k, text in enumerate(constraints[:-1], 1)}
    outputs.add(f"Example 2, program {name}", printed)
    parts = [("objective", goal), *(("subject to", text) for text in constraints)]
    parts += [("solution", solution), ("optimum", str(optimum))]
    outputs.tables["linear_programs"] += [
        {"program": name, "part": part, "statement": text} for part, text in parts
    ]


# Section 4: poker. A pure strategy names a line of betting for each card.

Lines = tuple[int, ...]
# For A and for B, each line's moves (0 pass, 1 bet) at the two information sets of a card.
LINES = (((0, 0), (0, 1), (1, None)), ((0, 0), (0, 1), (1, 0), (1, 1)))
NO_GUARANTEE = "nothing: it is not a distribution"
EXAMPLE = (2, 0, 1), (2, 1, 3)


def _poker(outputs: Outputs, inputs: Inputs) -> None:
    tree, case = inputs.results["slides-poker"][0].game_as(GameTree), inputs.results["slides-poker-matrix"][0]
    names = [[_lines(strategy, player) for strategy in pure_strategies(tree, player)] for player in (0, 1)]
    _payments(outputs, tree)
    pays = dict(zip(product(*names), (entry for row in (-case.matrix.A).tolist() for entry in row)))
    outputs.tables["poker_matrix"] = [
        {"A": tuple_text(a)} | {"".join(map(str, b)): pays[a, b] for b in sorted(names[1])}
        for a in sorted(names[0])
    ]
    outputs.tables["poker_example"].append({"A": "mean", "B": "", "betting": "", "A to B": pays[EXAMPLE]})
    outputs.add(
        "poker", {"example, expected payment": pays[EXAMPLE], "matrix": f"{len(names[0])} x {len(names[1])}"}
    )
    outputs.add("poker", {"value": -case.value, "favours": favoured(case.value, "A", "B")})
    outputs.tables |= {"poker_solution": [], "poker_by_card": []}
    for player in (0, 1):
        _strategy(outputs, case, player, names[player], inputs)


def _lines(strategy: PureStrategy, player: int) -> Lines:
    moves = dict(strategy)
    return tuple(
        LINES[player].index((moves[first], moves.get(first + 1))) for first in moves if first % 2 == 0
    )


def _played_out(tree: GameTree, deal: int, lines: tuple[int, int]) -> Leaf:
    node = tree.nodes[deal]
    while isinstance(node, Decision):
        node = tree.nodes[node.children[LINES[node.player][lines[node.player]][node.infoset % 2] or 0]]
    assert isinstance(node, Leaf)
    return node


def _payments(outputs: Outputs, tree: GameTree) -> None:
    outputs.tables |= {"poker_payments": [], "poker_example": []}
    pairs = list(product(range(len(LINES[0])), range(len(LINES[1]))))
    for deal in tree.nodes[0].children:
        a, b = map(int, tree.nodes[deal].label.split())
        paid = {f"{x}-{y}": -_played_out(tree, deal, (x, y)).payoffs[0] for x, y in pairs}
        outputs.tables["poker_payments"].append({"deal": tuple_text((a, b))} | paid)
        outputs.add("poker, payments", {f"deal {a} {b}": tuple_text(list(paid.values()))})
        leaf = _played_out(tree, deal, (EXAMPLE[0][a], EXAMPLE[1][b]))
        betting = " ".join(leaf.label.split()[2:])
        outcome = {"betting": betting, "A to B": -leaf.payoffs[0]}
        outputs.tables["poker_example"].append({"A": str(a), "B": str(b)} | outcome)
        outputs.add(f"poker, example, deal {a} {b}", outcome)


def _strategy(outputs: Outputs, case: StoredCase, player: int, names: list[Lines], inputs: Inputs) -> None:
    who, printed = case.matrix.players[player], inputs.printed
    ours = {name: p for name, p in sorted(zip(names, case.equilibria[0][player])) if p}
    theirs = {
        tuple(map(int, numbers_in(name))): exact.parse(p)
        for p, name in re.findall(r"(\S+) (\(.*?\))", printed.figures[f"poker, strategy of {who}"])
    }
    guarantees: dict[str, Fraction | str] = {}
    for source, mix in (("computed", ours), ("printed", theirs)):
        strategy = tuple(mix.get(name, exact.ZERO) for name in names)
        is_distribution = sum(strategy) == 1
        guarantees[source] = case.guarantee(player, strategy) if is_distribution else NO_GUARANTEE
        outputs.tables["poker_solution"] += [
            {"player": who, "source": source, "lines": tuple_text(name), "probability": p}
            | {"guarantees": guarantees[source]}
            for name, p in mix.items()
        ]
    labels = dict(zip(names, case.matrix.strategy_labels[player]))
    figures = {labels[name]: str(p) for name, p in theirs.items() if name in labels}
    optimal = inputs.is_optimal(f"poker, {who}", case, player, figures)
    text = " + ".join(f"{p} {tuple_text(name)}" for name, p in ours.items())
    note = f"the printed strategy guarantees {guarantees['printed']}"
    outputs.add("poker", {f"strategy of {who}": OurOptimum(text, optimal, note)})
    for card in range(len(names[0])):
        readings = {"computed": _reading(ours, card), "printed": _reading(theirs, card)}
        outputs.tables["poker_by_card"].append({"player": who, "holding": card} | readings)
        item = f"poker, {who} holding {card}"
        confirmed = optimal and printed.figures.get(item) == readings["printed"]
        note = f"the printed strategy reads: {readings['printed']}"
        outputs.figures[item] = OurOptimum(readings["computed"], confirmed, note)


def _reading(mix: Mapping[Lines, Fraction], card: int) -> str:
    weights: dict[int, Fraction] = defaultdict(Fraction)
    for name, p in mix.items():
        weights[name[card]] += p
    lines = sorted(weights)
    if len(lines) == 1:
        return f"use line {lines[0]}"
    parts, _ = exact.over_common_denominator([weights[line] for line in lines])
    ratio = " : ".join(str(part // math.gcd(*parts)) for part in parts)
    return f"mix lines {' and '.join(map(str, lines))} in {ratio}"
