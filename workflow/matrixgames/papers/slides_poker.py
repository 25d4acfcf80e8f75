"""The slides' poker. A pure strategy there names a line of betting for each card."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from itertools import product

from matrixgames.core import exact
from matrixgames.games.trees.normal_form import PureStrategy, pure_strategies
from matrixgames.games.trees.structure import Decision, Leaf
from matrixgames.games.trees.tree import GameTree
from matrixgames.papers.comparison import OurOptimum, Printed
from matrixgames.papers.inputs import Outputs, Results, StoredCase, numbers_in, tuple_text
from matrixgames.papers.slides_examples import favoured

Lines = tuple[int, ...]
# For A and for B, each line's moves (0 pass, 1 bet) at the two information sets of a card.
LINES = (((0, 0), (0, 1), (1, None)), ((0, 0), (0, 1), (1, 0), (1, 1)))
NO_GUARANTEE = "nothing: it is not a distribution"
EXAMPLE = (2, 0, 1), (2, 1, 3)


def add(outputs: Outputs, results: Results, printed: Printed) -> None:
    tree, case = results["slides-poker"][0].game_as(GameTree), results["slides-poker-matrix"][0]
    names = [[_lines(strategy, player) for strategy in pure_strategies(tree, player)] for player in (0, 1)]
    _payments(outputs, tree)
    pays = dict(zip(product(*names), (entry for row in (-case.matrix.A).tolist() for entry in row)))
    outputs.tables["poker_matrix"] = [
        {"A": tuple_text(a)} | {"".join(map(str, b)): pays[a, b] for b in sorted(names[1])}
        for a in sorted(names[0])
    ]
    outputs.tables["poker_example"].append({"A": "mean", "B": "", "betting": "", "A to B": pays[EXAMPLE]})
    outputs.add(
        "poker", {"example, expected payment": pays[EXAMPLE], "matrix": "{} x {}".format(*case.matrix.shape)}
    )
    outputs.add("poker", {"value": -case.value, "favours": favoured(case.value, "A", "B")})
    outputs.tables |= {"poker_solution": [], "poker_by_card": []}
    for player in (0, 1):
        _strategy(outputs, case, player, names[player], printed)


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


def _strategy(outputs: Outputs, case: StoredCase, player: int, names: list[Lines], printed: Printed) -> None:
    who = case.matrix.players[player]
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
    optimal = guarantees["printed"] == -case.value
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
