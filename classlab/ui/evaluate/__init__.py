"""The Evaluate page: which model is judged, and a tab for each question."""
