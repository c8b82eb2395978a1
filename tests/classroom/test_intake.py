"""Drawings that share a batch get the answers that each would have got alone."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from classlab import catalog
from classlab.classroom.intake import Intake
from classlab.classroom.models import Reader
from classlab.classroom.refusals import Refused
from mlcore import handwriting
from tests.classroom.conftest import SHAPES

MODEL = catalog.pretrained("network")


@pytest.fixture
def together(teacher):
    """Sends drawings while the intake is held up, so that they make one batch."""

    def together(drawings, reader):
        held, go = Event(), Event()

        def current():
            if held.is_set():
                return reader()
            held.set(), go.wait(60)
            return Reader(MODEL)

        with ThreadPoolExecutor(4) as writers:
            intake = Intake(teacher.room, current, writers)
            intake.submit("first-1", 7, SHAPES[7])
            held.wait(60)
            answers = [intake.submit(*drawing) for drawing in drawings]
            go.set(), intake.close()
        return answers

    return together


def test_copies_and_refusals_in_a_batch_touch_no_other_drawing(teacher, together, add, reopen):
    add("gone", 1), teacher.remove(["gone"])
    batches = []
    drawings = [("a-1", 7, SHAPES[7]), ("b-1", 7, [[[5, 5]]]), ("gone-2", 7, SHAPES[7])]
    drawings += [("a-1", 7, SHAPES[7]), ("c-1", 4, SHAPES[1])]
    seven, blank, removed, copy, one = together(
        drawings, lambda: batches.append(1) or Reader(MODEL)
    )
    assert (blank.exception().status, removed.exception().status, batches) == (400, 410, [1])
    for answer, label, looks in ((seven, 7, 7), (copy, 7, 7), (one, 4, 1)):
        alone = handwriting.read(MODEL, handwriting.from_strokes(SHAPES[looks], frame=1000))
        assert answer.result()[:2] == (label, pytest.approx((looks, alone.probability), abs=1e-3))
    assert sorted(one.id for one in reopen().room.drawings()) == ["a-1", "c-1", "first-1"]
    assert len(teacher.room.drawings()) == 3


def test_a_model_that_fails_leaves_no_phone_waiting_and_loses_no_drawing(together, reopen):
    def missing():
        raise Refused(400, "no_model")

    answers = together([(f"{device}-1", 7, SHAPES[7]) for device in "ab"], missing)
    assert [answer.exception(0).status for answer in answers] == [400, 400]
    assert len(reopen().room.drawings()) == 3
