import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from classlab.draw.sketch import SIDE, Gesture, Sketch, visible_parts


def test_a_stroke_that_leaves_and_returns_is_cut_at_the_edges():
    there_and_back = [[200, 50], [900, 50], [900, 200], [100, 200]]
    first, second = visible_parts(there_and_back)
    assert (first[0], first[-1], second) == ([200, 50], [300, 50], [[300, 200], [100, 200]])
    assert visible_parts([[-50, -50], [400, -50]]) == visible_parts([]) == []


@given(st.lists(st.tuples(*[st.integers(-400, 700)] * 2), max_size=8))
def test_only_what_is_outside_is_lost(points):
    kept = [point for part in visible_parts(points) for point in part]
    assert ((np.array(kept) >= 0) & (np.array(kept) <= SIDE)).all()
    assert all([x, y] in kept for x, y in points if 0 <= x <= SIDE and 0 <= y <= SIDE)


def test_undo_takes_back_one_gesture_or_one_clear():
    sketch = Sketch()
    one, _ = sketch.receive([Gesture(1, "stroke", [[10, 10], [20, 20]])])
    cut_in_two = Gesture(2, "stroke", [[200, 50], [900, 50], [100, 200]])
    for _ in range(2):  # The browser repeats a gesture until it is confirmed.
        assert sketch.receive([cut_in_two, Gesture(3, "clear")]) == ([], 3)
    assert len(sketch.receive([Gesture(4, "undo")])[0]) == 3
    assert sketch.receive([Gesture(4, "undo"), Gesture(5, "undo")]) == (one, 5)
    assert sketch.receive([Gesture(6, "undo"), Gesture(7, "undo")]) == ([], 7)
