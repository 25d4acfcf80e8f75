"""Write .nfg and .efg files that Gambit loads, which is stricter about labels than we are."""

import re
from collections.abc import Iterable, Sequence

from matrixgames.core import exact
from matrixgames.games.choices import distinct
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.structure import Chance, Leaf, unfold
from matrixgames.games.trees.tree import GameTree

_BLANKS = re.compile(r"[\s\0-\x1f\x7f-\x9f\ud800-\udfff]+")


def nfg(game: MatrixGame) -> str:
    A, B = (payoffs.T.texts() for payoffs in game.payoffs)
    body = ("  ".join(f"{a} {b}" for a, b in zip(*pair)) for pair in zip(A, B))
    strategies = f"{{ {_braced(game.rows)} {_braced(game.columns)} }}"
    return "\n".join([_header("NFG 1", game), strategies, '""', "", *body, ""])


def efg(tree: GameTree) -> str:
    tree = unfold(tree)
    labels = _node_labels(tree.labels)
    names = [_keys(infoset.name for infoset in own) for own in tree.infosets]
    lines = [_header("EFG 2", tree), '""', ""]
    stack, lotteries, outcomes = [0], 0, 0
    while stack:
        index = stack.pop()
        node, label = tree.nodes[index], labels[index]
        stack.extend(reversed(node.children))
        if isinstance(node, Leaf):
            outcomes += 1
            lines.append(f't {label} {outcomes} "" {{ {", ".join(map(exact.to_text, node.payoffs))} }}')
        elif isinstance(node, Chance):
            lotteries += 1
            moves = zip(_keys(node.actions), map(exact.to_text, node.probabilities))
            lines.append(f'c {label} {lotteries} "" {{ {" ".join(map(" ".join, moves))} }} 0')
        else:
            where = f"{node.player + 1} {node.infoset + 1} {names[node.player][node.infoset]}"
            lines.append(f"p {label} {where} {_braced(tree.actions(index))} 0")
    return "\n".join([*lines, ""])


def _header(kind: str, game: MatrixGame | GameTree) -> str:
    players = ("Chance (player)" if _tidy(name) == "Chance" else name for name in game.players)
    return f"{kind} R {_quoted(_tidy(game.title))} {_braced(players)}"


def _tidy(label: str) -> str:
    """Leave a label with single inner spaces and no control characters."""
    label = _BLANKS.sub(" ", label).strip()
    # The format has no way to end a text with a backslash, so a character without width follows it.
    return label + "\u200b" if label.endswith("\\") else label


def _quoted(label: str) -> str:
    return '"' + label.replace('"', '\\"') + '"'


def _keys(labels: Iterable[str]) -> list[str]:
    return [_quoted(label) for label in distinct(map(_tidy, labels))]


def _braced(labels: Iterable[str]) -> str:
    return "{ " + " ".join(_keys(labels)) + " }"


def _node_labels(labels: Sequence[str]) -> list[str]:
    """Any number of nodes may have no label, but no two may share one."""
    tidied = [_tidy(label) for label in labels]
    keys = iter(_keys(filter(None, tidied)))
    return [next(keys) if label else '""' for label in tidied]
