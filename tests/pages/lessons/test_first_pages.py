"""The Home and Notation pages."""

import pytest

from pages.shell.catalog import PAGES
from pages.teaching.notation import TAB
from tests.driver import charts, visit
from core import continuous as ct


def curve(app, action, column, chart=0):
    table = charts(app)[chart][1]["curves"]
    rows = table[table["action"] == action]
    return rows[["state"]].to_numpy(), rows[column].to_numpy()


def test_home_draws_the_optimal_q_of_the_settings_and_links_every_topic():
    app = visit("?norms=3,20&dt=0.3")
    states, drawn = curve(app, "a2", "line", chart=2)
    assert drawn == pytest.approx(ct.optimal_q(ct.Problem(norms=(3, 20), dt=0.3))(states)[:, 1])
    for name in [name for name, entry in PAGES.items() if entry.gist]:
        key = "landmark-way-basics" if name == "basics" else f"landmark-{name}"
        assert app.get_by_key(key).get("page_link")[0].proto.page == name


@pytest.mark.parametrize(
    ("link", "before", "after"),
    [("max_tree", ["effective_solution"], ["training"]), ("notation", ["lecture"], [])],
)
def test_a_page_links_to_its_neighbours_in_the_course(link, before, after):
    links = visit(link).get_by_key("neighbours").get("page_link")
    assert [one.proto.page for one in links] == before + after


def test_lecture_mode_has_no_links_to_the_neighbours():
    labels = [one.proto.label for one in visit("notation?present=1").get("page_link")]
    assert "Home" in labels and not any("Previous" in label for label in labels)


def test_notation_has_a_table_in_each_tab():
    assert len(TAB.options) == 5
    for place, name in enumerate(TAB.options):
        assert "|---|" in visit(f"notation?notation_tab={name}").tabs[place].markdown[0].value


def test_notation_explains_the_horizon():
    assert "| horizon |" in visit("notation?notation_tab=continuous_symbols").tabs[1].markdown[0].value
