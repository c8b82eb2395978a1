"""The first chapter, which needs no calculus."""

from classlab.lessons.first_ideas import (
    bias_variance,
    cross_validation,
    held_out,
    neighbours,
    pixels,
    scaling,
)
from classlab.lessons.lesson import Chapter

CHAPTER = Chapter(
    "First ideas",
    "What a model sees, and how to tell whether it has learnt anything.",
    (
        pixels.LESSON,
        held_out.LESSON,
        neighbours.LESSON,
        scaling.LESSON,
        cross_validation.LESSON,
        bias_variance.LESSON,
    ),
)
