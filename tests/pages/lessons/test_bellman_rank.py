"""The Bellman rank page draws the library's numbers, and says what it drew."""

import base64
import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from pages.lessons.bellman_rank import RANK_VIEW, TAB
from pages.teaching import plans, slide_screens
from pages.ui import exports
from tests import exploration
from tests.driver import takeaway, visit, widget
from tests.exploration import ENDS, table
from tests.scenes import scene_at
from core import episodic as ep


@pytest.mark.slow
@pytest.mark.parametrize("view", RANK_VIEW.options)
@pytest.mark.parametrize("ends", ENDS)
def test_every_view_draws_at_the_ends_of_the_ranges(view, ends):
    exploration.assert_draws(f"bellman_rank?{RANK_VIEW.key}={view}&{ENDS[ends]}")


@pytest.mark.slow
def test_an_impossible_lock_names_the_setting_and_can_be_mended():
    exploration.assert_an_impossible_lock_can_be_mended("bellman_rank")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "view"), [("", "lock"), ("?rank=3", "matrix"), ("?rank_view=lock", "lock")]
)
def test_a_visitor_starts_on_the_lock_and_a_link_without_a_view_shows_the_matrix(query, view):
    app = visit(f"bellman_rank{query}")
    assert widget(app.run(), "rank_view").value == view
    assert ("Luck seldom opens" in takeaway(app)) == (view == "lock")


@pytest.mark.parametrize("version", ["", "version = 2"])
@pytest.mark.parametrize("link", ["bellman_rank", "bellman_rank?rank=3"])
def test_a_plan_without_a_view_shows_the_matrix(version, link):
    text = f'{version}\ntitle = "T"\n[[steps]]\ntitle = "S"\nlink = "{link}"\nquestion = "Q"\nanswer = "A"'
    (step,) = plans.parse("old", text.encode()).steps
    assert "error matrix" in step.page.finished(step.values).figures


@pytest.mark.slow
def test_the_buttons_play_one_episode_and_start_the_next():
    app = visit("bellman_rank?rank_view=lock&rank=2&horizon=2")

    def button(label):
        return next(one for one in app.button if one.label == label)

    for _ in range(2):
        if not button("1").disabled:
            button("1").click().run()
    assert button("1").disabled and "That pays" in takeaway(app)
    button("New episode").click().run()
    assert not button("1").disabled and "Luck can open" in takeaway(app)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "rank"),
    [("rank=4", 4), ("rank=9", 9), ("rank=9&horizon=8", 9), ("rank=9&horizon=8&kind=Q", 72)],
)
def test_the_rank_follows_the_lanes_and_not_the_observations(query, rank):
    scene = scene_at(f"bellman_rank?rank_view=matrix&observations=10000&{query}")
    assert f"**rank {rank}**" in scene.takeaway
    assert (table(scene, "spectrum")["singular_value"] > 1e-10).sum() == rank


def test_the_picture_and_the_download_are_the_matrix():
    matrix = ep.bellman_error_matrix(ep.Lock(), step=0, kind="Q")
    scene = scene_at("bellman_rank?rank_view=matrix&step=0&kind=Q")
    address = table(scene, "blocks")["picture"][0]
    opacity = np.asarray(Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))))[..., 3] / 255
    assert_allclose(
        np.sort(opacity**3, None), np.sort(np.abs(matrix), None) / np.abs(matrix).max(), atol=0.02
    )
    exported = exports.figure_csv(scene.figures["error matrix"])
    assert_allclose(pd.read_csv(io.BytesIO(exported), index_col=0), matrix)


@pytest.mark.slow
def test_the_matrix_keeps_its_pictures_in_a_slide():
    figure = scene_at("bellman_rank?rank_view=matrix").figures["error matrix"]
    assert exports.figure_svg(figure).count(b"data:image/png") == 3


def test_the_lock_opens_with_one_picture_and_a_plan_can_name_three():
    start, moved = (scene_at(f"bellman_rank?rank_view=lock&lock_moves={moves}") for moves in ("", "1"))
    assert list(start.figures) == ["the lock"] and "codebook" not in start.takeaway + start.aside[0]
    assert list(moved.aside[0].figures) == ["the codebooks"]
    named = [name for picture in (1, 2, 3) for name in slide_screens.chosen(start, picture)]
    assert named == ["the lock", "an observation", "the codebooks"]


@pytest.mark.parametrize(("rank", "seed"), [(2, 1), (4, 0)])
def test_a_guesss_errors_are_a_column_of_the_matrixs_second_factor(rank, seed):
    lock, right, specs = ep.Lock(rank=rank, seed=seed), [], set()
    v = lock.error_factors(step=lock.horizon - 1).v[lock.true_codebook * len(lock.payouts) :]
    for index in range(2 * rank + 1):
        scene = scene_at(f"bellman_rank?rank_view=guess&rank={rank}&lock_seed={seed}&rank_guess={index + 1}")
        errors = table(scene, "lanes")["error"]
        assert_allclose(errors, v[index], atol=1e-9)
        assert abs(scene.numbers["error"].value) == errors.abs().max()
        assert ("is right" in scene.takeaway) != (f"wrong in {(errors != 0).sum()} of" in scene.takeaway)
        right += [index] * ("is right" in scene.takeaway)
        specs.add(scene.figures["one guess"].spec)
    assert right == [lock.optimal_index % len(lock.payouts)] and len(specs) == 1


def test_a_guess_past_the_last_is_the_last():
    assert "Guess 9 " in scene_at("bellman_rank?rank_view=guess&rank_guess=33").takeaway


def test_each_tab_has_its_own_text():
    texts = [scene_at(f"bellman_rank?{TAB.key}={tab}").above[0] for tab in TAB.options]
    assert len(set(texts)) == 3 and f"{ep.Lock().class_size} hypotheses" in texts[0]
