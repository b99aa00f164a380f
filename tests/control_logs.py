"""What the tests of the Control page share."""

import numpy as np
import pandas as pd

from pages.lessons.control import WIDTH
from pages.settings import upload_store
from pages.ui import exports
from core import continuous as ct
from core.continuous.problems.transitions import log_frame

LOG_PAGE = "control?control_system=log&control_width=4&control_gamma=0.5"


def episodes(seed, **more):
    """Forty episodes of five rows that each pay 1 at the last, with no column for the end."""
    rng, rows = np.random.default_rng(seed), np.arange(200)
    columns = {"episode": rows // 5, "x": rng.random(200), "action": rows % 2, "reward": (rows % 5 == 4) * 1}
    return pd.DataFrame(columns | more).to_csv(index=False).encode()


def log_link(data, keys=""):
    name = upload_store.put(exports.csv_bytes(log_frame(data)), "log")
    return f"control?control_system=log&control_log={name}&{keys}"


def width_slider(app):
    return next(slider for slider in app.select_slider if slider.label.startswith(WIDTH.label))


def walk(pay):
    """Steps of 0.1 left or right on a line, each paid `pay(x, action)`."""
    rng = np.random.default_rng(0)
    x, actions = rng.random((400, 1)), rng.integers(2, size=400)
    return ct.Transitions(x, actions, pay(x[:, 0], actions), np.clip(x + 0.2 * actions[:, None] - 0.1, 0, 1))
