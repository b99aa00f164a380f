"""The home page: a moving picture, three ways in, and a map of the pages."""

import sys

import streamlit as st

from pages.jobs import follow
from pages.jobs.run_task import run_here
from pages.lessons import Page
from pages.settings import Values
from pages.shell import warm_up
from pages.shell.catalog import BASICS, MENU
from pages.topics.continuous import settings as shared
from pages.ui import figures, layout
from pages.ui.text import plain

SEA_HEIGHT = 350
START_HERE = (
    "**Start here:** twenty minutes, from one boat to a machine that learns to steer. "
    "You need only calculus and probability."
)


def _lesson_cards(heading: str, lessons: list[Page]) -> None:
    st.markdown(f"**{heading}**")
    for column, lesson in zip(st.columns(len(lessons), gap="xsmall"), lessons, strict=True):
        with column.container(border=True, height="stretch", key=f"landmark-{lesson.name}"):
            layout.page_link(lesson.name, lesson.label)
            st.markdown(lesson.gist or plain(lesson.question))


def _way_in(name: str, heading: str, text: str, **keys: str) -> None:
    with st.container(border=True, key=f"landmark-way-{heading.lower()}"):
        layout.page_link(name, f"{heading} →", **keys)
        st.markdown(text)


def draw(values: Values) -> None:
    """Draw the whole page."""
    sea, ways = st.container(key="pictures").columns((3, 2), gap="medium")
    with sea, st.container(horizontal=True, vertical_alignment="center", wrap=False):
        fleets = st.session_state.get("fleets", 0)
        if st.button("Play", type="primary", icon=":material/play_arrow:"):
            fleets = st.session_state["fleets"] = fleets + 1
        layout.takeaway(
            "Each boat has the colour of the harbour that it steers for, which is its **action**. It weighs "
            "what a harbour pays against how far off it is. Can a machine learn to steer like that?"
        )
    picture = sea.empty()
    if "altair" not in sys.modules:  # The browser can load its own chart library while the server loads ours.
        picture.vega_lite_chart(spec={"mark": "point"}, height=SEA_HEIGHT, alt="The sea is loading.")
    with ways:
        _way_in("lecture", "Learn", START_HERE, lecture="start", reading="1")
        _way_in(BASICS.name, BASICS.label, BASICS.gist)
        _way_in("lecture", "Teach", "Lectures for a projector, with slides, polls and homework.")
    own_problem = st.container()
    for group, lessons in MENU.items():
        _lesson_cards(group, lessons)
    st.caption(
        "The proof is from Yin, Zhou, Wen and Luo, *A priori Estimates for Deep Residual Network in "
        "Continuous-time Reinforcement Learning* (arXiv 2402.16899)."
    )

    # pandas, Altair and SciPy take a second to load, so on a cold start the text goes out first.
    from pages.home import boats, scene

    # A new server's worker may start only once torch has loaded, and the boats should not wait for that.
    run = follow.result_of if warm_up.is_finished() else run_here
    with picture:
        figures.draw("the boats", run(boats.fleet(fleets)), SEA_HEIGHT, key=f"fleet:{fleets}")
    if (problem := shared.problem(values, least_actions=1)) != shared.problem(Values()):
        warm_up.finish()
        with own_problem:
            st.markdown("**The problem that you have set**")
            figures.row(follow.result_of(scene.pictures(problem)), 275)
