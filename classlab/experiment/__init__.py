"""What a run is given: its settings, and the rows that follow from them."""

from classlab.experiment.rows import Experiment, between, is_digits, load, prepare, sample, start

__all__ = ["Experiment", "between", "is_digits", "load", "prepare", "sample", "start"]
