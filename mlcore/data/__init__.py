"""Data sets, their splits, and the steps that prepare them for a model."""
