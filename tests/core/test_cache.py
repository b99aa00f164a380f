import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core.cache import Cache, footprint
from core.cost import Cost


def block(megabytes):
    return np.zeros(int(megabytes * 1e6), np.uint8)


def test_the_least_recently_used_result_goes_first():
    cache = Cache(1)
    for key in "abc":
        cache.put(key, block(0.3))
    cache.get("a")
    cache.put("d", block(0.3))
    assert [cache.get(key) is not None for key in "abcd"] == [True, False, True, True]
    cache.put("large", Cost(1, 1, {"nested": (block(0.9),)}))
    assert [key for key in (*"abcd", "large") if cache.get(key) is not None] == ["large"]


def test_functions_and_jobs_share_one_bound_that_counts_their_keys():
    cache = Cache(1)
    first, second = cache.remember(lambda size: block(size)), cache.remember(lambda numbers: 0)
    assert first(0.6) is first(0.6)
    cache.put("job", block(0.3))
    second(tuple(np.linspace(0, 1, 25_000).tolist()))
    assert cache.get("job") is None
    assert 0.8 < cache.megabytes <= 1
    assert first(2) is not first(2)


def test_threads_that_ask_at_once_compute_once():
    calls, everyone = [], threading.Barrier(8)

    @Cache(1).remember
    def answer():
        calls.append(1)
        threading.Event().wait(0.05)
        return 42

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: (everyone.wait(), answer())[1], range(8))) == {42}
    assert calls == [1]


def test_a_shared_array_counts_once():
    array = block(1)
    assert footprint([array, {"again": array}]) == pytest.approx(1e6, rel=0.01)
