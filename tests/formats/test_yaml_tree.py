import json
from fractions import Fraction as F

import pytest
import yaml

import matrixgames as mg
from matrixgames.formats import yaml_text

ENTRY = """\
players: [Entrant, Incumbent]
tree:
  chance: {tough: p, soft: 1 - p}
  moves:
    tough:
      player: Entrant
      infoset: unsure
      moves: {Out: [0, 2], In: [-1, 1]}
    soft:
      player: Entrant
      infoset: unsure
      moves:
        Out: [0, 2]
        In: {player: Incumbent, moves: {Fight: [-1, -cost], Share: [1, 1]}}
"""
VALUES = {"p": "1/4", "cost": 2}
LEAVES = {"tough/Out": (0, 2), "tough/In": (-1, 1), "soft/Out": (0, 2)}
LEAVES |= {"soft/In/Fight": (-1, -2), "soft/In/Share": (1, 1)}


@pytest.mark.parametrize(
    "content",
    [
        ENTRY,
        ENTRY.encode("utf-16"),
        ("# Café\n---\n" + ENTRY + "...\n").replace("\n", "\r\n").encode("cp1252"),
        ENTRY.replace("  ", "\u00a0\u00a0"),
        ENTRY.replace("-1", "\u22121"),
        ENTRY.replace("[0, 2]", "(0, 2)"),
        ENTRY.replace("[0, 2]", '"0, 2"'),
        ENTRY.replace("[0, 2]", "[0,2]"),
        ENTRY.replace("[0, 2]", "[00, 2e0]"),
        ENTRY.replace("-cost", "min(-cost, 0)").replace("tough: p", "tough: max(p, 0)"),
        ENTRY.replace("{Out: [0, 2], In: [-1, 1]}", "{In: [-1, 1], Out: &out [0, 2]}").replace(
            "[0, 2]\n", "*out\n"
        ),
        ENTRY.replace("{tough: p, soft: 1 - p}", "{soft: 1-p, tough: p}"),
        ENTRY.replace("[Entrant, Incumbent]", "Entrant, Incumbent"),
        "shared: &e {player: Entrant, infoset: unsure}\n"
        + ENTRY.replace("player: Entrant\n      infoset: unsure", "<<: *e"),
        json.dumps(yaml.safe_load(ENTRY), indent="\t"),
        yaml.safe_dump(yaml.safe_load(ENTRY)),
    ],
    ids=range(16),
)
def test_a_tree_as_people_type_it(reading, content):
    tree, _ = reading(content, VALUES, "game.txt")
    leaves = {"/".join(tree.path(k)): node.payoffs for k, node in enumerate(tree.nodes) if not node.children}
    assert leaves == LEAVES and tree.players == ("Entrant", "Incumbent")
    assert dict(zip(*tree.lotteries[0])) == {"tough": F(1, 4), "soft": F(3, 4)}
    assert [infoset.name for infoset in tree.infosets[0]] == ["unsure"]


