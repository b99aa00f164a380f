"""The least that a Streamlit page can be: a title, a slider and its value."""

import streamlit as st

st.title("Empty")
st.text(st.slider("Step size", 0, 20, 10))
