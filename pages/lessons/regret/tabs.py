"""The Regret page's tabs."""

import streamlit as st

from pages.kit import layout
from pages.lessons.regret import view
from core.episodic.studies import Study


def draw(study: Study | None) -> None:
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
            if study:
                st.dataframe(view.finals(study), hide_index=True)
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
