import pyarrow as pa
import pytest

from helpers import run, stamps, table
from matrixgames.pipeline.store import parquet, render

CONFIG = "experiments: {e: {file: g.csv, parameters: {item: [1, 2, 3]}, published: t.csv}}"
PRINTED = "item,value,value_corrected,status\n1,50%,,exact\n2,0.76,0.67,\n3,{},,\n"


@pytest.mark.slow
def test_a_printed_table_is_compared_reported_and_verified(tmp_path, cli):
    (tmp_path / "g.csv").write_text("item,0\n0,1\n")
    (tmp_path / "t.csv").write_text(PRINTED.format("4/5"))
    assert "mismatch: e, item=3, value: printed 4/5, computed 3/4" in run(tmp_path, config=CONFIG, status=1)
    found = table(tmp_path, "e/published")
    assert list(found.status) == ["match", "match", "erratum", "mismatch"]
    assert list(found.result_item) == ["value", "status", "value", "value"]
    assert "1 erratum" in (tmp_path / "results/report.html").read_text()
    status, _, notices = cli("verify", tmp_path / "results")
    assert status == 0 and "differ from the computed ones" in notices

    path = tmp_path / "results/e/published.parquet"
    stored = parquet.read(path)
    for changes, fault in [({}, "status is stored as 'match'"), ({"published": "3/4"}, "not those of t.csv")]:
        *rows, last = stored.to_pylist()
        edited = pa.Table.from_pylist([*rows, last | {"status": "match"} | changes], stored.schema)
        render.write_all(path, edited, parquet.stamp(stored))
        status, output, _ = cli("verify", tmp_path / "results")
        assert status == 1 and fault in output

    before = stamps(tmp_path, "*/summary.parquet")
    (tmp_path / "t.csv").write_text(PRINTED.format("0.750"))
    run(tmp_path, "config.yaml")
    assert stamps(tmp_path, "*/summary.parquet") == before
