"""The menu: Home, Basics, and a list that drops down for each group of pages."""

import streamlit as st

from pages.lessons import Page
from pages.shell.catalog import BASICS, HOME, MENU, PAGES
from pages.ui import layout
from pages.ui.text import plain


def draw(page: Page) -> None:
    """Draw the menu, with `page` marked."""
    with st.container(horizontal=True, vertical_alignment="center", key="menu"):
        for single in (HOME, BASICS):
            layout.page_link(single.name, single.label)
        for group, lessons in MENU.items():
            label = f"**{group}: {page.label}**" if page in lessons else group
            # A key for each page, so that a list closes when one of its links is followed.
            with (
                st.popover(label, type="tertiary", key=f"menu:{page.name}:{group}"),
                st.container(gap="xsmall"),
            ):
                for lesson in lessons:
                    layout.page_link(lesson.name, f"**{lesson.label}** &ensp;{plain(lesson.question)}")


def draw_flat() -> None:
    """Every page in one row, for use inside another list."""
    with st.container(horizontal=True):
        for lesson in PAGES.values():
            if not lesson.bare:
                layout.page_link(lesson.name, lesson.label)


def draw_neighbours(page: Page) -> None:
    """Draw links to the pages before and after `page` in the course, which is in the menu's order."""
    course = [one for one in PAGES.values() if not one.bare]
    here = course.index(page)
    with st.container(horizontal=True, key="neighbours"):
        for side, index, label in (
            ("previous", here - 1, "‹ Previous: {}"),
            ("next", here + 1, "Next: {} ›"),
        ):
            if 0 <= index < len(course):
                other = course[index]
                with st.container(key=f"neighbour-{side}", width="content"):
                    layout.page_link(other.name, f"**{label.format(other.label)}** {plain(other.question)}")
