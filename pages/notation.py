"""What do the symbols mean?"""

from pathlib import Path

import streamlit as st

from pages import shell

SECTIONS = {
    "The paper's symbols": "continuous_symbols",
    "Exploration's symbols": "episodic_symbols",
    "Assumptions": "assumptions",
    "How this app reads the paper": "readings",
}

with shell.start("notation"):
    for tab, name in zip(st.tabs(list(SECTIONS)), SECTIONS.values(), strict=True):
        tab.markdown(
            (Path(__file__).parent / "lessons" / "notation" / f"{name}.md").read_text(encoding="utf-8")
        )
