"""When does a huge MDP act like a small one?"""

import streamlit as st

from core.episodic.lock import CODEBOOKS
from pages.settings import lock as settings
from pages.settings.lock import (
    ACTIONS,
    EPISODES,
    HORIZON,
    KIND,
    LEAK,
    OBSERVATIONS,
    RANK,
    RANK_VIEW,
    RUN_SEED,
    SEEDS,
    STEP,
)
from pages.ui import controls, layout, shell, stage
from pages.views import bellman_rank as view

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

    lock = settings.lock(values)
    stage.show(view.scene(values))
    if matrix:
        st.caption(
            "The MDP is a lock with d hidden lanes, seen through S observations. A *hypothesis* f is a "
            "guess at its best values, and has a *policy* π: take the action rated highest. f's *Bellman "
            "error* is its value now, minus the reward and its own value a step later, averaged over where "
            "a policy leads."
        )
    else:
        st.caption(
            f"The learner never sees its lane, only one of the lane's observations. A secret *codebook* says "
            f"which of the {values[ACTIONS]} actions stays and which jumps at each observation; the others "
            "pay a small decoy and fall into the pit."
        )

    with layout.details("The definition", "The lock and its hypotheses", "V-type and Q-type") as tab:
        if tab == "The definition":
            st.latex(
                r"ε_h(π,f)=\mathbb E\big[f_h(x_h,a_h)-r_h-\max_a f_{h+1}(x_{h+1},a)\big]"
                r"=\langle w_h(π),\,v_h(f)\rangle"
            )
            st.markdown(
                "Policy π plays until step $h$ and sees $x_h$; action $a_h$ then pays $r_h$. The **Bellman "
                "rank** is the fewest dimensions in which $w$ and $v$ exist at every step. It matters "
                "because an error measured under a few policies then foretells the error under all the "
                "others.\n\n"
                "In the matrix, the policies that keep out of the pit come first, by lane, in taller rows. "
                "The faint rows mostly fall, for want of the true codebook. Columns run from the boldest "
                "hypotheses to the most modest, and the depth of a colour is the cube root of the entry's "
                "relative size."
            )
        elif tab == "The lock and its hypotheses":
            st.markdown(
                f"An episode starts in lane 0 and lasts {lock.horizon} steps. At the last, a stay or a jump "
                f"wins 1 with probability 0.5, or {lock.best_return:g} in the prize lane.\n\n"
                f"The learner is given {lock.class_size} hypotheses: each of {CODEBOOKS} codebooks with "
                rf"each of {len(lock.payouts)} beliefs about the prize. One of them is Q\* "
                "(*realizability*), and one step of planning from any of them gives another "
                "(*completeness*). Their number grows with the lanes, and not with the observations."
            )
        else:
            st.markdown(
                "Both types let π lead to the observation, and differ in who then acts.\n\n"
                "- **V-type:** f's own best action. Only π's lane matters, so the rank is at most d. To "
                "measure it a learner must try actions at random, as OLIVE does, which costs a factor of "
                "A.\n"
                "- **Q-type:** π's action. Ordinary episodes measure it, and the regret argument on the "
                "Optimism page uses it. Each codebook acts differently within a lane, so the rank is larger."
            )
