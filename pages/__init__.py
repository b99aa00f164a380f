"""The app: one script a page, and the packages that they share.

Every script imports this first, so the process is set up here for many visitors at once.
"""

import importlib
import os
import sys
import threading
from typing import Any

# Visitors share the cores already. BLAS threads would double the processor time, and save nothing.
for _variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ.setdefault(_variable, "1")


def _import_one_at_a_time() -> None:
    """Python locks each module as it loads. Two threads that enter pandas or torch by different modules then
    deadlock, and one of them fails or gets half a module. So one lock goes around all the loading.

    A module must therefore never wait for another thread as it loads, which a cached function may do.
    """
    machinery: Any = importlib._bootstrap
    find_and_load, lock = machinery._find_and_load, threading.RLock()

    def in_turn(name: str, *others: Any) -> Any:
        if name in sys.modules:
            return find_and_load(name, *others)
        with lock:
            return find_and_load(name, *others)

    machinery._find_and_load = in_turn


_import_one_at_a_time()
