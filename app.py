"""The home page: what this is, a live picture, and a map of the proof."""

import streamlit as st

from pages.catalog import PAGES
from pages.settings import paper
from pages.ui import figures, shell

PROOF = {
    "rewards": ("Rewards", "A few neurons copy each one.", "Eq. (16)"),
    "effective_solution": ("Δt → 0", r"Q\* becomes a max of rewards.", "Lemma 4.4"),
    "max_tree": ("Max tree", "ReLUs take that max.", "Prop. 3.6"),
    "training": ("Training", "Fit a network to samples.", "Eq. (6)"),
    "bounds": ("Bounds", "Three terms cap its loss.", "Theorem 3.2"),
    "rates": ("Rates", "How fast each term falls.", "Remark 3.5"),
}
EXPLORATION = {
    "bellman_rank": ("Bellman rank", "Errors live in a few dimensions.", ""),
    "optimism": ("Optimism", "Play the best guess that fits the data.", ""),
    "regret": ("Regret", "Pay for the rank, not for the states.", ""),
}


def route(heading: str, stops: dict[str, tuple[str, str, str]]) -> None:
    st.markdown(f"**{heading}**")
    for count, (column, name) in enumerate(zip(st.columns(len(stops), gap="xsmall"), stops, strict=True), 1):
        label, claim, where = stops[name]
        with column.container(border=True, height="stretch", key=f"landmark-{name}"):
            st.page_link(PAGES[name].script, label=f"{count} · {label}")
            st.caption(f"{claim} *{where}*" if where else claim)


with shell.start("home") as values:
    st.markdown(
        r"An agent that knows Q\*, the long-run worth of each action, acts perfectly. Set a problem in the "
        r"sidebar, watch a residual network learn its Q\*, and see what theory can and cannot promise."
    )
    pictures = st.container(key="pictures")
    route("The proof, step by step", PROOF)
    route("When the agent must gather its own samples", EXPLORATION)
    st.caption(
        "The proof is from Yin, Zhou, Wen and Luo, *A priori Estimates for Deep Residual Network in "
        "Continuous-time Reinforcement Learning* (arXiv 2402.16899)."
    )

    # pandas, Altair and SciPy take a second to load, so on a cold start the text goes out first.
    from pages.views import home

    for column, (name, figure) in zip(
        pictures.columns(2), home.pictures(paper.problem(values)).items(), strict=True
    ):
        with column:
            figures.draw(figure, main=name, height=275)
