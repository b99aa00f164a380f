"""When does a huge MDP act like a small one?"""

import streamlit as st

from pages import shell
from pages.kit import controls, layout, stage
from pages.kit.episodic import settings as shared
from pages.kit.episodic.settings import (
    ACTIONS,
    EPISODES,
    HORIZON,
    LEAK,
    OBSERVATIONS,
    RANK,
    RUN_SEED,
    SEEDS,
    STEP,
)
from pages.lessons.bellman_rank import tabs, view
from pages.lessons.bellman_rank.settings import KIND, RANK_VIEW

with shell.start("bellman_rank", own=[RANK, OBSERVATIONS, LEAK, EPISODES, SEEDS, RUN_SEED]) as values:
    with st.container(horizontal=True, gap="small"):
        matrix = controls.choice(RANK_VIEW, look="bare") == "matrix"
        if matrix:
            controls.choice(KIND, look="bare")
    lanes, observations, *others = layout.control_row(1, 1, 1, 1)
    with lanes:
        controls.slider(RANK)
    with observations:
        controls.slider(OBSERVATIONS)
    if matrix:
        with others[0]:
            controls.slider(STEP, stops=range(values[HORIZON]))
        with others[1]:
            controls.slider(LEAK)

    lock = shared.lock(values)
    stage.show(view.scene(values))
    if matrix:
        st.caption(
            "The MDP is a lock with d lanes, which show S observations in all. A *hypothesis* f is a "
            "guess at its best values, and has a *policy* π: take the action rated highest. f's *Bellman "
            "error* is its value now, minus the reward and its own value a step later, averaged over where "
            "a policy leads."
        )
    else:
        st.caption(
            f"A *codebook* says which of the {values[ACTIONS]} actions stays and which jumps at each "
            "observation; the others pay a small decoy and fall into the pit. The hypotheses know each "
            "observation's lane. What is hidden is the true codebook, and which lane has the prize."
        )

    tabs.draw(lock)
