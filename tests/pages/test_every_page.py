"""Every lesson: the shape of its folder, its first screen, its tabs, and the ends of every range."""

import re
from dataclasses import replace
from urllib.parse import urlencode

import numpy as np
import pytest

from pages.jobs.queue import QUEUE
from pages.jobs.run_task import Watched, run_all
from pages.settings import Choice, Flag, Number
from pages.shell.catalog import BY_KEY, LESSONS, LINKED, PAGES
from pages.topics.continuous.settings import CONTINUOUS
from pages.ui import exports
from pages.ui.scene import Row
from tests.driver import APP, charts, visit
from tests.scenes import assert_sound, values_of

every_lesson = pytest.mark.parametrize("page", LESSONS, ids=lambda page: page.name)
NORMS = {0: "0.1,0.1", -1: ",".join(["50"] * 16)}
SMALL = (
    "width=8&samples=256&episodes=100&seeds=1&noise_samples=256&control_width=4&control_samples=128"
    "&coverage_view=waves&rank_view=matrix"
)


@every_lesson
def test_every_lesson_has_the_same_modules_and_its_script_only_names_it(page):
    folder = APP.parent / "pages/lessons" / page.name
    assert {path.stem for path in folder.glob("*.py")} >= {
        "__init__",
        "controls",
        "scene",
        "charts",
        "details",
    }
    for module in ("__init__", "scene", "charts", "details"):
        assert "import streamlit" not in (folder / f"{module}.py").read_text(encoding="utf-8")
    script = (APP.parent / page.script).read_text(encoding="utf-8")
    assert script == f'"""{page.question}"""\n\nfrom pages import shell\n\nshell.show("{page.name}")\n'


@every_lesson
@pytest.mark.slow
def test_the_page_draws_its_scene_and_has_controls_only_for_settings_in_use(page):
    app, values = visit(f"{page.route}?{SMALL}"), values_of(SMALL)
    scene = page.finished(values)
    assert not app.error
    assert app.get_by_key("takeaway").markdown[0].value == scene.takeaway
    assert list(app.session_state["figures on show"])[: len(scene.figures)] == list(scene.figures)
    assert len(charts(app)) >= len(scene.figures) > 0
    assert scene.numbers.keys() <= set(page.numbers)
    app.session_state["more"] = True
    drawn = {BY_KEY[key] for key in app.run().session_state["widgets shown"] if key in BY_KEY}
    assert drawn - {page.tab, BY_KEY["present"]} <= page.in_use(values).counted(values).keys()


@every_lesson
@pytest.mark.slow
def test_every_tab_has_a_scene_that_starts_no_task(page, monkeypatch):
    values = values_of(f"{SMALL}&optimism_view=linear&max_tree_tab=forms")
    tabs, first = page.tabs(values), page.results(values)
    assert tabs.keys() | page.tabs(values_of(SMALL)).keys() == page.tab.options.keys()
    for tab in tabs.values():
        # A tab behind a button takes long, and has its own test. Here it is drawn before its first result.
        results = run_all(
            {} if tab.button else tab.tasks(values), earlier=first if tab.uses_first_screen else None
        )
        with monkeypatch.context() as patch:
            patch.setattr(QUEUE, "finished", lambda task: pytest.fail("a scene ran a task"))
            scene = tab.scene(values, results)
            page.first_screen.scene(values, first)
        assert scene.figures or scene.above or scene.below or scene.takeaway
        assert_sound(scene)


@every_lesson
@pytest.mark.slow
def test_a_scene_can_be_drawn_before_a_watched_task_has_a_result(page):
    values = values_of(SMALL)
    waited = {
        name: task
        for name, task in page.first_screen.tasks(values).items()
        if not (callable(task) or isinstance(task, Watched))
    }
    running = frozenset(page.first_screen.tasks(values).keys() - waited.keys())
    assert_sound(page.first_screen.scene(values, replace(run_all(waited), running=running)))


def ends(page, end, but=()):
    """Every number of the page's links at one end of its range, except those in `but`, at the other."""
    numbers = [setting for setting in LINKED[page] if isinstance(setting, Number)]
    query = {setting.key: setting.stops[~end if setting.key in but else end] for setting in numbers}
    return urlencode(query | {"norms": NORMS[~end if "norms" in but else end]})


CORNERS = {"least": (0,), "most": (-1,)}
CONTINUOUS_CORNERS = {
    "hard and small": (-1, ("width", "samples", "sweep_seeds", "penalty")),
    "far-sighted": (0, ("gamma", "norms", "leaf_width")),
    "wide": (0, ("dt", "state_dim", "penalty", "width")),
}
REFUSED = {
    ("effective_solution", "most"): "Lower the discount",
    ("effective_solution", "hard and small"): "Lower the discount",
    ("training", "most"): "Lower the samples",
    ("bounds", "most"): "Lower the samples",
    ("rates", "most"): "Lower the state dimension",
    ("rates", "hard and small"): "Lower the state dimension",
    ("control", "most"): "Lower the samples",
    ("regret", "most"): "Lower the runs",
}
"""What the message says, at each corner where a server that allows 10 s must refuse. All others draw."""


@pytest.mark.parametrize(
    ("name", "corner"),
    [
        (page.name, corner)
        for page in LESSONS
        for corner in (CORNERS | CONTINUOUS_CORNERS if page.topic is CONTINUOUS else CORNERS)
    ],
)
@pytest.mark.slow
def test_the_ends_of_every_range(name, corner, monkeypatch):
    monkeypatch.setenv("BELLMAN_LAB_MAX_SECONDS", "10")
    page = PAGES[name]
    app = visit(f"{page.route}?{ends(page, *(CORNERS | CONTINUOUS_CORNERS)[corner])}")
    assert not [warning.value for warning in app.warning if "In this link" in warning.value]
    words = [element.value for element in [*app.markdown, *app.caption, *app.error, *app.latex]]
    assert not [text for text in words if re.search(r"\b(nan|inf|None)\b", text)]
    for _, tables in charts(app):
        assert not any(
            np.isinf(table.select_dtypes("number").to_numpy(float)).any() for table in tables.values()
        )
    if expected := REFUSED.get((name, corner)):
        (error,) = app.error
        assert expected in error.value
    else:
        assert not app.error, app.error[0].value
        assert charts(app)


@every_lesson
@pytest.mark.slow
def test_a_link_of_nonsense_draws_charts_that_can_be_exported(page):
    keys = [setting.key for setting in LINKED[page] if isinstance(setting, Number | Choice | Flag)]
    app = visit(f"{page.route}?{urlencode(dict.fromkeys(keys, '**NaN**'))}&learners=olive")
    assert app.warning[0].value.count("In this link") == len(keys)
    assert "NaN" not in app.warning[0].value
    assert not app.error
    shown = list(app.session_state["figures on show"].values())
    assert shown
    assert all(exports.figure_csv(figure).count(b"\n") > 1 for figure in shown)
    assert all(b"<text" in drawing for drawing in exports.printed_svgs([(figure, 600) for figure in shown]))


@pytest.mark.parametrize("name", ["rewards", "effective_solution"])
@pytest.mark.parametrize(
    "query", ["norms=5,30&state_dim=2", "norms=1,2,3,4,5&state_dim=16", "scenario=harbours"]
)
@pytest.mark.slow
def test_every_tab_has_a_picture_in_any_dimension(name, query):
    page = PAGES[name]
    for tab in page.tab.options:
        scene = page.finished(values_of(query).having(page.tab, tab))
        assert scene.figures or any(isinstance(block, Row) for block in (*scene.above, *scene.below))
        assert_sound(scene)
