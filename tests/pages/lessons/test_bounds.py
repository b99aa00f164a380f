"""The Bounds page."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pages.jobs.run_task import Results
from pages.lessons.bounds import BOUND_VIEW, PAGE, TAB
from pages.lessons.bounds.scene import DIVERGED, explored
from pages.ui.scene import Table
from pages.ui.text import number
from tests.awkward_problems import PROBLEMS
from tests.claims import finish
from tests.driver import charts, settled, takeaway, visit
from tests.scenes import values_of
from core import continuous as ct


def rows(scene):
    (figure,) = scene.figures.values()
    return figure.tables["rows"]


@pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)
@pytest.mark.slow
def test_every_view_and_tab_reads_well(problem):
    values, words = values_of(f"width=4&samples=64&{problem}"), []
    for view in BOUND_VIEW.options:
        scene = PAGE.finished(values.having(BOUND_VIEW, view), finish)
        assert scene.takeaway and len(rows(scene))
        assert view == "ruler" or (rows(scene)["label_at"] > 0).all()
        words.append(scene.takeaway)
    for tab in TAB.options:
        blocks = PAGE.finished(values.having(TAB, tab), finish).above
        assert blocks
        words += [block.frame.to_string() if isinstance(block, Table) else block for block in blocks]
    assert not re.search(r"\b(nan|inf)\b", " ".join(words).lower())


def ruler(app):
    return charts(app)[0][1]["rows"].set_index("row")["value"]


@pytest.mark.slow
def test_the_ruler_shows_the_library_numbers_and_can_reach_a_useful_bound():
    app = visit("bounds")
    before, bound = ruler(app), ct.a_priori_bound(ct.Problem())
    assert before[["Theorem 3.2", *bound.terms]].tolist() == pytest.approx(
        [bound.total, *bound.terms.values()]
    )
    built = ct.construct(ct.Problem(), width=1024)
    assert before["constructed"] == pytest.approx(ct.optimal_loss(built, ct.Problem()))
    assert 0 < before["trained"] < before["constructed"] < before["zero network"]
    assert "vacuous by 19 orders" in takeaway(app)
    assert "sample term dominates" in takeaway(app)

    next(button for button in app.button if "not vacuous" in button.label).click().run()
    assert ruler(app)["Theorem 3.2"] < before["zero network"]
    assert ruler(app)["trained"] == before["trained"]
    assert "promises something" in takeaway(app)


@pytest.mark.slow
def test_only_vacuous_bounds_are_called_vacuous():
    found = rows(PAGE.finished(values_of("bound_view=tighter&dt=0.001&leaf_width=4096"), finish))
    assert found.loc[found["note"].str.contains("vacuous"), "row"].tolist() == [
        "Theorem 3.10",
        "Theorem 3.11",
    ]


@pytest.mark.slow
def test_refused_training_leaves_the_rest_of_the_page(monkeypatch):
    monkeypatch.setenv("BELLMAN_LAB_MAX_SECONDS", "3")
    app = visit("bounds?seed=991&width=128&samples=32768")
    assert "Lower" in app.error[0].value
    assert charts(app)
    assert takeaway(app)


@pytest.mark.slow
def test_the_page_and_its_tab_go_without_a_network_that_is_training_or_stopped():
    app = visit("bounds?method=adam&seed=992&bounds_tab=steps", wait=False)
    assert app.get("progress") and takeaway(app)
    assert len(app.table[0].value) == 6
    settled(app.button(key="stop:main-run").click().run())
    assert ruler(app).isna().tolist() == [False] * 6 + [True]
    assert len(app.table[0].value) == 6


@pytest.mark.slow
def test_a_run_that_diverged_is_not_certified():
    scene = PAGE.finished(values_of("method=adam&learning_rate=1"), finish)
    assert DIVERGED in scene.below
    assert "certificate" not in scene.numbers


@given(st.sampled_from(list(BOUND_VIEW.options)), st.integers(0, 24), st.integers(0, 15), st.integers(0, 70))
def test_the_theorems_tab_uses_the_sizes_of_the_picture_above_it(shown, wider, shorter, more):
    values = values_of(f"bound_view={shown}&width_power={wider}&dt_power={shorter}&samples_power={more}")
    wider, shorter, more = (10.0**power if shown == "ruler" else 1 for power in (wider, shorter, more))
    bound = ct.a_priori_bound(ct.Problem(dt=0.1 / shorter), width=32 * wider, samples=2048 * more)
    assert explored(values)[1] == bound
    text = PAGE.tabs(values)["theorem"].scene(values, Results()).above[-1]
    assert all(f"**{number(term)}**" in text for term in bound.terms.values())


@pytest.mark.parametrize("view", BOUND_VIEW.options)
def test_each_view_has_three_sliders_and_keeps_the_other_sizes_in_the_sidebar(view):
    in_use = PAGE.in_use(values_of(f"bound_view={view}&method=adam"))
    keys = [setting.key for setting in (*in_use.page, *in_use.more)]
    assert len(in_use.page) == 4
    assert [keys.count(key) for key in ("width", "dt", "leaf_width", "learning_rate")] == [1] * 4
