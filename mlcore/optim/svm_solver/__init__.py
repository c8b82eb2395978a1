"""The solver of an SVM's dual problems. Start with `duels.py`."""
