import io
import random
from fractions import Fraction as F

import openpyxl
import pytest

import matrixgames as mg
from helpers import DATA, compiles, random_tree
from matrixgames.core import limits
from matrixgames.games.inputs.arrays import matrix_game
from matrixgames.games.matrices.matrix import MatrixGame
from matrixgames.games.trees.normal_form import normal_form

NFG = 'NFG 1 R "t" { "A" "B" } { { "u" "d" } { "l" } } "comment" { { "x" 1/2, -.5 } { "" 3 4 } } 2 0'
EFG = 'EFG 2 R "t" { "A" "B" } c "" 1 "" { "a" %s "b" %s } 0 t "" 1 "" { 1 -1 } t "" 0'
ODD = ("=1+1", "-布 Hữu «ą» Ÿüß€", '50% & "more" $_{#}', "\\input{x} <b>|[α]")  # noqa: RUF001


def test_nfg_outcomes(saved):
    game = mg.read(saved(NFG, "g.nfg"))
    assert (game.rows, game.A.tolist(), game.B.tolist()) == (("u", "d"), [[3], [0]], [[4], [0]])


def test_rounded_probabilities(saved):
    with pytest.warns(mg.Notice, match="simple fractions"):
        assert mg.solve(mg.read(saved(EFG % ("0.3333333333", "0.6666666666"), "g.efg"))).value == F(1, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (EFG % ("0.33333333", "0.66666666"), "add up to"),
        (EFG % ("-1", "2"), "negative"),
        ((EFG % (0, 1))[:-7], "cut off"),
        (EFG % (0, 1) + ' t "" 0', "goes on"),
        ((EFG % (0, 1))[:-1] + "7", "outcome 7 is used before"),
        ((EFG % (0, 1))[:-1] + '1 "" { 2 2 }', "other payoffs"),
        (NFG.replace('"B"', '"B" "C"'), "3 players"),
        (NFG[:-2], "1 outcome numbers where 2"),
        (NFG[:-1] + "3", "no outcome 3"),
        (NFG[:10], "never closed"),
        ('NFG 1 R "" { "" "" } { 999999 999999 }', "limit"),
        (
            'EFG 2 R "" { "" "" }' + ' c "" 1 { "" 1 } 0' * (limits.TREE_DEPTH + 1) + ' t "" 0',
            "limit of 10,000 levels",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_bad_gambit_files(saved, text, message):
    with pytest.raises(mg.InputError, match=rf"line 1, column \d+: .*{message}"):
        mg.read(saved(text, "g.txt"))


def test_a_deep_tree_needs_no_recursion(saved):
    steps = "".join(f'p "" {k % 2 + 1} {k} {{ "stop" "on" }} 0 t "" 1 {{ 1 -1 }} ' for k in range(5000))
    assert mg.solve(mg.read(saved(f'EFG 2 R "" {{ "" "" }} {steps} t "" 0', "g.efg"))).value == 1


def test_a_file_past_the_limit_is_not_opened(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(mg.InputError, match="too many bytes"):
        mg.read(tmp_path / "big.csv")


@pytest.mark.parametrize("suffix", [".csv", ".nfg", ".efg"])
@pytest.mark.parametrize("seed", range(6))
def test_round_trips(tmp_path, suffix, seed):
    labelled = MatrixGame(matrix_game([[F(1, 3), -(10**5000)]] * 4).A, None, ODD, ("7", "-2"))
    game = random_tree(random.Random(seed), seed % 2) if seed else labelled
    mg.write(game, tmp_path / f"g{suffix}")
    before, after = normal_form(game), normal_form(mg.read(tmp_path / f"g{suffix}"))
    assert (before.rows, before.columns) == (after.rows, after.columns)
    assert [own.tolist() for own in before.payoffs] == [own.tolist() for own in after.payoffs]


def test_labels_stay_text_in_latex(tmp_path, latex):
    mg.write(MatrixGame(matrix_game([[-1] * 4] * 4).A, None, ODD[::-1], ODD), tmp_path / "g.tex")
    assert compiles([tmp_path / "g.tex"], tmp_path)


def samples():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["U", 1, 2.5])
    book.save(stream)
    yield from (
        ("g.xlsx", stream.getvalue()),
        ("g.nfg", NFG.encode()),
        ("g.efg", (EFG % (".5", "1/2")).encode()),
    )
    yield "g.efg", (DATA / "cases/files/omitted_repeats.efg").read_bytes()
    yield "g.csv", b'Title\n,L,R\nU,"(3, 1)","(1/2, 5%)"\nD,"(-2, 1)","(2*3, 1e2)"\nTotal,"(1, 2)","(1, 1)"\n'
    yield "g.csv", b";;Bob\n;;a;b\nAnn;x;1,5;2\n;y;3;-4\n"
    yield (
        "g.yaml",
        b"tree:\n chance: {a: 1/2, b: .5}\n moves: {a: &x {player: Player 1, moves: {l: [1, 2]}}, b: *x}",
    )
    yield "g.txt", b"A = array([[1, 2], [3, 4]])\nB = [5 6; 7 8]"
    for name in ("lrsnash_input.txt", "long_named.txt", "dash_scores.csv", "empty_diagonal.csv"):
        yield name, (DATA / "cases/saved" / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "data"), list(samples()), ids=lambda value: value if isinstance(value, str) else ""
)
@pytest.mark.slow
def test_damaged_files_never_give_a_traceback(reading, name, data):
    draw, refused = random.Random(0), 0
    for _ in range(100):
        damaged = bytearray(data)
        for _ in range(draw.randint(1, 3)):
            start = draw.randrange(len(damaged) + 1)
            patch = bytes(draw.choices(b'0129",;{}()\\\n\t -/.e^x\0\xff', k=draw.randint(0, 2)))
            damaged[start : start + draw.choice([0, 1, 1, 4, 9999])] = patch
        try:
            reading(bytes(damaged), name=name)
        except mg.InputError:
            refused += 1
    assert refused > 20


def test_written_labels_follow_gambits_rules(tmp_path):
    odd = (" a", "a ", "a\t\n b", "c\\", 'say "d"', "\x01")
    mg.write(mg.game([[1]] * 6, rows=odd, players=("Chance", "Chance ")), tmp_path / "g.nfg")
    game = mg.read(tmp_path / "g.nfg")
    assert game.rows == ("a #1", "a #2", "a b", "c\\\u200b", 'say "d"', "6")
    assert game.players == ("Chance (player) #1", "Chance (player) #2")


def test_node_labels_are_kept_and_written_apart(saved, tmp_path):
    leaves = "".join(f't "leaf \\"{k // 2}" 0 ' for k in range(300))
    actions = "".join(f'"{k}" ' for k in range(300))
    tree = mg.read(saved(f'EFG 2 R "" {{ "" "" }} p "" 1 1 {{ {actions}}} 0 {leaves}', "g.efg"))
    assert list(tree.labels) == ["", *(f'leaf "{k // 2}' for k in range(300))]
    mg.write(tree, tmp_path / "out.efg")
    assert len(set(mg.read(tmp_path / "out.efg").labels)) == 301


def test_outcomes_add_up_along_a_path(saved):
    nodes = 'p "" 1 1 { "a" "b" } 1 { 1 10 } p "" 2 1 { "c" "d" } 2 { 2 20 } t "" 1 t "" 0 t "" 2'
    tree = mg.read(saved(f'EFG 2 R "" {{ "" "" }} {nodes}', "g.efg"))
    leaves = {"".join(tree.path(k)): node.payoffs for k, node in enumerate(tree.nodes) if not node.children}
    assert leaves == {"ac": (4, 40), "ad": (3, 30), "b": (3, 30)}
