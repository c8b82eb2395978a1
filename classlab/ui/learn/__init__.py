"""The lessons, in order. Each module has a TITLE, a QUESTION, its SOURCE, and `play`."""

from classlab.ui.learn import (
    backprop,
    cost,
    feed_forward,
    held_out,
    iris,
    one_vs_all,
    pixels,
    regularisation,
    softmax,
)

_ORDER = [pixels, cost, regularisation, one_vs_all, softmax, iris, feed_forward, backprop, held_out]
LESSONS = {str(number): lesson for number, lesson in enumerate(_ORDER, 1)}
