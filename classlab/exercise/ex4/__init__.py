"""The second starter: the course's exercise 4, neighbours, a split, and precision and recall."""
