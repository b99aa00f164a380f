"""Does a trained network find Q*?"""

from functools import partial

import streamlit as st

from core.continuous.bounds import lambda_min
from core.continuous.training import Run
from pages.settings import paper
from pages.settings.paper import DT, LEARNING_RATE, PENALTY, SEED, WIDTH
from pages.text import number
from pages.ui import controls, figures, jobs, layout, panel, player, shell, state
from pages.views import training as view
from pages.views import training_details as details
from pages.views import training_files as files

HEIGHT = 355
TABS = ("The network", "Loss and steering", "The penalty", "Take it away")


def draw(progress: jobs.Progress[Run], frame: int) -> None:
    run = progress.result
    point = run.history[frame] if run else None
    if problem.state_dim == 2:
        *seas, losses = st.columns(3)
        for sea, (name, figure) in zip(
            seas, view.maps(problem, point, paper.boat_start(values)).items(), strict=True
        ):
            with sea:
                figures.draw_map(figure, name, main=True, height=HEIGHT)
    else:
        curves, losses = st.columns([2, 1])
        with curves:
            figures.draw(view.values_figure(problem, point), main="network and Q*", height=HEIGHT)
    with losses:
        figures.draw(view.loss_figure(run, point), main="loss", height=HEIGHT)

    with st.container(horizontal=True, vertical_alignment="center", key="transport"):
        if run and not progress.active:
            player.transport(view.frame_labels(run))
        jobs.status(progress, run.progress if run else 0.0, "Training")
        if not progress.active and st.button("New seed", key="new seed"):
            state.put(SEED, (values[SEED] + 1) % len(SEED.stops))
            st.rerun()
    layout.takeaway(view.takeaway(run, point))


def draw_details(tab: str, run: Run) -> None:
    if tab == "The network":
        st.markdown(details.size_note(run))
        figures.draw(details.diagram(run), height=150)
        names = run.problem.names
        action = st.selectbox(
            "What each block adds, for action", range(len(names)), format_func=names.__getitem__
        )
        figures.draw(details.blocks_figure(run, action), height=330)
        st.markdown(details.method_note(run))
    elif tab == "Loss and steering":
        *charts, returns = details.steering(run)
        st.markdown(
            "The loss asks for the right *values*. Steering needs only the right *order* of the actions, and "
            "where two are nearly tied, a tiny error swaps them."
        )
        for column, figure in zip(st.columns(2), charts, strict=True):
            with column:
                figures.draw(figure, height=300)
        st.markdown(returns)
    elif tab == "The penalty":
        st.latex(
            r"\frac1{2n}\sum_{i=1}^n\Big(f(s_i,a_i)-r_i-γ\max_{a}f(s_i',a)\Big)^2"
            r"+\frac{λ}{\sqrt n}\,P^2\ln4(P+1)"
        )
        st.markdown(
            "Training lowers this sum of the Bellman loss and a penalty on the weighted path norm $P$. The "
            f"theorem is about its exact minimiser at λ ≥ {number(lambda_min(run.problem))}; this run has "
            f"λ = {number(run.settings.penalty)}. Move λ to λ_min, and see what is left of the network."
        )
        figures.draw(details.path_norm_figure(run), height=300)
    else:
        with st.container(horizontal=True):
            offer = partial(st.download_button, on_click="ignore")
            offer(
                "Download the network", partial(files.network_file, run), "network.json", "application/json"
            )
            offer("Download the script", partial(files.script, run), "reproduce.py", "text/x-python")
        st.markdown(
            'Read the network with `ct.load_network("network.json")`. The script trains it again from '
            "the same seed, to the end, and prints the numbers above."
        )
        st.code(files.script(run), height=320)


with shell.start("training", own=[WIDTH, DT, LEARNING_RATE, PENALTY]) as values:
    problem = paper.problem(values)
    sliders = paper.training_sliders(values)
    *columns, last = layout.control_row(*[1] * (len(sliders) + 1))
    for column, setting in zip(columns, sliders, strict=True):
        with column:
            controls.slider(setting)
    with last:
        panel.penalty_slider()

    ended = player.play("training", view.task(values), draw)
    st.caption(view.caption(problem))
    with layout.details(*TABS) as tab:
        if ended.result and not ended.active:
            draw_details(tab, ended.result)
        else:
            st.markdown("This appears when training ends.")
