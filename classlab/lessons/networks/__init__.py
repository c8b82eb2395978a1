"""The chapter on neural networks."""

from classlab.lessons.lesson import Chapter
from classlab.lessons.networks import backprop, borrowed, feed_forward, filters, fooling, neurons

CHAPTER = Chapter(
    "Networks",
    "Layers of simple units, which learn features of their own.",
    (
        neurons.LESSON,
        feed_forward.LESSON,
        backprop.LESSON,
        filters.LESSON,
        fooling.LESSON,
        borrowed.LESSON,
    ),
)
