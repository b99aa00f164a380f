"""Each verdict of the proof's lessons agrees with a reading of that scene's own figure tables.

The readings here share no code with core/evidence.py. Cheap pages run at a seeded spread of settings. The
rates get made-up results of every shape, and one real run.
"""

import re
from urllib.parse import urlencode

import numpy as np
import pytest
from hypothesis import given

from pages.shell.catalog import BY_KEY
from pages.ui.scene import Table
from pages.ui.text import number, percent
from tests.driver import visit, widget
from tests.headlines import assert_has_shape, given_results, shapes, tables, wandering
from tests.scenes import opened, scene_at
from tests.strategies import seeds
from core import continuous as ct
from core.continuous.experiments import sweeps


def spread(page, keys, count, **choices):
    """Links with every key at its least, every key at its most, and then drawn at random."""
    options = {key: BY_KEY[key].stops for key in keys.split()} | choices
    rng = np.random.default_rng(0)
    picks = [lambda stops: 0, lambda stops: -1] + [lambda stops: rng.integers(len(stops))] * (count - 2)
    return [f"{page}?{urlencode({k: stops[pick(stops)] for k, stops in options.items()})}" for pick in picks]


def strips_agree(scene):
    """The share of the drawn line on which the two strips have one colour."""
    z = np.linspace(0, 1, 161)
    first, second = (
        strip["action"].to_numpy()[np.searchsorted(strip["state"], z, side="right") - 1]
        for _, strip in tables(scene)["policies"].groupby("policy")
    )
    return float(np.mean(first == second))


NORMS = ["0.1,0.1", "8,10", "3,9,20", "50,50"]
GAMMAS = [0.01, 0.5, 0.9, 0.95]


@pytest.mark.slow
@pytest.mark.parametrize(
    "link", spread("effective_solution", "dt", 8, gamma=GAMMAS, norms=NORMS, state_dim=[1, 1, 3, 32])
)
def test_planning_changes_as_many_choices_as_the_strips_show(link):
    scene = scene_at(link)
    agree = strips_agree(scene)
    ranges = {"almost no choices": (0.95, 1), "a few choices": (0.85, 0.95), "many choices": (0, 0.85)}
    ((low, high),) = (ends for words, ends in ranges.items() if words in scene.takeaway)
    assert low - 0.02 <= agree <= high + 0.02
    assert float(re.search(r"\*\*([\d.]+)%", scene.takeaway)[1]) == pytest.approx(100 * agree, abs=2)


@pytest.mark.slow
def test_agreement_over_the_cube_is_told_from_that_on_the_drawn_diagonal():
    scene = scene_at("effective_solution?state_dim=32&norms=8,10&dt=0.99")
    assert "many choices on the diagonal" in scene.takeaway
    assert f"**{percent(strips_agree(scene))}** of it, and on **99%** of the whole cube" in scene.takeaway
    assert scene.numbers["agreement"].text == "99%"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "bound"),
    [
        ("anchor_dt=0.0001", "rises"),
        ("anchor_dt=0.1&norms=8,10", "stays level"),
        ("gamma=0.01&norms=50,50", "rises"),
    ],
)
def test_each_curve_of_the_gap_is_described_as_it_is_drawn(query, bound):
    scene = scene_at(f"effective_solution?hold=horizon&effective_solution_tab=gap&{query}")
    gaps = tables(scene)["gaps"].sort_values("dt", ascending=False).groupby(["hold", "kind"])["gap"]
    order = [(hold, kind) for hold in ("γ held", "horizon held") for kind in ("measured", "proved bound")]
    for curve, shape in zip(order, shapes(scene.takeaway), strict=True):
        assert_has_shape(gaps.get_group(curve), shape, 2)
    assert shape.startswith(bound) and "constant" not in scene.above[0]


@pytest.mark.slow
def test_a_slider_between_its_stops_reads_as_a_short_number_of_its_own():
    app = visit("effective_solution?norms=8,10&dt=0.004757514513143853&gamma=0.900000001", wait=False)
    app.session_state["more"] = True
    assert "0.0047575" in widget(app.run(), "dt").options
    assert {"0.9", "≈ 0.9"} <= set(widget(app, "gamma").options)


def slope_table(scene):
    (table,) = (block.frame for block in scene.below if isinstance(block, Table))
    return table


def assert_table_reads_the_points(table, points):
    for name, line in points.groupby("line"):
        (shape,) = shapes(table.loc[name, "the whole line"])
        assert_has_shape(line["mean"], shape, 2)
        if said := re.fullmatch(r"(\S+) ± \S+(?: up to (\S+))?", table.loc[name, "fitted slope"]):
            fitted = line[line["x"] <= float(said[2] or "inf")]
            slope = np.polyfit(np.log(fitted["x"]), np.log(fitted["mean"]), 1)[0]
            assert float(said[1].replace("−", "-")) == pytest.approx(slope, abs=0.006)
            assert said[2] or "then" not in shape


@pytest.mark.slow
def test_a_line_that_climbs_past_a_level_start_is_given_no_slope():
    table = slope_table(scene_at("rates?sweep=dt&rates_tab=theory"))
    assert table.loc[sweeps.BELLMAN, "fitted slope"] == "no one slope"
    assert table.loc[sweeps.SOLUTION, "fitted slope"].endswith("up to 0.01")
    assert_table_reads_the_points(table, tables(scene_at("rates?sweep=dt"))["points"])


