"""The chapter on linear models, and on how gradient descent trains them."""

from classlab.lessons.descent import cost, iris, one_vs_all, regularisation, softmax, surface
from classlab.lessons.lesson import Chapter

CHAPTER = Chapter(
    "Learning by descent",
    "Give every mistake a cost, and then walk downhill.",
    (
        cost.LESSON,
        surface.LESSON,
        regularisation.LESSON,
        one_vs_all.LESSON,
        softmax.LESSON,
        iris.LESSON,
    ),
)
