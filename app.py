"""The home page."""

import streamlit as st

from pages.ui import shell

with shell.start("home") as values:
    st.markdown(
        "See why reinforcement learning with neural networks works, and what the theory really promises."
    )
