import subprocess
import sys

import pytest

from matrixgames.runtime.compiled import LOADING_SECONDS, is_worth_loading


def test_many_small_calls_count_like_one_large_one_for_their_own_job_alone():
    assert [is_worth_loading("many", 0.4 * LOADING_SECONDS) for _ in range(4)] == [False, False, True, True]
    assert not is_worth_loading("another", 0.4 * LOADING_SECONDS)
    assert is_worth_loading("large", LOADING_SECONDS)


@pytest.mark.slow
def test_a_kernel_is_compiled_again_when_a_kernel_or_constant_that_it_imports_changes(tmp_path):
    head = "from matrixgames.runtime.compiled import kernel\n"
    (tmp_path / "outer.py").write_text(
        f"{head}from inner import inner\nfrom numbers_used import STEP\n"
        "@kernel\ndef outer(): return inner() + STEP\nprint(outer(), len(outer.stats.cache_hits))"
    )

    def result(inner, step):
        (tmp_path / "inner.py").write_text(f"{head}@kernel\ndef inner(): return {inner}")
        (tmp_path / "numbers_used.py").write_text(f"STEP = {step}")
        return subprocess.check_output([sys.executable, "-B", tmp_path / "outer.py"], text=True).split()

    assert result(10, 1) == ["11", "0"]
    assert result(10, 1) == ["11", "1"]
    assert result(200, 1) == ["201", "0"]
    assert result(200, 2) == ["202", "0"]
