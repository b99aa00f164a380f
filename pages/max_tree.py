"""How can a ReLU network take a max?"""

import streamlit as st

from pages import shell
from pages.kit import controls, figures, layout
from pages.kit.continuous.settings import LEAF_WIDTH
from pages.lessons.max_tree import tabs, view

with shell.start("max_tree") as values:
    leaves = view.draw_of(values)
    width, hint = layout.control_row(2, 3)
    with width:
        controls.slider(LEAF_WIDTH)
    hint.markdown("Each leaf is m ReLUs that mimic one action's reward. Click a match to open it.")

    figures.draw(view.tree_figure(values), main="max tree", height=400)
    layout.takeaway(view.takeaway(leaves))

    st.caption(
        "The thick path is the winner's. In the open match, the dashed line is the mean of the two inputs, "
        "and the shaded ReLUs lift it to their max (Eq. 10). A leaf without a rival has a bye."
    )
    tabs.draw(values)
