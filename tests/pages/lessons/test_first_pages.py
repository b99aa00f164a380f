"""The Home, Rewards, Effective solution and Notation pages."""

import numpy as np
import pytest

from core import continuous as ct
from pages.shell.catalog import PAGES
from tests.driver import charts, takeaway, visit, widget


def curve(app, action, column, chart=0):
    table = charts(app)[chart][1]["curves"]
    rows = table[table["action"] == action]
    return rows[["state"]].to_numpy(), rows[column].to_numpy()


def test_home_draws_the_optimal_q_of_the_settings_and_links_every_topic():
    app = visit("?norms=3,20&dt=0.3")
    states, drawn = curve(app, "a2", "line", chart=1)
    assert drawn == pytest.approx(ct.optimal_q(ct.Problem(norms=(3, 20), dt=0.3))(states)[:, 1])
    for name in [name for name, entry in PAGES.items() if entry.topic and name != "home"]:
        assert app.get_by_key(f"landmark-{name}").get("page_link")[0].proto.page == name


def test_a_rewards_bars_and_drawn_curve_have_the_norm_picked():
    app = visit("rewards?action=2")
    widget(app, "chosen norm1").set_value(25.0).run()
    assert widget(app, "norm1").value == 25
    states, drawn = curve(app, "a2", "band")
    assert ct.barron_norm(states[:, 0], drawn) == pytest.approx(25, rel=0.02)
    assert charts(app)[1][1]["bars"]["size"].abs().sum() == pytest.approx(25)


@pytest.mark.parametrize(("width", "vacuous"), [(16, True), (4096, False)])
def test_the_rewards_takeaway_calls_a_vacuous_bound_vacuous(width, vacuous):
    assert ("vacuous" in takeaway(visit(f"rewards?norms=8,4&leaf_width={width}"))) == vacuous


def test_the_gap_closes_with_gamma_held_and_not_with_the_horizon_held():
    def gap(app):
        return np.abs(curve(app, "a1", "line")[1] - curve(app, "a1", "band")[1]).max()

    app = visit("effective_solution?dt=0.2")
    coarse = gap(app)
    widget(app, "hold").set_value("horizon").run()
    assert gap(app) == pytest.approx(coarse)
    assert gap(widget(app, "dt").set_value(0.01).run()) > 0.8 * coarse
    assert gap(widget(app, "hold").set_value("gamma").run()) < 0.2 * coarse


@pytest.mark.slow
def test_the_boats_sail_to_different_harbours():
    app = visit("effective_solution?scenario=harbours&dt=0.3&start_x=0.9&start_y=0.1")
    myopic, optimal = (tables["boat"][["s1", "s2"]].to_numpy() for _, tables in charts(app)[:2])
    assert np.array([myopic[0], myopic[-1], optimal[-1]]) == pytest.approx(
        np.array([(0.9, 0.1), (1, 0), (1, 1)]), abs=0.02
    )


def test_notation_has_a_table_in_each_tab():
    assert ["|---|" in tab.markdown[0].value for tab in visit("notation").tabs] == [True] * 4
