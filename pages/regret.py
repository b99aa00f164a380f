"""What does exploration cost?"""

import streamlit as st

from pages.settings.lock import EPISODES, LEARNERS, REGRET_VIEW
from pages.ui import controls, layout, shell, stage, state
from pages.views import regret as view

CAPTIONS = {
    "curves": "*Regret* adds up how much less each episode's policy earns than the best one, so a flat "
    "curve means that the lock is solved. Lines are means; bands run from the 10th to the 90th percentile "
    "of the runs.",
    "scaling": "The number of lanes d is the lock's Bellman rank. Both charts share one log scale of "
    "regret, the return lost against always playing best. Bands run from the 10th to the 90th percentile of "
    "the runs.",
    "gaps": "Global optimism alone. The *gap* is how much more the prize lane pays. On any one lock, regret "
    "levels off; a rate like √T describes the worst lock for each length of run T. The dashed line is a "
    "slope, not a bound.",
}


def choose_learners(names: list[str]) -> None:
    """The last learner can't be switched off."""
    if names:
        state.put(LEARNERS, LEARNERS.read(",".join(names))[0])


with shell.start("regret", own=[EPISODES]) as values:
    views, length = layout.control_row(3, 2)
    with views:
        shown = controls.choice(REGRET_VIEW, look="bare")
    with length:
        controls.slider(EPISODES)
    if shown != "gaps":
        st.pills(
            LEARNERS.label,
            list(LEARNERS.options),
            format_func=LEARNERS.options.__getitem__,
            default=list(values[LEARNERS]),
            selection_mode="multi",
            label_visibility="collapsed",
            **controls.bound(LEARNERS.key, list(values[LEARNERS]), choose_learners),
        )

    run = stage.show_run("regret", view.task(values), lambda study: view.SCENES[shown](study, values))
    st.caption(CAPTIONS[shown])
    with layout.details("The learners", "The numbers", "What this does not show") as tab:
        if tab == "The learners":
            st.markdown(
                "- **Global optimism** plays the hypothesis that promises most, among those that fit the "
                "data.\n"
                "- **ε-greedy** plays the best fit from the same hypotheses, and acts at random one step in "
                "ten.\n"
                "- **OLIVE** tests the boldest hypothesis on a batch of episodes. If it fails, OLIVE acts "
                "at random at its worst step, and drops every hypothesis whose average error there is "
                "large.\n"
                "- **LSVI-UCB** is told the true codebook, and so each observation's lane and safe actions. "
                "It adds a bonus to what it has tried little.\n"
                "- **Tabular UCBVI** uses the same bonus and no hypotheses: it learns each observation on "
                "its own.\n\n"
                "Only the episodes are sampled. Each policy's regret is computed exactly."
            )
        elif tab == "The numbers":
            if run.result:
                st.dataframe(view.finals(run.result), hide_index=True)
        else:
            st.markdown(
                "- **That global optimism beats local.** LSVI-UCB is told the codebook and must learn the "
                "values; global optimism is given candidate values and must learn the codebook.\n"
                "- **A √(dT) guarantee in the lanes d.** For global optimism that argument needs the Q-type "
                "rank, which is larger, so no such curve is drawn.\n"
                "- **A learner's whole cost, while its curve still climbs.** A short run caps regret, so a "
                "learner that has not solved the lock can look indifferent to its size.\n"
                "- **The papers' constants.** OLIVE's batches and the bonuses are practical sizes, far "
                "below those that their proofs ask for."
            )
