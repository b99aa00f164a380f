"""Scenes at a slider's stops, and the frames in which they go to a browser."""

import base64
import gzip
import json
import math

import pandas as pd
import pytest

from pages.jobs import stops
from pages.jobs.queue import TIER_SECONDS
from pages.jobs.run_task import Watched, as_task, run_here
from pages.settings import Number, Slider, Values
from pages.shell import links
from pages.shell.catalog import PAGES
from pages.teaching import plans
from pages.teaching.reading import picture
from pages.ui import frames
from pages.ui.charts.figure import Figure
from pages.ui.scene import Scene
from pages.ui.text import plain
from core import Refusal
from core.cost import Cost

SIZE, OTHER = Number("size", "Size", 2, (1, 2, 3, 400)), Number("other", "Other", 0, range(3))


@as_task(lambda size: Cost(size / 100, 1, "the size"))
def square(size):
    return size**2


def tasks(values):
    if values[SIZE] == 1:
        raise Refusal("Too small.")
    return {"square": square(values[SIZE])}


def scene(values, results):
    table = pd.DataFrame({"name": ["a", "b"], "value": [results["square"] / 3, math.nan]})
    return Scene({"only": Figure("{}", {"rows": table})}, f"It is **{results['square']}**.")


SOURCE = stops.Source(tasks, scene)


def task_at(values, source=SOURCE):
    return stops.frames_task(source, stops.settings_at_stops(Slider.of(SIZE), values, (SIZE,)))


def unpacked(task):
    return json.loads(gzip.decompress(base64.b64decode(run_here(task))))


def test_only_cheap_stops_have_frames_and_they_share_equal_columns():
    pack = unpacked(task_at(Values()))
    refused, two, three, costly = pack["frames"]
    assert refused is None and costly is None
    assert pack["columns"] == [["a", "b"], [1.33333, None], [3, None]]
    assert [one["tables"] for one in (two, three)] == [[{"rows": {"name": 0, "value": n}}] for n in (1, 2)]
    assert two["texts"]["takeaway"] == ["<p>It is <strong>4</strong>.</p>\n"]


def test_a_watched_task_is_never_run_for_a_frame():
    source = stops.Source(lambda values: {"square": Watched(square(2), "Training")}, scene)
    assert unpacked(task_at(Values(), source))["frames"] == [None] * 4


def test_visitors_share_one_task_wherever_their_thumbs_are_and_it_gives_way_to_pictures():
    task = task_at(Values())
    assert task_at(Values().having(SIZE, 3).having(OTHER, 1)) == task
    assert task.cost.seconds > TIER_SECONDS[0]


def test_a_frames_text_holds_no_markup_of_a_users_and_no_formula():
    name = "<img src=x> ![a](b) $1"
    texts = frames.frame(Scene(takeaway=plain(name)), {"raw": [name[:-3]], "formula": ["$x$"]}).texts
    assert texts["takeaway"] == ["<p>&lt;img src=x&gt; ![a](b) $1</p>\n"]
    assert texts["raw"] == ["<p>&lt;img src=x&gt; ![a](b)</p>\n"]
    assert texts["formula"] is None


PLAN = b"""
version = 3
title = "Steps"
[[steps]]
title = "Shorter steps"
link = "effective_solution"
prose = "They agree on {{agreement}} of states."
slider = "dt"
stops = [0.001, 0.5]
"""


def test_the_number_that_a_step_quotes_follows_its_slider_and_readers_share_the_work():
    def task():
        (step,) = plans.parse("steps", PLAN).steps
        at_stops = stops.settings_at_stops(step.slider, step.values, step.page.all_settings)
        return stops.frames_task(picture._source(picture._Screen(step, False)), at_stops)

    page = PAGES["effective_solution"]
    shares = [page.finished(links.decode({"dt": dt})[0]).numbers["agreement"] for dt in ("0.001", "0.5")]
    prose = [one["texts"]["reading-prose"] for one in unpacked(task())["frames"]]
    assert shares[0] != shares[1]
    assert prose == [[f"<p>They agree on {share} of states.</p>\n"] for share in shares]
    assert task() == task()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "query"),
    [
        *(("basics", {"basics_view": view}) for view in ("steer", "backup", "sample")),
        ("rewards", {}),
        *(("effective_solution", {"hold": hold}) for hold in ("gamma", "horizon")),
        *(("bellman_rank", {"rank_view": view}) for view in ("lock", "guess", "matrix")),
    ],
)
def test_both_ends_of_a_main_slider_have_frames_that_fit_the_charts_on_the_page(name, query):
    page = PAGES[name]
    values = links.decode(query)[0]
    slider = page.part("controls", "dragged")(values)[0]
    at_stops = stops.settings_at_stops(slider, values, page.all_settings)
    source = stops.Source(page.first_screen.tasks, page.first_screen.scene)
    first, last = unpacked(stops.frames_task(source, (at_stops[0], at_stops[-1])))["frames"]
    assert first["specs"] == last["specs"] == frames.specs(page.finished(values).figures)
    assert first["tables"] != last["tables"]
    assert first["texts"]["takeaway"] and last["texts"]["takeaway"]
    assert len(slider.stops) <= stops.MOST_STOPS
