"""Figures as plain values: HTML strings and chart specifications, for pages and reports alike.

Everything here escapes the text that it is given.
"""
