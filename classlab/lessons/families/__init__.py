"""The chapter on the models that do not learn by descent."""

from classlab.lessons.families import bayes, forest, kernels, split
from classlab.lessons.lesson import Chapter

CHAPTER = Chapter(
    "Other families",
    "Models that count, ask questions, vote, or keep their distance.",
    (bayes.LESSON, split.LESSON, forest.LESSON, kernels.LESSON),
)
