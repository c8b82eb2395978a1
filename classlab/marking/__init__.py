"""Marking a class: who handed in what, checking each in a process of its own, and the marks."""
