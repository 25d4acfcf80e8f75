"""The concept that docs/architecture.md adds, in one file and one line, reaches every part of the product."""

import json
import re
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from helpers import ROOT, command, copy_of_project, run, table


@pytest.mark.slow
def test_one_file_and_one_line(tmp_path):
    environment = copy_of_project(tmp_path)
    concepts = tmp_path / "workflow/matrixgames/concepts"
    (source,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.DOTALL)
    (concepts / "safest.py").write_text(source)
    names = concepts / "__init__.py"
    names.write_text(names.read_text().replace('    "nash",\n', '    "nash",\n    "safest",\n'))
    (tmp_path / "g.csv").write_text(",L,R\nUp,x,-1\nDown,-2,1\n")

    def output(words, status=0):
        done = subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    script = "import matrixgames as mg; print(mg.solve([[3, -1], [-2, 1]], concept='safest').secures)"
    assert output([sys.executable, "-c", script]) == "-1\n"
    solve = command("solve", "g.csv", "--set", "x=3", "--concept", "safest")
    assert json.loads(output([*solve, "--json"]))["equilibria"] == [{"safest": "Up", "secures": "-1"}]
    assert "Up secures -1" in output(solve)

    config = "experiments: {e: {file: g.csv, parameters: {x: [-5, 3]}, concept: [nash, safest]}}"
    run(tmp_path, config=config, env=environment)
    found = table(tmp_path, "e/safest")
    assert list(zip(found.x, found.safest, found.secures)) == [("-5", "Down", "-2"), ("3", "Up", "-1")]
    assert output(command("verify")) == "e: 2 checked, all hold\n"

    path = tmp_path / "results/e/answers.parquet"
    stored = pq.read_table(path)
    rows = [
        row | {"candidate": row["candidate"].replace('"row": 1', '"row": 0')} for row in stored.to_pylist()
    ]
    pq.write_table(stored.from_pylist(rows, stored.schema), path)
    assert "x=-5: another row secures more" in output(command("verify"), status=1)
