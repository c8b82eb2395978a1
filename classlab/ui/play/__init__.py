"""The Streamlit part of the Play page."""
