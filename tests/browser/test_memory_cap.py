import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.harness import serve
from benchmarks.visitor import finish

CAPPED_SERVER = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (2_000_000_000,) * 2)
from streamlit.web.cli import main
main()
"""
HUGE = "training?width=128&samples=32768&state_dim=32&norms=" + ",".join(["50"] * 16)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_under_a_memory_cap_a_huge_run_is_refused_and_the_next_one_trains():
    budget = {"BELLMAN_LAB_MAX_MB": "200", "BELLMAN_LAB_MAX_SECONDS": "1e9", "OMP_NUM_THREADS": "1"}
    with serve((sys.executable, "-c", CAPPED_SERVER, "run", "app.py"), env=budget) as server:
        refused, served = (in_thread(finish(server, link)) for link in (HUGE, "training"))
    (message,) = refused.errors
    assert "allows 200 MB" in message and "Lower" in message
    assert served.errors == []
    assert any("It has found Q" in text for text in served.texts)


def in_thread(coroutine):
    """Playwright may already be running an event loop on this thread."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, coroutine).result()
