"""What several test files share: data, seeded games, and ways to run the commands."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas
from hypothesis import strategies as st

import matrixgames as mg
from matrixgames.games.trees.tree import TreeBuilder

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"


def cases(name):
    return [json.loads(line) for line in (DATA / "cases" / f"{name}.jsonl").read_text().splitlines()]


def fractions(rows):
    return [[Fraction(entry) for entry in row] for row in rows]


@st.composite
def matrices(draw, most=5, entries=None, count=1):
    """Small entries make degenerate games the usual case."""
    m, n = draw(st.integers(1, most)), draw(st.integers(1, most))
    row = st.lists(st.integers(-2, 2) if entries is None else entries, min_size=n, max_size=n)
    drawn = [draw(st.lists(row, min_size=m, max_size=m)) for _ in range(count)]
    return drawn if count > 1 else drawn[0]


def random_tree(random, zero_sum=True, forgetful=False, depth=4):
    """Each player sees their own moves, unless forgetful, and some of the others."""
    tree = TreeBuilder()
    names = ({}, {})

    def grow(level, seen):
        if level == depth or (level > 1 and random.random() < 0.25):
            a = Fraction(random.randint(-3, 3), random.randint(1, 2))
            return tree.leaf((a, -a if zero_sum else Fraction(random.randint(-3, 3))))
        mover, public = random.choice([0, 1, 0, 1, None]), random.random() < 0.4
        if mover is None:
            p = Fraction(random.randint(0, 3), 3)
            node = tree.chance(("x", "y"), (p, 1 - p))
        else:
            name = names[mover].setdefault(seen[mover], f"s{len(names[mover])}")
            node = tree.decision(mover, tree.infoset(mover, name, name, ("l", "r")))
        for move in range(2):
            sees = [public or (who == mover and not forgetful) for who in (0, 1)]
            after = [(*seen[who], (mover, move)) if sees[who] else seen[who] for who in (0, 1)]
            tree.attach(node, grow(level + 1, after))
        return node

    grow(0, [(), ()])
    return tree.finish()


def command(*arguments):
    return [sys.executable, "-m", "matrixgames", *map(str, arguments)]


def run(folder, *arguments, config=None, status=0, **options):
    """`matrixgames run` in a process of its own. Returns all that it printed."""
    if config is not None:
        (folder / "config.yaml").write_text(config)
        arguments = ("config.yaml", *arguments)
    done = subprocess.run(command("run", *arguments), cwd=folder, capture_output=True, text=True, **options)
    output = done.stdout + done.stderr
    assert done.returncode == status, output
    assert "Traceback" not in output
    return output


@contextmanager
def stoppable(words, **options):
    """A process that is killed in the end, with all that it has started, so that a failure is no hang."""
    with subprocess.Popen(
        words, stderr=subprocess.PIPE, text=True, start_new_session=True, **options
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def table(folder, name):
    return pandas.read_parquet(folder / "results" / f"{name}.parquet")


def timeless(folder, experiment):
    """Every stored table of an experiment, without the runtimes."""
    names = ("summary", "games", "nodes", "answers", "strategies", "traces", "evidence")
    frames = (
        table(folder, f"{experiment}/{name}").drop(columns="runtime_s", errors="ignore") for name in names
    )
    return [frame.to_json() for frame in frames]


def stamps(folder, pattern="**/*.parquet"):
    results = folder / "results"
    return {str(path.relative_to(results)): path.stat().st_mtime_ns for path in results.glob(pattern)}


def compiles(paths, folder):
    inputs = "\n\\clearpage\n".join(path.read_text() for path in paths)
    named = re.findall(r"^% Needs (\\usepackage\{.*?\})", inputs, re.MULTILINE)
    packages = "".join(sorted({r"\usepackage{booktabs}", *named}))
    document = rf"\documentclass{{article}}{packages}\begin{{document}}{inputs}\end{{document}}"
    (folder / "document.tex").write_text(document)
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "document"], cwd=folder, capture_output=True, input=b""
    )
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-1500:]
    return (folder / "document.pdf").exists()


def snakemake(folder, *arguments, status=0, **options):
    """Snakemake itself, as a host workflow's user starts it."""
    words = [sys.executable, "-m", "snakemake", "--cores", "2", *map(str, arguments)]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def copy_of_project(folder):
    """For tests that edit the source. Returns the environment in which the copy is the package."""
    for name in ("workflow", "config", "profiles"):
        shutil.copytree(ROOT / name, folder / name, symlinks=True)
    shutil.copy(ROOT / "Snakefile", folder)
    return os.environ | {"PYTHONPATH": str(folder / "workflow")}


def random_signalling(rng, types=2, messages=2, actions=2, largest=3, sender=0):
    """A signalling game with its prior, and both players' payoffs by type, message and action."""
    weights = [rng.randint(1, largest) for _ in range(types)]
    prior = [Fraction(weight, sum(weights)) for weight in weights]
    draws = [rng.randint(0, largest) for _ in range(2 * types * messages * actions)]
    U, V = np.reshape(draws, (2, types, messages, actions))
    players = ("S", "R") if sender == 0 else ("R", "S")

    def reply(t, m):
        ends = {f"a{a}": (int(U[t, m, a]), int(V[t, m, a]))[:: -1 if sender else 1] for a in range(actions)}
        return mg.move("R", ends, infoset=f"m{m}")

    def send(t):  # each type lists the messages in an order of its own
        return mg.move("S", {f"m{m}": reply(t, m) for m in rng.sample(range(messages), messages)}, f"t{t}")

    return (
        mg.tree(mg.chance({f"t{t}": (prior[t], send(t)) for t in range(types)}), players=players),
        prior,
        U,
        V,
    )
