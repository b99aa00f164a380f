"""A plan's steps, as cards that link to their pages."""

import streamlit as st

from pages.shell import links
from pages.teaching.places import Place
from pages.teaching.plan import Plan
from pages.ui.text import plain


def steps(plan: Plan) -> None:
    """Draw a card for each step, which starts the lecture there."""
    for count, step in enumerate(plan.steps, 1):
        with st.container(border=True, key=f"landmark-step-{count}"):
            query = links.encode(Place(plan, count).values, step.page)
            st.page_link(step.page.script, label=f"**{count} · {plain(step.title)}**", query_params=query)
            if step.question:
                st.markdown(f"**Predict:** {step.question}" if step.predict else step.question)
            if step.minutes or step.note:
                st.caption(plain(f"{step.minutes} min. {step.note}" if step.minutes else step.note))
