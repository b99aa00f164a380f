"""Pages to compare the app with. They run from this folder, so with Streamlit's default settings."""
