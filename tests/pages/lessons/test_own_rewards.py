import json
import re
from urllib.parse import urlencode

import numpy as np
import pytest

from core.continuous.problems.reward_table import to_frame
from core.continuous.problems.rewards import Curves
from pages.kit.continuous.settings import SCENARIO, TABLE
from pages.kit.continuous.topic import CONTINUOUS
from pages.lessons.rewards.editor import PASTED, TEMPLATE, UPLOADED
from pages.shell.catalog import PAGES
from tests.driver import charts, settled, takeaway, visit

RAMP = "state,ramp,flat\n0,0,0.3\n0.5,0,0.3\n1,0.5,0.3"
AWKWARD = Curves(
    ("**bold** $x$ <b>", "=1+1", "[a](b) | `c` :red[é]", "state", "a.b['\"\\"),
    (0.0, 0.3, 1.0),
    ((0.5, -0.2, 0.1), (0.0, 0.0, 0.0), (-1.0, 0.4, 1.0), (0.2, 0.2, 0.2), (0.2, 0.2, 0.2)),
)
ZEROS = Curves(("left", "right"), (0.0, 1.0), ((0.0, 0.0), (0.0, 0.0)))
PAPER_PAGES = [name for name, entry in PAGES.items() if entry.topic is CONTINUOUS]


def stored(app):
    return app.session_state["settings"].values[TABLE]


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    return settled(app)


def paste(app, text):
    app.text_area(key=PASTED).set_value(text)
    return press(app, "Use the pasted table")


def link(page, table, **others):
    return f"{page}?{urlencode({'scenario': 'table', 'table': TABLE.write(table), **others})}"


@pytest.fixture
def app():
    return visit("rewards?scenario=table")


def test_the_example_in_the_grid_is_used_on_request(app):
    assert stored(app) is None
    assert stored(press(app, "Use this table")) == TEMPLATE


def test_awkward_names_pass_through_the_grid_unchanged():
    app = press(visit(link("rewards", AWKWARD)), "Use this table")
    assert not app.error
    assert stored(app) == AWKWARD


def test_a_pasted_table_shows_its_exact_norms_and_travels_in_the_link(app):
    paste(app, RAMP)
    assert app.session_state["settings"].values[SCENARIO] == "table"
    norms = next(frame.value for frame in app.dataframe if "Action" in frame.value)
    assert norms.to_numpy().tolist() == [["ramp", "1.5"], ["flat", "0.3"]]
    assert any("travels in the link" in text.value for text in app.markdown)
    assert stored(visit(f"rewards?{urlencode(app.query_params, doseq=True)}")) == stored(app)


def test_an_uploaded_table_too_large_for_the_link_is_used_and_says_so(app):
    columns = np.random.default_rng(0).uniform(-1, 1, (2, 400)).tolist()
    table = Curves(("a", "b"), tuple(np.linspace(0, 1, 400).tolist()), tuple(map(tuple, columns)))
    app.file_uploader(key=UPLOADED).upload("noise.csv", to_frame(table).to_csv().encode()).run()
    assert stored(settled(app)) == table
    assert "table" not in app.query_params
    assert any("a reload loses it" in warning.value for warning in app.warning)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RAMP.replace("0.5,0,", "0.5,*low*,"), r'Row 3, column "ramp": "\*low\*" is not a number'),
        ("", "The table is empty"),
        (
            f"s,{','.join('abcdefghijklmnopq')}\n0{',0' * 17}\n1{',0' * 17}",
            "17 actions, and the app takes 2 to 16",
        ),
    ],
)
def test_a_mistake_keeps_the_rewards_and_the_text(app, text, message):
    before = stored(paste(app, RAMP)), takeaway(app)
    paste(app, text)
    assert message in re.sub(r"\\([^*])", r"\1", app.error[0].value)
    assert (stored(app), takeaway(app)) == before
    assert app.text_area(key=PASTED).value == text


@pytest.mark.parametrize("page", PAPER_PAGES)
@pytest.mark.parametrize(
    ("table", "state_dim"),
    [(AWKWARD, 1), (AWKWARD, 2), (ZEROS, 1)],
    ids=["awkward", "awkward in 2-D", "zeros"],
)
@pytest.mark.slow
def test_every_paper_page_works_on_a_table(page, table, state_dim):
    app = visit(link(page, table, state_dim=state_dim, width=8, samples=256, leaf_width=64))
    assert stored(app) == table
    assert [error.value for error in app.error] == []
    drawn = charts(app)
    # A loss of zero has no place on a log axis.
    assert any(len(frame) for _, frames in drawn for frame in frames.values()) or (drawn and table == ZEROS)
    for text in (*app.markdown, *app.caption, *app.warning, *app.info):
        assert not re.search(r"\b(nan|inf)\b", text.value)
        assert not any(name in text.value for name in AWKWARD.names[:3])
    for spec, _ in drawn:
        assert not re.search(r"\b(NaN|Infinity)\b", json.dumps(spec))
