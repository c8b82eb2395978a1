"""Runs on the Train page: making them, keeping them, and saying what they show."""
