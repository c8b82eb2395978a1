"""The parts of pages: the only modules in classlab that call Streamlit."""
