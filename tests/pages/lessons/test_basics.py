"""Basics: its three views say what their pictures show, and a link holds a voyage."""

import itertools

import pytest

from pages.lessons.basics import BACKUPS, GAMMA, SAMPLES, VOYAGE
from tests.driver import takeaway, visit
from tests.scenes import assert_presentable, scene_at


def test_three_harbours_are_the_best_in_turn_as_gamma_rises():
    scenes = [scene_at(f"basics?basics_gamma={gamma}") for gamma in GAMMA.stops]
    pays = [scene.numbers["best_pays"].value for scene in scenes]
    assert [paid for paid, _ in itertools.groupby(pays)] == [0.5, 0.7, 1.0]
    for scene, paid in zip(scenes, pays, strict=True):
        harbours, path = (scene.figures["the voyages"].tables[name] for name in ("harbours", "best"))
        harbour = harbours[harbours.pays == paid].iloc[0]
        assert f"goes **{harbour.action}**" in scene.takeaway
        assert list(path.iloc[-1][["s1", "s2"]]) == pytest.approx([harbour.s1, harbour.s2], abs=0.1)


@pytest.mark.parametrize(("voyage", "matches"), [("nw,nw", True), ("sw,ne,nw", False)])
def test_the_bars_add_up_to_the_return_and_only_a_best_voyage_is_praised(voyage, matches):
    scene = scene_at(f"basics?basics_voyage={voyage}")
    bars = scene.figures["the return"].tables["rewards"]
    assert len(bars) == scene.numbers["steps"].value == 5 * len(voyage.split(","))
    assert (bars.reward * 0.9**bars.step).sum() == pytest.approx(scene.numbers["return"].value)
    assert ("matches the best" in scene.takeaway) == matches


@pytest.mark.parametrize(
    ("text", "legs", "is_sound"),
    [
        ("", (), True),
        ("sw,ne", (0, 3), True),
        ("sw,up,ne", (0, 3), False),
        ("se," * 8 + "se", (1,) * 8, False),
    ],
)
def test_a_link_keeps_the_usable_legs_of_a_voyage(text, legs, is_sound):
    read, fault = VOYAGE.read(text)
    assert (read, fault is None) == (legs, is_sound)
    assert VOYAGE.read(VOYAGE.write(read)) == (legs, None)


@pytest.mark.parametrize("gamma", [GAMMA.stops[0], GAMMA.stops[-1]])
def test_backups_start_at_zero_and_end_at_the_best_voyages_return(gamma):
    first, second, last = (
        scene_at(f"basics?basics_view=backup&basics_gamma={gamma}&basics_backups={count}")
        for count in (0, 2, BACKUPS.stops[-1])
    )
    assert not first.figures["the values"].tables["cells"].value.any()
    assert "short of Q" in second.takeaway and "have settled" in last.takeaway
    best = scene_at(f"basics?basics_gamma={gamma}").numbers["best_return"].value
    assert last.numbers["value"].value == pytest.approx(best, abs=2e-3)
    reward, later, value = (second.numbers[name].value for name in ("reward", "next_value", "value"))
    assert value == pytest.approx(reward + gamma * later)
    cells = second.figures["the values"].tables["cells"].set_index(["s1", "s2"])
    assert cells.value[0.2, 0.3] == pytest.approx(value, abs=1e-4)
    assert f"**{cells.action[0.2, 0.3]}**" in second.takeaway


def test_more_samples_add_dots_and_move_none():
    few, many = (
        scene_at(f"basics?basics_view=sample&basics_samples={count}").figures["the samples"].tables["dots"]
        for count in (5, SAMPLES.stops[-1])
    )
    assert len(few) == 5 and few.equals(many[:5])


@pytest.mark.slow
def test_every_view_can_be_saved():
    links = "voyage=ne,se", "view=backup", "view=backup&basics_backups=3", "view=sample&basics_samples=1"
    assert_presentable([scene_at(f"basics?basics_{link}") for link in links])


@pytest.mark.slow
def test_a_press_makes_one_backup_even_between_the_sliders_stops():
    app = visit("basics?basics_view=backup&basics_backups=20")
    next(button for button in app.button if button.label == "Back up once").click().run()
    assert takeaway(app).startswith("After 21 backups")
