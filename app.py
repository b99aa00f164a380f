"""The home page: what this is, a live picture, and a map of the proof."""

import sys

import streamlit as st

from pages import shell
from pages.kit import figures, layout
from pages.kit.continuous import settings as shared
from pages.kit.lesson import Lesson
from pages.shell.catalog import BEYOND, EXPLORATION, MENU, PROOF


def route(heading: str, lessons: list[Lesson]) -> None:
    st.markdown(f"**{heading}**")
    for count, (column, lesson) in enumerate(
        zip(st.columns(len(lessons), gap="xsmall"), lessons, strict=True), 1
    ):
        with column.container(border=True, height="stretch", key=f"landmark-{lesson.name}"):
            layout.page_link(lesson.script, f"{count} · {lesson.label}")
            st.caption(lesson.gist)


with shell.start("home") as values:
    st.markdown(
        r"An agent that knows Q\*, the long-run worth of each action, acts perfectly. Set a problem in the "
        r"sidebar, watch a residual network learn its Q\*, and see what theory can and cannot promise."
    )
    pictures = dict(zip(("rewards", "Q*"), st.container(key="pictures").columns(2), strict=True))
    if "altair" not in sys.modules:  # The browser can load its own chart library while the server loads ours.
        pictures["Q*"] = pictures["Q*"].empty()
        pictures["Q*"].vega_lite_chart(spec={"mark": "point"}, height=275)
    route("The proof, step by step", MENU[PROOF])
    route(
        "Beyond the proof: other worlds, and an agent that gathers its own samples",
        MENU[BEYOND] + MENU[EXPLORATION],
    )
    st.caption(
        "The proof is from Yin, Zhou, Wen and Luo, *A priori Estimates for Deep Residual Network in "
        "Continuous-time Reinforcement Learning* (arXiv 2402.16899)."
    )

    # pandas, Altair and SciPy take a second to load, so on a cold start the text goes out first.
    from pages.lessons.home import view

    for name, figure in view.pictures(shared.problem(values, least_actions=1)).items():
        with pictures[name]:
            figures.draw(figure, main=name, height=275)
