"""A page written the plain way: four `st.altair_chart`s, with torch loaded."""

import altair as alt
import pandas as pd
import streamlit as st
import torch

step = st.slider("Step size", 0, 20, 10)
states = torch.linspace(0, 1, 161)
for chart in range(4):
    waves = [
        pd.DataFrame(
            {"state": states, "value": torch.cos((step + chart) * states + action), "action": action}
        )
        for action in range(4)
    ]
    st.altair_chart(
        alt.Chart(pd.concat(waves)).mark_line().encode(x="state:Q", y="value:Q", color="action:N")
    )
