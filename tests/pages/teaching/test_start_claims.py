"""What Start here tells its reader is true of the pictures that it shows, at every stop of its sliders."""

import numpy as np
import pytest

from pages.teaching.plans import load
from tests.claims import finish

pytestmark = pytest.mark.slow
STEPS = {step.title: step for step in load("start").steps}


def scene(view):
    return view.page.finished(view.values, finish)


def along(title):
    step = STEPS[title]
    return {
        stop: step.page.finished(step.slider.moved(step.values, stop), finish) for stop in step.slider.stops
    }


def measured(title, name):
    return {stop: one.numbers[name].value for stop, one in along(title).items()}


def right_choice(title):
    return STEPS[title].choices[STEPS[title].correct - 1]


def test_it_takes_about_twenty_minutes_and_moves_the_four_settings():
    assert 18 <= sum(step.minutes for step in STEPS.values()) <= 25
    trained = {step.slider.key for step in STEPS.values() if step.slider and step.page.name == "training"}
    assert trained == {"norms", "actions", "width", "dt"}


def test_patience_changes_the_harbour():
    pays = measured("How patient are you?", "best_pays")
    assert (pays[0.5], pays[0.9], pays[0.95]) == (0.5, 0.7, 1)
    assert right_choice("How patient are you?").startswith("North-east")
    assert (
        f"{0.95**20:.0%} of its size, where it counted for {0.9**20:.0%}"
        in STEPS["How patient are you?"].answer
    )


def test_the_values_settle_and_the_north_east_spreads():
    scenes = list(along("Value spreads over the sea").values())
    shares = [np.mean(one.figures["the values"].tables["cells"]["action"] == "north-east") for one in scenes]
    assert shares[-1] > 1.3 * shares[0]
    assert scenes[-1].numbers["gap"].value < 0.005
    assert "south-west" in scenes[1].takeaway
    assert right_choice("Value spreads over the sea").lower() in scenes[-1].takeaway


def test_the_network_learns_the_sea():
    assert scene(STEPS["A network fills in the gaps"]).numbers["agreement"].value > 90


def test_composing_the_blocks_gains_little():
    numbers = scene(STEPS["Inside the network"]).numbers
    assert numbers["one_layer_error"].value < 1.2 * numbers["action_error"].value


def test_harder_rewards_raise_the_error_several_times_over():
    errors = measured("Harder rewards", "error")
    assert errors[10] < 0.2
    assert errors[50] > 4 * errors[10]
    assert "several times" in right_choice("Harder rewards")


def test_more_neurons_cure_it():
    errors = list(measured("More neurons", "error").values())
    assert errors == sorted(errors, reverse=True)
    assert errors[0] > 5 > 1 > errors[-1]


def test_more_actions_are_still_learned():
    assert max(measured("More actions", "error").values()) < 1


def test_short_steps_give_the_nearer_harbours_their_parts():
    step = STEPS["Shorter steps"]
    before, after = (scene(view).figures["policy of the network"].tables["regions"] for view in step.views)
    assert (before["action"].nunique(), after["action"].nunique()) == (1, 4)
    assert "nearer" in right_choice("Shorter steps")


def test_the_bound_is_vacuous():
    numbers = scene(STEPS["What does the theorem promise?"]).numbers
    assert numbers["bound"].value > numbers["zero_loss"].value > numbers["loss"].value


def test_random_play_falls_and_one_guess_has_no_error():
    assert scene(STEPS["When samples must be earned"]).numbers["pit"].value > 90
    assert sum(error == pytest.approx(0) for error in measured("Testing a guess", "error").values()) == 1


def test_the_rank_does_not_grow_with_the_observations():
    assert set(measured("Bellman rank", "rank").values()) == {4}
    assert set(measured("Bellman rank", "guesses").values()) == {80}
    assert right_choice("Bellman rank") == "Still 4"
