"""The classifiers, one to a file. Start with `linear.py`."""
