from matrixgames.runtime.compiled import LOADING_SECONDS, is_worth_loading


def test_many_small_calls_count_like_one_large_one_for_their_own_job_alone():
    assert [is_worth_loading("many", 0.4 * LOADING_SECONDS) for _ in range(4)] == [False, False, True, True]
    assert not is_worth_loading("another", 0.4 * LOADING_SECONDS)
    assert is_worth_loading("large", LOADING_SECONDS)
