"""Draw a step for a reader: its words, and beside them its live picture."""

from pathlib import Path

import streamlit as st

from pages.jobs import follow
from pages.settings import session
from pages.teaching import slide_screens
from pages.teaching.plan import Step, View
from pages.teaching.reading import navigation, picture
from pages.teaching.reading.bookmark import Bookmark
from pages.teaching.reading.content import Words, is_predicting, outcome, view_shown, words
from pages.teaching.settings import CHOICE, REVEALED
from pages.ui import controls, errors, internals
from pages.ui.text import plain

STYLE = internals.asset(Path(__file__).with_name("reading.css"))
SCROLL = internals.asset(Path(__file__).with_name("scroll.js"))


def _answer(choice: int) -> None:
    session.replace(session.values().having(CHOICE, choice).having(REVEALED, True))


def _question(step: Step, seen: Words, *, answered: bool) -> None:
    st.container(key="reading-asked").markdown(step.question)
    if (
        step.predict
        and not step.prose
        and (line := slide_screens.settings_line(step, step.values, changes=True))
    ):
        st.markdown(plain(line))
    if answered:
        if seen.verdict or seen.answer:
            mark = outcome(step, session.values()[CHOICE])
            with st.container(key=f"reading-answer-{mark}"):
                st.markdown("\n\n".join([seen.verdict, seen.answer]))
    elif step.choices:
        with st.container(key="reading-choices", gap="xsmall"):
            for number, label in enumerate(step.choices, 1):
                controls.button(label, _answer, args=(number,), key=f"choice:{number}", width="stretch")
    else:
        controls.button("Show the answer", _answer, args=(0,), key="choice:0", type="primary")


def _step(bookmark: Bookmark, step: Step) -> None:
    own = View(step.page, session.values())
    answered = own.values[REVEALED] and bool(step.question)
    predicting = is_predicting(step, answered=answered)
    view, live = view_shown(step, own, answered=answered), None
    st.title(plain(step.title), anchor=False)
    with st.container(), errors.shown():  # The words and the way on stay, whatever becomes of the picture.
        live = view and picture.start(view)
    numbers = live.scene.numbers if live and not live.followed.active else {}
    seen = words(step, numbers, answered=answered, choice=own.values[CHOICE])
    with st.container(key=f"reading-number-{bookmark.number}"), st.container(key="reading-step"):
        with st.container(key="reading-prose"):
            st.markdown(seen.prose)
        with st.container(key="reading-picture", gap="xsmall"), errors.shown():
            if not predicting:
                picture.control(step)
            if live:
                picture.draw(step, live, answered=answered)
            if not predicting:
                navigation.whole_page(own)
        with st.container(key="reading-verdict" if answered and step.predict else "reading-question"):
            if step.question:
                _question(step, seen, answered=answered)
        with st.container():
            with st.container(key="reading-afterwards"):
                st.markdown(seen.afterwards)
            navigation.arrows(bookmark, question_open=bool(step.question) and not answered)


def draw(bookmark: Bookmark) -> None:
    """Draw all of a reader's screen that a control can change."""
    # The browser runs a script again only when its text changes, which is once for each screen.
    screen = f"{bookmark.number}, {str(session.values()[REVEALED]).lower()}"
    st.html(f"<script>({SCROLL})({screen})</script>", unsafe_allow_javascript=True)
    # Streamlit leaves the last step on screen while this one is computed, and its buttons would answer here.
    others = f'[class*="st-key-reading-number-"]:not(.st-key-reading-number-{bookmark.number})'
    st.html(f"<style>{others} {{ display: none; }}</style>")
    if not bookmark.step:
        navigation.closing_screen(bookmark)
        return
    with follow.on_page():
        _step(bookmark, bookmark.step)
