"""Seeded random use of the whole dashboard, and the checks that it must pass meanwhile."""
