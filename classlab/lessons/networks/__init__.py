"""The chapter on neural networks."""

from classlab.lessons.lesson import Chapter
from classlab.lessons.networks import backprop, feed_forward

CHAPTER = Chapter(
    "Networks",
    "Layers of simple units, which learn features of their own.",
    (feed_forward.LESSON, backprop.LESSON),
)
