"""What the pages and the command line share. Only `classlab.ui` calls Streamlit."""
