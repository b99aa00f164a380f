"""The Training page's first screen: the run as it goes, and then any step of it."""

import streamlit as st

from pages.kit import controls, figures, jobs, layout, session
from pages.kit.continuous import sea
from pages.kit.continuous import settings as shared
from pages.kit.continuous.progress import loss_figure, run_until
from pages.kit.continuous.settings import SEED
from pages.kit.player import END, Player
from pages.lessons.training import view
from pages.lessons.training.settings import TRAINING_STEP
from core.continuous.training import Run

HEIGHT = 355


def _stay_at(run: Run | None) -> None:
    """After Stop, the link leads to the step on show. Run again goes on to the end."""
    session.put(TRAINING_STEP, run.history[-1].step if run else END)


def draw(progress: jobs.Progress[Run]) -> None:
    run, values = progress.result, session.values()
    problem, player, point = shared.problem(values), None, run.history[-1] if run else None
    if run and not progress.active:
        player = Player(TRAINING_STEP, [point.step for point in run.history])
        point = run_until(run, player.position).history[-1]
    if optimal := view.optimal_map(problem, shared.boat_start(values)):
        *seas, losses = st.columns(3)
        maps = {
            "policy of the network": view.network_map(problem, point, shared.boat_start(values)),
            "policy of Q*": optimal,
        }
        for column, (name, figure) in zip(seas, maps.items(), strict=True):
            with column:
                sea.draw_map(figure, name, main=True, height=HEIGHT)
    else:
        curves, losses = st.columns([2, 1])
        with curves:
            figures.draw(view.values_figure(problem, point), main="network and Q*", height=HEIGHT)
    with losses:
        figures.draw(loss_figure(run, point), main="loss", height=HEIGHT)

    with st.container(horizontal=True, vertical_alignment="center", key="transport"):
        if player:
            player.scrubber(bare=True)
            player.play_button("Replay")
        jobs.status(progress, run.progress if run else 0.0, "Training", then=_stay_at)
        if not progress.active:
            controls.new_seed(SEED)
    layout.takeaway(view.takeaway(run, point))
