"""The chapter on what a score can hide."""

from classlab.lessons.judging import groups, leak, thresholds
from classlab.lessons.lesson import Chapter

CHAPTER = Chapter(
    "Is it any good?",
    "Three ways in which a high score can mislead you.",
    (thresholds.LESSON, leak.LESSON, groups.LESSON),
)
