"""The ways through a reading: its bar, Back and Next, and the closing screen."""

import streamlit as st

from pages.shell import links
from pages.shell.catalog import HOME, LESSONS
from pages.teaching import plans
from pages.teaching.lecture_page import TAB
from pages.teaching.places import LECTURES_PAGE
from pages.teaching.plan import Plan, View
from pages.teaching.reading.bookmark import Bookmark
from pages.teaching.settings import LECTURE, PLACE
from pages.ui import layout
from pages.ui.text import plain


def link(bookmark: Bookmark, label: str) -> None:
    """Draw a link that opens this place."""
    script = bookmark.step.page.script if bookmark.step else LECTURES_PAGE
    st.page_link(script, label=label, query_params=bookmark.query)


def button(bookmark: Bookmark, label: str, name: str, *, primary: bool = False) -> None:
    """Draw a `link` that looks like a button. `name` is unique on the page."""
    with st.container(key=f"{'primary' if primary else 'plain'}-link-{name}", width="content"):
        link(bookmark, label)


def bar(bookmark: Bookmark) -> None:
    """Draw the way home, the plan's list of steps, and how far along the reader is."""
    plan, count = bookmark.plan, len(bookmark.plan.steps)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="reading-bar"):
        layout.page_link(HOME.name, HOME.label)
        with st.container(key="reading-plan"):
            st.markdown(plain(plan.title))
        where = f"Step {bookmark.number} of {count}" if bookmark.step else "The end"
        # A key for each step, so that the list closes when one of its links is followed.
        with (
            st.popover(where, type="tertiary", key=f"contents:{bookmark.number}"),
            st.container(gap="xsmall"),
        ):
            for number, step in enumerate(plan.steps, 1):
                label = f"{number} · {plain(step.title)}"
                link(Bookmark(plan, number), f"**{label}**" if number == bookmark.number else label)
    st.html(
        f'<progress class="reading" aria-label="Read so far" value="{bookmark.number}" max="{count + 1}">'
    )


def arrows(bookmark: Bookmark, *, question_open: bool = False) -> None:
    """Draw Back and Next. While a question is open, the way on is a quieter Skip."""
    plan, number = bookmark.plan, bookmark.number
    with st.container(horizontal=True, key="reading-arrows"):
        if number > 1:
            button(Bookmark(plan, number - 1), "Back", "back")
        if bookmark.step:
            label = "Skip" if question_open else "Next"
            button(Bookmark(plan, number + 1), label, "next", primary=not question_open)


def whole_page(view: View) -> None:
    """Draw a link that leaves the reading for the view's page, with all of its controls."""
    if view.page in LESSONS:
        query = links.encode(view.values.taking(PLACE), view.page)
        with st.container(key="onward-whole-page"):
            st.page_link(view.page.script, label="Open the whole page →", query_params=query)


def _other_plans(plan: Plan) -> None:
    st.subheader("Read on", anchor=False)
    for name in plans.SHIPPED:
        if name != plan.name:
            other = plans.load(name)
            with st.container(border=True, key=f"landmark-read-{name}"):
                link(Bookmark(other), plain(other.title))
                st.markdown(plain(other.summary))


def _pages() -> None:
    st.subheader("Try things yourself", anchor=False)
    for lesson in LESSONS:
        layout.onward(lesson.name, plain(lesson.question))


def closing_screen(bookmark: Bookmark) -> None:
    """Draw where a reader may go once the plan has ended: its homework, the other plans, and the pages."""
    plan = bookmark.plan
    st.title("You have reached the end", anchor=False)
    reading, trying = st.columns(2, gap="large")
    with reading:
        _other_plans(plan)
        if plan.homework:
            layout.onward(
                "lecture", "This lecture's homework", **{LECTURE.key: plan.name, TAB.key: "homework"}
            )
    with trying, st.container(key="reading-pages"):
        _pages()
    arrows(bookmark)