@given(seeds)
@pytest.mark.slow
def test_the_rates_read_any_sweep(seed):
    rng = np.random.default_rng(seed)
    name = str(rng.choice(list(sweeps.AXES)))
    axis = sweeps.AXES[name]
    points = dict.fromkeys(axis.lines, axis.points) | {sweeps.TRAINED: axis.trained_points}
    found = [
        sweeps.Measurement(line, x, 0, loss)
        for line, xs in points.items()
        for x, loss in zip(xs, wandering(rng, len(xs)), strict=True)
    ]
    sweep = sweeps.Sweep(name, tuple(found), progress=1.0)
    scene, tab = (
        given_results(f"rates?sweep={name}{tab}", trained=sweep) for tab in ("", "&rates_tab=theory")
    )
    drawn = tables(scene)
    assert_table_reads_the_points(slope_table(tab), drawn["points"])
    near = [
        abs(s - axis.lines[line]) <= 0.15
        for line, s in drawn["slopes"][["line", "slope"]].to_numpy()
        if line in axis.lines
    ]
    assert ("**Yes.**" in scene.takeaway) == any(near)
    if name == "learning_rate":
        losses = drawn["points"].set_index("x")["mean"]
        best = losses.index[losses <= 2 * losses.min()]
        said = (
            "no clear difference" if len(best) == len(losses) else f"**η = {' or '.join(map(number, best))}**"
        )
        assert said in scene.takeaway


SMALL = {"width": [4], "samples": [64], "gamma": GAMMAS, "norms": NORMS}


@pytest.mark.slow
@pytest.mark.parametrize(
    "link", spread("bounds", "dt leaf_width penalty width_power dt_power samples_power", 6, **SMALL)
)
def test_each_view_of_the_bounds_reads_its_rows(link):
    ruler, ladder, tighter = (
        scene_at(f"{link}&bound_view={view}") for view in ("ruler", "ladder", "tighter")
    )
    at = tables(ruler)["rows"].set_index("row")["value"]
    zero, terms = at["zero network"], at[at.index.str.endswith("term")].sort_values()
    assert ("promises something" in ruler.takeaway) == (at["Theorem 3.2"] < 0.9 * zero)
    if "vacuous" in ruler.takeaway:
        assert at["Theorem 3.2"] > zero
        assert (f"{terms.index[-1]} dominates" in ruler.takeaway) == (terms.iloc[-1] > 2 * terms.iloc[-2])

    steps = tables(ladder)["rows"].pivot(index="row", columns="kind", values="value")
    assert ("Each step pays" in ladder.takeaway) == (steps["proved"] > 2 * steps["measured"]).all()

    at = tables(tighter)["rows"].set_index("row")["value"]
    simple, papers = (
        at[["direct bound", "certificate"]].to_numpy(),
        at[["Theorem 3.10", "Theorem 3.11"]].to_numpy(),
    )
    assert ("promise more" in tighter.takeaway) == ((simple < 0.9 * papers).all() and simple.min() < zero)


@pytest.mark.slow
def test_the_bound_is_taken_at_the_penalty_that_the_page_names():
    least, link = ct.a_priori_bound(ct.Problem(), width=4, samples=64), "bounds?width=4&samples=64"
    term = least.sample_term * (1e6 + 1) / (least.lambda_min + 1)
    ruler, ladder = (scene_at(f"{link}&penalty=1e6&bound_view={view}") for view in ("ruler", "ladder"))
    assert tables(ruler)["rows"].set_index("row")["value"]["sample term"] == pytest.approx(term)
    assert tables(ladder)["rows"]["value"].iloc[-1] == ruler.numbers["bound"].value
    text = scene_at(f"{link}&penalty=1e6&bounds_tab=theorem").above[-1]
    assert f"**{number(term)}**" in text and "both use λ = 10⁶" in text
    assert f"is for λ = λ_min = {number(least.lambda_min)}" in scene_at(link).below[-1].text


@pytest.mark.slow
@pytest.mark.parametrize("link", spread("training", "dt", 4, state_dim=[1, 1, 3, 8], **SMALL))
def test_training_quotes_what_its_picture_shows(link):
    scene = scene_at(link)
    curves = tables(scene)["curves"]
    error = np.linalg.norm(curves["line"] - curves["band"]) / np.linalg.norm(curves["band"])
    if "state_dim=1" in link:
        assert scene.numbers["error"].value == pytest.approx(100 * error, rel=0.15)
        assert scene.numbers["agreement"].value == pytest.approx(100 * strips_agree(scene), abs=2)
        assert "found Q" not in scene.takeaway or error < 0.023
    else:
        assert f"on the diagonal drawn, {percent(error)} and {percent(strips_agree(scene))}" in scene.takeaway


@pytest.mark.slow
@pytest.mark.parametrize("link", spread("rewards", "leaf_width", 8, norms=NORMS, state_dim=[1, 1, 1, 32]))
def test_a_copy_is_called_as_good_as_it_is_drawn_or_is_said_to_be_measured_elsewhere(link):
    scene, tree = scene_at(link), scene_at(link.replace("rewards", "max_tree"))
    on_a_line = "state_dim=1" in link
    assert ("whole cube" not in scene.takeaway) == ("diagonal" not in tree.takeaway) == on_a_line
    page, values = opened(link)
    curves = tables(scene)["curves"].query(
        f"action == 'a{min(values[page.settings[0]], len(values[BY_KEY['norms']]))}'"
    )
    share = ((curves["line"] - curves["band"]) ** 2).mean() / (curves["band"] ** 2).mean()
    ranges = {"closely": (0, 0.01), "roughly": (0.01, 0.9), "no better than 0": (0.9, np.inf)}
    ((low, high),) = (ends for words, ends in ranges.items() if words in scene.takeaway)
    assert not on_a_line or 0.9 * low <= share <= 1.1 * high