def test_names_and_numbers_mean_what_they_say(reading):
    text = "players: [No, 1]\ntree: {player: No, moves: {Yes: 010, 1:2: 1e-6, 1.0: 1/3, null: 0.1, 01: 5%}}"
    tree, _ = reading(text, name="game.yml")
    assert (tree.players, tree.actions(0)) == (("No", "1"), ("Yes", "1:2", "1.0", "null", "01"))
    assert [first for first, _ in tree.outcomes] == [10, F(1, 10**6), F(1, 3), F(1, 10), F(1, 20)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1 - p", "1/2", r"at the root: the probabilities add up to 0.75"),
        ("{tough: p, soft: 1 - p}", "{tough: 0.333, soft: 0.666}", "line 2: at the root: .*add up to 0.999"),
        ("player: Incumbent", "player: Judge", "line 14: at soft/In: 'Judge' is not a player"),
        ("In: [-1, 1]", "Wait: [-1, 1]", "line 9: at soft: the information set 'unsure'"),
        ("[1, 1]", "[1, 1, 1]", "line 14: at soft/In/Share: .*3 payoffs"),
        ("[1, 1]", "[0,5, 1]", "3 payoffs"),
        ("[1, 1]", "1", "line 14: at soft/In/Share: some leaves are pairs"),
        ("[1, 1]", "[1, rent]", "line 14: at soft/In/Share: .*--set rent"),
        ("[1, 1]", "[1, ~]", "missing"),
        ("[1, 1]", "1,1", "leads to nothing"),
        ("        Out: [0, 2]", "        Out: 0,2", "line 13: at soft/Out: '0,2' is ambiguous"),
        ("In: [-1, 1]", "Out: [-1, 1]", "line 8: the key 'Out' is repeated"),
        ("infoset", "infoSet", "line 5: at tough: .*nearest is 'infoset'"),
        ("player: Entrant", "player:", "line 5: at tough: `player` needs a name"),
        ("players", "player", "line 1: .*nearest is 'players'"),
        ("Incumbent]", "Incumbent, Judge]", "line 1: players lists 3"),
        ("soft: 1 - p", "weak: 1 - p", "'weak' has a probability, but is not among the moves"),
        ("tough: p, ", "", "'tough' has no probability"),
        ("tough: p", "tough:p", "colon needs a space"),
        ("        In: {", "      In: {", "line 9: at soft: on line 14, unknown key 'In'"),
        ("    tough:", "\ttough:", "line 5.*not tabs"),
        ("[1, 1]}}", "[1, 1]}", "starts on line 14"),
        ("[1, 1]", "!!python/name:os.system x", "tag"),
        ("tree:\n", "tree: &all\n  more: *all\n", "line 3: .*complete"),
        ("[1, 1]}}\n", "[1, 1]}}\n---\ntree: 1\n", "second document"),
    ],
)
def test_mistakes_have_a_place(reading, old, new, message):
    with pytest.raises(mg.InputError, match=rf"game\.yaml: .*{message}"):
        reading(ENTRY.replace(old, new), VALUES, "game.yaml")


@pytest.mark.parametrize("node", ["{player: Player 1, moves: {a: *X, b: *X}}", "{<<: [*X, *X]}", "[*X, *X]"])
def test_a_bomb_is_refused(reading, node):
    levels = "".join(f"n{k + 1}: &n{k + 1} {node.replace('X', f'n{k}')}\n" for k in range(60))
    with pytest.raises(mg.InputError, match="too many"):
        reading(f"n0: &n0 {{player: Player 1, moves: {{a: 1}}}}\n{levels}tree: *n60", name="game.yaml")


def test_deep_files_need_no_recursion(reading):
    levels = "".join(f"n{k + 1}: &n{k + 1} {{player: Player 1, moves: {{a: *n{k}}}}}\n" for k in range(1200))
    tree, _ = reading(f"n0: &n0 1\n{levels}tree: *n1200", name="game.yaml")
    assert len(tree.movers) == 1201
    with pytest.raises(mg.InputError, match="nesting"):
        yaml_text.parse("- " * 30_000 + "1")


def test_a_slip_in_a_sets_name_gets_a_notice(reading):
    _, notices = reading(ENTRY.replace("unsure", "Unsure", 1), VALUES, "game.yaml")
    assert "'Unsure' and 'unsure' are read as two information sets" in notices


@pytest.mark.parametrize("style", ["flow", pytest.param("block", marks=pytest.mark.slow)])
def test_a_tree_that_is_typed_deeper_than_libyaml_reads(saved, style):
    depth = 520
    flow = "{player: Player 1, moves: {stop: 1, on: " * depth + "2" + "}}" * depth
    lines = ("player: Player 1", "moves:", " stop: 1", " on:")
    block = "".join(f"\n{' ' * (2 * k + 1)}{line}" for k in range(depth) for line in lines) + " 2"
    assert mg.solve(mg.read(saved(f"tree: {flow if style == 'flow' else block}", "deep.yaml"))).value == 2
