import subprocess

import pytest

import matrixgames as mg

AWKWARD = (
    r"\input{secret} $x^$ 100% #1 a_b ~ & {",
    "<script>alert(1)</script> [link](http://a.b) *bold* | `code`",
    "Камень Nguyễn Hữu Ωμέγα שלום",
    "石头剪刀布 \N{GRINNING FACE}",
    'A very long label that goes on and on, "quoted" -- well past the width of any column of a table',
    "\x1b[31mred\nnew line\N{RIGHT-TO-LEFT OVERRIDE}",
    "W" * 300,
    "1. [first]",
)


@pytest.fixture
def awkward_games():
    """One for each kind of step and picture, with labels that would be markup or would not fit."""
    a, b, c, d, e, f, g, h = AWKWARD
    reply = mg.move(c, {e: (1, 0), g: (0, 2)}, infoset=b)
    other = mg.move(c, {e: (0, 3), g: (2, 1)}, infoset=b)
    root = mg.chance(
        {a: ("1/3", mg.move(h, {d: reply, f: other})), b: ("2/3", mg.move(h, {h: other, c: (1, 1)}))}
    )
    return [
        mg.game([[-3, -1, 2, 5], [5, 1, -1, -2]], rows=[a, b], columns=[c, d, e, g], players=[h, f], title=a),
        mg.game([[0, -1, 3], [1, 0, -2], [-1, 2, 0]], rows=[h, f, g], columns=[a, b, c], players=[b, e]),
        mg.game([[3, 0], [0, 2]], [[2, 0], [0, 3]], rows=[g, a], columns=[e, d], players=[g, c]),
        mg.tree(root, players=(h, c)),
    ]


@pytest.fixture
def compiled(latex):
    """The log of pdfLaTeX, run on one file."""

    def compile_alone(path):
        words = ["pdflatex", "-halt-on-error", "-no-shell-escape", path.name]
        done = subprocess.run(words, cwd=path.parent, capture_output=True, input=b"")
        log = done.stdout.decode(errors="replace")
        assert done.returncode == 0, log[-1500:]
        assert path.with_suffix(".pdf").stat().st_size > 1000
        return log

    return compile_alone
