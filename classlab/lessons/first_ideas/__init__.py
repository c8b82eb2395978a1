"""The first chapter, which needs no calculus."""

from classlab.lessons.first_ideas import held_out, pixels
from classlab.lessons.lesson import Chapter

CHAPTER = Chapter(
    "First ideas",
    "What a model sees, and how to tell whether it has learnt anything.",
    (pixels.LESSON, held_out.LESSON),
)
