"""The first starter, which is the course's exercise 3, and the rules that hold only for it."""
